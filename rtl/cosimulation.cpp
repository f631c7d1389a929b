#include "rtl/cosimulation.hpp"

#include "rtl/rtl_sp.hpp"

namespace warploom::rtl {

std::unique_ptr<OperationTarget> Cosimulation::makeSp(const char* name, const Chip& chip,
                                                      unsigned sm) {
  if (!sms_.contains(sm)) return nullptr;
  return std::make_unique<RtlSp>(name, chip, makeDatapath_(), coverage_);
}

}  // namespace warploom::rtl
