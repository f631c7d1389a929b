#include "tests/fuzz/target.hpp"

#include "platform/compiler/embedded_ptx.hpp"
#include "tlm/config/load.hpp"

namespace warploom::test {

const std::array<Config, 3>& smallChips() {
  static const std::array chips{
      loadConfig("g80", Inputs{"spa.tpcs=2", "mig.slice_tpcs=1", "memory.partitions=2"}),
      loadConfig(WARPLOOM_SOURCE_DIR "/examples/variants/small_hopper.toml"), loadConfig("mobile")};
  return chips;
}

std::string ptxOfProgram(const std::string& name) {
  return compiler::embeddedPtxIn(WARPLOOM_PROGRAMS "/" + name).at(0).text;
}

}  // namespace warploom::test
