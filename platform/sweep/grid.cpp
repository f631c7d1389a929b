#include "platform/sweep/grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "platform/sweep/results_csv.hpp"
#include "tlm/config/presets.hpp"

namespace warploom::sweep {
namespace {

constexpr double kMostPoints = 100'000;

Axis gpuAxis(const Study& study) {
  Axis axis{"gpu", {}};
  for (const std::string& typed : study.gpus) {
    const Preset* preset = findPreset(typed);
    const std::string gpu = preset != nullptr ? std::string(preset->name) : typed;
    if (std::ranges::count(axis.values, gpu, &AxisValue::label) != 0) {
      throw std::runtime_error(fmt::format("the gpu '{}' comes twice", gpu));
    }
    axis.values.push_back({gpu, {}});
  }
  if (axis.values.empty()) axis.values.push_back({"g80", {}});
  return axis;
}

bool hasScenes(const Study& study) {
  return std::ranges::any_of(study.programs, &Program::isScene);
}

// One setting would silently undo the other.
void refuseOverlaps(const Study& study) {
  std::set<std::string> fixed;
  for (const std::string& setting : study.settings) fixed.insert(keyOf(setting));
  std::set<std::string> columns;
  for (const Axis& axis : study.axes) {
    std::vector<std::string> names = keysSetBy(axis);
    if (std::ranges::count(names, axis.name) == 0) names.push_back(axis.name);
    for (const std::string& name : names) {
      if (!columns.insert(name).second) throw std::runtime_error(name + " is varied twice");
    }
    if (fixed.contains(axis.name)) throw std::runtime_error(axis.name + " is both set and varied");
    if (isFixedColumn(axis.name, hasScenes(study))) {
      throw std::runtime_error(
          fmt::format("an axis cannot be called '{}', as a column of the results is", axis.name));
    }
  }
  fixed.merge(columns);
  if (const auto key = std::ranges::find_if(fixed, isSceneKey);
      key != fixed.end() && !hasScenes(study))
    throw std::runtime_error(*key + " belongs to a scene, and this sweep draws none");
}

void refuseIfTooMany(const std::vector<Axis>& axes, std::size_t programs) {
  double crossed = programs;
  double alone = 1;
  for (const Axis& axis : axes) {
    axis.isAlone ? alone += axis.values.size() - 1 : crossed *= axis.values.size();
  }
  if (crossed * alone > kMostPoints) {
    throw std::runtime_error(fmt::format("that is {:.0f} points, and a sweep takes at most {:.0f}",
                                         crossed * alone, kMostPoints));
  }
}

using Choice = std::vector<std::size_t>;  // for each axis, an index into its values

std::vector<Choice> choicesOf(const std::vector<Axis>& axes) {
  std::vector<Choice> choices(1);
  for (const Axis& axis : axes) {
    std::vector<Choice> longer;
    for (const Choice& choice : choices) {
      bool isHeld = false;
      for (std::size_t i = 0; i < choice.size(); ++i)
        isHeld |= axis.isAlone && axes[i].isAlone && choice[i] != 0;
      for (std::size_t value = 0; value < (isHeld ? 1 : axis.values.size()); ++value)
        longer.emplace_back(choice).push_back(value);
    }
    choices = std::move(longer);
  }
  return choices;
}

Chip chipOf(const Choice& choice, const Study& study, const std::vector<Axis>& axes,
            const ChipLoader& load) {
  Chip chip{choice, {}, {}};
  std::vector<std::string> settings;
  const auto take = [&](const std::vector<std::string>& list) {
    for (const std::string& setting : list)
      (isSceneKey(keyOf(setting)) ? chip.sceneSettings : settings).push_back(setting);
  };
  take(study.settings);
  for (std::size_t axis = 0; axis < axes.size(); ++axis)
    take(axes[axis].values[choice[axis]].settings);
  try {
    chip.config = load(axes[0].values[chip.values[0]].label, settings);
  } catch (const ConfigError& error) {
    chip.complaint = error.what();
  }
  return chip;
}

void refuseIfHopeless(const Grid& grid, const ChipLoader& load) {
  std::set<std::size_t> usefulGpus;
  for (const Chip& chip : grid.chips) {
    if (chip.config) usefulGpus.insert(chip.values[0]);
  }
  // A name that is mistyped, or a file that is broken, throws here.
  for (std::size_t gpu = 0; gpu < grid.axes[0].values.size(); ++gpu) {
    if (!usefulGpus.contains(gpu)) load(grid.axes[0].values[gpu].label, {});
  }
  if (usefulGpus.empty()) {
    throw std::runtime_error("no point is valid: " + grid.chips.front().complaint);
  }
}

}  // namespace

std::vector<std::string> Grid::coordinatesOf(const Chip& chip) const {
  std::vector<std::string> coordinates;
  for (std::size_t axis = 0; axis < axes.size(); ++axis) {
    if (!isShown(axis)) continue;
    coordinates.push_back(axes[axis].name + '=' + axes[axis].values[chip.values[axis]].label);
  }
  return coordinates;
}

Grid gridOf(const Study& study, const ChipLoader& load) {
  refuseOverlaps(study);
  Grid grid{{gpuAxis(study)}, {}};
  std::ranges::copy(study.axes, std::back_inserter(grid.axes));
  refuseIfTooMany(grid.axes, std::max<std::size_t>(study.programs.size(), 1));
  for (const Choice& choice : choicesOf(grid.axes))
    grid.chips.push_back(chipOf(choice, study, grid.axes, load));
  refuseIfHopeless(grid, load);
  return grid;
}

std::vector<std::string> keysSetBy(const Axis& axis) {
  std::vector<std::string> keys;
  for (const AxisValue& value : axis.values) {
    for (const std::string& setting : value.settings) {
      std::string key = keyOf(setting);
      if (std::ranges::count(keys, key) == 0) keys.push_back(std::move(key));
    }
  }
  return keys;
}

}  // namespace warploom::sweep
