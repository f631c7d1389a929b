// What helps a newcomer: examples, the manual page, completion, the doctor and NO_COLOR.
#include <regex>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;
using Words = std::vector<std::string>;

const fs::path kPrefix = fs::path(WARPLOOM_COMMAND).parent_path().parent_path();

Words allMatches(const std::string& text, const char* pattern) {
  const std::regex expression(pattern);
  return {std::sregex_token_iterator(text.begin(), text.end(), expression, 1), {}};
}

class Help : public CommandTest {
 protected:
  [[nodiscard]] Words commands() const {
    const Words names = allMatches(warploom({"--help"}).out, R"(\n  ([a-z]+) )");
    EXPECT_GE(names.size(), 12);
    return names;
  }

  // What bash offers for the line, and whether it would add the names of files.
  [[nodiscard]] std::string complete(const std::string& line) const {
    return execute({"bash", "-c",
                    R"(source "$1"; compopt() { [[ $2 != default ]] || echo -n 'FILES '; }
                       COMP_LINE=$3 COMP_POINT=${#3} COMP_WORDBREAKS=' ='; _warploom "$2"; echo -n "${COMPREPLY[@]}")",
                    "", kPrefix / "share/bash-completion/completions/warploom", WARPLOOM_COMMAND,
                    line})
        .out;
  }
};

TEST_F(Help, IsAlsoACommand) {
  EXPECT_THAT(warploom({"help", "run"}).out, HasSubstr("--strict"));
  EXPECT_THAT(warploom({"help"}).out, HasSubstr("doctor"));
}

TEST_F(Help, HasExamplesForEveryCommandAndTheyWork) {
  for (const char* part : {"examples", "firmware"})
    fs::create_directory_symlink(fs::path(WARPLOOM_SOURCE_DIR) / part, folder.path() / part);
  for (const std::string& command : commands()) {
    const std::string help = warploom({command, "--help"}).out;
    EXPECT_THAT(help, HasSubstr("\n  warploom " + command));
    for (const std::string& example : allMatches(help, R"(\n  (warploom .*))")) {
      const Outcome outcome = execute({"sh", "-c", "PATH=\"$0/bin:$PATH\"; " + example, kPrefix});
      EXPECT_EQ(outcome.status, 0) << example << '\n' << outcome.err;
    }
  }
}

TEST_F(Help, TheManualPageHasEveryCommandAndOption) {
  const Outcome page = execute({"env", "LC_ALL=C", "MANWIDTH=200", "man", "--warnings", "-M",
                                kPrefix / "share/man", "warploom"});
  EXPECT_EQ(page.err, "");
  for (const std::string& command : commands()) {
    EXPECT_THAT(page.out, HasSubstr("\n   " + command));
    for (const std::string& option :
         allMatches(warploom({command, "--help"}).out, R"(\n  (--[-a-z]+))"))
      EXPECT_THAT(page.out, HasSubstr(option));
  }
}

TEST_F(Help, BashCompletesCommandsOptionsKeysAndValues) {
  EXPECT_EQ(complete("warploom d"), "disasm doctor");
  EXPECT_EQ(complete("warploom sweep-"), "");
  EXPECT_EQ(complete("warploom run --check --st"), "--stats --strict");
  EXPECT_EQ(complete("warploom run --mode "), "timed fast");
  EXPECT_EQ(complete("warploom boot --gpu g"), "FILES g80 gt200 gtx480");
  EXPECT_EQ(complete("warploom sweep --vary spa.tp"), "spa.tpcs=");
  EXPECT_EQ(complete("warploom run --set sm.scheduler=g"), "greedy_then_oldest");
  EXPECT_EQ(complete("warploom run --set features.fp64="), "true false");
  EXPECT_EQ(complete("warploom run --stats "), "FILES ");
  EXPECT_EQ(complete("warploom run --gpu g80 prog --st"), "FILES ");
}

TEST_F(Help, TheDoctorNamesWhatIsMissingAndItsPackages) {
  const Outcome healthy = warploom({"doctor"});
  EXPECT_EQ(healthy.status, 0) << healthy.out;
  EXPECT_THAT(healthy.out,
              AllOf(ContainsRegex("ok +compiling and running"), Not(HasSubstr("MISSING"))));

  const Outcome bare = execute({"env", "PATH=/nonexistent", WARPLOOM_COMMAND, "doctor"});
  EXPECT_EQ(bare.status, 1);
  EXPECT_THAT(bare.out,
              AllOf(HasSubstr("MISSING  clang++-19"), HasSubstr("missing  verilator, only for"),
                    ContainsRegex("sudo apt install clang-19 .*picolibc.* verilator")));
}

TEST_F(Help, NoColorReachesTheCompilers) {
  folder.write("bad.c", "int main(void) { return absent; }\n");
  for (const char* command : {"cc", "firmware"}) {
    const auto errorsWith = [&](const char* wish) {
      return execute({"env", "-u", "GCC_COLORS", "TERM=xterm", wish, WARPLOOM_COMMAND, command,
                      "bad.c"},
                     ErrorStream::Terminal)
          .err;
    };
    EXPECT_THAT(errorsWith("NO_COLOR="), HasSubstr("\033[")) << command;
    EXPECT_THAT(errorsWith("NO_COLOR=1"), AllOf(HasSubstr("absent"), Not(HasSubstr("\033["))))
        << command;
  }
}

}  // namespace
}  // namespace warploom::test
