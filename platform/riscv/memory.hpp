#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

namespace warploom::riscv {

static_assert(std::endian::native == std::endian::little, "values are copied to and from memory");

// Addresses whose bytes the host can reach with a pointer.
struct Window {
  std::uint8_t* data = nullptr;
  std::uint32_t base = 0;
  std::uint64_t size = 0;

  [[nodiscard]] bool holds(std::uint32_t address, std::uint64_t length) const {
    return address - base + length <= size;
  }
  [[nodiscard]] std::uint8_t* at(std::uint32_t address) const { return data + (address - base); }
};

enum class Direction : std::uint8_t { Read, Write };

// The hart's view of the address space: windows where it has been given them, the bus elsewhere.
class Memory {
 public:
  // The windows last used. The hart looks here before it calls the functions below.
  struct Recent {
    Window fetch;
    Window load;
    Window store;
  };

  virtual ~Memory() = default;

  [[nodiscard]] const Recent& recent() const { return recent_; }

  // Nothing, or false, for a bus error.
  std::optional<std::uint32_t> fetchHalf(std::uint32_t address);
  std::optional<std::uint32_t> load(std::uint32_t address, unsigned size);
  bool store(std::uint32_t address, unsigned size, std::uint32_t value);

  void grant(const Window& window, Direction direction);
  // Forgets every window that has a byte from `first` to `last`.
  void revoke(std::uint64_t first, std::uint64_t last);

 private:
  virtual bool transport(Direction direction, std::uint32_t address,
                         std::span<std::uint8_t> bytes) = 0;

  std::optional<std::uint32_t> read(Window& recent, std::uint32_t address, unsigned size);

  Recent recent_;
  std::vector<Window> readable_;
  std::vector<Window> writable_;
};

}  // namespace warploom::riscv
