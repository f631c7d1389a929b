#include <algorithm>
#include <utility>

#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/parser.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr std::uint64_t kLargestBound = 1U << 20;

std::vector<const Declaration*> parseParameterList(Lexer& lexer, Module& module) {
  std::vector<const Declaration*> parameters;
  if (!lexer.accept("(") || lexer.accept(")")) return parameters;
  do {
    parameters.push_back(parseParameter(lexer, module));
  } while (lexer.accept(","));
  lexer.expect(")");
  return parameters;
}

// The product of up to three dimensions.
unsigned parseBound(Lexer& lexer) {
  const unsigned line = lexer.line();
  std::uint64_t product = 1;
  do {
    product *= std::min(parseCount(lexer), kLargestBound + 1);
    if (product > kLargestBound) {
      fail(line, {"launch bound is too large: the limit is ", std::to_string(kLargestBound)});
    }
  } while (lexer.accept(","));
  return static_cast<unsigned>(product);
}

std::array<unsigned, 3> parseClusterSize(Lexer& lexer) {
  std::array<unsigned, 3> size{1, 1, 1};
  for (unsigned& blocks : size) {
    const std::uint64_t count = parseCount(lexer);
    if (count == 0 || count > kLargestBound) {
      fail(lexer.line(), {"a side of the cluster is 0, or above ", std::to_string(kLargestBound)});
    }
    blocks = static_cast<unsigned>(count);
    if (&blocks == &size.back() || !lexer.accept(",")) break;
  }
  return size;
}

void parseFunctionDirectives(Lexer& lexer, Function& function) {
  while (true) {
    if (lexer.accept(".maxntid") || lexer.accept(".reqntid")) {
      function.maxThreads = parseBound(lexer);
    } else if (lexer.accept(".minnctapersm")) {
      function.minBlocks = parseBound(lexer);
    } else if (lexer.accept(".maxnreg")) {
      function.maxRegisters = parseBound(lexer);
    } else if (lexer.accept(".maxnctapersm") || lexer.accept(".abi_preserve") ||
               lexer.accept(".abi_preserve_control")) {
      parseBound(lexer);
    } else if (lexer.accept(".reqnctapercluster")) {
      function.clusterSize = parseClusterSize(lexer);
    } else if (lexer.accept(".maxclusterrank")) {
      function.maxClusterBlocks = parseBound(lexer);
    } else if (lexer.accept(".explicitcluster")) {
      function.needsCluster = true;
    } else if (lexer.accept(".blocksareclusters")) {
      if (function.isKernel) fail(function.line, {".blocksareclusters is not supported"});
    } else if (lexer.accept(".pragma")) {
      lexer.skipPast(";");
    } else if (!lexer.accept(".noreturn")) {
      return;
    }
  }
}

void addFunction(Module& module, Function function) {
  const auto [entry, isNew] = module.functionIndex.emplace(function.name, module.functions.size());
  if (isNew) {
    module.functions.push_back(std::move(function));
  } else if (function.isDefined()) {
    Function& earlier = module.functions[entry->second];
    if (earlier.isDefined()) fail(function.line, {"'", function.name, "' is defined twice"});
    earlier = std::move(function);
  }
}

void parseAfterName(Lexer& lexer, Module& module, Function& function) {
  function.parameters = parseParameterList(lexer, module);
  parseFunctionDirectives(lexer, function);
  if (lexer.at("{")) {
    parseBody(lexer, module, function);
  } else if (!lexer.accept(";")) {
    lexer.failExpecting("'{' or ';'");
  }
}

void parseFunction(Lexer& lexer, Module& module) {
  Function function;
  function.line = lexer.line();
  function.isKernel = lexer.take().text == ".entry";
  if (!function.isKernel) function.results = parseParameterList(lexer, module);
  function.name = lexer.expect(TokenKind::Word, "the function's name");
  const Lexer afterName = lexer;
  try {
    parseAfterName(lexer, module, function);
  } catch (const SourceError& error) {
    lexer = afterName;
    if (!lexer.skipBraces()) throw;
    function.body.clear();
    function.syntaxError = error;
  }
  addFunction(module, std::move(function));
}

void parseVariables(Lexer& lexer, Module& module, bool isExtern) {
  for (const Declaration* variable : parseDeclarations(lexer, module, isExtern)) {
    if (variable->space == Space::Register || variable->space == Space::Param) {
      fail(variable->line, {".", nameOf(variable->space), " variables belong in a function"});
    }
    const Declaration*& known = module.variables[variable->name];
    if (known != nullptr && !known->isExtern && !isExtern) {
      fail(variable->line, {"'", variable->name, "' is defined twice"});
    }
    if (known == nullptr || !isExtern) known = variable;
  }
}

void parseDefinition(Lexer& lexer, Module& module) {
  const bool isExtern = lexer.at(".extern");
  if (isExtern || lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common")) lexer.take();
  if (lexer.at(".entry") || lexer.at(".func")) {
    parseFunction(lexer, module);
  } else if (atDeclaration(lexer)) {
    parseVariables(lexer, module, isExtern);
  } else {
    lexer.failExpecting("a function, a variable or a directive");
  }
}

void parseAlias(Lexer& lexer, Module& module) {
  const unsigned line = lexer.line();
  const std::string_view alias = lexer.expect(TokenKind::Word, "a function's name");
  lexer.expect(",");
  const std::string_view original = lexer.expect(TokenKind::Word, "a function's name");
  lexer.expect(";");
  if (module.function(original) == nullptr) fail(line, {"unknown function '", original, "'"});
  module.functionIndex.insert_or_assign(alias, module.functionIndex.at(original));
}

void parseTopLevel(Lexer& lexer, Module& module) {
  if (lexer.accept(".version")) {
    lexer.expect(TokenKind::Number, "a version");
  } else if (lexer.accept(".target")) {
    do {
      lexer.expect(TokenKind::Word, "a target");
    } while (lexer.accept(","));
  } else if (lexer.accept(".address_size")) {
    if (!lexer.accept("64") && !lexer.accept("32")) lexer.failExpecting("32 or 64");
  } else if (lexer.at(".file") || lexer.at(".loc")) {
    lexer.skipLine();
  } else if (lexer.accept(".section")) {
    lexer.skipPast("}");
  } else if (lexer.accept(".pragma")) {
    lexer.skipPast(";");
  } else if (lexer.accept(".alias")) {
    parseAlias(lexer, module);
  } else {
    parseDefinition(lexer, module);
  }
}

}  // namespace

Module parseModule(std::string_view text) {
  Lexer lexer(text);
  if (!lexer.at(".version")) lexer.failExpecting("'.version', with which PTX begins");
  Module module;
  while (!lexer.at(TokenKind::End)) parseTopLevel(lexer, module);
  module.lines = LineTable(text);
  return module;
}

}  // namespace warploom::toolchain::ptx
