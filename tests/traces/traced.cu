// Copies and three launches, to be traced. The argument chooses how the run ends.
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>

constexpr int kBlocks = 24;
constexpr int kThreads = 32;

template <class Number>
__global__ void scale(Number* values) {
  values[blockIdx.x * kThreads + threadIdx.x] *= 3;
}

__global__ void shift(float* values) {
  values[(2 * blockIdx.y + blockIdx.x) * kThreads + threadIdx.x] += 1;
}

__global__ void spin(const volatile float* values) {
  while (*values >= 0) continue;
}

__global__ void waitApart() {
  if (threadIdx.x < 32) {
    asm volatile("bar.sync 1;");
  } else {
    asm volatile("bar.sync 2;");
  }
}

void interruptAKernel(const float* values, int signal) {
  spin<<<2, kThreads>>>(values);
  for (int i = 0; i < 20; ++i) cudaStreamQuery(nullptr);  // by now it runs
  sigevent event{};
  event.sigev_notify = SIGEV_SIGNAL;
  event.sigev_signo = signal;
  timer_t timer{};
  const itimerspec soon{{0, 0}, {0, 20'000'000}};
  timer_create(CLOCK_MONOTONIC, &event, &timer);
  timer_settime(timer, 0, &soon, nullptr);
  cudaDeviceSynchronize();
}

// The child ends as asked: by exit, or by the signal.
void forkAChild(int signal) {
  const pid_t child = fork();
  if (child == 0) exit(signal != 0 ? raise(signal) : 0);
  int status = 0;
  waitpid(child, &status, 0);
  printf("child: %d\n", status);
  fflush(stdout);
}

int main(int argc, char** argv) {
  const auto asked = [&](const char* word) { return argc > 1 && strcmp(argv[1], word) == 0; };
  const int signal = argc > 2 ? atoi(argv[2]) : 0;
  std::signal(SIGINT, SIG_DFL);  // a shell may have had it ignored
  if (asked("handle")) std::signal(signal, [](int) {});

  static float host[kBlocks * kThreads];
  float* values = nullptr;
  cudaMalloc(&values, sizeof host);
  cudaMemcpy(values, host, sizeof host, cudaMemcpyHostToDevice);
  scale<<<kBlocks, kThreads>>>(values);
  shift<<<dim3(2, 2), kThreads>>>(values);
  cudaMemset(values, 0, 100);
  scale<<<kBlocks / 2, kThreads>>>(values);
  cudaMemcpy(host, values, sizeof host, cudaMemcpyDeviceToHost);

  if (asked("fault")) shift<<<1, kThreads>>>(values + (1 << 26));
  if (asked("hang")) waitApart<<<1, 64>>>();
  if (asked("spin")) interruptAKernel(values, signal);
  if (asked("raise") || asked("handle")) raise(signal);
  if (asked("fork")) forkAChild(signal);
  if (asked("look")) puts(std::signal(SIGINT, SIG_DFL) == SIG_DFL ? "no handler" : "a handler");
  cudaDeviceSynchronize();
  printf("%g\n", host[100]);
}
