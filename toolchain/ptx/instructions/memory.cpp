#include <algorithm>
#include <vector>

#include "toolchain/expand/bits.hpp"
#include "toolchain/ptx/address.hpp"
#include "toolchain/ptx/instructions/async.hpp"
#include "toolchain/ptx/instructions/cluster.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"
#include "toolchain/ptx/instructions/ordering.hpp"
#include "toolchain/ptx/packing.hpp"

namespace warploom::toolchain::ptx {
namespace {

using isa::Opcode;

constexpr unsigned kWidestAccess = 16;

// What a load and a store have in common.
struct Access {
  Access(Instruction& in, std::size_t addressIndex) {
    isAsynchronous = addressIndex == 0 && in.take("async");
    in.requireOperands(isAsynchronous || in.take("L2::cache_hint") ? 3 : 2);
    ordering = takeOrdering(in);
    elements = in.lanesOf(in.operand(1 - addressIndex), in.takeVector());
    bytes = static_cast<unsigned>(elements.size()) * in.type.bytes();
    space = in.takeSpace();
    location = locateAccess(in, in.operand(addressIndex), space);
    if (location.space == Space::Register &&
        (!location.isInsideSymbol(bytes) || location.offset % std::min(bytes, 4U) != 0)) {
      in.reject({"the access is misaligned or outside '", location.symbol->declaration->name, "'"});
    }
  }

