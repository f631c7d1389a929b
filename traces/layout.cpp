#include "traces/layout.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <filesystem>
#include <map>
#include <stdexcept>

#include "io/output_file.hpp"
#include "traces/view.hpp"
#include "traces/watchers/scene.hpp"

namespace warploom {
namespace {

namespace fs = std::filesystem;

// The bits of GTKWave's "@" lines, which say how the traces after them are shown.
enum Flags : unsigned {
  kHexadecimal = 0x2,
  kDecimal = 0x4,
  kBinary = 0x8,
  kRightJustified = 0x20,
  kComment = 0x200,
  kHidden = 0x1000,
  kTranslated = 0x2000,
  kClosed = 0x400000,
  kGroupBegins = 0x800000,
  kGroupEnds = 0x1000000,
};

// In pixels.
constexpr unsigned kWindowWidth = 1400;
constexpr unsigned kWindowHeight = 900;
constexpr unsigned kNamesWidth = 390;
constexpr double kWavesWidth = kWindowWidth - kNamesWidth - 30;
constexpr double kFrameWidth = 200;  // at zoom -z, GTKWave fits 2^z units of time into this

std::string leafOf(const std::string& path) {
  return path.substr(path.rfind('.') + 1);
}

bool isHexadecimal(const std::string& path) {
  constexpr std::array kLeaves{"address", "pc", "active", "data", "source", "destination"};
  return std::ranges::count(kLeaves, leafOf(path)) != 0 || path.find(".rtl.") != std::string::npos;
}

// GTKWave takes the last part of a name for all of it, so the parts are joined by spaces.
std::string labelOf(const std::string& path) {
  std::string label = path.substr(path.find('.') + 1);
  if (label.starts_with("tpc") && label.find(".sm") != std::string::npos) {
    label.erase(0, label.find(".sm") + 1);
  }
  std::ranges::replace(label, '.', ' ');
  return label;
}

std::string colourOf(const std::string& word) {
  constexpr auto kColours = std::to_array<std::pair<const char*, const char*>>({
      {"issuing", "dark green"},
      {"memory", "dark red"},
      {"dependency", "dark slate blue"},
      {"ACT", "dark orange"},
      {"RD", "dark green"},
      {"WR", "medium blue"},
      {"PRE", "dark red"},
      {"REF", "dark magenta"},
  });
  for (const auto& [coloured, colour] : kColours) {
    if (word == coloured) return fmt::format("?{}?", colour);
  }
  return "";
}

// The files that turn numbers into words. Signals whose names end alike have the same words.
class Filters {
 public:
  Filters(const Scene& scene, const fs::path& folder) : folder_(folder) {
    for (const SignalDeclaration& signal : scene.dump.signals()) {
      const std::string leaf = leafOf(signal.path);
      if (leaf == "instruction") words_[leaf] = &scene.texts.words();
      if (!signal.words.empty()) words_[leaf] = &signal.words;
    }
  }

  void write() const {
    if (words_.empty()) return;
    std::error_code reportedByWriting;
    fs::create_directory(folder_, reportedByWriting);
    for (const auto& [leaf, words] : words_) {
      std::string text;
      for (std::size_t value = 0; const std::string& word : *words) {
        text += fmt::format("{} {}{}\n", value++, colourOf(word), word);
      }
      io::writeWhole(fileOf(leaf), text);
    }
  }

  // The line that chooses a signal's filter, or nothing.
  [[nodiscard]] std::string lineFor(const SignalDeclaration& signal) const {
    const auto filter = words_.find(leafOf(signal.path));
    if (filter == words_.end()) return "";
    return fmt::format("^{} {}\n", 1 + std::distance(words_.begin(), filter),
                       fileOf(filter->first).string());
  }

 private:
  [[nodiscard]] fs::path fileOf(const std::string& leaf) const { return folder_ / (leaf + ".txt"); }

  fs::path folder_;
  std::map<std::string, const std::vector<std::string>*> words_;
};

std::string traceLines(const SignalDeclaration& signal, const Filters& filters) {
  const std::string filter = filters.lineFor(signal);
  const unsigned format = !filter.empty()              ? kDecimal | kTranslated
                          : signal.width == 1          ? kBinary
                          : isHexadecimal(signal.path) ? kHexadecimal
                                                       : kDecimal;
  return fmt::format("@{:x}\n{}+{{{}}} {}{}\n", format | kRightJustified, filter,
                     labelOf(signal.path), signal.path,
                     signal.width == 1 ? "" : fmt::format("[{}:0]", signal.width - 1));
}

std::string groupLines(const View::Group& group, const Filters& filters) {
  const unsigned state = kComment | (group.isOpen ? 0U : kClosed);
  std::string text = fmt::format("@{:x}\n-{}\n", state | kGroupBegins, group.name);
  for (const SignalDeclaration* signal : group.signals) text += traceLines(*signal, filters);
  return text + fmt::format("@{:x}\n-{}\n", state | kGroupEnds | (group.isOpen ? 0U : kHidden),
                            group.name);
}

}  // namespace

// Paths are absolute. GTKWave compares [savefile] with where it found the layout, and so follows a
// folder that has been moved.
std::string writeLayout(const GpuSignals& signals, const DumpOptions& options) {
  const fs::path named = fs::absolute(options.path);
  const fs::path dump = fs::canonical(named.parent_path()) / named.filename();
  const fs::path stem = dump.parent_path() / dump.stem();
  const std::string layout = stem.string() + ".gtkw";
  const Filters filters(signals.scene(), stem.string() + ".filters");
  filters.write();

  const View view = chooseView(signals.scene(), options);
  const double perFrame = static_cast<double>(view.until - view.from) * kFrameWidth / kWavesWidth;
  std::string text = fmt::format(
      "[dumpfile] \"{}\"\n[savefile] \"{}\"\n[timestart] {}\n[size] {} {}\n*{:.6f} {}\n"
      "[sst_expanded] 0\n[signals_width] {}\n",
      dump.string(), layout, view.from, kWindowWidth, kWindowHeight,
      -std::log2(std::max(perFrame, 1.0)), view.marker, kNamesWidth);
  for (const View::Group& group : view.groups) text += groupLines(group, filters);
  io::writeWhole(layout, text);
  return layout;
}

}  // namespace warploom
