#include <utility>

#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/parser.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr unsigned kDeepestScope = 256;
constexpr unsigned kDeepestOperand = 4;

using Form = Operand::Form;

class BodyParser {
 public:
  BodyParser(Lexer& lexer, Module& module, Function& function)
      : lexer_(lexer), module_(module), function_(function) {}

  void parse() {
    function_.scopes.emplace_back();
    for (const Declaration* result : function_.results) declare(*result);
    for (const Declaration* parameter : function_.parameters) declare(*parameter);
    do {
      parseItem();
    } while (depth_ > 0);
  }

 private:
  Scope& scope() { return function_.scopes[scope_]; }

  void parseItem() {
    if (lexer_.at(TokenKind::Word) || lexer_.at("@")) {
      parseStatement();
    } else if (lexer_.accept("{")) {
      requireDepth(lexer_.line(), "braces are", ++depth_, kDeepestScope);
      function_.scopes.push_back({.parent = scope_});
      scope_ = static_cast<unsigned>(function_.scopes.size() - 1);
    } else if (lexer_.accept("}")) {
      --depth_;
      scope_ = *scope().parent;
    } else if (lexer_.at(".loc") || lexer_.at(".file")) {
      lexer_.skipLine();
    } else if (lexer_.accept(".pragma")) {
      if (lexer_.at(R"("warploom_spin")"))
        function_.body.push_back({.line = lexer_.line(), .scope = scope_, .text = "warploom_spin"});
      lexer_.skipPast(";");
    } else if (lexer_.at(".extern") || atDeclaration(lexer_)) {
      const bool isExtern = lexer_.accept(".extern");
      for (const Declaration* one : parseDeclarations(lexer_, module_, isExtern)) declare(*one);
    } else if (!lexer_.accept(";")) {
      lexer_.failExpecting("an instruction, a declaration or '}'");
    }
  }

  void declare(const Declaration& variable) {
    if (variable.space == Space::Local) function_.locals.push_back(&variable);
    auto& names = variable.count ? scope().registerRanges : scope().variables;
    if (!names.emplace(variable.name, &variable).second) {
      fail(variable.line, {"'", variable.name, "' is declared twice"});
    }
  }

  void parseStatement() {
    Statement statement{.line = lexer_.line(), .scope = scope_, .text = {}};
    if (lexer_.accept("@")) {
      statement.guardInverted = lexer_.accept("!");
      statement.guard = lexer_.expect(TokenKind::Word, "a predicate");
    }
    statement.text = lexer_.expect(TokenKind::Word, "an instruction");
    if (statement.guard.empty() && lexer_.accept(":")) return parseLabelled(std::move(statement));

    // Blanks may stand between an opcode's modifiers.
    while (lexer_.at(TokenKind::Directive) && lexer_.line() == statement.line) {
      const std::string_view last = lexer_.take().text;
      statement.text = {statement.text.begin(), last.end()};
    }
    inCall_ = statement.text.starts_with("call");
    statement.operands = parseOperands(";", 0);
    function_.body.push_back(std::move(statement));
  }

  void parseLabelled(Statement label) {
    if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      lexer_.skipPast(";");
    } else if (lexer_.accept(".branchtargets")) {
      std::vector<std::string_view>& targets = scope().branchTargets[label.text];
      do {
        targets.push_back(lexer_.expect(TokenKind::Word, "a label"));
      } while (lexer_.accept(","));
      lexer_.expect(";");
    } else {
      if (!scope().labels.emplace(label.text, function_.body.size()).second) {
        fail(label.line, {"label '", label.text, "' is defined twice"});
      }
      label.isLabel = true;
      function_.body.push_back(std::move(label));
    }
  }

  std::vector<Operand> parseOperands(std::string_view closer, unsigned depth) {
    requireDepth(lexer_.line(), "an operand is", depth, kDeepestOperand);
    std::vector<Operand> operands;
    if (lexer_.accept(closer)) return operands;
    operands.reserve(4);
    do {
      Operand operand = parseOperand(depth);
      if (lexer_.accept("|")) {
        operand = {.form = Form::Pair, .elements = {std::move(operand), parseName()}};
      }
      operands.push_back(std::move(operand));
    } while (lexer_.accept(","));
    lexer_.expect(closer);
    return operands;
  }

  Operand parseOperand(unsigned depth) {
    if (lexer_.at(TokenKind::Word) || lexer_.at("!")) return parseName();
    if (lexer_.at("-") && lexer_.peekSecond().kind == TokenKind::Word) {
      lexer_.take();
      Operand name = parseName();
      name.negated = true;
      return name;
    }
    if (lexer_.accept("[")) return parseAddress(depth);
    if (lexer_.accept("{"))
      return {.form = Form::Vector, .elements = parseOperands("}", depth + 1)};
    if (atList()) {
      lexer_.take();
      return {.form = Form::List, .elements = parseOperands(")", depth + 1)};
    }
    if (!lexer_.at(TokenKind::Number) && !lexer_.at("-") && !lexer_.at("+") && !lexer_.at("~") &&
        !lexer_.at("(")) {
      lexer_.failExpecting("an operand");
    }
    return {.literal = parseLiteral(lexer_)};
  }

  // Parentheses hold arguments in a call, and a constant expression anywhere else.
  [[nodiscard]] bool atList() const { return inCall_ && lexer_.at("("); }

  Operand parseName() {
    Operand operand{.form = Form::Name, .inverted = lexer_.accept("!")};
    operand.name = lexer_.expect(TokenKind::Word, "a name");
    if (operand.name == "_") operand.form = Form::Sink;
    if (lexer_.at("+") || lexer_.at("-")) operand.offset = parseInteger(lexer_);
    return operand;
  }

  Operand parseAddress(unsigned depth) {
    Operand address =
        lexer_.at(TokenKind::Word) ? parseName() : Operand{.offset = parseInteger(lexer_)};
    address.form = Form::Address;
    if (lexer_.accept(",")) {
      address.elements = parseOperands("]", depth + 1);
    } else {
      lexer_.expect("]");
    }
    lexer_.accept(".unified");
    return address;
  }

  Lexer& lexer_;
  Module& module_;
  Function& function_;
  unsigned scope_ = 0;
  unsigned depth_ = 0;
  bool inCall_ = false;
};

}  // namespace

void parseBody(Lexer& lexer, Module& module, Function& function) {
  BodyParser(lexer, module, function).parse();
}

}  // namespace warploom::toolchain::ptx
