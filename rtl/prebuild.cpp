// A step of the build: installs a folder of RTL, and Verilates it for the G80.
// Usage: warploom_prebuild_rtl RTL_FOLDER LIBRARY_FOLDER
#include <cstdio>
#include <cstdlib>

#include "rtl/datapath_library.hpp"
#include "rtl/module_builder.hpp"
#include "tlm/config/load.hpp"

namespace warploom::rtl {
namespace {

namespace fs = std::filesystem;

void prebuild(const FileSet& rtl, const Installation& installation) {
  const Config config = loadConfig("g80");
  const ModuleBuilder builder(rtl, readTree(installation.shim),
                              {config.sm.spLanes, config.sm.spDepth});
  const fs::path module = installation.prebuilt / builder.fileName();
  if (!fs::exists(module)) {
    fs::remove_all(installation.prebuilt);
    builder.build(module);
  }
  fs::remove_all(installation.sources);
  writeTree(rtl, installation.sources);
}

}  // namespace
}  // namespace warploom::rtl

int main(int argc, char** argv) {
  using namespace warploom::rtl;
  if (argc != 3) return EXIT_FAILURE;
  try {
    prebuild(readRtl(argv[1]), Installation(argv[2]));
    return EXIT_SUCCESS;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cannot Verilate %s: %s\n", argv[1], error.what());
    return EXIT_FAILURE;
  }
}
