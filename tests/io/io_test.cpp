#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>

#include "io/input_file.hpp"
#include "io/numbers.hpp"
#include "io/output_file.hpp"
#include "io/toml.hpp"
#include "io/tool.hpp"
#include "tests/support/scratch_folder.hpp"

namespace warploom::io {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

template <class Error>
auto throwsWith(const char* words) {
  return testing::ThrowsMessage<Error>(HasSubstr(words));
}

class Files : public testing::Test {
 protected:
  [[nodiscard]] fs::path at(const char* name) const { return folder.path() / name; }
  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all;
    for (const fs::path& path : fs::directory_iterator(folder.path()))
      all.push_back(path.filename());
    return all;
  }

  test::ScratchFolder folder;
};

TEST(Text, HasNoMarkAndOneKindOfLineEnd) {
  EXPECT_EQ(plainText("\xEF\xBB\xBFone\r\ntwo\rthree\n\r\ngröße", ""), "one\ntwo\nthree\n\ngröße");
  EXPECT_THAT([] { plainText("\xFF\xFEo", "a.txt"); },
              throwsWith<Error>("a.txt:1: the file is in UTF-16"));
}

TEST(Numbers, AreWholeAndDecimal) {
  EXPECT_EQ(wholeNumberIn<unsigned>("010"), 10U);
  EXPECT_EQ(wholeNumberIn<unsigned>("1350.0"), 1350U);
  for (const char* text : {"", ".0", "-1", "1.5", "1.000", "1,0", "4294967296"})
    EXPECT_EQ(wholeNumberIn<unsigned>(text), std::nullopt) << text;
}

TEST(Toml, LimitsKeysButNotTheDotsInTextsAndNumbers) {
  std::string key = "a";
  for (int part = 1; part < 16; ++part) key += ".a";
  const std::string dots(40, '.');
  std::string numbers;
  for (int count = 0; count < 40; ++count) numbers += "1.5, ";
  const std::string fine = "# \"" + dots + "\nb = \"\\\"" + dots + "\"\nc = '''\n'" + dots +
                           "''''\nd = ''\ne = [" + numbers + "]\n" + key + " = 1.5\n";
  EXPECT_EQ(parseToml(fine, "t").at_path(key).value_or(0.0), 1.5);
  EXPECT_THAT([&] { parseToml(fine + "[z." + key + "]", "t"); },
              throwsWith<Error>("t:8: a key has at most 16 parts"));
}

TEST(Tools, FailEvenIfTheSignalOfTheirEndIsIgnored) {
  const auto usual = std::signal(SIGCHLD, SIG_IGN);
  EXPECT_THAT([] { runTool({"false"}, {}, "it failed"); }, throwsWith<Error>("it failed"));
  EXPECT_EQ(outputOf({"echo"}, {"fine"}), "fine");
  EXPECT_EQ(std::signal(SIGCHLD, usual), SIG_IGN);
}

TEST_F(Files, AreReadUpToTheirLimit) {
  folder.write("a", std::string(kMiB, 'x'));
  EXPECT_EQ(readFile(at("a"), kMiB).size(), kMiB);
  folder.write("a", std::string(kMiB + 1, 'x'));
  EXPECT_THAT([&] { readFile(at("a"), kMiB); }, throwsWith<Error>("larger than 1 MiB"));
  EXPECT_THAT([] { readFile("/dev/zero", kMiB); }, throwsWith<Error>("larger than 1 MiB"));
  EXPECT_THAT([&] { readFile(folder.path()); }, throwsWith<Error>("it is a folder"));
}

// A limit on the size of files stands in for the disk.
TEST_F(Files, BehindALinkSurviveAFullDisk) {
  folder.write("real", "before");
  fs::create_symlink("real", at("link"));
  std::signal(SIGXFSZ, SIG_IGN);
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{10, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  EXPECT_THROW(writeWhole(at("link"), "more than ten bytes"), std::system_error);
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_EQ(readFile(at("real")), "before");

  writeWhole(at("link"), "after");
  EXPECT_EQ(readFile(at("real")), "after");
  EXPECT_TRUE(fs::is_symlink(at("link")));
  EXPECT_THAT(names(), UnorderedElementsAre("real", "link"));
}

TEST_F(Files, ComeBackUnlessTheirReplacementIsKept) {
  folder.write("a.vcd", "first");
  {
    const Replacement dropped(at("a.vcd"));
    folder.write("a.vcd", "second");
  }
  EXPECT_EQ(readFile(at("a.vcd")), "first");
  {
    Replacement failed(at("a.vcd"));
    folder.write("a.vcd", "thi");
    EXPECT_THAT([&] { failed.fail(ENOSPC); },
                throwsWith<std::system_error>("a.partial.vcd ends early"));
  }
  EXPECT_EQ(readFile(at("a.vcd")), "first");
  EXPECT_EQ(readFile(at("a.partial.vcd")), "thi");
  {
    Replacement kept(at("a.vcd"));
    folder.write("a.vcd", "fourth");
    kept.keep();
  }
  EXPECT_EQ(readFile(at("a.vcd")), "fourth");
  EXPECT_THAT(names(), UnorderedElementsAre("a.vcd", "a.partial.vcd"));
}

TEST_F(Files, ThatAreDroppedLeaveNothingIfNoneCameBefore) {
  {
    const Replacement dropped(at("a.vcd"));
    folder.write("a.vcd", "hal");
  }
  EXPECT_THAT(names(), testing::IsEmpty());
}

TEST_F(Files, ThatOutlivedACrashOutliveTheNextFailureToo) {
  folder.write(".a.vcd.previous", "whole");
  folder.write("a.vcd", "hal");
  {
    const Replacement dropped(at("a.vcd"));
  }
  EXPECT_EQ(readFile(at("a.vcd")), "whole");
  EXPECT_THAT(names(), UnorderedElementsAre("a.vcd"));
}

TEST_F(Files, ThatWerePrivateStaySo) {
  constexpr fs::perms kPrivate = fs::perms::owner_read | fs::perms::owner_write;
  folder.write("a", "before");
  fs::permissions(at("a"), kPrivate);
  writeWhole(at("a"), "after");
  EXPECT_EQ(fs::status(at("a")).permissions(), kPrivate);
}

TEST_F(Files, ThatAreOpenAsAStreamKeepWhatTheyHold) {
  folder.write("log", "before, ");
  const int stream = open(at("log").c_str(), O_WRONLY | O_APPEND);
  writeWhole("/proc/self/fd/" + std::to_string(stream), "after");
  close(stream);
  EXPECT_EQ(readFile(at("log")), "before, after");
}

}  // namespace
}  // namespace warploom::io
