// The fields of Modifiers, described once for legality, encoding and disassembly.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string_view>

#include "tlm/isa/table.hpp"

namespace warploom::isa {

struct ModifierField {
  std::uint32_t flag;  // in OpcodeInfo::modifiers
  std::string_view name;
  unsigned bits = 1;                           // in the encoding, with room for more values
  std::span<const std::string_view> values{};  // an enumeration's names; none for a bool
};

inline constexpr auto kTypeNames = std::to_array<std::string_view>(
    {"u32", "s32", "u8", "s8", "u16", "s16", "u64", "s64", "f16", "f32", "f64", "b128"});
inline constexpr auto kRoundingNames = std::to_array<std::string_view>({"rn", "rz", "rm", "rp"});
inline constexpr auto kCompareNames = std::to_array<std::string_view>(
    {"eq", "ne", "lt", "le", "gt", "ge", "equ", "neu", "ltu", "leu", "gtu", "geu", "num", "nan"});
inline constexpr auto kLogicNames = std::to_array<std::string_view>({"and", "or", "xor"});
inline constexpr auto kAtomicNames = std::to_array<std::string_view>(
    {"add", "min", "max", "inc", "dec", "and", "or", "xor", "exch", "cas"});
inline constexpr auto kShuffleNames =
    std::to_array<std::string_view>({"idx", "up", "down", "bfly"});
inline constexpr auto kShapeNames =
    std::to_array<std::string_view>({"1d", "2d", "3d", "cube", "a1d", "a2d", "acube"});
inline constexpr auto kGatherNames = std::to_array<std::string_view>({"", "r", "g", "b", "a"});
inline constexpr auto kLevelNames = std::to_array<std::string_view>({"", "quad", "bias", "lod"});

// Calls visit(field, member) for each, in the order of the encoding.
template <class MaybeConstModifiers, class Visit>
void forEachModifier(MaybeConstModifiers& modifiers, Visit visit) {
  using namespace modifier;
  using Field = ModifierField;
  visit(Field{kShape, "shape", 4, kShapeNames}, modifiers.shape);
  visit(Field{kGather, "gather", 3, kGatherNames}, modifiers.gather);
  visit(Field{kAtomic, "atomic", 5, kAtomicNames}, modifiers.atomic);
  visit(Field{kShuffle, "shuffle", 3, kShuffleNames}, modifiers.shuffle);
  visit(Field{kCompare, "compare", 4, kCompareNames}, modifiers.compare);
  visit(Field{kLogic, "logic", 2, kLogicNames}, modifiers.logic);
  visit(Field{kRounding, "rounding", 3, kRoundingNames}, modifiers.rounding);
  visit(Field{kIntegral, "int"}, modifiers.integral);
  visit(Field{kFlush, "ftz"}, modifiers.flush);
  visit(Field{kSaturate, "sat"}, modifiers.saturate);
  visit(Field{kHigh, "hi"}, modifiers.high);
  visit(Field{kHighA, "hia"}, modifiers.highA);
  visit(Field{kHighB, "hib"}, modifiers.highB);
  visit(Field{kWideAddress, "wide"}, modifiers.wideAddress);
  visit(Field{kVolatile, "volatile"}, modifiers.isVolatile);
  visit(Field{kType, "type", 5, kTypeNames}, modifiers.type);
  visit(Field{kSourceType, "source type", 5, kTypeNames}, modifiers.sourceType);
  visit(Field{kLevel, "level", 3, kLevelNames}, modifiers.level);
}

}  // namespace warploom::isa
