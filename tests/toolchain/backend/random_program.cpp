#include "tests/toolchain/backend/random_program.hpp"

#include <algorithm>
#include <random>

#include "toolchain/ir/builder.hpp"

namespace warploom::test {
namespace {

namespace ir = toolchain::ir;
using enum isa::Opcode;
using ir::immediate;
using ir::Operand;
using isa::OperandKind;
using isa::Type;

constexpr unsigned kScratchWords = 16;
constexpr std::array kNotable = {0U,      0U,         1U,         2U,           4U,          16U,
                                 31U,     32U,        0xffU,      0xffffU,      0x1'0000U,   ~0U,
                                 0U - 7U, 0x7f'ffffU, 0xff'ffffU, 0x7fff'ffffU, 0x8000'0000U};

class Generator {
 public:
  Generator(unsigned seed, const ProgramShape& shape) : random_(seed), shape_(shape) {}

  ir::Function run() {
    function_.localBytes = 4 * kScratchWords;
    for (unsigned count = 0; count <= shape_.blocks; ++count)
      blocks_.push_back(builder_.addBlock());
    prologue();
    for (unsigned index = 0; index < shape_.blocks; ++index) {
      builder_.setBlock(blocks_[index]);
      for (unsigned steps = below(shape_.stepsPerBlock + 1); steps > 0; --steps) step();
      endBlock(index);
    }
    epilogue();
    return std::move(function_);
  }

 private:
  unsigned below(std::size_t limit) { return random_() % limit; }
  Operand word() { return words_[below(words_.size())]; }
  Operand flag() { return flags_[below(flags_.size())]; }
  Operand maybeNegated(const Operand& operand) {
    return below(4) == 0 ? ir::negated(operand) : operand;
  }
  Operand condition() { return below(8) == 0 ? immediate(below(2)) : maybeNegated(flag()); }
  Type signedness() { return below(2) == 0 ? Type::U32 : Type::S32; }
  isa::Logic logic() { return static_cast<isa::Logic>(below(3)); }

  Operand argument(unsigned index) {
    const auto offset = static_cast<std::int32_t>(isa::kParameterOffset + 4 * index);
    return builder_.load(builder_.address(OperandKind::Shared, {}, offset), Type::U32, true);
  }

  Operand source() {
    switch (below(16)) {
      case 0:
      case 1:
      case 2: return immediate(kNotable[below(kNotable.size())]);
      case 3: return immediate(random_() >> below(32));
      case 4: return ir::special(isa::Special::ThreadX);
      case 5: return argument(2 + below(2));
      case 6: return builder_.load(scratch(1), Type::U32);
      case 7:
      case 8:
      case 9: return arithmetic();
      default: return word();
    }
  }

  // Temporaries make trees for the simplifier to work on.
  Operand arithmetic() {
    if (depth_ == 3) return word();
    ++depth_;
    const Operand a = source();
    const Operand b = source();
    const Operand c = below(2) == 0 ? source() : Operand{};
    --depth_;
    switch (below(13)) {
      case 12: return builder_.compute(Fadd, {number(a, Type::F32), number(b, Type::F32)});
      case 0:
      case 1: return builder_.compute(Iadd, {maybeNegated(a), maybeNegated(b)});
      case 2:
      case 3:
        return builder_.compute(Imad, {a, b, c}, {.type = signedness(), .high = below(3) == 0});
      case 4: return builder_.compute(below(2) == 0 ? Imin : Imax, {a, b}, {.type = signedness()});
      case 5: return builder_.compute(below(2) == 0 ? And : Or, {maybeNegated(a), maybeNegated(b)});
      case 6: return builder_.compute(Xor, {maybeNegated(a), maybeNegated(b)});
      case 7: return builder_.compute(Shl, {a, below(4) == 0 ? b : immediate(below(34))});
      case 8:
        return builder_.compute(Shr, {a, below(4) == 0 ? b : immediate(below(34))},
                                {.type = signedness()});
      case 9: return builder_.compute(Sel, {a, b, condition()});
      case 10: return builder_.compute(Iaddc, {maybeNegated(a), maybeNegated(b), condition()});
      default: return builder_.compute(Cvt, {a}, {.type = Type::S32, .sourceType = Type::S16});
    }
  }

  // Never a NaN, whose bits would be up to the machine. Its sign is changed by integer operations.
  Operand number(const Operand& integer, Type type) {
    Operand real = builder_.compute(Cvt, {integer}, {.type = type});
    ir::Value& top = real.values().back();
    while (below(2) == 0) {
      const bool flips = below(2) == 0;
      top = builder_
                .compute(flips ? Xor : And,
                         {ir::reg(top), immediate(flips ? 0x8000'0000 : 0x7fff'ffff)})
                .value();
    }
    return maybeNegated(real);
  }

  Operand comparison() {
    return builder_.compute(Isetp, {source(), source(), below(2) == 0 ? immediate(1) : condition()},
                            {.type = signedness(),
                             .compare = static_cast<isa::Compare>(below(6)),
                             .logic = below(3) == 0 ? logic() : isa::Logic::And});
  }

  Operand globalAddress(const Operand& offset) {
    const Operand sum = builder_.newWord(2);
    const Operand carry = builder_.newPredicate();
    builder_.append(
        {.opcode = Iaddc, .dst = {part(sum, 0), carry}, .src = {part(global_, 0), offset}});
    builder_.append(
        {.opcode = Iaddc, .dst = {part(sum, 1)}, .src = {part(global_, 1), immediate(0), carry}});
    return sum;
  }

