#include "cases.hpp"

#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace {

struct Case {
  const char* name;
  void (*body)();
  bool listed;
};

std::vector<Case>& cases() {
  static std::vector<Case> all;
  return all;
}

bool failed = false;

}  // namespace

bool add(const char* name, void (*body)(), bool listed) {
  cases().push_back({name, body, listed});
  return true;
}

void expect(bool holds, const char* text, const char* file, int line) {
  if (holds) return;
  std::printf("%s:%d: not true: %s\n", file, line, text);
  failed = true;
}

void expectCode(cudaError_t wanted, cudaError_t got, const char* text, const char* file, int line) {
  if (got == wanted) return;
  std::printf("%s:%d: %s gave %s, not %s\n", file, line, text, cudaGetErrorName(got),
              cudaGetErrorName(wanted));
  std::exit(3);
}

// With no argument it lists the cases.
int main(int argc, char** argv) {
  for (const Case& entry : cases()) {
    if (argc == 1 && entry.listed) std::puts(entry.name);
    if (argc == 1 || std::strcmp(argv[1], entry.name) != 0) continue;
    entry.body();
    std::puts(failed ? "FAIL" : "PASS");
  }
  return failed ? 3 : 0;
}
