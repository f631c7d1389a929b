#include "tests/support/vcd_reader.hpp"

#include <algorithm>
#include <sstream>
#include <stdexcept>
#include <unordered_map>

namespace warploom::test {
namespace {

void require(bool holds, const char* problem, const std::string& where = "") {
  if (!holds) throw std::runtime_error(std::string("VCD: ") + problem + " " + where);
}

class Parser {
 public:
  explicit Parser(const std::string& text) : in_(text) {}

  Vcd parse() {
    for (std::string keyword = next(); keyword != "$enddefinitions"; keyword = next()) {
      define(keyword, section());
    }
    section();
    require(scopes_.empty(), "a scope is left open");
    for (std::string token; in_ >> token;) take(token);
    require(!inValues_, "a list of values has no $end");
    return std::move(vcd_);
  }

 private:
  std::string next() {
    std::string token;
    require(static_cast<bool>(in_ >> token), "it ends too soon");
    return token;
  }

  std::vector<std::string> section() {
    std::vector<std::string> words;
    for (std::string word = next(); word != "$end"; word = next()) words.push_back(word);
    return words;
  }

  void define(const std::string& keyword, const std::vector<std::string>& words) {
    if (keyword == "$timescale") {
      for (const std::string& word : words) vcd_.timescale += word;
    } else if (keyword == "$scope") {
      require(words.size() == 2, "a scope needs a type and a name");
      scopes_.push_back(words[1]);
    } else if (keyword == "$upscope") {
      require(!scopes_.empty(), "$upscope outside any scope");
      scopes_.pop_back();
    } else if (keyword == "$var") {
      require(words.size() >= 4, "a variable needs a type, a width, an identifier and a name");
      std::string path;
      for (const std::string& scope : scopes_) path += scope + ".";
      const auto [signal, isNew] = vcd_.signals.try_emplace(path + words[3]);
      require(isNew && byCode_.emplace(words[2], &signal->second).second, "twice:", signal->first);
      signal->second.width = std::stoul(words[1]);
    }
  }

  void take(const std::string& token) {
    if (token[0] == '#') {
      const std::uint64_t time = std::stoull(token.substr(1));
      require(!hasTime_ || time > vcd_.endTime, "time does not rise at", token);
      vcd_.endTime = time;
      hasTime_ = true;
    } else if (token == "$comment") {
      section();
    } else if (token[0] == '$') {
      require(inValues_ == (token == "$end"), "unbalanced", token);
      inValues_ = !inValues_;
    } else if (token[0] == 'b') {
      change(token.substr(1), next());
    } else {
      change(token.substr(0, 1), token.substr(1));
    }
  }

  void change(std::string bits, const std::string& code) {
    const auto found = byCode_.find(code);
    require(found != byCode_.end(), "no signal has the identifier", code);
    VcdSignal& signal = *found->second;
    require(!bits.empty() && bits.size() <= signal.width &&
                bits.find_first_not_of("01xz") == std::string::npos,
            "bad value", bits);
    bits.insert(0, signal.width - bits.size(), bits[0] == '1' ? '0' : bits[0]);
    signal.changes.push_back({vcd_.endTime, std::move(bits)});
  }

  std::istringstream in_;
  Vcd vcd_;
  std::vector<std::string> scopes_;
  std::unordered_map<std::string, VcdSignal*> byCode_;
  bool hasTime_ = false;
  bool inValues_ = false;
};

}  // namespace

std::uint64_t VcdChange::value() const {
  require(isKnown(), "a value is unknown at", std::to_string(time));
  return std::stoull(bits.substr(bits.size() - std::min<std::size_t>(bits.size(), 64)), nullptr, 2);
}

const VcdChange& VcdSignal::at(std::uint64_t time) const {
  const auto after = std::ranges::upper_bound(changes, time, {}, &VcdChange::time);
  require(after != changes.begin(), "no value yet at", std::to_string(time));
  return *(after - 1);
}

std::vector<std::uint64_t> VcdSignal::timesOf(std::uint64_t value) const {
  std::vector<std::uint64_t> times;
  for (std::size_t i = 1; i < changes.size(); ++i) {
    const VcdChange& before = changes[i - 1];
    const VcdChange& change = changes[i];
    if (before.isKnown() && change.isKnown() && before.value() != value &&
        change.value() == value) {
      times.push_back(change.time);
    }
  }
  return times;
}

std::uint64_t VcdSignal::durationOf(std::uint64_t value, std::uint64_t end) const {
  std::uint64_t total = 0;
  for (std::size_t i = 0; i < changes.size() && changes[i].time < end; ++i) {
    const std::uint64_t until = i + 1 < changes.size() ? std::min(changes[i + 1].time, end) : end;
    if (changes[i].isKnown() && changes[i].value() == value) total += until - changes[i].time;
  }
  return total;
}

const VcdSignal& Vcd::operator[](const std::string& path) const {
  const auto found = signals.find(path);
  require(found != signals.end(), "there is no signal", path);
  return found->second;
}

Vcd parseVcd(const std::string& text) {
  require(text.ends_with('\n'), "the last line is cut off");
  return Parser(text).parse();
}

}  // namespace warploom::test
