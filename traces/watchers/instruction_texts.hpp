#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <vector>

#include "tlm/isa/disassembler.hpp"
#include "tlm/isa/warp/decoded.hpp"

namespace warploom {

// Numbers the instructions that issue, so that a dump holds a number and a filter its text.
class InstructionTexts {
 public:
  static constexpr unsigned kBits = 24;

  std::uint32_t numberOf(const isa::Launch& launch, const isa::Decoded& decoded) {
    std::uint32_t& number =
        byAddress_[launch.codeAddress + std::uint64_t{decoded.pc} * isa::kWordBytes];
    if (number == 0) {
      const auto [entry, isNew] =
          byText_.try_emplace(isa::disassemble(decoded.instruction), words_.size());
      if (isNew) words_.push_back(entry->first);
      number = entry->second;
    }
    return number;
  }

  // Before a launch or a frame, whose code may lie where other code did.
  void forgetAddresses() { byAddress_.clear(); }

  // What 0, 1, 2 ... stand for.
  [[nodiscard]] const std::vector<std::string>& words() const { return words_; }

 private:
  std::unordered_map<std::uint64_t, std::uint32_t> byAddress_;
  std::unordered_map<std::string, std::uint32_t> byText_;
  std::vector<std::string> words_{"none"};
};

}  // namespace warploom
