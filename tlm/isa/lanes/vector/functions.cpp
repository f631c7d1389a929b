#include "tlm/isa/lanes/vector/functions.hpp"

#include "tlm/isa/lanes/families.hpp"

namespace warploom::isa::WARPLOOM_PATH {

LaneFunction vectorFunction(const Instruction& instruction) {
  for (const auto family : {integerFunction, floatFunction, doubleFunction, halfFunction,
                            specialFunction, conversionFunction}) {
    if (const LaneFunction function = family(instruction)) return function;
  }
  return nullptr;
}

}  // namespace warploom::isa::WARPLOOM_PATH
