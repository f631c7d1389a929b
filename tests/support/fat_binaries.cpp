#include "tests/support/fat_binaries.hpp"

#include <lz4.h>
#include <zstd.h>

namespace warploom::test {
namespace {

std::string packed(const std::string& text, Packing packing) {
  if (packing == Plain) return text;
  std::string bytes(4096, '\0');
  bytes.resize(packing == Zstd
                   ? ZSTD_compress(bytes.data(), bytes.size(), text.data(), text.size(), 1)
                   : LZ4_compress_default(text.data(), bytes.data(), std::ssize(text), 4096));
  return bytes;
}

}  // namespace

// The offsets are those in what NVIDIA's `fatbinary` 13.0 writes.
std::string entry(Kind kind, std::uint32_t architecture, const std::string& text, Packing packing,
                  const std::string& options) {
  std::string payload = packed(text + '\0', packing);
  std::string header(0x48, '\0');
  put<std::uint32_t>(header, 0x10, packing == Plain ? 0 : payload.size());
  payload.resize((payload.size() + 7) / 8 * 8);
  header += options + std::string(8 - options.size() % 8, '\0');
  put(header, 0x00, kind);
  put<std::uint32_t>(header, 0x04, header.size());
  put<std::uint64_t>(header, 0x08, payload.size());
  put<std::uint32_t>(header, 0x14, 0x40);
  put(header, 0x1c, architecture);
  put<std::uint64_t>(header, 0x28, 0x11 | packing);
  put<std::uint64_t>(header, 0x38, packing == Plain ? 0 : text.size() + 1);
  put<std::uint32_t>(header, 0x40, 0x48);
  put<std::uint32_t>(header, 0x44, options.size());
  return header + payload;
}

std::string fatBinary(const std::string& entries) {
  std::string header(16, '\0');
  put<std::uint64_t>(header, 0, 0x0010'0001'ba55'ed50);
  put<std::uint64_t>(header, 8, entries.size());
  return header + entries;
}

}  // namespace warploom::test
