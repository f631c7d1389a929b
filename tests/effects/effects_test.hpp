// Runs scenarios through `warploom run` or `render`, and compares the runs. cases.hpp explains the
// words.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "tests/effects/change.hpp"
#include "tests/support/command.hpp"

namespace warploom::test {

struct Observation {
  std::string command;
  bool succeeded = false;
  std::map<std::string, double> numbers{};
  std::map<std::string, std::string> texts{};
  std::map<std::string, double> numericKeys{};
};

class EffectsTest : public CommandTest {
 protected:
  // A scenario that several cases share runs once.
  const Observation& observe(const std::string& scenario, std::string_view figure);

  // `key` is what differs between the two, for perUnit().
  static void expectChange(const Observation& first, const Observation& second,
                           std::string_view figure, const Change& change,
                           const std::string& key = {});

 private:
  std::map<std::string, Observation> observations_;
};

}  // namespace warploom::test
