#include "tlm/base/memory_protocol.hpp"

#include <cstring>

#include "tlm/isa/lanes/lanes.hpp"

namespace warploom {

unsigned applyAtomics(MemoryRequest& request, MemoryRequest::Bytes& memory) {
  const unsigned size = isa::bytesOf(request.type);
  unsigned words = 0;
  for (unsigned at = 0; at < request.bytes; at += size) {
    if (request.enables[at] != MemoryRequest::kEnabled) continue;
    const auto wordOf = [&](const MemoryRequest::Bytes& bytes) {
      std::uint64_t word = 0;
      std::memcpy(&word, &bytes[at], size);
      return word;
    };
    const std::uint64_t old = wordOf(memory);
    const std::uint64_t result = isa::applyAtomic(request.atomic, request.type, old,
                                                  wordOf(request.data), wordOf(request.swap));
    std::memcpy(&memory[at], &result, size);
    std::memcpy(&request.data[at], &old, size);
    ++words;
  }
  return words;
}

}  // namespace warploom
