// Fat binaries as nvcc makes them, so that tests need no NVIDIA software.
#pragma once

#include <cstdint>
#include <cstring>
#include <string>

namespace warploom::test {

enum Kind : std::uint16_t { Ptx = 1, MachineCode = 2 };
enum Packing : std::uint64_t { Plain = 0, Lz4 = 0x2000, Zstd = 0x8000 };

template <class T>
void put(std::string& bytes, std::size_t offset, T value) {
  std::memcpy(&bytes[offset], &value, sizeof value);
}

std::string entry(Kind kind, std::uint32_t architecture, const std::string& text,
                  Packing packing = Plain, const std::string& options = "");
std::string fatBinary(const std::string& entries);

}  // namespace warploom::test
