// Files as people save them, words as they type them, and inputs beyond the limits.
#include <boost/algorithm/string/replace.hpp>
#include <nlohmann/json.hpp>

#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using Words = std::vector<std::string>;

const std::string kVertexShader =
    "#version 330\nin vec4 position;\nvoid main() { gl_Position = position; }\n";
const std::string kScene =
    "format = 1\nsize = [16, 16]\n[mesh.ball]\nshape = \"sphere\"\ntriangles = 64\n[[draw]]\nmesh "
    "= \"ball\"\n";
const std::string kFaces =
    "v 0 0 0\nv 1.5 0 0\nv 0 1.5 0\nv 1 1 0.5\nusemtl red\nf 1 2 3\nf 2 4 3\n";
const std::string kMaterial = "newmtl red\nKd 1 0.25 0\n";

struct Format {
  const char* name;
  const char* file;
  const char* comment;
  std::string text;
  Words command;
  const char* result = nullptr;  // the file that it makes, or else standard output
};

Words rendering(const char* file) {
  return {"render", "--mode", "fast", "--size", "16x16", "-o", "o.png", file};
}

const Format kFormats[] = {
    {"Variant",
     "größe 1.toml",
     "#",
     "base = \"gt200\"\n[clock]\nshader_mhz = 1350\n",
     {"gpus", "größe 1.toml"}},
    {"Study",
     "größe 1.toml",
     "#",
     "format = 1\nmode = \"fast\"\n[vary]\nspa.tpcs = [1, 2]\n[[program]]\npath = \"scene.toml\"\n",
     {"sweep", "größe 1.toml", "--out", "out"}},
    {"Scene", "größe 1.toml", "#", kScene, rendering("größe 1.toml"), "o.png"},
    {"Obj", "größe 1.obj", "#", "mtllib m.mtl\n" + kFaces, rendering("größe 1.obj"), "o.png"},
    {"Mtl", "m.mtl", "#", kMaterial, rendering("m.obj"), "o.png"},
    {"Glsl",
     "größe 1.frag",
     "//",
     "#version 330\n// a\n#define X \\\n 0.5\nout vec4 c;\nvoid main() { c = vec4(X); }\n",
     {"disasm", "--lines", "a.vert", "größe 1.frag"}},
    {"Cuda",
     "größe 1.cu",
     "//",
     "#include \"k.cuh\"\n// a\n__global__ void own(float* p) { *p = 1.5; }\n",
     {"disasm", "--lines", "größe 1.cu"}},
    {"Ptx",
     "größe 1.ptx",
     "//",
     ".version 8.0\n// a\n.target sm_70\n.address_size 64\n.visible .entry put(.param .u64 to) {\n"
     ".reg .b64 %a;\nld.param.u64 %a, [to];\nst.global.f32 [%a], 1.5;\nret;\n}\n",
     {"disasm", "größe 1.ptx"}},
};

class SavedFiles : public CommandTest, public testing::WithParamInterface<Format> {
 protected:
  void SetUp() override {
    folder.write("scene.toml", kScene);
    folder.write("a.vert", kVertexShader);
    folder.write("m.mtl", kMaterial);
    folder.write("m.obj", "mtllib m.mtl\n" + kFaces);
    folder.write("k.cuh", "__global__ void k() {}\nvoid f() { k<< <1, 1>> >(); }\n");
  }

  std::string resultOf(const std::string& text) {
    const Format& format = GetParam();
    folder.write(format.file, text);
    fs::remove_all(folder.path() / "out");
    const Outcome outcome = warploom(format.command);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return format.result != nullptr ? readFile(folder.path() / format.result) : outcome.out;
  }
};

TEST_P(SavedFiles, GiveTheResultOfACleanOne) {
  const std::string& clean = GetParam().text;
  const std::string expected = resultOf(clean);
  ASSERT_FALSE(expected.empty());
  for (const std::string& text :
       {boost::replace_all_copy(clean, "\n", "\r\n"), "\xEF\xBB\xBF" + clean,
        boost::replace_all_copy(clean, " ", "\t"), clean.substr(0, clean.size() - 1),
        clean + GetParam().comment + " größe, 大きさ\n"}) {
    EXPECT_TRUE(resultOf(text) == expected) << text;
  }
}

TEST_P(SavedFiles, AreRefusedInUtf16) {
  std::string wide = "\xFF\xFE";
  for (const char letter : GetParam().text) wide += {letter, '\0'};
  folder.write(GetParam().file, wide);
  expectRefusal(GetParam().command, {GetParam().file + std::string(":1: "), "UTF-16"});
}

INSTANTIATE_TEST_SUITE_P(, SavedFiles, testing::ValuesIn(kFormats),
                         [](const auto& each) { return each.param.name; });

using TypedWords = CommandTest;

