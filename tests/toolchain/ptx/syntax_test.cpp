#include <gmock/gmock.h>

#include <random>

#include "tests/toolchain/ptx/harness.hpp"
#include "toolchain/ptx_module.hpp"

namespace warploom::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;
using toolchain::PtxModule;

// Empty if every kernel compiles.
std::string errorOf(const std::string& text) {
  try {
    const PtxModule module(text, "bad.ptx");
    for (const std::string& name : module.kernelNames()) (void)module.compile(name, tesla());
  } catch (const toolchain::CompileError& error) {
    return error.what();
  }
  return "";
}

std::string repeated(const std::string& text, unsigned count) {
  std::string result;
  while (count-- > 0) result += text;
  return result;
}

const std::string kSample = R"(// A comment, with non-ASCII text: ü
.version 9.0
.target sm_75, debug
.address_size 64
.file 1 "dir with \"quotes\"/a.cu", 1700000000, 120
.extern .func (.param .b32 status) vprintf (.param .b64 format, .param .b64 values);
.weak .global .attribute(.managed) .align 8 .u64 table[2] = {helper, 0};
.global .texref texture;
.const .align 4 .b8 $str[3] = {104, 105, 0};
.weak .func (.param .b32 r) helper(.param .b32 x) .noreturn
{
  .reg .b32 %r<2>;
  ld.param.u32 %r1, [x+0];
  st.param.b32 [r+0], %r1;
  ret;
}
.visible .entry sample(.param .u64 .ptr .align 1 sample_param_0)
.maxntid 128, 1, 1
.minnctapersm 2
{
  .local .align 8 .b8 __local_depot0[16];
  .reg .pred %p<2>;
  .reg .f32 %f<3>;
  .reg .b32 %r<3>;
  .reg .b64 %SP, %rd<3>;
  .loc 1 3 0
$L__func_begin0:
  mov.u64 %SP, __local_depot0; /* two
  lines */
  ld.param.u64 %rd1, [sample_param_0];
  .loc 1 4 2, function_name $L__info_string0, inlined_at 1 9 1
$L__BB0_1:
  .pragma "nounroll";
  ld.global .v2 .f32 {%f1, %f2}, [%rd1+-8];
  setp.gt.f32 %p1, %f1, 0f3F800000;
  { // callseq 0, 0
  .param .b32 param0;
  st.param.f32 [param0+0], %f2;
  .param .b32 retval0;
  prototype_0 : .callprototype (.param .b32 _) _ (.param .b32 _);
  call.uni (retval0),
  helper,
  (
  param0
  );
  ld.param.b32 %r1, [retval0+0];
  }
  st.global.u32 [%rd1], %r1;
  @!%p1 bra $L__BB0_1;
  ret;
}
.section .debug_info
{
.b32 .debug_abbrev
.b64 $L__func_begin0-$L__BB0_1
$L__info_string0:
.b8 95,90
}
.section .debug_loc { }
)";

TEST(Syntax, TakesWhatCompilersWrite) {
  EXPECT_EQ(errorOf(kSample), "");
  std::string saved = "\xEF\xBB\xBF";
  for (const char c : kSample) saved += c == '\n' ? "\r\n" : std::string(1, c);
  EXPECT_EQ(PtxModule(saved + '\0', "saved").compile("sample", tesla()).code,
            PtxModule(kSample, "clean").compile("sample", tesla()).code);
}

