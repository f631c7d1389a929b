#include "tlm/memory/address_map.hpp"

#include <algorithm>
#include <bitset>
#include <string>

namespace warploom {
namespace {

using std::to_string;

constexpr unsigned kMostPlaces = 128;
constexpr std::uint64_t kComparedStripes = 16;

ChosenPolicy<policy::AddressMap> mapOf(const Config& config) {
  return {config.policies.get(),
          "memory.address_map",
          config.memory.addressMap,
          {config.memory.partitions, config.memory.interleaveBytes, config.dram.banks,
           config.dram.rowBytes}};
}

}  // namespace

AddressMap::AddressMap(const Config& config)
    : Stripes(config.memory),
      map_(mapOf(config)),
      wholeStripes_((config.videoMemoryBytes() >> shift_) / partitions_),
      rowShift_(std::countr_zero(config.dram.rowBytes)),
      toPartitions_{&policy::AddressMap::partitionOf, partitions(), "partition"},
      toBanks_{&policy::AddressMap::bankOf, config.dram.banks, "bank"} {
  checkAgreement(config);
}

unsigned AddressMap::partitionOf(std::uint64_t address) {
  const std::uint64_t stripe = (address >> shift_) / partitions_;
  const unsigned index = (address >> shift_) - stripe * partitions();
  return stripe < wholeStripes_ ? askChecked(toPartitions_, stripe, index) : index;
}

// The search starts where a map that only rotates the stripe has the answer.
std::uint64_t AddressMap::globalOf(unsigned partition, std::uint64_t local) const {
  const std::uint64_t stripe = local >> shift_;
  const unsigned rotation = stripe < wholeStripes_ ? ask(toPartitions_, stripe, 0) : 0;
  const unsigned start = partition - rotation + (partition < rotation ? partitions() : 0);
  unsigned index = start;
  while (stripe < wholeStripes_ && ask(toPartitions_, stripe, index) != partition) {
    index = (index + 1) % partitions_;
    if (index != start) continue;
    map_.blame("gave partition " + to_string(partition) + " no piece of stripe " +
               to_string(stripe));
  }
  return ((stripe * partitions() + index) << shift_) + offsetOf(local);
}

RowAddress AddressMap::rowOf(std::uint64_t local) {
  const auto piece = static_cast<std::uint32_t>(local >> rowShift_);
  const std::uint32_t row = piece / toBanks_.places;
  return {askChecked(toBanks_, row, piece % toBanks_.places), row};
}

std::uint64_t AddressMap::inOrderOfSets(std::uint64_t line, const Divisor& sets) const {
  const std::uint64_t turn = line / sets;
  const unsigned rotation =
      map_([&](const policy::AddressMap& map) { return map.setRotationOf(turn, sets.value()); });
  return rotation == 0 ? line : turn * sets.value() + (line + rotation) % sets;
}

inline unsigned AddressMap::ask(const Level& level, std::uint64_t stripe, unsigned index) const {
  const unsigned place = map_([&](const policy::AddressMap& map) {
    return (map.*level.placeOf)({stripe, index, level.places});
  });
  if (place >= level.places) [[unlikely]]
    refuse(level, place);
  return place;
}

inline unsigned AddressMap::askChecked(Level& level, std::uint64_t stripe, unsigned index) {
  if (stripe >= level.checked.size() || !level.checked[stripe]) check(level, stripe);
  return ask(level, stripe, index);
}

void AddressMap::refuse(const Level& level, unsigned place) const {
  map_.blame(std::string("picked ") + level.noun + " " + to_string(place) +
             ", but there are only " + to_string(level.places));
}

void AddressMap::check(Level& level, std::uint64_t stripe) {
  std::bitset<kMostPlaces> taken;
  for (unsigned index = 0; index < level.places; ++index) {
    const unsigned place = ask(level, stripe, index);
    if (taken.test(place)) {
      map_.blame(std::string("gave ") + level.noun + " " + to_string(place) +
                 " two pieces of stripe " + to_string(stripe));
    }
    taken.set(place);
  }
  if (stripe >= level.checked.size()) level.checked.resize(stripe + 1);
  level.checked[stripe] = true;
}

// The crossbar and each DRAM have a map of their own, and data would be lost if they differed.
void AddressMap::checkAgreement(const Config& config) const {
  const ChosenPolicy<policy::AddressMap> twin = mapOf(config);
  for (std::uint64_t stripe = 0; stripe < std::min(kComparedStripes, wholeStripes_); ++stripe) {
    const Piece first{stripe, 0, partitions()};
    const unsigned twinsAnswer =
        twin([&](const policy::AddressMap& map) { return map.partitionOf(first); });
    if (ask(toPartitions_, stripe, 0) != twinsAnswer)
      map_.blame("gave two answers for one piece of stripe " + to_string(stripe));
  }
}

}  // namespace warploom
