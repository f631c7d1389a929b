// An instruction that only computes a value, and the families of them.
#pragma once

#include <algorithm>
#include <optional>
#include <type_traits>
#include <unordered_map>

#include "toolchain/spirv/maths.hpp"
#include "toolchain/spirv/module.hpp"

namespace warploom::toolchain::spirv {

// The values that one call of a function has computed, and the module's constants.
class Values {
 public:
  explicit Values(const Module& module) : module_(module) {}

  [[nodiscard]] Words of(Id id) const;
  void set(Id id, Words words) { computed_[id] = std::move(words); }

 private:
  const Module& module_;
  std::unordered_map<Id, Words> computed_;
};

// Its operands are numbered without the two that name an extended instruction.
class Operation {
 public:
  Operation(const Module& shader, Maths& maths, const Values& values,
            const Instruction& instruction);

  Words translate();

  [[nodiscard]] SpvOp op() const { return instruction_.op; }
  [[nodiscard]] unsigned extendedOp() const { return instruction_.operands[1]; }
  [[nodiscard]] const Type& resultType() const { return module.type(instruction_.type); }
  [[nodiscard]] const Type& type(unsigned index) const { return module.typeOf(operands[index]); }
  Words value(unsigned index) { return valueOf(operands[index]); }
  Words valueOf(Id id);

  // Applies a function of one to three words to each component. A scalar serves every component.
  template <class Function>
  Words each(Function&& function) {
    if constexpr (std::is_invocable_v<Function, Operand>) {
      return eachOf<1>(function);
    } else if constexpr (std::is_invocable_v<Function, Operand, Operand>) {
      return eachOf<2>(function);
    } else {
      return eachOf<3>(function);
    }
  }

  [[noreturn]] void refuse(std::string_view message) const {
    module.refuse(instruction_.line, message);
  }

  const Module& module;
  Maths& emit;
  std::span<const std::uint32_t> operands;

 private:
  template <std::size_t kCount>
  Words eachOf(auto& function) {
    Words result;
    for (const std::array<Operand, 3>& words : components(kCount)) {
      result.push_back([&]<std::size_t... kIndex>(std::index_sequence<kIndex...>) {
        return expand::Scalar(function(words[kIndex]...)).low;
      }(std::make_index_sequence<kCount>()));
    }
    return result;
  }
  std::vector<std::array<Operand, 3>> components(unsigned count);

  const Values& values_;
  const Instruction& instruction_;
  bool widensHalves_ = false;
};

// Each gives nothing for an operation that is not of its family.
using Result = std::optional<Words>;

Result rearrange(Operation& in);
Result computeWithHalves(Operation& in);
// To the rest, halves look like floats: they are widened first, and a result is rounded once.
Result computeWithFloats(Operation& in);
Result computeWithIntegers(Operation& in);
Result decide(Operation& in);
Result computeWithMatrices(Operation& in);
Result useTexture(Operation& in);
// GLSL.std.450
Result commonFunction(Operation& in);
Result transcendentalFunction(Operation& in);
Result geometricFunction(Operation& in);
Result packingFunction(Operation& in);

}  // namespace warploom::toolchain::spirv
