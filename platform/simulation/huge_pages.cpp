#include "platform/simulation/huge_pages.hpp"

#include <malloc.h>
#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cstdint>
#include <memory>
#include <vector>

namespace warploom {
namespace {

constexpr int kBaseBytes = 24 << 20;
constexpr int kBytesPerSm = 1 << 20;
constexpr unsigned kMostSms = 256;
constexpr int kUsualPadBytes = 128 << 10;  // glibc's default

// Has malloc ask for more. A heap with much free room, or another thread's, stays as it is.
void exhaustHeap(const void* end) {
  constexpr unsigned kMostPieces = 64;
  std::vector<std::unique_ptr<char[]>> pieces;
  while (pieces.size() < kMostPieces && sbrk(0) == end)
    pieces.emplace_back(new (std::nothrow) char[kUsualPadBytes / 2]);
}

}  // namespace

// glibc's own switch for this would reach the program's large arrays too, however sparse they are.
void prepareHeapFor(unsigned sms) {
  const int bytes = kBaseBytes + static_cast<int>(std::min(sms, kMostSms)) * kBytesPerSm;
  if (mallopt(M_TRIM_THRESHOLD, 2 * bytes) == 0) return;
  auto* const before = static_cast<char*>(sbrk(0));
  mallopt(M_TOP_PAD, bytes);
  exhaustHeap(before);
  mallopt(M_TOP_PAD, kUsualPadBytes);

  char* const first = before - reinterpret_cast<std::uintptr_t>(before) % getpagesize();
  madvise(first, static_cast<char*>(sbrk(0)) - first, MADV_HUGEPAGE);
}

}  // namespace warploom
