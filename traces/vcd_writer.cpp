// The value change dump of IEEE 1364, clause 18.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <vector>

#include "traces/stream_file.hpp"
#include "traces/wave_writer.hpp"

namespace warploom {
namespace {

std::string timescaleOf(int exponent) {
  constexpr int kFemto = -15;
  constexpr std::array kUnits{"fs", "ps", "ns", "us", "ms", "s"};
  const int digits = exponent - kFemto;
  return "1" + std::string(digits % 3, '0') + kUnits.at(digits / 3);
}

// Of the printable characters, from '%' on: an identifier then never looks like a keyword or a
// time.
std::string identifierOf(std::size_t number) {
  constexpr std::size_t kBase = '~' - '%' + 1;
  std::string identifier;
  do {
    identifier += static_cast<char>('%' + number % kBase);
    number /= kBase;
  } while (number != 0);
  return identifier;
}

class VcdWriter final : public WaveWriter {
 public:
  VcdWriter(const std::string& path, int exponent) : file_(path) {
    file_ << "$version Warploom " WARPLOOM_VERSION " $end\n$timescale " << timescaleOf(exponent)
          << " $end\n";
  }

  void enterScope(const std::string& name) override {
    file_ << "$scope module " << name << " $end\n";
  }
  void leaveScope() override { file_ << "$upscope $end\n"; }

  std::uint32_t declare(const std::string& name, unsigned width) override {
    identifiers_.push_back(identifierOf(identifiers_.size()));
    file_ << fmt::format("$var wire {} {} {}{} $end\n", width, identifiers_.back(), name,
                         width > 1 ? fmt::format(" [{}:0]", width - 1) : "");
    return identifiers_.size() - 1;
  }

  void endDeclarations() override {
    file_ << "$enddefinitions $end\n";
    file_.flush();
  }

  void beginInstant(std::uint64_t time) override {
    file_.endRecord();
    const fmt::format_int digits(time);
    file_ << '#' << std::string_view(digits.data(), digits.size()) << '\n';
  }

  void value(std::uint32_t handle, std::string_view bits) override {
    if (bits.size() == 1) {
      file_ << bits[0];
    } else {
      // A reader extends a vector to the left, with x if it starts with x, and else with 0.
      file_ << 'b' << bits.substr(std::min(bits.find('1'), bits.size() - 1)) << ' ';
    }
    file_ << identifiers_[handle] << '\n';
  }

  void beginSnapshot(bool recording) override {
    file_ << (!hasValues_ ? "$dumpvars\n" : recording ? "$dumpon\n" : "$dumpoff\n");
    hasValues_ = true;
  }
  void endSnapshot() override { file_ << "$end\n"; }

  [[nodiscard]] std::uint64_t bytes() const override { return file_.bytes(); }
  [[nodiscard]] bool hasFailed() const override { return file_.hasFailed(); }
  void close() override { file_.close(); }

 private:
  StreamFile file_;
  std::vector<std::string> identifiers_;
  bool hasValues_ = false;
};

}  // namespace

std::unique_ptr<WaveWriter> makeVcdWriter(const std::string& path, int exponent) {
  return std::make_unique<VcdWriter>(path, exponent);
}

}  // namespace warploom
