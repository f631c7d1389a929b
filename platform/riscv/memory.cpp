#include "platform/riscv/memory.hpp"

#include <algorithm>
#include <cstring>

namespace warploom::riscv {
namespace {

bool find(const std::vector<Window>& windows, std::uint32_t address, unsigned size, Window& found) {
  const auto window =
      std::ranges::find_if(windows, [&](const Window& w) { return w.holds(address, size); });
  if (window == windows.end()) return false;
  found = *window;
  return true;
}

std::span<std::uint8_t> bytesOf(std::uint32_t& value, unsigned size) {
  return {reinterpret_cast<std::uint8_t*>(&value), size};
}

}  // namespace

std::optional<std::uint32_t> Memory::fetchHalf(std::uint32_t address) {
  return read(recent_.fetch, address, 2);
}

std::optional<std::uint32_t> Memory::load(std::uint32_t address, unsigned size) {
  return read(recent_.load, address, size);
}

std::optional<std::uint32_t> Memory::read(Window& recent, std::uint32_t address, unsigned size) {
  std::uint32_t value = 0;
  if (find(readable_, address, size, recent)) {
    std::memcpy(&value, recent.at(address), size);
  } else if (!transport(Direction::Read, address, bytesOf(value, size))) {
    return std::nullopt;
  }
  return value;
}

bool Memory::store(std::uint32_t address, unsigned size, std::uint32_t value) {
  if (!find(writable_, address, size, recent_.store)) {
    return transport(Direction::Write, address, bytesOf(value, size));
  }
  std::memcpy(recent_.store.at(address), &value, size);
  return true;
}

void Memory::grant(const Window& window, Direction direction) {
  auto& windows = direction == Direction::Read ? readable_ : writable_;
  // An access across a window's end goes to the bus, and is granted the same window again.
  std::erase_if(windows, [&](const Window& old) { return old.base == window.base; });
  windows.push_back(window);
}

void Memory::revoke(std::uint64_t first, std::uint64_t last) {
  const auto overlaps = [&](const Window& w) { return w.base <= last && first < w.base + w.size; };
  std::erase_if(readable_, overlaps);
  std::erase_if(writable_, overlaps);
  recent_ = {};
}

}  // namespace warploom::riscv
