// What `cmake --install` gives, used from a folder that knows nothing of the build.
#include "tests/support/command.hpp"

namespace warploom::test {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

class Installed : public CommandTest {
 protected:
  // It is moved afterwards, so that nothing can depend on the prefix that it was given.
  void SetUp() override {
    succeed({WARPLOOM_CMAKE, "--install", WARPLOOM_BUILD, "--prefix", folder.path() / "at first"});
    fs::rename(folder.path() / "at first", prefix);
  }

  std::string succeed(const std::vector<std::string>& command) {
    const Outcome outcome = execute(command);
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    return outcome.out;
  }

  const fs::path prefix = folder.path() / "the prefix";
  const fs::path examples = WARPLOOM_EXAMPLES;
};

TEST_F(Installed, AnotherProjectEmbedsTwoGpus) {
  fs::copy(examples / "embedding", folder.path() / "project");
  succeed({WARPLOOM_CMAKE, "-S", "project", "-B", "build", "-G", WARPLOOM_GENERATOR,
           "-DCMAKE_PREFIX_PATH=" + prefix.string(),
           std::string("-DCMAKE_CXX_COMPILER=") + WARPLOOM_CXX,
           std::string("-DCMAKE_CXX_FLAGS=") + WARPLOOM_CXX_FLAGS});
  EXPECT_THAT(succeed({WARPLOOM_CMAKE, "--build", "build", "--verbose"}),
              Not(HasSubstr(examples.parent_path().string() + "/")));
  const std::string out = succeed({folder.path() / "build/two_gpus"});
  EXPECT_THAT(out, HasSubstr("g80: 16384 right squares from 16 SMs"));
  EXPECT_THAT(out, HasSubstr("gt200: 16384 right squares from 30 SMs"));
}

#if WARPLOOM_HAS_FIRMWARE
TEST_F(Installed, TheCommandBuildsAndBootsFirmware) {
  for (const char* name : {"launch.c", "launch.cu"}) {
    fs::copy(examples.parent_path() / "firmware/programs" / name, folder.path() / name);
  }
  succeed({prefix / "bin/warploom", "firmware", "launch.c", "launch.cu"});
  EXPECT_THAT(succeed({prefix / "bin/warploom", "boot", "firmware.elf"}),
              HasSubstr("all 1000 results are right"));
}
#endif

TEST_F(Installed, TheCommandRunsDrawsAndSweepsItsOwnExamples) {
  const fs::path command = prefix / "bin/warploom";
  const fs::path own = prefix / "share/doc/warploom/examples";
  EXPECT_THAT(succeed({command, "run", own / "vector_add.cu"}), HasSubstr("PASS"));
  succeed({command, "render", "--size", "32x32", own / "scenes/spikes.toml"});
  succeed({command, "sweep", "--vary", "spa.tpcs=1,2", "--out", "out", own / "one_warp.cu"});
  EXPECT_THAT(succeed({command, "doctor"}), Not(HasSubstr("MISSING")));

  fs::remove(prefix / "lib/warploom-render");
  EXPECT_THAT(execute({command, "doctor"}).out, HasSubstr("lib/warploom-render is missing"));
}

TEST_F(Installed, TheToolkitAndTheStandInForNvidiasRuntimeAreThere) {
  folder.write("main.c", R"(
      #include <cuda_runtime_api.h>
      #include <dlfcn.h>
      int main(void) {
        void* theirs = dlopen("libcudart.so.13", RTLD_NOW);
        return !theirs || dlsym(theirs, "cudaMalloc") != (void*)cudaMalloc;
      })");
  const fs::path toolkit = prefix / "lib/warploom/cuda";
  succeed({toolkit / "bin/nvcc", "-c", "main.c"});
  succeed({"cc", "main.c", "-I", toolkit / "include", "-L", toolkit / "lib64", "-lcudart"});
  succeed({prefix / "bin/warploom", "run", "env", "./a.out"});
}

TEST_F(Installed, TheCommandRunsAProgramOnTheInstalledRtl) {
  const Outcome outcome =
      execute({prefix / "bin/warploom", "run", "--sp", "rtl:0", examples / "one_warp.cu"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.err, HasSubstr("RTL"));
}

using DebianPackage = CommandTest;

TEST_F(DebianPackage, DependsOnTheLibrariesAndTheCompiler) {
  if (!fs::exists("/etc/debian_version")) GTEST_SKIP() << "it is made with Debian's tools";
  const Outcome made =
      execute({fs::path(WARPLOOM_CMAKE).replace_filename("cpack"), "--config",
               std::string(WARPLOOM_BUILD) + "/CPackConfig.cmake", "-B", folder.path(), "-D",
               "CPACK_PACKAGE_FILE_NAME=w", "-D", "CPACK_DEBIAN_FILE_NAME=w.deb"});
  ASSERT_EQ(made.status, 0) << made.out << made.err;
  const std::string depends = execute({"dpkg-deb", "--field", "w.deb", "Depends"}).out;
  for (const char* package : {"clang-19", "libsystemc", "libassimp", "libastcenc", "libelf"})
    EXPECT_THAT(depends, HasSubstr(package));
  const std::string files = execute({"dpkg-deb", "--contents", "w.deb"}).out;
  for (const char* file : {"./usr/bin/warploom", "./usr/share/man/man1/warploom.1",
                           "./usr/share/bash-completion/completions/warploom"}) {
    EXPECT_THAT(files, HasSubstr(file));
  }
}

}  // namespace
}  // namespace warploom::test
