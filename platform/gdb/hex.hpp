// The hexadecimal that gdb's packets are written in.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warploom::gdb {

// Two digits for each byte.
std::string toHex(std::string_view bytes);
std::optional<std::string> fromHex(std::string_view digits);

// The most significant digit first. Nothing if anything else is there, or it needs over 32 bits.
std::optional<std::uint32_t> hexNumber(std::string_view digits);

}  // namespace warploom::gdb
