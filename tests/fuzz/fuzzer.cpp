// For libFuzzer. WARPLOOM_FUZZ names the target; WARPLOOM_FUZZ_CORPUS, if set, gets its seeds.
#include <cstdio>
#include <cstdlib>

#include "io/output_file.hpp"
#include "tests/fuzz/target.hpp"

namespace {

const warploom::test::Target* chosen = nullptr;

}  // namespace

extern "C" [[gnu::visibility("default")]] int LLVMFuzzerInitialize(int* /*argc*/,
                                                                   char*** /*argv*/) {
  const char* name = std::getenv("WARPLOOM_FUZZ");
  for (const auto* target : warploom::test::kTargets) {
    if (name != nullptr && std::string_view(name) == target->name) chosen = target;
  }
  if (chosen == nullptr) {
    std::fputs("WARPLOOM_FUZZ names no target\n", stderr);
    std::exit(2);
  }
  if (const char* corpus = std::getenv("WARPLOOM_FUZZ_CORPUS")) {
    for (unsigned count = 0; const std::string& seed : chosen->seeds())
      warploom::io::writeWhole(corpus + ("/seed-" + std::to_string(++count)), seed);
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  chosen->take({data, size});
  return 0;
}
