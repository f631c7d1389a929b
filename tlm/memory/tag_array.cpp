#include "tlm/memory/tag_array.hpp"

#include <span>
#include <string>

namespace warploom {
namespace {

// None, for a cache that the chip lacks.
unsigned setsOf(const CacheConfig& shape) {
  return shape.bytes / shape.lineBytes / shape.ways;
}

}  // namespace

TagArray::TagArray(const CacheConfig& shape, std::string_view section, const Policies* policies)
    : sets_(std::max(1U, setsOf(shape))),
      ways_(shape.ways),
      replacement_(policies, std::string(section) + ".replacement", shape.replacement,
                   {setsOf(shape), ways_}) {}

unsigned TagArray::insert(std::uint64_t line) {
  if (lines_.empty()) lines_.assign(sets_.value() * ways_, kEmpty);
  const unsigned set = line % sets_;
  const unsigned way = wayToFill(set);
  lines_[set * ways_ + way] = line;
  replacement_([&](policy::Replacement& replacement) { replacement.filled(set, way, line); });
  return set * ways_ + way;
}

// A set fills from its first way to its last.
unsigned TagArray::wayToFill(unsigned set) {
  const auto lines = std::span(lines_).subspan(std::size_t{set} * ways_, ways_);
  if (lines.back() == kEmpty) return std::ranges::find(lines, kEmpty) - lines.begin();
  const unsigned way =
      replacement_([&](policy::Replacement& replacement) { return replacement.victim(set); });
  if (way >= ways_) {
    replacement_.blame("picked way " + std::to_string(way) + ", but there are only " +
                       std::to_string(ways_));
  }
  return way;
}

}  // namespace warploom
