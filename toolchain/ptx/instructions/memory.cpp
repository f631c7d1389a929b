#include <algorithm>
#include <vector>

#include "toolchain/expand/bits.hpp"
#include "toolchain/ptx/address.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"
#include "toolchain/ptx/packing.hpp"

namespace warploom::toolchain::ptx {
namespace {

using isa::Opcode;
using Words = std::vector<ir::Operand>;

constexpr unsigned kWidestAccess = 16;

struct Ordering {
  bool isVolatile = false;
  bool acquires = false;
  bool releases = false;
};

// Every scope is treated as the widest, and cache hints as hints.
Ordering takeOrdering(Instruction& in) {
  in.takeOneOf({"cta", "cluster", "gpu", "sys"});
  in.takeOneOf({"weak", "ca", "cg", "cs", "lu", "wb", "wt"});
  in.take("nc");
  in.ignoreStartingWith("L1::");
  in.ignoreStartingWith("L2::");
  const bool both = in.take("acq_rel");
  Ordering ordering{.acquires = both || in.take("acquire"), .releases = both || in.take("release")};
  ordering.isVolatile =
      in.takeOneOf({"volatile", "relaxed", "cv"}) || ordering.acquires || ordering.releases;
  return ordering;
}

void fenceIf(Instruction& in, bool wanted) {
  if (wanted) in.emit.append({.opcode = Opcode::Fence});
}

// What a load and a store have in common.
struct Access {
  Access(Instruction& in, std::size_t addressIndex) {
    in.requireOperands(in.take("L2::cache_hint") ? 3 : 2);
    ordering = takeOrdering(in);
    const auto vector = in.takeOneOf({"v2", "v4"});
    elements = in.lanesOf(in.operand(1 - addressIndex), vector ? 2U << *vector : 1);
    bytes = static_cast<unsigned>(elements.size()) * in.type.bytes();
    space = in.takeSpace();
    location = locate(in, in.operand(addressIndex), space);
    if (location.space == Space::Register &&
        (!location.isInsideSymbol(bytes) || location.offset % std::min(bytes, 4U) != 0)) {
      in.reject({"the access is misaligned or outside '", location.symbol->declaration->name, "'"});
    }
  }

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
                    .modifiers = {.type = type, .isVolatile = access.ordering.isVolatile},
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
    Scalar value = elementAt(in.emit, words, position, in.type.bits);
    if (!isExtended) value = in.emit.extend(value, in.type.bits, signOf(in.type));
    in.write(element, value, in.type, Fit::AtLeast);
    position += in.type.bits;
  }
  fenceIf(in, access.ordering.acquires);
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

void store(Instruction& in) {
  const Access access(in, 0);
  const Space space = access.location.space;
  if (space == Space::Constant || (access.space == Space::Param && space == Space::Shared)) {
    in.reject({"constants and a kernel's arguments are read-only"});
  }
  std::vector<Scalar> values;
  values.reserve(access.elements.size());
  for (const Operand& element : access.elements) {
    values.push_back(in.read(element, in.type, Fit::AtLeast));
  }
  const Words words = packElements(in.emit, values, in.type.bits);
  if (space == Space::Register) return storeToRegisters(in, access, words);

  fenceIf(in, access.ordering.releases);
  const unsigned step = std::min(access.bytes, kWidestAccess);
  for (unsigned done = 0; done < access.bytes; done += step) {
    in.emit.append(
        {.opcode = Opcode::St,
         .src = {memoryOperand(in, access.location, done),
                 in.emit.tuple(std::span(words).subspan(done / 4, (step + 3) / 4))},
         .modifiers = {.type = accessType(step), .isVolatile = access.ordering.isVolatile}});
  }
}

template <bool kHasResult>
void atomic(Instruction& in) {
  const auto operation = static_cast<isa::Atomic>(in.requireOneOf(
      {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"}, "an operation"));
  if (in.type.isFloat() && operation != isa::Atomic::Add) in.unsupported();
  const std::size_t address = kHasResult ? 1 : 0;
  const std::size_t values = operation == isa::Atomic::Cas ? 2 : 1;
  in.requireOperands(address + 1 + values + (in.take("L2::cache_hint") ? 1 : 0));
  const Ordering ordering = takeOrdering(in);
  const Space space = in.takeSpace();
  const Location location = locate(in, in.operand(address), space);
  if (space == Space::Param || location.space == Space::Local ||
      location.space == Space::Constant) {
    in.reject({"atomics need global or shared memory"});
  }

  ir::Instruction access{.opcode = Opcode::Atom,
                         .src = {memoryOperand(in, location)},
                         .modifiers = {.type = machineType(in.type), .atomic = operation}};
  for (std::size_t index = 1; index <= values; ++index) {
    access.src[index] = in.emit.pack(in.read(address + index, in.type));
  }
  if (kHasResult) access.dst[0] = in.emit.newWord(in.type.words());
  fenceIf(in, ordering.releases);
  in.emit.append(access);
  fenceIf(in, ordering.acquires);
  if (kHasResult) in.setResult(access.dst[0]);
}

void fence(Instruction& in) {
  in.takeOneOf({"sc", "acq_rel", "acquire", "release"});
  if (!in.takeOneOf({"cta", "cluster", "gl", "gpu", "sys"})) in.unsupported();
  fenceIf(in, true);
}

void prefetch(Instruction& in) {
  in.takeOneOf({"L1", "L2"});
  in.ignoreStartingWith("L2::");
  locate(in, in.operand(0), in.takeSpace());
}

constexpr TypeSet kAtomic = kFloats | numbersOf(32, 64) | setOf(Kind::Bits, 32, 64);

constexpr Form kForms[] = {
    {"ld", kStorable, kVaries, load},
    {"ldu", kStorable, kVaries, load},
    {"st", kStorable, kVaries, store},
    {"atom", kAtomic, kVaries, atomic<true>},
    {"red", kAtomic, kVaries, atomic<false>},
    {"membar", kUntyped, 0, fence},
    {"fence", kUntyped, 0, fence},
    {"prefetch", kUntyped, 1, prefetch},
    {"prefetchu", kUntyped, 1, prefetch},
};

}  // namespace

std::span<const Form> memoryForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
