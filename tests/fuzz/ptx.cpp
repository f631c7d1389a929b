// From text to machine code and its listing, by way of the linker.
#include <set>
#include <sstream>

#include "platform/compiler/listing.hpp"
#include "tests/fuzz/target.hpp"
#include "toolchain/ptx_linker.hpp"
#include "toolchain/ptx_module.hpp"

namespace warploom::test {
namespace {

using namespace toolchain;

bool compiles(std::string_view text, const Config& chip) try {
  const PtxModule module(text, "fuzz.ptx");
  for (const std::string& kernel : module.kernelNames())
    compiler::listingOf(kernel, module.compile(kernel, chip), true);
  const std::array files{PtxFile{"fuzz.ptx", std::string(text)}};
  linkPtx(files);
  return true;
} catch (const CompileError&) {
  return false;
}

bool take(std::string_view text) {
  const bool isOnTesla = compiles(text, smallChips()[0]);
  return compiles(text, smallChips()[1]) || isOnTesla;
}

std::string kernelAround(const std::string& instruction) {
  return R"(.version 8.0
.target sm_90a
.address_size 64
.visible .entry k(.param .u64 p) {
.reg .pred %p<999>; .reg .b16 %rs<999>; .reg .b32 %r<9999>; .reg .b64 %rd<9999>;
.reg .f32 %f<9999>; .reg .f64 %fd<999>;
)" + instruction +
         "\nret;\n}\n";
}

// Some whole programs, and a tiny kernel for each mnemonic of some more.
Inputs seeds() {
  Inputs inputs{ptxOfProgram("vector_add"), ptxOfProgram("histogram"), R"(.version 8.0
.target sm_70
.address_size 64
.const .align 8 .b32 table[2][2] = {{1, 2 + 3}, {0x4, ~5}};
.global .u64 pointer = generic(table);
.extern .func (.param .b32 r) vprintf(.param .b64 a, .param .b64 b);
.func (.param .b32 r) f(.param .b32 n) {
.local .align 4 .b8 l[32]; .reg .b32 %r<3>; .reg .pred %p;
ld.param.b32 %r1, [n]; st.local.b32 [l+4], %r1; setp.lt.s32 %p, %r1, 2; @%p bra done;
{ .param .b32 a; .param .b32 b; sub.s32 %r2, %r1, 1; st.param.b32 [a], %r2;
call (b), f, (a); ld.param.b32 %r1, [b]; }
done: st.param.b32 [r], %r1; ret;
}
.visible .entry k(.param .u64 p) .maxntid 64, 1, 1 {
.shared .b32 s[64]; .reg .b32 %r<3>; .reg .b64 %a; .reg .pred %p;
.loc 1 2 3
ld.param.u64 %a, [p]; mov.u32 %r1, %tid.x;
again: { .param .b32 a; .param .b32 b; st.param.b32 [a], %r1; call (b), f, (a); ld.param.b32 %r2, [b]; }
st.shared.b32 [s], %r2; bar.sync 0; add.s32 %r1, %r1, 1; setp.lt.u32 %p, %r1, 9; @%p bra again;
st.global.b32 [%a], %r2; ret;
}
.file 1 "k.cu"
)"};
  std::set<std::string> mnemonics;
  for (const char* program : {WARPLOOM_SEED_PROGRAMS}) {
    std::istringstream lines(ptxOfProgram(program));
    for (std::string line, mnemonic; std::getline(lines, line);) {
      std::istringstream(line) >> mnemonic;
      if (!line.ends_with(';') || mnemonics.contains(mnemonic)) continue;
      // Many name a label or a variable, which the tiny kernel lacks.
      if (!compiles(kernelAround(line), smallChips()[1])) continue;
      mnemonics.insert(mnemonic);
      inputs.push_back(kernelAround(line));
    }
  }
  return inputs;
}

}  // namespace

constinit const Target kPtx{"ptx", take, seeds};

}  // namespace warploom::test
