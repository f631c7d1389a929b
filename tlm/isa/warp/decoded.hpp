#pragma once

#include <boost/container/static_vector.hpp>
#include <optional>

#include "tlm/isa/table.hpp"
#include "tlm/isa/warp/uniform_row.hpp"
#include "tlm/isa/warp/warp.hpp"

namespace warploom::isa {

// The everyday kinds of instruction, for which there are short cuts.
enum class Plain : std::uint8_t {
  No,
  RowArithmetic,  // no guard, and every operand is a register or an immediate
  Arithmetic,
  SharedWords,
  GlobalWords,
  Branch
};

// An instruction with everything worked out that does not change from one execution to the next.
struct Decoded {
  static constexpr std::uint8_t kAbsent = 0xff;

  // Predicates and registers under one numbering, for a scoreboard.
  using Location = std::uint16_t;
  static constexpr Location kFirstRegister = kPredicates;

  // A source's values, or for a memory operand those of its base.
  struct Source {
    const std::uint32_t* fixed = nullptr;  // an immediate or the zero register, spread over rows
    std::uint32_t offset = 0;              // otherwise, its place in Warp::registers

    [[nodiscard]] const std::uint32_t* in(const std::uint32_t* registers) const {
      return (fixed != nullptr ? fixed : registers) + offset;
    }
    [[nodiscard]] const std::uint32_t* in(const Warp& warp) const {
      return in(warp.registers.data());
    }
  };

  Instruction instruction;
  LaneFunction function = nullptr;
  std::array<Source, 3> sources{};
  // For its special source, and for a memory source of arithmetic that has no base register.
  // All SMs share these, so a unit must read its sources within the call that brings them.
  UniformRow* specialRow = nullptr;
  UniformRow* memoryRow = nullptr;
  std::uint32_t resultOffset = 0;
  Pc pc = 0;
  Pc next = 0;
  Unit unit = Unit::Control;
  Plain plain = Plain::No;
  std::uint8_t fp32Operations = 0;
  std::uint8_t fp64Operations = 0;
  std::uint8_t predicateResult = kAbsent;

  // Positions of the sources that arithmetic does not find in rows.
  std::uint8_t predicateSources = 0;  // a bit for each
  std::uint8_t specialSource = kAbsent;
  std::uint8_t sharedSource = kAbsent;
  std::uint8_t constantSource = kAbsent;

  std::uint8_t sharedBase = kZeroRegister;  // the register in a shared address
  bool readsClock = false;
  bool readsArgument = false;  // its shared address is that of one of the kernel's arguments
  bool polls = false;          // it may be how a thread waits for another
  bool meets = false;          // independent threads first wait for each other

  // The timed model's ResourceSet for it, once worked out. Each chip has its own Decoder.
  mutable std::optional<std::uint16_t> resources;

  boost::container::static_vector<Location, 5> writes;
  boost::container::static_vector<Location, 18> readsAndWrites;     // the writes last
  boost::container::static_vector<std::uint8_t, 18> readRegisters;  // each once

  [[nodiscard]] bool isArithmetic() const { return function != nullptr; }
  [[nodiscard]] std::uint32_t* resultIn(Warp& warp) const {
    return warp.registers.data() + resultOffset;
  }
  [[nodiscard]] LaneAddresses addressesOf(unsigned position, const Warp& warp,
                                          LaneMask mask) const {
    return {sources[position].in(warp), instruction.src[position].value,
            instruction.modifiers.wideAddress, warp.lanes, mask};
  }
};

}  // namespace warploom::isa
