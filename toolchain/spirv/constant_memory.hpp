// A shader's uniforms, and the tables of constants that it indexes.
#pragma once

#include <map>
#include <set>

#include "toolchain/spirv/maths.hpp"
#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::spirv {

// An index that is known only when the shader runs. It is below `count`.
struct Step {
  Operand index;
  unsigned stride = 0;  // words
  unsigned count = 0;
};

// The bytes that the steps add to an address, or None if there are no steps.
Operand bytesOf(Maths& emit, std::span<const Step> steps);

// Offsets count words.
class ConstantMemory {
 public:
  // The offset of a variable or a constant, which gets its place when first asked for.
  unsigned place(Id id, unsigned words, const std::vector<std::uint32_t>* contents);
  Operand load(Maths& emit, unsigned offset, std::span<const Step> steps);

  [[nodiscard]] const std::vector<std::uint32_t>& words() const { return words_; }
  [[nodiscard]] const std::map<Id, unsigned>& offsets() const { return offsets_; }
  // Which words may be read by those of the loads that are left in `function`.
  [[nodiscard]] std::vector<bool> wordsReadBy(const ir::Function& function) const;

 private:
  using Reach = std::vector<std::pair<unsigned, unsigned>>;  // each step's stride and count

  std::vector<std::uint32_t> words_;
  std::map<Id, unsigned> offsets_;
  std::map<unsigned, std::set<Reach>> indexedLoads_;
};

}  // namespace warploom::toolchain::spirv