TEST_F(TypedWords, InAnObjFileMayBeIndentedOrCommented) {
  const auto frameOf = [&](const std::string& text) {
    folder.write("m.obj", text);
    EXPECT_EQ(warploom(rendering("m.obj")).status, 0) << text;
    return readFile(folder.path() / "o.png");
  };
  EXPECT_TRUE(frameOf(" v 0 0 0 # a\n\tv 1.5 0 0\nv 0 2 0\n\tf 1 2\\\n 3\n  f 1 2 3 # b\n") ==
              frameOf("v 0 0 0\nv 1.5 0 0\nv 0 2 0\nf 1 2 3\nf 1 2 3\n"));
}

TEST_F(TypedWords, InScenesAndExtensionsMayHaveCapitals) {
  folder.write("clean.toml", kScene);
  folder.write("TYPED.TOML", boost::replace_all_copy(kScene, "sphere", "Sphere"));
  EXPECT_EQ(warploom({"render", "--samples", "4", "-o", "a.png", "clean.toml"}).status, 0);
  EXPECT_EQ(warploom({"render", "--samples", "4.0", "-o", "b.png", "TYPED.TOML"}).status, 0);
  EXPECT_TRUE(readFile(folder.path() / "a.png") == readFile(folder.path() / "b.png"));

  folder.write("K.CU", "__global__ void shouted() {}\n");
  EXPECT_THAT(warploom({"disasm", "K.CU"}).out, HasSubstr("shouted"));
  EXPECT_EQ(warploom({"run", "--vcd", "W.FST", WARPLOOM_SAMPLE}).status, 0);
  EXPECT_EQ(execute({"fst2vcd", "-o", "w.vcd", "W.FST"}).status, 0);
}

TEST_F(TypedWords, MayHaveCapitalsOrADecimalPoint) {
  folder.write("clean.toml", "base = 'g80'\nsm.scheduler = 'greedy_then_oldest'\nspa.tpcs = 4\n");
  folder.write("typed.toml", "base = 'G80'\nsm.scheduler = 'Greedy_Then_Oldest'\nspa.tpcs = 4.0\n");
  EXPECT_EQ(warploom({"gpus", "typed.toml"}).out, warploom({"gpus", "clean.toml"}).out);
  EXPECT_EQ(warploom({"occupancy", "--gpu", "GT200", "--threads", "256.0", "--set", "sm.warps=16.0",
                      "--set", "sm.registers_per_warp=True"})
                .out,
            warploom({"occupancy", "--gpu", "gt200", "--threads", "256", "--set", "sm.warps=16",
                      "--set", "sm.registers_per_warp=true"})
                .out);
  EXPECT_THAT(warploom({"run", "--mode", "FAST", "--sp", "Native", WARPLOOM_SAMPLE}).err,
              HasSubstr("fast mode"));
}

TEST_F(TypedWords, WithADecimalCommaAreRefused) {
  expectRefusal({"run", "--set", "clock.shader_mhz=1,350", "true"},
                {"clock.shader_mhz", "'1,350'"});
  folder.write("v.toml", "[clock]\nshader_mhz = 1350,5\n");
  expectRefusal({"gpus", "v.toml"}, {"v.toml:2", "','"});
}

using Locales = CommandTest;

// The model lives in the program's process, so the program's choice of locale is also the model's.
TEST_F(Locales, WithADecimalCommaChangeNoOutput) {
  ASSERT_EQ(execute({"localedef", "-i", "de_DE", "-f", "ISO-8859-1", "./de"}).status, 0);
  folder.write("p.cu", R"(
      #include <cstdio>
      #include <locale>
      __device__ float sums[2048];
      __global__ void add(float x) { sums[blockIdx.x * 256 + threadIdx.x] += 1.5f * x; }
      int main() {
        std::locale::global(std::locale(""));
        add<<<8, 256>>>(3);
        float sum = 0;
        cudaMemcpyFromSymbol(&sum, sums, sizeof sum);
        std::printf("%.1f", sum);
      })");
  ASSERT_EQ(warploom({"cc", "p.cu"}).status, 0);
  const auto outputsIn = [&](const std::string& locale, const char* sum) {
    const Outcome outcome =
        execute({"env", "LOCPATH=" + folder.path().string(), "LC_ALL=" + locale, WARPLOOM_COMMAND,
                 "run", "--set", "clock.shader_mhz=1350.5", "--stats", "s.json", "--vcd", "w.vcd",
                 "--vcd-module", "sm0", "--timeline", "t.json", "--report", "r.html", "a.out"});
    EXPECT_EQ(outcome.out, sum) << outcome.err;
    auto statistics = nlohmann::json::parse(readFile(folder.path() / "s.json"));
    statistics.erase("host");
    Words outputs{outcome.err, statistics.dump()};
    for (const char* file : {"w.vcd", "w.gtkw", "t.json", "r.html"})
      outputs.push_back(readFile(folder.path() / file));
    return outputs;
  };
  const Words usual = outputsIn("C", "4.5");
  const Words german = outputsIn("de", "4,5");
  for (std::size_t i = 0; i < usual.size(); ++i) EXPECT_TRUE(usual[i] == german[i]) << i;
}

using Limits = CommandTest;

