// Does one kind of small work again and again, and says how much the heap grew once it was warm.
// Usage: repeats KIND WARM_UP MORE
#include <cuda_runtime.h>
#include <malloc.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <map>
#include <string>

__global__ void count(int* counter) {
  ++*counter;
}

__global__ void awaitCount(const volatile int* counter, int wanted) {
  while (*counter < wanted) continue;
}

__global__ void stray(int* nowhere) {
  *nowhere = 1;
}

long long heapBytes() {
  const struct mallinfo2 heap = mallinfo2();
  return heap.uordblks + heap.hblkhd;
}

int main(int argc, char** argv) {
  if (argc != 4) return 2;
  const std::string kind = argv[1];
  const int warmUp = atoi(argv[2]);
  const int more = atoi(argv[3]);

  int* counter = nullptr;
  int* pinned = nullptr;
  int pageable = 0;
  cudaStream_t first = nullptr;
  cudaStream_t second = nullptr;
  cudaEvent_t event = nullptr;
  cudaMalloc(&counter, sizeof(int));
  cudaMemset(counter, 0, sizeof(int));
  cudaMallocHost(&pinned, sizeof(int));
  cudaStreamCreate(&first);
  cudaStreamCreate(&second);
  cudaEventCreateWithFlags(&event, cudaEventDisableTiming);

  const auto launch = [&] { count<<<1, 1, 0, first>>>(counter); };
  const std::map<std::string, std::function<void()>> kinds{
      {"launches", launch},
      {"beside", launch},  // one that outlasts them all
      {"fault", launch},   // and then one that faults, and more behind it
      {"events",
       [&] {
         launch();
         cudaEventRecord(event, first);
         cudaStreamWaitEvent(second, event, 0);
       }},
      {"copies",
       [&] {
         cudaMemcpy(counter, &pageable, sizeof(int), cudaMemcpyHostToDevice);
         cudaMemcpy(&pageable, counter, sizeof(int), cudaMemcpyDeviceToHost);
       }},
      {"queued_copies", [&] {
         cudaMemsetAsync(counter, 0, sizeof(int), first);
         cudaMemcpyAsync(pinned, counter, sizeof(int), cudaMemcpyDeviceToHost, first);
       }}};
  if (kind == "beside") {
    count<<<1, 1>>>(counter);  // loads its code, which would wait for the other kernel
    awaitCount<<<1, 1, 0, second>>>(counter, 1 + warmUp + more);
  }

  const std::function<void()>& work = kinds.at(kind);
  for (int i = 0; i < warmUp; ++i) work();
  const long long warm = heapBytes();
  for (int i = 0; i < more; ++i) work();
  printf("%lld\n", heapBytes() - warm);
  if (kind == "fault") {
    stray<<<1, 1, 0, first>>>(nullptr);
    for (int i = 0; i < more; ++i) work();
  }
  return cudaDeviceSynchronize() == cudaSuccess ? 0 : 1;
}
