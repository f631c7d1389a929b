// The interpreter's short cut through instructions that leave the warp's active lanes as they are.
// Whatever is unusual about one, a fault too, is left to the general step.
#include "tlm/isa/warp/interpreter.hpp"
#include "tlm/isa/warp/words.hpp"

namespace warploom::isa {

const std::uint32_t* Interpreter::readConstantSource(const Decoded& decoded, const Launch& launch) {
  const std::uint64_t offset = decoded.instruction.src[decoded.constantSource].value;
  if (offset + 4 > launch.constantsBytes) return nullptr;
  const std::uint64_t address = launch.constantsAddress + offset;
  return readUniformWord(decoded, memory_.windowAt(address, false), address);
}

[[gnu::always_inline]] inline bool Interpreter::calculatePlainly(const Decoded& decoded, Warp& warp,
                                                                 LaneMask mask) {
  gatherOperands(decoded, warp, mask, 0, operands_);
  if (decoded.sharedSource != Decoded::kAbsent) {
    const std::uint32_t* row = readSharedSource(decoded, warp, mask, shared_);
    if (row == nullptr) return false;
    operands_.source[decoded.sharedSource] = row;
  } else if (decoded.constantSource != Decoded::kAbsent) {
    const std::uint32_t* row = readConstantSource(decoded, *warp.block->launch);
    if (row == nullptr) return false;
    operands_.source[decoded.constantSource] = row;
  }
  decoded.function(decoded.instruction, operands_);
  writePredicate(decoded, warp, operands_);
  return true;
}

inline bool Interpreter::moveGlobalWords(const Decoded& decoded, Warp& warp, LaneMask mask) {
  const bool isStore = decoded.instruction.opcode == Opcode::St;
  if (isStore && hasLoaded_) return false;
  if (mask != 0) {
    const LaneAddresses addresses = decoded.addressesOf(0, warp, mask);
    const Window window = memory_.windowAt(addresses.of(lowestBit(mask)), isStore);
    if (!moveWords(decoded, warp, addresses, window)) return false;
  }
  hasLoaded_ |= !isStore;
  return true;
}

unsigned Interpreter::runPlain(Warp& warp, unsigned most) {
  const std::span instructions = warp.block->program->instructions();
  std::uint32_t* const registers = warp.registers.data();
  const Window shared = sharedWindowOf(*warp.block);
  const auto [firstPc, active, rejoinAt] = warp.path;
  const unsigned activeLanes = countLanes(active);
  LaneOperands& rows = rowOperands_;
  rows.mask = active;
  rows.lanes = warp.lanes;
  unsigned done = 0;
  unsigned operations = 0;
  Pc pc = firstPc;
  for (; done < most && pc != rejoinAt; ++done) {
    if (pc >= instructions.size() || instructions[pc] == nullptr) break;
    const Decoded& decoded = *instructions[pc];
    if (decoded.plain == Plain::RowArithmetic) {
      rows.source = {decoded.sources[0].in(registers), decoded.sources[1].in(registers),
                     decoded.sources[2].in(registers)};
      rows.result = registers + decoded.resultOffset;
      decoded.function(decoded.instruction, rows);
      operations += decoded.fp32Operations * activeLanes;
      pc = decoded.next;
      continue;
    }
    const LaneMask mask = active & warp.read(decoded.instruction.guard);
    if (decoded.plain == Plain::Arithmetic) {
      if (mask != 0 && !calculatePlainly(decoded, warp, mask)) break;
      if (decoded.fp32Operations != 0)
        operations += decoded.fp32Operations * (mask == active ? activeLanes : countBits(mask));
    } else if (decoded.plain == Plain::SharedWords) {
      if (mask != 0 && !moveWords(decoded, warp, decoded.addressesOf(0, warp, mask), shared)) break;
    } else if (decoded.plain == Plain::Branch) {
      if (mask != 0 && (mask != active || warp.hasPolled)) break;
      ++counts_.branches;
      pc = mask != 0 ? decoded.instruction.src[0].value : decoded.next;
      continue;
    } else if (decoded.plain != Plain::GlobalWords || !moveGlobalWords(decoded, warp, mask)) {
      break;
    }
    pc = decoded.next;
  }
  warp.instructions += done;
  counts_.warpInstructions += done;
  counts_.threadInstructions += done * activeLanes;
  counts_.fp32Operations += operations;
  warp.path.pc = pc;
  return done;
}

}  // namespace warploom::isa
