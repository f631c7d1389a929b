// The mistakes of a driver that the device explains, defined once for the model and the manual.
#pragma once

#include <array>
#include <cstdint>
#include <string>

// clang-format off
// X(enumerator, name, mistake, what the device does)
#define WARPLOOM_MISTAKES(X) \
  X(ReadOnlyRegister,  "read-only-register",       "A write to an RO or CHIP register", "Refuses the access") \
  X(ReservedRegister,  "reserved-register",        "An access to an offset that has no register", "Refuses the access") \
  X(ReservedBits,      "reserved-bits",            "A write that sets bits which an RW register lacks", "Takes the other bits") \
  X(BadAccess,         "bad-access",               "An access of the wrong size or alignment, or through a window that lies outside video memory", "Refuses the access") \
  X(WriteDuringReset,  "write-during-reset",       "A write to a register before the reset is over", "Ignores the write") \
  X(RingNotSetUp,      "ring-not-set-up",          "A doorbell while RUN is clear, or for a ring that is empty, misaligned or shorter than RING_PUT", "Keeps RING_PUT for the start; on a running channel, faults with BAD_RING") \
  X(MalformedPacket,   "malformed-packet",         "A wrong opcode, length or field, or a packet that runs past RING_PUT", "Faults with BAD_PACKET, or BAD_LAUNCH for a launch's fields and BAD_DRAW for a draw's") \
  X(RingOverrun,       "ring-overrun",             "A doorbell that moves RING_PUT onto or past RING_GET, or backwards", "Ends the packet under way, then faults with RING_OVERRUN") \
  X(Unacknowledged,    "unacknowledged-interrupt", "100 reads of registers while the line is high, with no pending bit cleared", "Keeps the line high") \
  X(StaleTlb,          "missing-tlb-invalidate",   "A packet uses a TLB's translation whose entry has since been changed through the window", "Uses the old translation") \
  X(StaleInstructions, "missing-instruction-invalidate", "A launch whose code has changed since an earlier launch of it", "May run old code, new code or a mixture") \
  X(StaleData,         "missing-data-invalidate",  "A launch whose constant memory has changed since an earlier launch with it", "May read old values, in timed mode")
// clang-format on

namespace warploom {

enum class Mistake : std::uint8_t {
#define WL_ENUMERATE(enumerator, name, mistake, outcome) enumerator,
  WARPLOOM_MISTAKES(WL_ENUMERATE) Count
#undef WL_ENUMERATE
};

// Reports mistakes as SystemC warnings of type /warploom/driver/NAME, a few of each kind.
class Mistakes {
 public:
  static constexpr unsigned kRepeats = 5;

  void report(Mistake mistake, std::string explanation);

 private:
  std::array<unsigned, static_cast<std::size_t>(Mistake::Count)> reported_{};
};

}  // namespace warploom
