// What `warploom boot` tells the board's executable, besides the RunOptions in its environment.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace warploom::boot {

struct BootOptions {
  std::string firmware;
  std::string log;  // empty: none; "-": standard error

  [[nodiscard]] std::vector<std::string> toArguments() const { return {firmware, log}; }

  static BootOptions fromArguments(std::span<char* const> arguments) {
    if (arguments.size() != BootOptions().toArguments().size()) {
      throw std::runtime_error("this program is for 'warploom boot' to start");
    }
    return {.firmware = arguments[0], .log = arguments[1]};
  }
};

}  // namespace warploom::boot
