#pragma once

#include <span>
#include <vector>

#include "tlm/isa/warp/access.hpp"
#include "tlm/isa/warp/decoder.hpp"

namespace warploom::isa {

// A kernel's code as far as one SM has fetched it.
class Program {
 public:
  static constexpr unsigned kFetchWords = 8;
  using FetchBuffer = std::array<std::uint32_t, 2 * kFetchWords>;

  explicit Program(Decoder& decoder) : decoder_(&decoder) {}

  // Keeps what it has if the launch runs the same code as the last.
  void select(const Launch& launch);
  void invalidate() { words_.clear(); }

  // The instruction, if it has been decoded. `pc` may be anything.
  [[nodiscard]] const Decoded* find(Pc pc) const {
    return pc < decoded_.size() ? decoded_[pc] : nullptr;
  }
  // What find gives for each pc. It stays in place while the program runs.
  [[nodiscard]] std::span<const Decoded* const> instructions() const { return decoded_; }
  [[nodiscard]] bool contains(Pc pc) const { return pc < decoded_.size(); }

  // Describes the load that brings the group of words around `pc` into `buffer`.
  void describeFetch(Pc pc, FetchBuffer& buffer, Access& access) const;
  void supply(Pc pc, const FetchBuffer& buffer);

  // The last word of the instruction whose first has been supplied.
  [[nodiscard]] Pc lastWordOf(Pc pc) const;
  // Once all its words have been supplied; nullptr if it is illegal in this launch.
  const Decoded* decode(Pc pc);

 private:
  Decoder* decoder_;
  Decoder::Kernel kernel_;
  std::vector<std::uint64_t> words_;
  std::vector<const Decoded*> decoded_;
};

}  // namespace warploom::isa
