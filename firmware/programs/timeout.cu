// The kernel that timeout.c runs. It never ends unless the question has been set.
__device__ volatile unsigned question;
__device__ unsigned answer;

__global__ void reply() {
  while (question == 0) {
  }
  answer = question + 1;
}
