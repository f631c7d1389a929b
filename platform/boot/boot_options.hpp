// What `warploom boot` tells the board's executable, besides the RunOptions in its environment.
#pragma once

#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace warploom::boot {

struct BootOptions {
  std::string firmware;
  std::string log;  // empty: none; "-": standard error
  std::optional<int> gdbPort{};

  [[nodiscard]] std::vector<std::string> toArguments() const {
    return {firmware, log, gdbPort ? std::to_string(*gdbPort) : ""};
  }

  static BootOptions fromArguments(std::span<char* const> arguments) {
    if (arguments.size() != BootOptions().toArguments().size()) {
      throw std::runtime_error("this program is for 'warploom boot' to start");
    }
    return {.firmware = arguments[0],
            .log = arguments[1],
            .gdbPort = *arguments[2] != 0 ? std::optional(std::stoi(arguments[2])) : std::nullopt};
  }
};

}  // namespace warploom::boot
