#pragma once

#include <string>
#include <vector>

#include "tlm/config/config.hpp"

namespace warploom::test {

struct RandomChip {
  std::string base;
  std::vector<std::string> settings;
  Config config;
};

// A preset with some dozens of keys changed. It is valid, and has room for what a G80 can launch.
RandomChip randomChip(unsigned seed);

}  // namespace warploom::test
