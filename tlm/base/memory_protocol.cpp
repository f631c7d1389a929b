#include "tlm/base/memory_protocol.hpp"

#include <boost/endian/conversion.hpp>
#include <cstring>

#include "tlm/isa/lanes/lanes.hpp"

namespace warploom {

unsigned applyAtomics(MemoryRequest& request, MemoryRequest::Bytes& memory) {
  const unsigned size = isa::bytesOf(request.type);
  unsigned words = 0;
  for (unsigned at = 0; at < request.bytes; at += size) {
    if (request.enables[at] != MemoryRequest::kEnabled) continue;
    ++words;
    if (size == 4) {
      using boost::endian::load_little_u32;
      const std::uint32_t old =
          isa::updateWord(request.atomic, request.type, &memory[at],
                          load_little_u32(&request.data[at]), load_little_u32(&request.swap[at]));
      boost::endian::store_little_u32(&request.data[at], old);
      continue;
    }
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
  }
  return words;
}

}  // namespace warploom
