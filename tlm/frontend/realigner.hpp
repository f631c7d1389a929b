#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace warploom {

// The copy engine's buffer. It takes in whole lines of the source, in any order, and gives out
// bytes in order, so that reads and writes are both aligned whatever the two addresses are.
// Offsets count from the first byte of the copy.
class Realigner {
 public:
  // Two lines are enough for a copy to go on.
  explicit Realigner(unsigned lines);

  void restart(std::uint64_t sourceAddress);

  [[nodiscard]] bool hasRoomFor(std::uint64_t offset) const;
  // All that the copy takes from one line.
  void put(std::uint64_t offset, std::span<const std::uint8_t> bytes);

  // Whether the next `bytes`, at most a line's worth, have come.
  [[nodiscard]] bool holds(unsigned bytes) const;
  void take(std::span<std::uint8_t> bytes);

 private:
  // Positions count from the start of the source's first line.
  std::uint64_t skew_ = 0;
  std::uint64_t taken_ = 0;
  std::uint64_t completeLines_ = 0;
  std::vector<std::uint8_t> data_;
  std::vector<bool> cameEarly_;
};

}  // namespace warploom
