// Moves and conversions, of values and of addresses.
#include <vector>

#include "toolchain/ptx/address.hpp"
#include "toolchain/ptx/instructions/instruction_set.hpp"
#include "toolchain/ptx/packing.hpp"

namespace warploom::toolchain::ptx {
namespace {

using expand::Emitter;

Type elementType(const Instruction& in, const Operand& vector) {
  const std::size_t count = vector.elements.size();
  if ((count != 2 && count != 4) || in.type.bits < 8 * count) {
    in.reject({"cannot be split into this many elements"});
  }
  return {Kind::Bits, static_cast<unsigned>(in.type.bits / count)};
}

void pack(Instruction& in) {
  const Type type = elementType(in, in.operand(1));
  std::vector<Scalar> elements;
  for (const Operand& element : in.operand(1).elements) elements.push_back(in.read(element, type));
  in.setResult(elementAt(in.emit, packElements(in.emit, elements, type.bits), 0, in.type.bits));
}

void unpack(Instruction& in) {
  const Type type = elementType(in, in.operand(0));
  const Scalar whole = in.read(1, in.type);
  unsigned position = 0;
  for (const Operand& element : in.operand(0).elements) {
    in.write(element, elementAt(in.emit, std::array{whole.low, whole.high}, position, type.bits),
             type);
    position += type.bits;
  }
}

void moveVector(Instruction& in, unsigned lanes) {
  if (in.type.isPredicate()) in.unsupported();
  std::vector<Scalar> values;
  for (const Operand& source : in.lanesOf(in.operand(1), lanes)) {
    values.push_back(in.emit.variable(in.read(source, in.type)));
  }
  const std::vector<Operand> destinations = in.lanesOf(in.operand(0), lanes);
  for (unsigned lane = 0; lane < lanes; ++lane) in.write(destinations[lane], values[lane], in.type);
}

void move(Instruction& in) {
  if (const auto vector = in.takeOneOf({"v2", "v4"})) return moveVector(in, 2U << *vector);
  if (in.operand(0).form == Operand::Form::Vector) return unpack(in);
  if (in.operand(1).form == Operand::Form::Vector) return pack(in);
  in.setResult(in.read(1, in.type));
}

Scalar resizeInteger(Instruction& in, const Scalar& a, Type from) {
  const Type to = in.type;
  Scalar value = to.bits > from.bits ? in.emit.extend(a, from.bits, signOf(from)) : a;
  if (to.isWide()) return in.emit.widen(value, signOf(from));
  const auto destination = in.findRegister(in.operand(0));
  const bool hasSpareBits = destination && destination->type.bits > to.bits;
  return hasSpareBits ? in.emit.extend(value.low, to.bits, signOf(to)) : value.low;
}

void convert(Instruction& in) {
  const Type to = in.type;
  const Type from = in.requireSecondType();
  in.requireOperands(2);
  const Scalar a = in.read(in.operand(1), from, Fit::AtLeast);
  isa::Modifiers modifiers{
      .type = machineType(to), .sourceType = machineType(from), .saturate = in.take("sat")};
  if (to.isInteger() && from.isInteger() && !modifiers.saturate) {
    return in.write(in.operand(0), resizeInteger(in, a, from), to, Fit::AtLeast);
  }
  if (const auto whole =
          from.isFloat() ? in.takeOneOf({"rni", "rzi", "rmi", "rpi"}) : std::nullopt) {
    modifiers.rounding = static_cast<isa::Rounding>(*whole);
    modifiers.integral = to.isFloat();
  } else if (to.isFloat()) {
    modifiers.rounding = in.takeRounding().value_or(isa::Rounding::Nearest);
  } else if (from.isFloat()) {
    in.reject({"needs .rni, .rzi, .rmi or .rpi"});
  }
  modifiers.flush = (to == kF32 || from == kF32) && in.takeFlush();
  const ir::Operand result = in.emit.compute(isa::Opcode::Cvt, {in.emit.pack(a)}, modifiers);
  in.write(in.operand(0), result, to, Fit::AtLeast);
}

Space requireSpace(Instruction& in) {
  const Space space = in.takeSpace();
  if (space == Space::Generic) in.reject({"needs a state space"});
  return space == Space::Param ? parameterSpace(in) : space;
}

// Addresses in every space but the global one fit a word.
void convertAddress(Instruction& in) {
  const bool fromGeneric = in.take("to");
  const Space space = requireSpace(in);
  const Scalar address = in.read(1, in.type);
  if (space == Space::Global) return in.setResult(address);
  const Scalar window = windowOf(space);
  in.setResult(fromGeneric ? in.emit.subtract(address.low, window.low)
                           : in.emit.add(address.low, window));
}

void isInSpace(Instruction& in) {
  Emitter& emit = in.emit;
  const Space space = requireSpace(in);
  const auto pointer = in.findRegister(in.operand(1));
  Scalar address = in.read(1, pointer && !pointer->type.isWide() ? kB32 : kB64);
  const bool wide = in.translator.config.features.addressBits > 32;
  const auto isWithin = [&](Space window, std::uint64_t bytes) {
    const Scalar distance = emit.subtract(address, windowOf(window));
    return emit.compare(isa::Compare::Lt, wide ? distance : distance.low,
                        static_cast<std::uint32_t>(bytes));
  };
  const std::uint64_t constantBytes = in.translator.data.image(Segment::Constants).bytes;
  if (space != Space::Global) {
    return in.setResult(
        isWithin(space, space == Space::Constant ? constantBytes : isa::kWindowBytes), kPred);
  }
  ir::Operand elsewhere = isWithin(Space::Constant, constantBytes);
  for (const Space window : {Space::Shared, Space::Local}) {
    elsewhere = emit.combine(isa::Logic::Or, elsewhere, isWithin(window, isa::kWindowBytes));
  }
  in.setResult(expand::inverse(elsewhere), kPred);
}

constexpr Form kForms[] = {
    {"mov", kValues | kPredicate, 2, move},
    {"cvt", numbersOf(8, 16, 32, 64) | setOf(Kind::Float, 16, 32, 64), kVaries, convert},
    {"cvta", setOf(Kind::Unsigned, 32, 64), 2, convertAddress},
    {"isspacep", kUntyped, 2, isInSpace},
};

}  // namespace

std::span<const Form> movementForms() {
  return kForms;
}

}  // namespace warploom::toolchain::ptx
