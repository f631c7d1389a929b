#pragma once

#include <map>
#include <set>
#include <string>

#include "platform/pages/document.hpp"
#include "platform/profile/profile.hpp"

namespace warploom::pages {

// Turns listings into the page's data, and remembers which lines of source they need.
class CodeData {
 public:
  // Its instructions, and their counters added up for each line.
  Json add(const profile::Listing& listing);

  // For each file that add() has numbered, those lines and their neighbours, if it can be read.
  [[nodiscard]] Json sources() const;

 private:
  struct File {
    std::size_t number = 0;
    std::set<unsigned> lines{};
  };

  // By path, and by the text of a shader: a scene file may hold several.
  std::map<std::pair<std::string, std::optional<std::string>>, File> files_;
};

}  // namespace warploom::pages
