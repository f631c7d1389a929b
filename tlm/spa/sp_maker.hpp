#pragma once

#include <memory>

#include "tlm/base/chip.hpp"
#include "tlm/spa/operation_protocol.hpp"

namespace warploom {

// Puts other units in the place of a GPU's SPs. It is asked while the GPU is constructed.
class SpMaker {
 public:
  // A module of that name, or null for the native unit.
  virtual std::unique_ptr<OperationTarget> makeSp(const char* name, const Chip& chip,
                                                  unsigned sm) = 0;

 protected:
  ~SpMaker() = default;
};

}  // namespace warploom
