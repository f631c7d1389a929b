#pragma once

#include <nlohmann/json.hpp>
#include <string>
#include <vector>

#include "tests/traces/converters.hpp"

namespace warploom::test {

// Runs traced.cu on a chip of two SMs, which hold fewer blocks than it launches.
class TracedTest : public ConvertingTest {
 protected:
  using Json = nlohmann::json;
  using Words = std::vector<std::string>;

  static Words commandFor(const Words& options, const Words& arguments = {}) {
    Words command{WARPLOOM_COMMAND, "run", "--set", "spa.tpcs=1"};
    command.insert(command.end(), options.begin(), options.end());
    command.emplace_back(WARPLOOM_PROGRAMS "/traced");
    command.insert(command.end(), arguments.begin(), arguments.end());
    return command;
  }

  [[nodiscard]] Outcome run(const Words& options, const Words& arguments = {}) const {
    return execute(commandFor(options, arguments));
  }

  [[nodiscard]] Json readJson(const std::string& name) const {
    return Json::parse(readFile(folder.path() / name));
  }

  // The events of t.json that have this value in this field.
  [[nodiscard]] std::vector<Json> events(const char* field, const std::string& value) const {
    const Json timeline = readJson("t.json");
    std::vector<Json> found;
    for (const Json& event : timeline.at("traceEvents")) {
      if (event.value(field, "") == value) found.push_back(event);
    }
    return found;
  }
};

}  // namespace warploom::test
