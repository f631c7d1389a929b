// What can be known of a word without running the kernel.
#pragma once

#include <cstdint>
#include <limits>
#include <optional>
#include <vector>

#include "tlm/config/config.hpp"
#include "toolchain/ir/function.hpp"

namespace warploom::toolchain::ir {

// The word is taken as signed. By default nothing is known.
struct Range {
  std::int64_t low = std::numeric_limits<std::int32_t>::min();
  std::int64_t high = std::numeric_limits<std::int32_t>::max();
  unsigned trailingZeros = 0;

  bool operator==(const Range&) const = default;

  [[nodiscard]] bool isConstant() const { return low == high; }
  [[nodiscard]] bool isNatural() const { return low >= 0; }
  [[nodiscard]] bool within(const Range& other) const {
    return low >= other.low && high <= other.high;
  }
  [[nodiscard]] bool fitsUnsigned(unsigned bits) const { return low >= 0 && (high >> bits) == 0; }
  [[nodiscard]] bool fitsSigned(unsigned bits) const {
    const std::int64_t half = std::int64_t{1} << (bits - 1);
    return within({-half, half - 1});
  }
  [[nodiscard]] std::uint32_t possibleBits() const;
};

// Of a narrow integer, extended to a word.
Range rangeOf(isa::Type type);

// For a function in SSA form whose blocks are in reverse postorder.
class Ranges {
 public:
  Ranges(const Function& function, const Config& config);

  // Of a source that is one word, before negation.
  [[nodiscard]] Range of(const Operand& operand) const;

  // Learns about the result of a new or changed instruction.
  void update(const Instruction& instruction);

 private:
  bool updatePhi(const Phi& phi, BlockId block, unsigned sweep);
  [[nodiscard]] Range ofSpecial(isa::Special which) const;
  [[nodiscard]] Range resultOf(const Instruction& instruction) const;

  const Config& config_;
  unsigned maxThreads_;
  std::vector<std::optional<Range>> ranges_;
};

}  // namespace warploom::toolchain::ir