TEST(Syntax, NumbersAndConstantExpressions) {
  const std::pair<std::string, std::uint64_t> examples[] = {
      {"u64 d64, 0xFFFFFFFFFFFFFFFFU", ~0ULL},
      {"u64 d64, 017", 15},
      {"u64 d64, 0b101", 5},
      {"u64 d64, (1 << 40) + 2 * 3 - 1", (1ULL << 40) + 5},
      {"s64 d64, -7 / 2", -3ULL},
      {"s64 d64, -8 >> 1", -4ULL},
      {"u64 d64, ~0 >> 63", 1},
      {"u64 d64, -1 < 0 && 2 >= 2 ? 6 & 3 : 9", 2},
      {"f64 d64, 0d4004000000000000", 0x4004ULL << 48},
      {"f64 d64, -0f40200000", 0xC004ULL << 48},
      {"f32 d32, 25e-1", 0x4020'0000},
      {"f32 d32, .5", 0x3F00'0000},
      {"b32 d32, 0F7FC00001", 0x7FC0'0001},
  };
  for (const auto& [text, value] : examples) {
    EXPECT_EQ(evaluate("mov." + text + ';', {{}}, tesla())[0], value) << text;
  }
}

using Examples = std::initializer_list<std::pair<std::string, std::string>>;

TEST(Errors, InAKernelNameTheLineAndTheCause) {
  const Examples examples = {
      {"add.s32 r0, r1, r4;", "'r4' is not declared"},
      {"add.s32 r9, r1, r1;", "'r9' is not declared"},
      {"add.s32 r0, r1;", "takes 3 operands, not 2"},
      {"add.s32 r0, r1, x;", "'x' is a .b64 register, where .s32 is needed"},
      {"add.s32 r0, r1, f;", "'f' is a .f32 register"},
      {"add.s32 r0, r1, 1.5;", "floating-point number cannot be a .s32"},
      {"add.s32 5, r1, r1;", "destination must be a register"},
      {"add.s32 r0, r1, [x];", "expected a register or a number"},
      {"add.s32.bogus r0, r1, r1;", "modifier .bogus"},
      {"add.f32x2 x, x, x;", "unsupported instruction 'add.f32x2'"},
      {"add.s32 r0, -r1, r1;", "takes no '-'"},
      {"mov.u32 r0, %pm0;", "nor a special register that is supported"},
      {"cvt.rn.e4m3x2.f32 r0, f, f;", "needs .satfinite"},
      {"vadd.u32.u32.u32 r0, r1.b4, r1;", "no part .b4"},
      {"vadd4.u32.u32.u32 r0, r1.b321, r1, r1;", "no parts .b321"},
      {"atom.global.exch.b128 x, [x], x;", "unsupported instruction"},
      {"mov.b128 x, {x, x};", "expected a .b128 register"},
      {"mul.s32 r0, r1, r1;", "needs .lo, .hi or .wide"},
      {"cvt.s32.f32 r0, f;", "needs .rni"},
      {"setp.ltu.s32 p, r0, r1;", "a comparison of integers"},
      {"@r0 ret;", "where .pred is needed"},
      {"bra nowhere;", "unknown label 'nowhere'"},
      {"{ inner: } bra inner;", "unknown label 'inner'"},
      {"twice: twice:", "defined twice"},
      {".reg .b32 x;", "declared twice"},
      {"ld.global.u32 r0, x;", "expected an address"},
      {"ld.global.v4.u32 {r0, r1}, [x];", "a vector of 4"},
      {"ld.global.u32 r0, [a];", "'a' is in .param space"},
      {"st.param.u32 [a], r0;", "read-only"},
      {".param .b32 small; ld.param.u64 x, [small];", "outside 'small'"},
      {"ld.global.u32 r0, [elsewhere];", "'elsewhere' is declared but not defined"},
      {"atom.local.add.u32 r0, [x], 1;", "global or shared"},
      {"bar.sync 16;", "16 barriers"},
      {"bar.arrive 1;", "needs a thread count"},
      {"call vprintf;", "'vprintf' is not declared with the parameters"},
      {"call absent;", "undefined function 'absent'"},
      {"call x, (1), prototype;", "takes registers and .param only"},
      {"call empty, (r0);", "'empty' has 0 parameters"},
      {"call k;", "is a kernel"},
      {"suld.b.1d.b32.trap {r0}, [x, {r0}];", "unsupported instruction 'suld.b"},
      {"tex.1d.v4.f32.s32 {f, f, f, f}, [x, {r0}], {r0};", "offsets"},
      {".shared .b8 big[20000]; st.shared.u8 [big], 0;", "shared.bytes is 16384"},
      {".local .b8 big[99999999];", "limits.local_bytes"},
      {"mov.u32 r0, 99999999999999999999;", "bad number"},
      {"mov.f32 f, 0f123;", "bad number"},
      {"mov.u32 r0, 1 / 0;", "division by zero"},
      {"mov.u32 r0, r1 r2;", "expected ';', found 'r2'"},
      {"mov.u32 r0, `;", "unexpected character '`'"},
      {"/* open", "comment is never closed"},
      {repeated("{", 100000), "braces are nested more than 256 deep"},
      {"mov.u32 r0, " + repeated("{", 100000), "an operand is nested more than 4 deep"},
      {"mov.u32 r0, " + repeated("(-", 100000), "an expression is nested more than 64 deep"},
      {".param .b8 big[65537]; st.param.u8 [big], 0;", "the limit is 65536 bytes"},
      {"alloca.u64 x, 4, 1 << 25;", "at most 16777216"},
  };
  for (const auto& [statement, cause] : examples) {
    const std::string text =
        kPtxHeader +
        std::string(
            ".extern .func vprintf(); .func absent(); .func empty() {} .extern .global .u32 "
            "elsewhere;\n"
            ".entry k(.param .u32 a) { .reg .b32 r<4>; .reg .b64 x; .reg .f32 f; .reg .pred p;\n") +
        statement + "\n}";
    EXPECT_THAT(errorOf(text), AllOf(StartsWith("bad.ptx:3: "), HasSubstr(cause)));
  }
}

TEST(Errors, InAModuleNameTheLineAndTheCause) {
  const Examples examples = {
      {".global .u32 a[4000000000][4000000000];", "too large: the limit is 1 TiB"},
      {".global .u8 a[1 << 40], b;", "exceed 1 TiB"},
      {".entry k() .maxntid 1024, 1024, 2 {}", "the limit is 1048576"},
      {".global .u8 a[1 << 39] = {1};", "exceed 256 MiB"},
      {".global .u32 a[2] = {1, 2, 3};", "too many initial values"},
      {".global .u32 a" + repeated("[1]", 1000), "too many dimensions: the limit is 16"},
      {".global .align 3 .u32 a;", "power of two"},
      {".global .u33 a;", "expected a type"},
      {".global .u64 a = b;", "'b' is not declared"},
      {".global .u32 a = a;", "needs 64 bits"},
      {".shared .u32 a = 1;", "take initial values"},
      {".const .b8 a[70000]; .entry k() {}", "limits.constant_bytes"},
      {".entry k(.param .b8 a[5000]) {}", "limits.parameter_bytes"},
      {".entry k() .explicitcluster .reqnctapercluster 2, 0, 1 {}", "a side of the cluster is 0"},
      {".entry k() {} .entry k() {}", "defined twice"},
      {".entry k() { ret;", "the text ends"},
      {".file 1 \"open", "string is never closed"},
  };
  for (const auto& [text, cause] : examples) {
    EXPECT_THAT(errorOf(kPtxHeader + ('\n' + text)),
                AllOf(StartsWith("bad.ptx:2: "), HasSubstr(cause)));
  }
  EXPECT_THAT(errorOf(""), StartsWith("bad.ptx:1: expected '.version'"));
}

TEST(Errors, ArgumentsCountTowardsAKernelsSize) {
  const std::string text = kPtxHeader + std::string(".func f(.param .b8 a[65536]) {}") +
                           ".entry k() { .param .b8 x[65536];" + repeated("call f, (x);", 1000) +
                           "}";
  EXPECT_THAT(errorOf(text), HasSubstr("the limit is 2097152"));
}

TEST(Errors, StayWithTheKernelThatHasThem) {
  const PtxModule module(kSample + ".entry odd() { tcgen05.fence::before_thread_sync; }",
                         "two.ptx");
  EXPECT_FALSE(module.compile("sample", tesla()).code.empty());
  EXPECT_THROW((void)module.compile("odd", tesla()), toolchain::CompileError);
  EXPECT_THROW((void)module.compile("helper", tesla()), toolchain::CompileError);
}

TEST(Errors, OfSyntaxStayWithTheKernelsThatReachThem) {
  const PtxModule module(std::string(kPtxHeader) + R"(
      .func novel(.reg .b32 a) { .pragma "}"; { mma.x {a, b}, [c]::d `; /* } */ } }
      .entry caller() { call novel, (1); }
      .entry header(.param .q7 a) .pragma "x"; .unheard_of 2 { ret; }
      .func twice(.param .b8 a[64], .param .b32 a) { ret; }
      .entry twins() { .param .b8 x[64]; call twice, (x, 1); }
      .func unread(.param .q7 a) { ret; }
      .entry passer() { call unread, (1); }
      .entry fine() { ret; })",
                         "three.ptx");
  const auto fails = [&](const char* kernel, const char* start) {
    EXPECT_THAT([&] { (void)module.compile(kernel, tesla()); },
                testing::ThrowsMessage<toolchain::CompileError>(StartsWith(start)));
  };
  fails("caller", "three.ptx:2: expected ';'");
  fails("header", "three.ptx:4: expected a type");
  fails("twins", "three.ptx:5: 'a' is declared twice");
  fails("passer", "three.ptx:7: expected a type");
  EXPECT_FALSE(module.compile("fine", tesla()).code.empty());
}

TEST(Errors, DamagedTextCompilesOrNamesALine) {
  const auto verdict = testing::AnyOf("", testing::ContainsRegex("^bad.ptx:[1-9][0-9]*: "));
  for (std::size_t length = 0; length < kSample.size(); ++length) {
    EXPECT_THAT(errorOf(kSample.substr(0, length)), verdict);
  }
  std::mt19937 random(1);
  const auto somewhere = [&] { return random() % kSample.size(); };
  for (unsigned trial = 0; trial < 3000; ++trial) {
    const std::string splice = kSample.substr(somewhere(), trial % 7);
    EXPECT_THAT(errorOf(std::string(kSample).replace(somewhere(), trial % 5, splice)), verdict);
  }
}

}  // namespace
}  // namespace warploom::test
