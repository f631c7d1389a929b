// Follows each page of the manual: runs its commands in order, and looks for the ends of its links.
#include <algorithm>
#include <regex>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

const fs::path kSource = WARPLOOM_SOURCE_DIR;

// What needs a person, a cluster or software that is not ours, or would build or edit the project.
const std::regex kNotRun(
    R"((^|&& |bin:\$PATH .*)(\./dev|cmake|make|nvcc|sudo|source|sed -i|man|export)\b|--gdb|--launcher slurm|PROGRAM)");

// The lines of each block that is fenced as this language.
std::vector<Words> blocksOf(const std::string& page, const std::string& language) {
  std::vector<Words> blocks;
  std::istringstream lines(page);
  bool isInside = false;
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("```")) {
      isInside = line == "```" + language;
      if (isInside) blocks.emplace_back();
    } else if (isInside) {
      blocks.back().push_back(line + '\n');
    }
  }
  return blocks;
}

std::string scriptOf(const std::string& page) {
  std::string script;
  for (const Words& block : blocksOf(page, "sh")) {
    script += "cd \"$HOME\"\n";
    for (const std::string& line : block) {
      if (!std::regex_search(line, kNotRun)) script += line;
    }
  }
  return script;
}

// As GitHub makes them.
std::string anchorOf(const std::string& heading) {
  std::string anchor;
  for (const unsigned char letter : heading.substr(heading.find(' ') + 1)) {
    if (std::isalnum(letter) || letter == '-' || letter == '_') anchor += std::tolower(letter);
    if (letter == ' ') anchor += '-';
  }
  return anchor;
}

bool hasAnchor(const fs::path& page, const std::string& anchor) {
  std::ifstream lines(page);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with('#') && anchorOf(line) == anchor) return true;
  }
  return false;
}

class Manual : public CommandTest, public testing::WithParamInterface<const char*> {
 protected:
  void link(const fs::path& target, const fs::path& name) const {
    fs::create_directories((folder.path() / name).parent_path());
    fs::create_symlink(target, folder.path() / name);
  }

  // A checkout that has been built, with what the pages take the reader to have.
  void furnish() const {
    for (const char* part : {"examples", "firmware", "tests"}) link(kSource / part, part);
    for (const char* part : {"bin", "firmware", "include"})
      link(fs::path(WARPLOOM_BUILD) / part, fs::path("build") / part);
    fs::create_directory(folder.path() / "rtl");
    fs::copy(kSource / "rtl/sv", folder.path() / "rtl/sv");
    link(WARPLOOM_PROGRAMS "/vector_add", "solver");
    link("/usr/share/assimp/models/OBJ/box.obj", "model.obj");
    link("/usr/share/assimp/models/glTF2/BoxTextured-glTF-Binary/BoxTextured.glb", "model.glb");
    const std::string kernels =
        "__global__ void k() {}\nint launch() { k<<<1, 1>>>(); return cudaDeviceSynchronize(); }\n";
    const std::string main = "int launch();\nint main() { return launch(); }\n";
    folder.write("kernels.cu", kernels);
    folder.write("main.cpp", main);
    folder.write("prog.cu", kernels + main);
  }

  // A listing whose first line is a comment with a file's name.
  void saveListings() const {
    for (const char* language : {"cpp", "cuda", "toml"}) {
      for (const Words& block : blocksOf(page, language)) {
        std::smatch name;
        if (!std::regex_match(block.at(0), name, std::regex(R"((?://|#) (\w+\.\w+)\n)"))) continue;
        std::string text;
        for (const std::string& line : block) text += line;
        folder.write(name.str(1), text);
      }
    }
  }

  const std::string page = readFile(kSource / GetParam());
};

TEST_P(Manual, CanBeFollowed) {
  const std::regex links(R"(\]\(([^):#]*)(?:#([^)]*))?\))");
  for (std::sregex_iterator link(page.begin(), page.end(), links), end; link != end; ++link) {
    fs::path target = kSource / GetParam();
    if (link->length(1) != 0) target.replace_filename(link->str(1));
    EXPECT_TRUE(link->length(2) != 0 ? hasAnchor(target, link->str(2)) : fs::exists(target))
        << link->str();
  }

  furnish();
  saveListings();
  const Outcome outcome =
      execute({"bash", "-euxc", "export HOME=$PWD PATH=$PWD/build/bin:$PATH\n" + scriptOf(page)});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
}

INSTANTIATE_TEST_SUITE_P(, Manual,
                         testing::Values("README.md", "examples/README.md", WARPLOOM_PAGES),
                         [](const auto& each) {
                           return std::regex_replace(each.param, std::regex(R"(\.md|\W)"), "");
                         });

}  // namespace
}  // namespace warploom::test
