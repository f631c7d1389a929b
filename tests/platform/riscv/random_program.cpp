#include "tests/platform/riscv/random_program.hpp"

#include <fmt/core.h>

#include <initializer_list>
#include <random>

#include "tests/platform/riscv/encoding.hpp"

namespace warploom::test {
namespace {

using rv::Word;

// The frame's: x3 points into the middle of the data, and x4 gathers every result.
constexpr Word kData = 3;
constexpr Word kSum = 4;
constexpr int kReports = 20;
constexpr int kItemsPerReport = 100;

class Generator {
 public:
  explicit Generator(unsigned seed) : random_(seed) {}

  std::string generate() {
    emit(".data\ndata:");
    for (int n = 0; n < 1025; ++n) emit(".word {}", value());
    emit(".text\nbody:");
    for (Word x = 1; x < 32; ++x) {
      if (x != kData) emit("li x{}, {}", x, value());
    }
    emit("j 2f\n1: j 3f\n.skip {}\n2: j 1b\n3:", 2 * below(500'000));
    for (int report = 0; report < kReports; ++report) {
      for (int n = 0; n < kItemsPerReport; ++n) item();
      emit("call report");
    }
    emit("tail finish");
    return text_;
  }

 private:
  template <typename... Values>
  void emit(fmt::format_string<const Values&...> format, const Values&... values) {
    text_ += fmt::format(format, values...) + '\n';
  }
  Word below(Word limit) { return random_() % limit; }
  template <typename T>
  T oneOf(std::initializer_list<T> choices) {
    return choices.begin()[below(choices.size())];
  }
  Word value() {
    const auto any = static_cast<Word>(random_());
    return oneOf<Word>({0, 1, ~0U, 0x8000'0000, 0x7fff'ffff, any & 63, any, any, any, any});
  }
  Word source() { return below(32); }
  Word destination() {
    const Word x = below(30);
    return x < kData ? x : x + 2;
  }
  Word pointer() { return 5 + below(27); }
  void gather(Word x) { emit("{0} x{1}, x{1}, x{2}", oneOf({"add", "xor", "sub"}), kSum, x); }
  void word(Word bits, Word rd) {
    emit(".4byte {:#x}", bits);
    gather(rd);
  }

  void item() {
    using G = Generator;
    (this->*oneOf({&G::constant, &G::constant, &G::arithmetic, &G::arithmetic, &G::arithmetic,
                   &G::arithmetic, &G::compressed, &G::compressed, &G::compressed, &G::loadOrStore,
                   &G::loadOrStore, &G::atomic, &G::reservation, &G::branch, &G::branch, &G::jump,
                   &G::csr, &G::rare}))();
  }

  void constant() {
    const Word rd = destination();
    emit("li x{}, {}", rd, value());
  }

  // Raw encodings, so that the reserved ones are tried too.
  void arithmetic() {
    const Word opcode = oneOf<Word>({0x33, 0x33, 0x33, 0x33, 0x13, 0x13, 0x13, 0x37, 0x17});
    const Word funct7 = opcode == 0x33 ? oneOf<Word>({0, 0, 0, 1, 1, 1, 0x20, below(128)})
                                       : oneOf<Word>({0, 0x20, below(128)});
    const Word rd = destination();
    word(rv::r(funct7, 0, 0, 0, rd, opcode) | below(1 << 13) << 12, rd);
  }

  // Any 16 bits but jumps, branches and writes to the frame's registers.
  void compressed() {
    const Word quadrant = below(3);
    const Word funct3 =
        quadrant == 1 ? oneOf<Word>({0, 2, 3, 4, 4}) : oneOf<Word>({0, 2, 4, 6, below(8)});
    const Word rd = oneOf<Word>({destination(), destination(), 2});
    Word low = below(32);
    if (quadrant == 2 && funct3 == 4 && low == 0) low = 1;
    if (quadrant != 1 && (funct3 == 2 || funct3 == 6)) {
      emit("addi x{}, x{}, -{}", quadrant == 0 ? 8 + rd % 8 : 2, kData, below(2048));
    }
    emit(".2byte {:#x}", funct3 << 13 | below(2) << 12 | rd << 7 | low << 2 | quadrant);
    for (const Word x : {rd, 8 + rd % 8, 8 + low % 8}) gather(x);
  }

  void loadOrStore() {
    const Word offset = below(4096);
    const Word funct3 = oneOf<Word>({0, 1, 2, below(8), below(8)});
    const Word x = destination();
    word(below(2) == 0 ? rv::i(offset, kData, funct3, x, 0x03) : rv::s(offset, x, kData, funct3),
         x);
  }

  Word alignedPointer() {
    const Word x = pointer();
    emit("addi x{}, x{}, {}", x, kData, 4 * below(4));
    return x;
  }

  void atomic() {
    const Word rs1 = alignedPointer();
    const Word rd = destination();
    const Word funct5 = oneOf<Word>({4 * below(8), 4 * below(8), 4 * below(8), 1, below(32)});
    const Word funct7 = funct5 << 2 | below(4);
    word(rv::r(funct7, source(), rs1, 2, rd, 0x2f), rd);
  }

  void reservation() {
    const Word reserved = alignedPointer();
    word(rv::lr(1, reserved), 1);
    const Word stored = below(3) == 0 ? alignedPointer() : reserved;
    for (Word n = below(2); n < 2; ++n) word(rv::sc(2, stored, source()), 2);
  }

  // Goes forwards or backwards over a gap, if `transfer` is taken. The assembler compresses it if
  // it can.
  void cross(const std::string& transfer) {
    const Word gap = 2 * below(1U << below(12));
    if (below(2) == 0) {
      emit("{} 1f\naddi x4, x4, 1\nj 1f\n.fill {}\n1:", transfer, gap);
    } else {
      emit("j 2f\n1: j 3f\n.fill {}\n2: {} 1b\naddi x4, x4, 1\n3:", gap, transfer);
    }
  }

  void branch() {
    const char* name = oneOf({"beq", "bne", "blt", "bge", "bltu", "bgeu", "beq", "bne"});
    const Word rs1 = oneOf({source(), 8 + below(8)});
    cross(fmt::format("{} x{}, x{},", name, rs1, oneOf<Word>({0, 0, rs1, source(), source()})));
  }

  void jump() {
    const Word link = oneOf<Word>({0, 1, destination()});
    const Word base = pointer();
    const int offset = oneOf({0, static_cast<int>(below(4096)) - 2048});
    if (below(2) == 0) {
      cross(link == 0 ? "j" : link == 1 ? "jal" : fmt::format("jal x{},", link));
    } else if (offset == 0 && link <= 1) {
      emit("la x{0}, 1f\n{1} x{0}\nunimp\n1:", base, link == 0 ? "c.jr" : "c.jalr");
    } else {
      emit("la x{0}, 1f + 1 - ({1})\njalr x{2}, {1}(x{0})\nunimp\n1:", base, offset, link);
    }
    gather(link);
  }

  void csr() {
    // mscratch, mcause, mtval, and one that does not exist. mhartid is read-only.
    const Word number = oneOf<Word>({0x340, 0x340, rv::kMcause, rv::kMtval, 0x7c0, 0xf14});
    const Word funct3 = oneOf<Word>({1, 2, 3, 5, 6, 7});
    const Word rd = destination();
    // Asked for no write by a register that happens to hold zero, QEMU 7.2 forgets to trap.
    const Word rs1 =
        number == 0xf14 && funct3 != 1 && funct3 < 4 ? 0 : oneOf<Word>({0, source(), source()});
    word(rv::i(number, rs1, funct3, rd, 0x73), rd);
  }

  void rare() {
    const Word x = pointer();
    const Word nowhere = oneOf<Word>({0x0020'0000, 0x8800'0000}) + 4 * below(64);
    switch (below(8)) {
      case 0:
        emit("{}", oneOf({"ecall", "c.ebreak", ".4byte 0x00100073", "fence", "fence.i"}));
        break;
      case 1:
        emit("li x{0}, {1}\n{2} x{0}, (x{0})", x, nowhere,
             oneOf({"lw", "lbu", "sh", "sw", "lr.w"}));
        break;
      case 2: emit("li x{0}, {1}\njalr x{0}", x, nowhere); break;
      case 3: emit("addi x{0}, x3, {1}\nlr.w x{0}, (x{0})", x, 1 + below(3)); break;
      case 4: emit("la x{0}, vectors + {1}\ncsrw mtvec, x{0}", x, below(2)); break;
      case 5: emit("{} x{}", oneOf({"software_interrupt", "timer_interrupt"}), x); break;
      case 6: emit("rewrite x{}, {}", x, rv::addi(kSum, kSum, below(2048))); break;
      default:
        word(static_cast<Word>(random_()) << 7 | oneOf<Word>({0x07, 0x0b, 0x1b, 0x3b, 0x53, 0x77}),
             0);
    }
  }

  std::mt19937 random_;
  std::string text_;
};

}  // namespace

std::string randomProgram(unsigned seed) {
  return Generator(seed).generate();
}

}  // namespace warploom::test
