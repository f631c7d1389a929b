// Runs a program with --vcd, and reads the dump back through GTKWave's converters.
#pragma once

#include <fnmatch.h>

#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"
#include "tests/support/vcd_reader.hpp"

namespace warploom::test {

// Edge n of a clock is at the first picosecond that is not before n periods.
struct Clock {
  [[nodiscard]] std::uint64_t cycleAt(std::uint64_t time) const { return time * mhz / 1'000'000; }
  [[nodiscard]] std::uint64_t edge(std::uint64_t cycle) const {
    return (cycle * 1'000'000 + mhz - 1) / mhz;
  }
  [[nodiscard]] bool hasEdgeAt(std::uint64_t time) const { return edge(cycleAt(time)) == time; }

  std::uint64_t mhz;
};

inline bool matches(const std::string& pattern, const std::string& path) {
  return fnmatch(("gpu." + pattern).c_str(), path.c_str(), 0) == 0;
}

class TracedRun : public CommandTest {
 protected:
  void trace(const std::string& program, std::vector<std::string> options = {},
             const std::string& file = "run.fst") {
    options.insert(options.begin(), {"run", "--stats", "run.json", "--vcd", file});
    options.push_back(WARPLOOM_PROGRAMS "/" + program);
    require(warploom(options));
    if (file != "run.fst") require(execute({"vcd2fst", file, "run.fst"}));
    vcd = parseVcd(require(execute({"fst2vcd", "run.fst"})));
    statistics = nlohmann::json::parse(readFile(folder.path() / "run.json"));
  }

  static std::string require(const Outcome& outcome) {
    if (outcome.status != 0) throw std::runtime_error("a command failed: " + outcome.err);
    return outcome.out;
  }

  [[nodiscard]] const VcdSignal& signal(const std::string& path) const {
    return vcd["gpu." + path];
  }
  [[nodiscard]] std::uint64_t key(const std::string& section, const std::string& name) const {
    return statistics.at("config").at(section).at(name);
  }
  [[nodiscard]] Clock clock(const std::string& name) const { return {key("clock", name + "_mhz")}; }

  // As the layout's filter for signals of this name has them, without their colours.
  [[nodiscard]] std::vector<std::string> wordsOf(const std::string& name) const {
    std::istringstream lines(readFile(folder.path() / "run.filters" / (name + ".txt")));
    std::vector<std::string> words;
    std::size_t value = 0;
    for (std::string word; lines >> value >> std::ws && std::getline(lines, word);) {
      EXPECT_EQ(value, words.size());
      words.push_back(word.starts_with('?') ? word.substr(word.find('?', 1) + 1) : word);
    }
    return words;
  }
  [[nodiscard]] std::uint64_t valueOf(const std::string& name, const std::string& word) const {
    const std::vector<std::string> words = wordsOf(name);
    const auto found = std::ranges::find(words, word);
    if (found == words.end()) throw std::runtime_error(name + " has no word " + word);
    return found - words.begin();
  }

  Vcd vcd;
  nlohmann::json statistics;
};

}  // namespace warploom::test
