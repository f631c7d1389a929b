// Where the warps of a frame's shaders are, with those that are alike taken together.
#pragma once

#include <map>
#include <set>
#include <string>

#include "platform/check/atlas.hpp"
#include "platform/check/examination.hpp"

namespace warploom::check {

class ShaderListing {
 public:
  explicit ShaderListing(Atlas& atlas) : atlas_(atlas) {}

  // `examination` may be null.
  void add(Sm& sm, const Examination* examination);
  // Each line starts with a newline.
  [[nodiscard]] std::string text() const;

 private:
  // Those that spin come first, and then the oldest draw's.
  struct Place {
    bool runs;
    unsigned draw;
    isa::Stage stage;
    std::string line;

    auto operator<=>(const Place&) const = default;
  };
  struct Group {
    std::size_t warps = 0;
    std::set<unsigned> sms;
  };

  Atlas& atlas_;
  std::map<Place, Group> groups_;
};

}  // namespace warploom::check