  Operand scratch(unsigned width) {
    Operand offset = immediate(4 * width * below(kScratchWords / width));
    if (below(3) == 0) offset = builder_.compute(And, {word(), offset});
    switch (below(3)) {
      case 0: return builder_.address(OperandKind::Local, offset);
      case 1:
        return builder_.address(OperandKind::Shared, builder_.compute(Iadd, {shared_, offset}));
      default: return builder_.address(OperandKind::Global, globalAddress(offset));
    }
  }

  Operand distinctWords(unsigned width) {
    std::vector<Operand> chosen;
    while (chosen.size() < width) {
      if (const Operand next = word(); std::ranges::count(chosen, next) == 0)
        chosen.push_back(next);
    }
    return builder_.tuple(chosen);
  }

  void access() {
    const unsigned power = below(3);
    const unsigned width = 1U << power;
    const Type type = std::array{Type::U32, Type::U64, Type::B128}[power];
    const Operand address = scratch(width);
    if (below(2) == 0) {
      builder_.append({.opcode = Ld,
                       .dst = {distinctWords(width)},
                       .src = {address},
                       .modifiers = {.type = type}});
      return;
    }
    std::vector<Operand> data(width);
    std::ranges::generate(data, [this] { return source(); });
    builder_.store(address, builder_.tuple(data), type);
  }

  void addDoubles() {
    builder_.append({.opcode = Dadd,
                     .dst = {distinctWords(2)},
                     .src = {number(source(), Type::F64), number(source(), Type::F64)}});
  }

  void step() {
    const Operand variable = word();
    const Operand truth = flag();
    switch (below(12)) {
      case 0: return builder_.copy(variable, source());
      case 1: {
        const Operand pair = distinctWords(2);
        return builder_.copy(pair, builder_.tuple({part(pair, 1), part(pair, 0)}));
      }
      case 2: return builder_.copy(truth, below(3) == 0 ? condition() : comparison());
      case 3:
        return builder_.copy(
            truth, builder_.compute(Plop, {comparison(), condition()}, {.logic = logic()}));
      case 4:
        return builder_.append({.opcode = Iaddc,
                                .dst = {variable, truth},
                                .src = {source(), maybeNegated(source()), condition()}});
      case 5:
      case 6: return access();
      case 7: return addDoubles();
      default: return builder_.copy(variable, arithmetic());
    }
  }

  void endBlock(unsigned index) {
    const auto ahead = [&] { return blocks_[std::min(index + 1 + below(3), shape_.blocks)]; };
    const ir::BlockId next = blocks_[index + 1];
    const unsigned choice = below(16);
    if (choice < 3) return builder_.jump(ahead());
    if (choice < 8) {
      builder_.copy(fuel_, builder_.compute(Iadd, {fuel_, immediate(~0U)}));
      const Operand again = builder_.compute(Isetp, {fuel_, immediate(0), condition()},
                                             {.type = Type::S32, .compare = isa::Compare::Gt});
      return builder_.branch(again, blocks_[index - below(std::min(index + 1, 5U))], next);
    }
    if (choice == 8) {  // One thread returns early.
      const Operand chosen = builder_.compute(
          Isetp, {ir::special(isa::Special::ThreadX), immediate(below(128)), condition()});
      return builder_.branch(chosen, builder_.addBlock(), next);
    }
    builder_.branch(below(2) == 0 ? condition() : comparison(), ahead(), next);
  }

  void prologue() {
    const Operand thread = ir::special(isa::Special::ThreadX);
    const Operand offset = builder_.compute(Imad, {thread, immediate(4 * kWordsPerThread)});
    shared_ = builder_.compute(Iadd, {offset, immediate(kScratchOffset)});
    global_ = builder_.tuple({argument(0), argument(1)});
    global_ = globalAddress(offset);
    fuel_ = builder_.compute(Iadd, {thread, immediate(4)});
    for (unsigned index = 0; index < kScratchWords; ++index) {
      const Operand filler = builder_.compute(Xor, {thread, immediate(random_())});
      builder_.store(builder_.address(OperandKind::Local, immediate(4 * index)), filler, Type::U32);
      builder_.store(builder_.address(OperandKind::Shared, shared_, 4 * index), filler, Type::U32);
    }
    for (unsigned count = 0; count < shape_.words; ++count) {
      words_.push_back(
          builder_.compute(Imad, {thread, immediate(random_() >> below(32)), immediate(below(9))}));
    }
    for (unsigned count = 0; count < shape_.predicates; ++count) {
      const Operand bit = builder_.compute(And, {word(), immediate(1U << below(5))});
      flags_.push_back(builder_.compute(Isetp, {bit, immediate(0), immediate(1)}));
    }
    builder_.jump(blocks_[0]);
  }

  void epilogue() {
    builder_.setBlock(blocks_.back());
    for (const Operand& truth : flags_) {
      words_.push_back(builder_.compute(Sel, {immediate(1), immediate(0), truth}));
    }
    std::int32_t offset = 4 * kScratchWords;
    for (const Operand& variable : words_) {
      builder_.store(builder_.address(OperandKind::Global, global_, offset), variable, Type::U32);
      offset += 4;
    }
  }

  std::mt19937 random_;
  ProgramShape shape_;
  ir::Function function_;
  ir::Builder builder_{function_};
  std::vector<ir::BlockId> blocks_;
  std::vector<Operand> words_;
  std::vector<Operand> flags_;
  Operand global_;
  Operand shared_;
  Operand fuel_;
  unsigned depth_ = 0;
};

}  // namespace

ir::Function randomProgram(unsigned seed, const ProgramShape& shape) {
  return Generator(seed, shape).run();
}

}  // namespace warploom::test
