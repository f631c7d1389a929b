// The only NaNs that arithmetic produces. Hosts differ in how they pass payloads on.
#pragma once

#include <cstdint>

namespace warploom::isa {

inline constexpr std::uint32_t kHalfNan = 0x7fff;
inline constexpr std::uint32_t kFloatNan = 0x7fff'ffff;
inline constexpr std::uint64_t kDoubleNan = 0xfff8'0000'0000'0000;

}  // namespace warploom::isa
