// What an architect does in GTKWave: open the layout, and follow one load.
#include <cmath>
#include <iomanip>
#include <regex>
#include <set>

#include "tests/traces/watchers/traced_run.hpp"

namespace warploom::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;

class Layout : public TracedRun {
 protected:
  [[nodiscard]] std::string layout() const { return readFile(folder.path() / "run.gtkw"); }

  // The first group of each line of the layout that matches.
  [[nodiscard]] std::vector<std::string> find(const std::string& expression) const {
    const std::regex pattern(expression);
    std::istringstream lines(layout());
    std::vector<std::string> found;
    std::smatch match;
    for (std::string line; std::getline(lines, line);) {
      if (std::regex_match(line, match, pattern)) found.push_back(match[1]);
    }
    return found;
  }

  // Returns the signals that it names.
  [[nodiscard]] std::vector<std::string> expectAllThatItNamesToExist() const {
    std::vector<std::string> paths;
    for (const std::string& name : find(R"(\+\{.*\} (.*))")) {
      const std::string path = name.substr(0, name.find('['));
      const unsigned width = vcd[path].width;
      EXPECT_EQ(name, width == 1 ? path : path + "[" + std::to_string(width - 1) + ":0]");
      paths.push_back(path);
    }
    for (const std::string& file : find(R"-((?:\^\d+ |\[\w+file\] ")([^"]*)"?)-")) {
      EXPECT_TRUE(std::filesystem::is_regular_file(file)) << file;
    }
    return paths;
  }
};

TEST_F(Layout, OpensOnTheFirstLoadOfTheTracedKernel) {
  trace("one_warp", {"--vcd-kernel", "2"});
  EXPECT_THAT(expectAllThatItNamesToExist(),
              IsSupersetOf({"gpu.tpc0.sm0.stall", "gpu.tpc0.sm0.opcode", "gpu.host.interrupt"}));
  EXPECT_THAT(find(R"(\^\d+ .*/(.*)\.txt)"),
              IsSupersetOf({"stall", "opcode", "instruction", "command"}));

  const std::uint64_t from = std::stoull(find(R"(\[timestart\] (\d+))").at(0));
  const std::uint64_t marker = std::stoull(find(R"(\*\S+ (\d+))").at(0));
  const double perPixel = std::exp2(-std::stod(find(R"(\*(\S+) \d+)").at(0))) / 200;
  const std::uint64_t id = signal("tpc0.sm0.lsu.out.id").at(marker).value();
  EXPECT_EQ(signal("distributor.kernel").at(marker).value(), 2);
  EXPECT_EQ(signal("tpc0.sm0.lsu.out.kind").at(marker).value(), valueOf("kind", "read"));
  EXPECT_LT(from, marker);
  const double backAtPixel = (signal("tpc0.sm0.lsu.back").timesOf(id).at(0) - from) / perPixel;
  EXPECT_THAT(backAtPixel, testing::AllOf(testing::Gt(500), testing::Lt(1000)));

  const std::string partition = find(R"(.* gpu\.(partition\d+)\.out\.id.*)").at(0);
  EXPECT_THAT(signal(partition + ".out.id").timesOf(id), testing::SizeIs(1));
}

TEST_F(Layout, ShowsTheChosenModulesWhereverTheyAre) {
  trace("every_unit", {"--vcd-module", "sm2", "--vcd-module", "dram5"}, "run.vcd");
  EXPECT_EQ(expectAllThatItNamesToExist().size(), vcd.signals.size());
  EXPECT_THAT(layout(), testing::ContainsRegex("@800200\n-Issue\n[^-]*[^\n]*\n[^\n]*sm2.stall"));
  EXPECT_THAT(layout(), HasSubstr("@800200\n-To DRAM and back\n"));
}

TEST_F(Layout, ShowsTheRtlOfTheSmThatItOpensOn) {
  // Of SM 0 the dump has the SPs alone, so the load that it follows is another SM's.
  trace("every_unit", {"--sp", "rtl", "--vcd-module", "sm0.sp", "--vcd-module", "sm2"});
  EXPECT_EQ(find(R"(.*\.(sm\d+)\.lsu\.out\.id.*)").at(0), "sm2");
  EXPECT_EQ(find(R"(.*\.(sm\d+)\.sp\.rtl\.op_i.*)").at(0), "sm2");
}

TEST_F(Layout, OpensOnTheFrontEndInFastMode) {
  trace("one_warp", {"--mode", "fast"});
  EXPECT_THAT(expectAllThatItNamesToExist(), Contains("gpu.commands.packet"));
  EXPECT_THAT(layout(), HasSubstr("@800200\n-Front end\n"));
  EXPECT_EQ(signal("distributor.kernel").changes.size(), 5);
  EXPECT_EQ(signal("tpc0.sm0.stall").changes.size(), 1);
}

class OneWarp : public TracedRun {};

TEST_F(OneWarp, IssuesTheListingOfDisasm) {
  trace("one_warp", {"--vcd-module", "sm0"});
  const std::string listing = require(warploom({"disasm", WARPLOOM_PROGRAMS "/one_warp"}));
  const std::vector<std::string> texts = wordsOf("instruction");
  const std::vector<std::string> opcodes = wordsOf("opcode");
  const std::vector<std::uint64_t> issues = signal("tpc0.sm0.issue").timesOf(1);
  ASSERT_EQ(issues.size(), statistics.at("total").at("warp_instructions"));
  for (const std::uint64_t time : issues) {
    const std::string& text = texts.at(signal("tpc0.sm0.instruction").at(time).value());
    std::ostringstream line;
    line << std::hex << std::setfill('0') << std::setw(4) << signal("tpc0.sm0.pc").at(time).value()
         << "  " << text << '\n';
    EXPECT_THAT(listing, HasSubstr(line.str()));
    EXPECT_THAT(text, testing::StartsWith(opcodes.at(signal("tpc0.sm0.opcode").at(time).value())));
  }
}

TEST_F(OneWarp, HasNoSignalThatTheManualLacks) {
  trace("one_warp", {"--vcd-kernel", "2"});
  const std::string manual = readFile(WARPLOOM_DOCS "/waveforms.md");
  std::set<std::string> names;
  for (const auto& [path, each] : vcd.signals) names.insert(path.substr(path.rfind('.') + 1));
  ASSERT_THAT(names, Contains("stall"));
  for (const std::string& name : names) {
    EXPECT_NE(manual.find('`' + name + '`'), std::string::npos) << name;
  }
}

TEST_F(OneWarp, HasALoadThatIsKnownAtEveryHop) {
  trace("one_warp");
  const VcdChange& sent = signal("tpc0.sm0.lsu.out.id").changes.at(1);
  const auto timeAt = [&](const std::string& path) {
    return signal(path).timesOf(sent.value()).at(0);
  };
  int index = 0;
  while (signal("partition" + std::to_string(index) + ".out.id").timesOf(sent.value()).empty()) {
    ++index;
  }
  const std::string partition = "partition" + std::to_string(index);
  const std::string dram = "dram" + std::to_string(index);

  std::uint64_t time = sent.time;
  for (const std::string& hop :
       std::vector<std::string>{"tpc0.port.from_sm0_lsu", "mmu.from_tpc0", "crossbar.from_tpc0",
                                partition + ".from_crossbar", dram + ".from_partition",
                                partition + ".from_dram", "crossbar.from_" + partition,
                                "mmu.for_tpc0", "tpc0.port.from_mmu", "tpc0.sm0.lsu.from_port"}) {
    EXPECT_GE(timeAt(hop + ".sent"), time) << hop;
    EXPECT_GT(timeAt(hop + ".landed"), timeAt(hop + ".sent")) << hop;
    EXPECT_GE(time = timeAt(hop + ".taken"), timeAt(hop + ".landed")) << hop;
  }
  EXPECT_EQ(timeAt("tpc0.sm0.lsu.back"), time);
  EXPECT_EQ(signal("tpc0.sm0.stall").at(time).value(), valueOf("stall", "memory"));

  const Clock memory = clock("memory");
  const std::uint64_t data = memory.cycleAt(timeAt(dram + ".data_id"));
  const std::uint64_t read = memory.edge(data - key("dram", "t_cl"));
  EXPECT_EQ(signal(dram + ".command").at(read).value(), valueOf("command", "RD"));
  EXPECT_EQ(signal(dram + ".id").at(read).value(), sent.value());
  // Half a warp's 64 bytes cross a bus of 8, on both edges of its clock.
  EXPECT_EQ(timeAt(partition + ".from_dram.sent"), memory.edge(data + 4));
}

}  // namespace
}  // namespace warploom::test
