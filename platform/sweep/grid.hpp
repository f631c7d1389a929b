// Every chip that a study asks for.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/sweep/study.hpp"
#include "tlm/config/config.hpp"

namespace warploom::sweep {

struct Chip {
  std::vector<std::size_t> values;  // for each axis, an index into its values
  std::optional<Config> config;     // empty if it is invalid
  std::string complaint;            // and why
  std::vector<std::string> sceneSettings{};
};

struct Grid {
  std::vector<Axis> axes;   // "gpu", then the study's
  std::vector<Chip> chips;  // the last axis changes fastest

  // Whether an axis says anything in a name or a chart; "gpu" with one value does not.
  [[nodiscard]] bool isShown(std::size_t axis) const {
    return axis != 0 || axes[0].values.size() > 1 || axes.size() == 1;
  }
  // As in {"gpu=g80", "spa.tpcs=4"}.
  [[nodiscard]] std::vector<std::string> coordinatesOf(const Chip& chip) const;
};

// Throws ConfigError.
using ChipLoader = std::function<Config(const std::string& gpu, const std::vector<std::string>&)>;

// Throws std::runtime_error for a mistake in the study itself, or if no chip is valid.
Grid gridOf(const Study& study, const ChipLoader& load);

// The keys that an axis sets, in the order in which it first does.
std::vector<std::string> keysSetBy(const Axis& axis);

}  // namespace warploom::sweep