std::string repeated(const std::string& text, unsigned times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

// The files are sparse. To read one would take more than the machine has.
TEST_F(Limits, RefuseAHugeFileUnread) {
  folder.write("a.vert", kVertexShader);
  for (const Words& command : std::initializer_list<Words>{{"gpus", "big.toml"},
                                                           {"sweep", "--out", "out", "big.toml"},
                                                           {"render", "big.toml"},
                                                           {"render", "big.obj"},
                                                           {"disasm", "big.ptx"},
                                                           {"disasm", "big.wlk"},
                                                           {"disasm", "big.so"},
                                                           {"disasm", "a.vert", "big.frag"},
                                                           {"run", "big.cu"},
                                                           {"boot", "big.elf"}}) {
    folder.write(command.back(), "");
    fs::resize_file(folder.path() / command.back(), std::uintmax_t{1} << 40);
    expectRefusal(command, {command.back(), "it is larger than"});
  }
}

TEST_F(Limits, RefuseWhatNestsWithoutEnd) {
  folder.write("deep.toml", "\n" + repeated("a.", 400'000) + "b = 1\n");
  expectRefusal({"gpus", "deep.toml"}, {"deep.toml:2", "at most 16 parts"});
  expectRefusal({"render", "deep.toml"}, {"deep.toml:2", "at most 16 parts"});
  expectRefusal({"sweep", "--out", "out", "deep.toml"}, {"deep.toml:2", "at most 16 parts"});

  folder.write("deep.json", R"({"schema": 1, "mode": "", "config": {"a": {"b": )" +
                                repeated("[", 500'000) + repeated("]", 500'000) + "}}}");
  expectRefusal({"compare", "deep.json", "deep.json"}, {"deep.json", "32 deep"});

  folder.write("a.vert", kVertexShader);
  folder.write("a.frag", "#version 330\n#define MANY " + repeated("x + ", 1000) +
                             "\nuniform vec4 x; out vec4 c;\nvoid main() { c = " +
                             repeated("MANY ", 200) + "x; }\n");
  expectRefusal({"disasm", "a.vert", "a.frag"}, {"a.frag:4", "at most 20000 operators"});

  std::string doubling = "#version 330\nstruct S0 { float a; };\n";
  for (int i = 1; i < 40; ++i)
    doubling += "struct S" + std::to_string(i) + " { S" + std::to_string(i - 1) + " a, b; };\n";
  folder.write("a.frag", doubling + "uniform S39 s;\nvoid main() {}\n");
  // The nth has 3 * 2^n - 2 members, so S15, on line 17, is the first with too many.
  expectRefusal({"disasm", "a.vert", "a.frag"}, {"a.frag:17", "at most 65536 members"});
}

// A limit on the size of files stands in for the disk.
TEST_F(Limits, OfTheDiskSpareThePreviousOutputs) {
  folder.write("scene.toml", kScene);
  for (const Words& command : std::initializer_list<Words>{
           {"run", "--stats", "s.json", WARPLOOM_SAMPLE},
           {"run", "--report", "r.html", WARPLOOM_SAMPLE},
           {"render", "-o", "o.png", "--mode", "fast", "--size", "512x512", "scene.toml"}}) {
    folder.write(command[2], "from before");
    Words limited{"env", "--ignore-signal=XFSZ", "prlimit", "--fsize=2000", WARPLOOM_COMMAND};
    limited.insert(limited.end(), command.begin(), command.end());
    const Outcome outcome = execute(limited);
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr(command[2] + ": File too large"));
    EXPECT_EQ(readFile(folder.path() / command[2]), "from before");
  }
}

TEST_F(Limits, OfTheDiskRefuseAnFstWithNoRoomForItsNames) {
  folder.write("w.fst", "from before");
  const Outcome outcome = execute({"env", "--ignore-signal=XFSZ", "prlimit", "--fsize=8000",
                                   WARPLOOM_COMMAND, "run", "--vcd", "w.fst", WARPLOOM_SAMPLE});
  EXPECT_THAT(outcome.err, HasSubstr("w.fst: File too large"));
  EXPECT_EQ(outcome.signal, 0);
  EXPECT_EQ(readFile(folder.path() / "w.fst"), "from before");
  EXPECT_FALSE(fs::exists(folder.path() / "w.fst.hier"));
}

TEST_F(Limits, OfACompilerSpareThePreviousDependencies) {
  folder.write("p.d", "from before");
  folder.write("p.c", "int main(void) { return undeclared; }\n");
  EXPECT_NE(warploom({"cc", "-c", "-MD", "p.c"}).status, 0);
  EXPECT_EQ(readFile(folder.path() / "p.d"), "from before");
}

TEST_F(Limits, OfALinkerSpareThePreviousExecutable) {
  folder.write("a.out", "from before");
  folder.write("p.c", "int absent(void);\nint main(void) { return absent(); }\n");
  expectRefusal({"cc", "p.c"}, {"could not link"});
  EXPECT_EQ(readFile(folder.path() / "a.out"), "from before");
}

}  // namespace
}  // namespace warploom::test
