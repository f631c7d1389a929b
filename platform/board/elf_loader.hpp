#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace warploom::board {

// Copies the segments of a 32-bit RISC-V executable to their physical addresses in `ram`, which is
// all zeros and starts at address `base`. Returns the entry. Throws std::runtime_error.
std::uint32_t loadElf(const std::filesystem::path& file, std::uint64_t base,
                      std::span<unsigned char> ram);
std::uint32_t loadElfImage(std::string image, std::uint64_t base, std::span<unsigned char> ram);

}  // namespace warploom::board
