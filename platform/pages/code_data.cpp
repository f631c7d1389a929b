#include "platform/pages/code_data.hpp"

#include <charconv>
#include <filesystem>
#include <fstream>
#include <nlohmann/json.hpp>
#include <sstream>
#include <utility>

#include "platform/report/counter_table.hpp"

namespace warploom::pages {
namespace {

constexpr unsigned kNeighbours = 3;
constexpr std::size_t kLongestLine = 400;

Json nonZero(const Counters& counters) {
  Json object = Json::object();
  for (const report::CounterInfo& info : report::counterTable()) {
    if (counters[info.counter] != 0) object[std::string(info.name)] = counters[info.counter];
  }
  return object;
}

Json linesNear(std::istream& in, const std::set<unsigned>& wanted, bool isShader) {
  constexpr std::string_view kRenumbering = "#line ";
  Json lines = Json::object();
  std::string text;
  for (unsigned number = 1; std::getline(in, text); ++number) {
    if (isShader && text.starts_with(kRenumbering)) {
      std::from_chars(text.data() + kRenumbering.size(), text.data() + text.size(), number);
      --number;
      continue;
    }
    const auto next = wanted.lower_bound(number - std::min(number, kNeighbours));
    if (next == wanted.end() && !isShader) break;
    if (next == wanted.end() || *next > number + kNeighbours) continue;
    if (text.ends_with('\r')) text.pop_back();
    if (text.size() > kLongestLine) text.replace(kLongestLine, text.npos, "...");
    lines[std::to_string(number)] = text;
  }
  return lines;
}

// Null if the file is not there. A pipe or a device might never end.
Json linesNear(const std::string& path, const std::optional<std::string>& shader,
               const std::set<unsigned>& wanted) {
  if (shader) {
    std::istringstream in(*shader);
    return linesNear(in, wanted, true);
  }
  std::error_code absent;
  if (!std::filesystem::is_regular_file(path, absent)) return nullptr;
  std::ifstream in(path);
  return in ? linesNear(in, wanted, false) : Json();
}

}  // namespace

Json CodeData::add(const profile::Listing& listing) {
  std::map<std::pair<std::size_t, unsigned>, Counters> sums;
  Json instructions = Json::array();
  for (const auto& [pc, instruction] : listing.instructions) {
    Json row{{"offset", pc * isa::kWordBytes},
             {"text", instruction.text},
             {"counters", nonZero(instruction.counters)}};
    if (instruction.file) {
      const std::pair source(listing.files[*instruction.file], listing.text);
      File& file = files_.try_emplace(source, File{files_.size()}).first->second;
      file.lines.insert(instruction.line);
      sums[{file.number, instruction.line}] += instruction.counters;
      row["file"] = file.number;
      row["line"] = instruction.line;
    }
    instructions.push_back(std::move(row));
  }
  Json lines = Json::array();
  for (const auto& [place, counters] : sums) {
    lines.push_back(
        {{"file", place.first}, {"line", place.second}, {"counters", nonZero(counters)}});
  }
  return {{"registers", listing.registers},
          {"lines", std::move(lines)},
          {"instructions", std::move(instructions)}};
}

Json CodeData::sources() const {
  Json list = Json::array();
  for (const auto& [source, file] : files_) {
    const auto& [path, shader] = source;
    list[file.number] = {{"path", path}, {"lines", linesNear(path, shader, file.lines)}};
  }
  return list;
}

}  // namespace warploom::pages