  bool isAsynchronous = false;
  Ordering ordering;
  std::vector<Operand> elements;
  unsigned bytes = 0;
  Space space = Space::Generic;
  Location location;
};

isa::Type accessType(unsigned bytes, Kind kind = Kind::Bits) {
  return machineType({kind, 8 * bytes});
}

// Arguments and named constants come a word at a time, so that each word can become an operand
// of the instruction that uses it, or die unused.
Words loadFromMemory(Instruction& in, const Access& access) {
  const Location& location = access.location;
  const bool isArgument = access.space == Space::Param && location.space == Space::Shared;
  const bool invariant =
      (isArgument || location.space == Space::Constant) && location.isInsideSymbol(access.bytes);
  const unsigned step = std::min(access.bytes, invariant || isArgument ? 4 : kWidestAccess);
  const bool extendsSign = in.type.isSigned() && access.elements.size() == 1 && step < 4;
  const isa::Type type = accessType(step, extendsSign ? Kind::Signed : Kind::Bits);
  Words words;
  for (unsigned done = 0; done < access.bytes; done += step) {
    const ir::Operand address = memoryOperand(in, location, done);
    const ir::Operand data = in.emit.newWord((step + 3) / 4);
    in.emit.append({.opcode = Opcode::Ld,
                    .dst = {data},
                    .src = {address},
                    .modifiers = {.type = type,
                                  .isVolatile = access.ordering.isVolatile,
                                  .skipsL1 = access.ordering.skipsL1},
                    .invariant = invariant});
    for (unsigned word = 0; word < data.width; ++word) words.push_back(ir::part(data, word));
  }
  return words;
}

void load(Instruction& in) {
  const Access access(in, 1);
  const bool fromRegisters = access.location.space == Space::Register;
  const Words loaded = fromRegisters ? Words{} : loadFromMemory(in, access);
  const Words& words = fromRegisters ? access.location.symbol->words : loaded;
  const bool isExtended = !fromRegisters && access.elements.size() == 1;
  unsigned position = fromRegisters ? 8 * static_cast<unsigned>(access.location.offset) : 0;
  for (const Operand& element : access.elements) {
    if (in.type.bits == 128) {
      in.emit.copy(in.emit.tuple(in.quadOf(element)),
                   in.emit.tuple(std::span(words).subspan(position / 32, 4)));
    } else {
      Scalar value = elementAt(in.emit, words, position, in.type.bits);
      if (!isExtended) value = in.emit.extend(value, in.type.bits, signOf(in.type));
      in.write(element, value, in.type, Fit::AtLeast);
    }
    position += in.type.bits;
  }
  fenceIf(in, access.ordering.acquires, access.ordering.inBlock);
}

void storeToRegisters(Instruction& in, const Access& access, const Words& words) {
  const auto offset = static_cast<unsigned>(access.location.offset);
  const auto target = std::span(access.location.symbol->words).subspan(offset / 4);
  if (access.bytes < 4) {
    const Scalar merged =
        expand::insertField(in.emit, target[0], words[0], 8 * (offset % 4), 8 * access.bytes);
    return in.emit.copy(target[0], merged.low);
  }
  for (std::size_t word = 0; word < words.size(); ++word) in.emit.copy(target[word], words[word]);
}

Words wordsToStore(Instruction& in, const Access& access) {
  std::vector<Scalar> values;
  for (const Operand& element : access.elements) {
    if (in.type.bits == 128) {
      std::ranges::copy(in.quadOf(element), std::back_inserter(values));
    } else {
      values.push_back(in.read(element, in.type, Fit::AtLeast));
    }
  }
  return packElements(in.emit, values, in.type.bits == 128 ? 32 : in.type.bits);
}

void store(Instruction& in) {
  const Access access(in, 0);
  const Space space = access.location.space;
  if (space == Space::Constant || (access.space == Space::Param && space == Space::Shared)) {
    in.reject({"constants and a kernel's arguments are read-only"});
  }
  const Words words = wordsToStore(in, access);
  if (space == Space::Register) return storeToRegisters(in, access, words);

  fenceIf(in, access.ordering.releases, access.ordering.inBlock);
  const unsigned step = std::min(access.bytes, kWidestAccess);
  for (unsigned done = 0; done < access.bytes; done += step) {
    in.emit.append(
        {.opcode = Opcode::St,
         .src = {memoryOperand(in, access.location, done),
                 in.emit.tuple(std::span(words).subspan(done / 4, (step + 3) / 4))},
         .modifiers = {.type = accessType(step), .isVolatile = access.ordering.isVolatile}});
  }
  if (access.isAsynchronous) completeBytes(in, 2, access.bytes);
}

void fence(Instruction& in) {
  if (in.take("proxy")) return fenceProxies(in);
  in.requireOperands(0);
  in.takeOneOf({"sc", "acq_rel", "acquire", "release"});
  const bool inBlock = in.take("cta");
  if (!inBlock && !in.takeOneOf({"cluster", "gl", "gpu", "sys"})) in.unsupported();
  in.ignoreStartingWith("sync_restrict::");
  // An mbarrier is initialised as soon as the instruction issues.
  fenceIf(in, true, in.take("mbarrier_init") || inBlock);
}

void hintAtAddress(Instruction& in) {
  if (in.take("tensormap")) return prefetchTensorMap(in);
  in.takeOneOf({"L1", "L2"});
  in.ignoreStartingWith("L2::");
  locate(in, in.operand(0), in.takeSpace());
}

// Accesses ignore their policy, so any will do.
void createPolicy(Instruction& in) {
  if (in.operandCount() == 0) in.requireOperands(1);
  in.requireOneOf({"range", "fractional", "cvt"}, ".range, .fractional or .cvt");
  in.takeSpace();
  in.ignoreStartingWith("L2");
  in.setResult(0);
}

constexpr TypeSet kAccessed = kStorable | setOf(Kind::Bits, 128);

constexpr Form kForms[] = {
    {"ld", kAccessed, kVaries, load},          {"ldu", kAccessed, kVaries, load},
    {"st", kAccessed, kVaries, store},         {"membar", kUntyped, 0, fence},
    {"fence", kUntyped, kVaries, fence},       {"prefetch", kUntyped, 1, hintAtAddress},
    {"prefetchu", kUntyped, 1, hintAtAddress}, {"applypriority", kUntyped, 2, hintAtAddress},
    {"discard", kUntyped, 2, hintAtAddress},   {"createpolicy", setOf(kB64), kVaries, createPolicy},
};

}  // namespace

std::span<const Form> memoryForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
