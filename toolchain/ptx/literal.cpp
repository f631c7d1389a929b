#include "toolchain/ptx/literal.hpp"

#include <bit>
#include <charconv>
#include <utility>

#include "toolchain/ptx/error.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr unsigned kDeepestExpression = 64;
constexpr Type kS64{Kind::Signed, 64};
constexpr Type kU64{Kind::Unsigned, 64};

template <typename T, typename Format>
T convert(const Token& token, std::string_view digits, Format format) {
  T value{};
  const char* end = digits.data() + digits.size();
  const auto [stop, error] = std::from_chars(&*digits.begin(), end, value, format);
  if (error != std::errc{} || stop != end) fail(token.line, {"bad number '", token.text, "'"});
  return value;
}

Literal integerOf(const Token& token, char prefix) {
  std::string_view digits = token.text;
  const bool suffixed = digits.ends_with('U');
  if (suffixed) digits.remove_suffix(1);
  int base = digits.starts_with('0') ? 8 : 10;
  if (prefix == 'x' || prefix == 'b') {
    base = prefix == 'x' ? 16 : 2;
    digits.remove_prefix(2);
  }
  const auto bits = convert<std::uint64_t>(token, digits, base);
  return {suffixed || (bits >> 63) != 0 ? kU64 : kS64, bits};
}

Literal numberOf(const Token& token) {
  const std::string_view text = token.text;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | 0x20) : '\0';
  if (prefix == 'f' || prefix == 'd') {
    const Type type = prefix == 'f' ? kF32 : kF64;
    if (text.size() != 2 + type.bits / 4) fail(token.line, {"bad number '", text, "'"});
    return {type, convert<std::uint64_t>(token, text.substr(2), 16)};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    const auto value = convert<double>(token, text, std::chars_format::general);
    return {kF64, std::bit_cast<std::uint64_t>(value)};
  }
  return integerOf(token, prefix);
}

// Zero for what is not a binary operator.
unsigned precedenceOf(std::string_view text) {
  constexpr std::pair<std::string_view, unsigned> kOperators[] = {
      {"||", 1}, {"&&", 2}, {"|", 3}, {"^", 4},  {"&", 5},  {"==", 6},
      {"!=", 6}, {"<", 7},  {">", 7}, {"<=", 7}, {">=", 7}, {"<<", 8},
      {">>", 8}, {"+", 9},  {"-", 9}, {"*", 10}, {"/", 10}, {"%", 10}};
  if (text == "," || text == ";") return 0;
  for (const auto& [name, precedence] : kOperators) {
    if (name == text) return precedence;
  }
  return 0;
}

std::uint64_t divide(std::uint64_t a, std::uint64_t b, bool isSigned) {
  if (!isSigned) return a / b;
  if (b == ~std::uint64_t{0}) return -a;  // The host traps on the most negative dividend.
  return static_cast<std::int64_t>(a) / static_cast<std::int64_t>(b);
}

bool test(std::string_view name, std::uint64_t a, std::uint64_t b, bool isSigned) {
  if (name == "||") return a != 0 || b != 0;
  if (name == "&&") return a != 0 && b != 0;
  if (name == "!=") return a != b;
  if (a == b) return name.ends_with('=');
  const bool less = isSigned ? static_cast<std::int64_t>(a) < static_cast<std::int64_t>(b) : a < b;
  return name.starts_with(less ? '<' : '>');
}

Literal apply(const Token& operation, const Literal& left, const Literal& right) {
  const std::string_view name = operation.text;
  if (left.type.isFloat() || right.type.isFloat()) {
    fail(operation.line, {"'", name, "' on floating-point constants is not supported"});
  }
  const std::uint64_t a = left.bits;
  const std::uint64_t b = right.bits;
  const Type type = left.type.isSigned() && right.type.isSigned() ? kS64 : kU64;
  if ((name == "/" || name == "%") && b == 0) fail(operation.line, {"division by zero"});
  if (name == "+") return {type, a + b};
  if (name == "-") return {type, a - b};
  if (name == "*") return {type, a * b};
  if (name == "/") return {type, divide(a, b, type.isSigned())};
  if (name == "%") return {kU64, a % b};
  if (name == "&") return {kU64, a & b};
  if (name == "|") return {kU64, a | b};
  if (name == "^") return {kU64, a ^ b};
  if (name == "<<") return {left.type, a << (b & 63)};
  if (name == ">>") {
    return {left.type,
            left.type.isSigned() ? static_cast<std::int64_t>(a) >> (b & 63) : a >> (b & 63)};
  }
  return {kS64, test(name, a, b, type.isSigned()) ? 1U : 0U};
}

