#pragma once

#include <optional>
#include <string>

#include "rtl/datapath.hpp"
#include "tlm/isa/warp/execute.hpp"

namespace warploom::rtl {

// One warp instruction on its way through the RTL, in beats of as many lanes as the RTL has, beside
// what the C++ lanes make of it.
class SpJob {
 public:
  // Copies the sources, which are valid only now.
  void start(const isa::Decoded& decoded, const isa::LaneOperands& operands, std::uint32_t control,
             unsigned beatLanes);

  [[nodiscard]] unsigned beats() const { return divideRoundingUp(warpLanes_, beatLanes_); }
  // Sets the operation, the mask and the operands.
  void drive(unsigned beat, DatapathInputs& inputs) const;

  // The first of the RTL's lanes that is not as it should be.
  [[nodiscard]] std::optional<unsigned> findDifference(unsigned beat,
                                                       const DatapathOutputs& outputs) const;
  // Lines with that lane's operands and both results.
  [[nodiscard]] std::string describeLane(unsigned beat, unsigned sp,
                                         const DatapathOutputs& outputs) const;

  // Gives the warp the RTL's results.
  void writeBack(unsigned beat, const DatapathOutputs& outputs, isa::LaneOperands& operands) const;

 private:
  struct LaneResult {
    bool active = false;
    std::uint32_t word = 0;
    bool predicate = false;

    bool operator==(const LaneResult&) const = default;
  };

  [[nodiscard]] isa::LaneMask maskOf(unsigned beat) const;
  [[nodiscard]] std::uint32_t sourceOf(unsigned position, unsigned lane) const;
  [[nodiscard]] bool predicateOf(unsigned position, unsigned lane) const;
  [[nodiscard]] LaneResult expected(unsigned lane) const;
  [[nodiscard]] LaneResult actual(unsigned sp, const DatapathOutputs& outputs) const;
  [[nodiscard]] std::string describe(const LaneResult& result) const;
  [[nodiscard]] std::string describeWord(std::uint32_t word, unsigned position) const;

  std::array<isa::Row, 3> sources_;
  isa::Row expectedWords_;
  std::array<isa::LaneMask, 3> predicates_{};
  isa::LaneMask expectedPredicates_ = 0;
  isa::LaneMask mask_ = 0;
  const isa::Instruction* instruction_ = nullptr;
  std::uint32_t control_ = 0;
  unsigned warpLanes_ = 0;
  unsigned beatLanes_ = 0;
  bool hasWord_ = false;
  bool hasPredicate_ = false;
};

}  // namespace warploom::rtl
