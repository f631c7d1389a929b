#pragma once

#include <deque>
#include <span>
#include <unordered_map>

#include "tlm/isa/warp/decoded.hpp"

namespace warploom::isa {

// Decodes each instruction once for all the SMs of a chip. Each SM still fetches the words itself,
// but a hundred copies of a kernel would not fit in the host's caches.
class Decoder {
 public:
  // What an instruction's meaning depends on, besides its words.
  struct Kernel {
    std::uint64_t address = 0;
    unsigned registers = 0;
    std::size_t parameterBytes = 0;

    bool operator==(const Kernel&) const = default;
  };

  explicit Decoder(unsigned lanes) : lanes_(lanes) {}

  // Null if these words are no legal instruction of that kernel. It lasts as long as the decoder.
  const Decoded* decode(const Kernel& kernel, Pc pc, std::span<const std::uint64_t> words);

 private:
  struct Key {
    Kernel kernel;
    Pc pc;
    std::array<std::uint64_t, 2> words;

    bool operator==(const Key&) const = default;
  };
  struct Hash {
    std::size_t operator()(const Key& key) const;
  };

  const Decoded* workOut(const Kernel& kernel, Pc pc, std::span<const std::uint64_t> words);
  bool bindSource(const Kernel& kernel, Decoded& decoded, unsigned position);
  bool bindResult(const Kernel& kernel, Decoded& decoded, unsigned position) const;
  const std::uint32_t* spread(std::uint32_t low, std::uint32_t high);

  unsigned lanes_;
  std::unordered_map<Key, const Decoded*, Hash> known_;
  std::deque<Decoded> instructions_;
  std::unordered_map<std::uint64_t, Rows> immediates_;
  std::deque<UniformRow> uniformRows_;
};

}  // namespace warploom::isa
