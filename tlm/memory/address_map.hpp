#pragma once

#include <bit>
#include <cstdint>
#include <vector>

#include "tlm/base/divisor.hpp"
#include "tlm/chosen_policy.hpp"
#include "tlm/config/config.hpp"
#include "tlm/policy/address_map.hpp"

namespace warploom {

// What holds under every map: each partition gets one piece of each stripe of video memory.
class Stripes {
 public:
  explicit Stripes(const Config::Memory& memory)
      : partitions_(memory.partitions), shift_(std::countr_zero(memory.interleaveBytes)) {}

  // Within its partition, whose addresses have no gaps.
  [[nodiscard]] std::uint64_t localOf(std::uint64_t address) const {
    return ((address >> shift_) / partitions_ << shift_) + offsetOf(address);
  }
  // A partition's share of a memory whose size is a multiple of memory.interleave_bytes.
  [[nodiscard]] std::uint64_t bytesOf(unsigned partition, std::uint64_t memoryBytes) const {
    return ((memoryBytes >> shift_) + partitions() - 1 - partition) / partitions_ << shift_;
  }

 protected:
  [[nodiscard]] unsigned partitions() const { return partitions_.value(); }
  [[nodiscard]] std::uint64_t offsetOf(std::uint64_t address) const {
    return address & ((std::uint64_t{1} << shift_) - 1);
  }

  Divisor partitions_;
  unsigned shift_;
};

struct RowAddress {
  unsigned bank = 0;
  std::uint64_t row = 0;

  bool operator==(const RowAddress&) const = default;
};

// Asks memory.address_map where addresses lie, and checks each stripe when it is first used.
class AddressMap : public Stripes {
 public:
  explicit AddressMap(const Config& config);

  unsigned partitionOf(std::uint64_t address);
  [[nodiscard]] std::uint64_t globalOf(unsigned partition, std::uint64_t local) const;
  RowAddress rowOf(std::uint64_t local);
  // Renumbers a partition's lines, one to one, so that a line's set is its number modulo `sets`.
  [[nodiscard]] std::uint64_t inOrderOfSets(std::uint64_t line, const Divisor& sets) const;

 private:
  using Piece = policy::AddressMap::Piece;

  // Partitions, or banks.
  struct Level {
    unsigned (policy::AddressMap::*placeOf)(Piece) const;
    unsigned places;
    const char* noun;
    std::vector<bool> checked{};  // for each stripe
  };

  [[nodiscard]] unsigned ask(const Level& level, std::uint64_t stripe, unsigned index) const;
  unsigned askChecked(Level& level, std::uint64_t stripe, unsigned index);
  [[noreturn]] void refuse(const Level& level, unsigned place) const;
  void check(Level& level, std::uint64_t stripe);
  void checkAgreement(const Config& config) const;

  ChosenPolicy<policy::AddressMap> map_;
  std::uint64_t wholeStripes_;  // a last one that is cut short goes to the partitions in order
  unsigned rowShift_;
  Level toPartitions_;
  Level toBanks_;
};

}  // namespace warploom
