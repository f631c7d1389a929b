#pragma once

#include <bit>
#include <cstdint>

namespace warploom {

// Deals video memory to any number of partitions in turn, a power of two of bytes at a time.
class AddressMap {
 public:
  AddressMap(unsigned partitions, unsigned interleaveBytes)
      : partitions_(partitions), shift_(std::countr_zero(interleaveBytes)) {}

  [[nodiscard]] unsigned partitionOf(std::uint64_t address) const {
    return (address >> shift_) % partitions_;
  }
  // Within its partition, whose addresses have no gaps.
  [[nodiscard]] std::uint64_t localOf(std::uint64_t address) const {
    return ((address >> shift_) / partitions_ << shift_) + offsetOf(address);
  }
  [[nodiscard]] std::uint64_t globalOf(unsigned partition, std::uint64_t local) const {
    return (((local >> shift_) * partitions_ + partition) << shift_) + offsetOf(local);
  }
  // A partition's share of a memory whose size is a multiple of `interleaveBytes`.
  [[nodiscard]] std::uint64_t bytesOf(unsigned partition, std::uint64_t memoryBytes) const {
    return ((memoryBytes >> shift_) + partitions_ - 1 - partition) / partitions_ << shift_;
  }

 private:
  [[nodiscard]] std::uint64_t offsetOf(std::uint64_t address) const {
    return address & ((std::uint64_t{1} << shift_) - 1);
  }

  unsigned partitions_;
  unsigned shift_;
};

struct RowAddress {
  unsigned bank = 0;
  std::uint64_t row = 0;

  bool operator==(const RowAddress&) const = default;
};

// Deals a channel's addresses to its banks a row at a time. The digits of the row number rotate
// the banks, so that arrays a power of two apart do not fight over one.
class BankMap {
 public:
  BankMap(unsigned banks, unsigned rowBytes) : banks_(banks), shift_(std::countr_zero(rowBytes)) {}

  [[nodiscard]] RowAddress rowOf(std::uint64_t local) const {
    // 2^32 rows of the smallest size are more than the largest memory, and narrow division is fast.
    const auto index = static_cast<std::uint32_t>(local >> shift_);
    if (banks_ == 1) return {0, index};
    unsigned digitSum = 0;
    for (std::uint32_t rest = index; rest != 0; rest /= banks_) digitSum += rest % banks_;
    return {digitSum % banks_, index / banks_};
  }

 private:
  unsigned banks_;
  unsigned shift_;
};

}  // namespace warploom
