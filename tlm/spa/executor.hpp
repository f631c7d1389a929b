#pragma once

#include "tlm/spa/extension.hpp"

namespace warploom {

// Sends one issued instruction, and its memory operands, to the units that it needs.
class Executor {
 public:
  Executor(const Config& config, SmState& state, Dispatcher& dispatcher);

  [[nodiscard]] ResourceSet needsOf(const isa::Decoded& decoded) {
    if (!decoded.resources) [[unlikely]] {
      const bool collects = config_.sm.collectors != 0 && decoded.unit != isa::Unit::Control;
      decoded.resources = unitsFor(decoded) | (collects ? 1U << kCollector : 0);
    }
    return *decoded.resources;
  }

  struct ConstantOperand {
    isa::Row row;
    unsigned delay = 0;
    unsigned serialCycles = 0;
  };

  // False on a miss: the dispatcher brings the answer, and `operand` is filled by then.
  bool readConstantOperand(const isa::Decoded& decoded, isa::Warp& warp, isa::LaneMask mask,
                           Cycle now, ConstantOperand& operand);

  struct Calculation {
    Cycle resultAt;
    bool isForecast;  // the dispatcher brings the answer
  };

  using Issue = Extension::Issue;  // here its mask may be empty

  // `constant` may be null if it has no such operand.
  Calculation calculate(const Issue& issue, const ConstantOperand* constant);
  // The wait for the result. If it is open-ended, the dispatcher brings the answer.
  Wait access(const Issue& issue);
  void control(const Issue& issue);
  // For Unit::Matrix or Unit::Async.
  Extension& extensionFor(isa::Unit unit);

 private:
  struct Served {
    Cycle resultAt;
    unsigned serialCycles;
  };

  WarpOperation& newOperation(const Issue& issue) {
    WarpOperation& operation = dispatcher_.newOperation(WarpOperation::Purpose::Instruction,
                                                        issue.warp, &issue.decoded, issue.now);
    operation.operandDelay = issue.operandDelay;
    return operation;
  }

  ResourceSet unitsFor(const isa::Decoded& decoded);
  [[nodiscard]] bool usesIntegerLanes(const isa::Decoded& decoded) const;
  [[nodiscard]] bool readsFreeArgument(const isa::Decoded& decoded) const {
    return decoded.readsArgument && !config_.shared.holdsArguments;
  }
  [[nodiscard]] bool mayUseSfu(const isa::Decoded& decoded) const;
  [[nodiscard]] bool controlHoldsSp(const isa::Decoded& decoded) const;
  [[nodiscard]] bool reducesRange(const isa::Decoded& decoded) const;
  const std::uint32_t* readFreeArgument(const Issue& issue);
  unsigned readSharedOperand(const isa::Decoded& decoded, isa::Warp& warp, isa::LaneMask mask,
                             Cycle now);
  Wait accessCluster(const Issue& issue);
  Wait loadArgument(const Issue& issue);
  Wait fetchTexture(const Issue& issue);
  Served serve(Dispatcher::Port& port, WarpOperation& operation,
               std::span<const isa::Access> accesses);
  bool isResolved(isa::FaultKind outcome, const isa::Warp& warp);

  isa::Row shared_;
  const Config& config_;
  SmState& state_;
  Dispatcher& dispatcher_;
  isa::Accesses accesses_;
  std::unique_ptr<Extension> matrices_;  // made when first needed
  std::unique_ptr<Extension> copies_;
  unsigned spCycles_;
  unsigned spLatency_;
};

}  // namespace warploom