Literal parseConditional(Lexer& lexer, unsigned depth);

Literal parseUnary(Lexer& lexer, unsigned depth) {
  requireDepth(lexer.line(), "an expression is", depth, kDeepestExpression);
  if (lexer.at(TokenKind::Number)) return numberOf(lexer.take());
  if (lexer.accept("(")) {
    const Literal inner = parseConditional(lexer, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (!lexer.at("-") && !lexer.at("+") && !lexer.at("~") && !lexer.at("!")) {
    lexer.failExpecting("a number");
  }
  const Token sign = lexer.take();
  const auto [type, bits] = parseUnary(lexer, depth + 1);
  if (sign.text == "+") return {type, bits};
  if (sign.text == "-") return {type, type.isFloat() ? bits ^ (1ULL << (type.bits - 1)) : -bits};
  if (type.isFloat()) fail(sign.line, {"'", sign.text, "' needs an integer"});
  return sign.text == "~" ? Literal{kU64, ~bits} : Literal{kS64, bits == 0 ? 1U : 0U};
}

Literal parseBinary(Lexer& lexer, unsigned above, unsigned depth) {
  Literal left = parseUnary(lexer, depth);
  while (precedenceOf(lexer.peek().text) > above) {
    const Token operation = lexer.take();
    left = apply(operation, left, parseBinary(lexer, precedenceOf(operation.text), depth + 1));
  }
  return left;
}

Literal parseConditional(Lexer& lexer, unsigned depth) {
  const Literal condition = parseBinary(lexer, 0, depth);
  if (!lexer.accept("?")) return condition;
  const Literal ifTrue = parseConditional(lexer, depth + 1);
  lexer.expect(":");
  const Literal ifFalse = parseConditional(lexer, depth + 1);
  return condition.bits != 0 ? ifTrue : ifFalse;
}

std::uint64_t requireInteger(const Literal& literal, unsigned line) {
  if (literal.type.isFloat()) fail(line, {"expected an integer, found a floating-point number"});
  return literal.bits;
}

double realOf(const Literal& literal) {
  if (literal.type == kF32) return std::bit_cast<float>(static_cast<std::uint32_t>(literal.bits));
  if (literal.type == kF64) return std::bit_cast<double>(literal.bits);
  return literal.type.isSigned() ? static_cast<double>(static_cast<std::int64_t>(literal.bits))
                                 : static_cast<double>(literal.bits);
}

}  // namespace

Literal parseLiteral(Lexer& lexer) {
  return parseConditional(lexer, 0);
}

std::uint64_t parseInteger(Lexer& lexer) {
  const unsigned line = lexer.line();
  return requireInteger(parseLiteral(lexer), line);
}

std::uint64_t parseCount(Lexer& lexer) {
  if (!lexer.at(TokenKind::Number)) lexer.failExpecting("a number");
  const Token token = lexer.take();
  return requireInteger(numberOf(token), token.line);
}

std::uint64_t bitsAs(const Literal& literal, Type type, unsigned line) {
  if (literal.type == type || (type.kind == Kind::Bits && literal.type.bits == type.bits)) {
    return literal.bits;
  }
  if (type == kF32) return std::bit_cast<std::uint32_t>(static_cast<float>(realOf(literal)));
  if (type == kF64) return std::bit_cast<std::uint64_t>(realOf(literal));
  if (literal.type.isFloat()) fail(line, {"a floating-point number cannot be a .", nameOf(type)});
  return literal.bits;
}

}  // namespace warploom::toolchain::ptx
