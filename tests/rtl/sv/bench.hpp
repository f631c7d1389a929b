// The unit bench: drives the array's ports, and holds it to the reference and the handshake.
#pragma once

#include <memory>
#include <string>

#include "rtl/datapath_library.hpp"
#include "tests/rtl/sv/cases.hpp"

namespace warploom::rtl {

inline constexpr DatapathShape kDefaultShape{.lanes = 8, .depth = 6};

// The build's own RTL. From this call on, what is Verilated is kept in the build folder.
Installation builtInstallation();

// Each is a chance per cycle, in thousandths.
struct Traffic {
  unsigned bubbles = 0;
  unsigned stalls = 0;
  unsigned resets = 0;
};
inline constexpr Traffic kRoughTraffic{.bubbles = 300, .stalls = 300, .resets = 5};

class Bench {
 public:
  explicit Bench(DatapathShape shape = kDefaultShape,
                 const Installation& installation = builtInstallation());

  // Sends the cases in shuffled beats under random masks. Returns the first way in which the RTL,
  // the model's vector code and the reference differ, or an empty string.
  std::string firstFault(const Workload& workload, const Traffic& traffic = {});

  // Since the bench was made.
  struct Totals {
    std::uint64_t cases = 0;    // that came out and were right
    std::uint64_t held = 0;     // cycles in which a result had to wait
    std::uint64_t dropped = 0;  // beats lost to a reset, and sent again
  };
  [[nodiscard]] const Totals& totals() const { return totals_; }

 private:
  DatapathShape shape_;
  std::unique_ptr<Datapath> datapath_;
  Totals totals_;
};

}  // namespace warploom::rtl
