#include "toolchain/ptx/activation.hpp"

#include <algorithm>
#include <charconv>
#include <optional>

#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/translator.hpp"

namespace warploom::toolchain::ptx {
namespace {

constexpr std::uint64_t kLargestArgument = 1U << 16;
constexpr std::size_t kMostIndexDigits = 19;

// %r12 is one of %r<13>, and one of %r1<3>.
const Declaration* findInRange(const Scope& scope, std::string_view name) {
  const std::size_t shortest = std::max(name.find_last_not_of("0123456789") + 1,
                                        name.size() - std::min(name.size(), kMostIndexDigits));
  for (std::size_t length = shortest; length < name.size(); ++length) {
    const auto found = scope.registerRanges.find(name.substr(0, length));
    if (found == scope.registerRanges.end()) continue;
    std::uint64_t index = 0;
    std::from_chars(&name[length], name.data() + name.size(), index);
    if (index < *found->second->count) return found->second;
  }
  return nullptr;
}

const Declaration* findIn(const Scope& scope, std::string_view name) {
  const auto found = scope.variables.find(name);
  return found != scope.variables.end() ? found->second : findInRange(scope, name);
}

template <typename T>
const T* findOutwards(const Function& function, ByName<T> Scope::* names, std::string_view name,
                      const Statement& user) {
  for (std::optional scope = user.scope; scope; scope = function.scopes[*scope].parent) {
    const ByName<T>& table = function.scopes[*scope].*names;
    if (const auto found = table.find(name); found != table.end()) return &found->second;
  }
  return nullptr;
}

bool takesAddressOf(const Function& function, std::string_view name) {
  return std::ranges::any_of(function.body, [&](const Statement& statement) {
    return statement.operands.size() == 2 && statement.operands[1].form == Operand::Form::Name &&
           statement.operands[1].name == name;
  });
}

}  // namespace

// Local variables get their room at once: one first named after a call must not share the callee's.
Activation::Activation(Translator& translator, const Function& function)
    : translator_(translator),
      function_(function),
      returnBlock_(translator.emit.addBlock()),
      carry_(translator.emit.newPredicate()),
      callerLocalTop_(translator.layout.localTop()) {
  function.requireWellFormed();
  for (const Declaration* local : function.locals) {
    localOffsets_.emplace(local, translator.layout.pushLocal(*local));
  }
  if (function.isKernel) return;
  for (const auto* list : {&function.results, &function.parameters}) {
    for (const Declaration* formal : *list) {
      if (formal->space == Space::Param && takesAddressOf(function, formal->name)) {
        localOffsets_.emplace(formal, translator.layout.pushLocal(*formal));
      }
    }
  }
}

Activation::~Activation() {
  translator_.layout.popLocalsTo(callerLocalTop_);
}

const Symbol* Activation::find(std::string_view name, const Statement& user) {
  const auto add = [&](ByName<Symbol>& symbols, std::string_view key, Symbol symbol) {
    translator_.debug.place(symbol);
    return &symbols.emplace(key, std::move(symbol)).first->second;
  };
  for (std::optional scope = user.scope; scope; scope = function_.scopes[*scope].parent) {
    ByName<Symbol>& symbols = symbols_[*scope];
    if (const auto found = symbols.find(name); found != symbols.end()) return &found->second;
    if (const Declaration* declaration = findIn(function_.scopes[*scope], name)) {
      return add(symbols, name, bind(*declaration, user.line));
    }
  }
  const auto found = translator_.module.variables.find(name);
  if (found == translator_.module.variables.end()) return nullptr;
  return add(symbols_[0], name, bind(*found->second, user.line));
}

const Symbol& Activation::parameter(const Declaration& declaration) {
  return *find(declaration.name, {.line = declaration.line, .scope = 0, .text = {}});
}

std::vector<ir::Operand> Activation::read(const Symbol& symbol) {
  translator_.grow(wordsIn(*symbol.declaration), symbol.declaration->line);
  if (symbol.space == Space::Register) return symbol.words;
  std::vector<ir::Operand> words(wordsIn(*symbol.declaration));
  for (std::size_t word = 0; word < words.size(); ++word) {
    words[word] = translator_.emit.load(wordOf(symbol, word), isa::Type::U32);
  }
  return words;
}

void Activation::write(const Symbol& symbol, const std::vector<ir::Operand>& words) {
  translator_.grow(words.size(), symbol.declaration->line);
  for (std::size_t word = 0; word < words.size(); ++word) {
    if (symbol.space == Space::Register) {
      translator_.emit.copy(symbol.words[word], words[word]);
    } else {
      translator_.emit.store(wordOf(symbol, word), words[word], isa::Type::U32);
    }
  }
}

ir::Operand Activation::wordOf(const Symbol& local, std::size_t word) {
  return translator_.emit.address(isa::OperandKind::Local, translator_.frameBase,
                                  static_cast<std::int32_t>(local.offset + 4 * word));
}

Symbol Activation::bind(const Declaration& declaration, unsigned line) {
  if (const auto local = localOffsets_.find(&declaration); local != localOffsets_.end()) {
    return {&declaration, Space::Local, local->second};
  }
  KernelLayout& layout = translator_.layout;
  const bool isKernelArgument =
      function_.isKernel && findIn(function_.scopes[0], declaration.name) == &declaration;
  if (declaration.space == Space::Shared && declaration.isExtern) {
    layout.alignDynamicShared(declaration.alignment);
    return {&declaration, Space::Shared};
  }
  if (declaration.space == Space::Shared || isKernelArgument) {
    return {&declaration, Space::Shared, layout.sharedOffset(declaration)};
  }
  if (declaration.space == Space::Register || declaration.space == Space::Param) {
    return {&declaration, Space::Register, 0, newWords(declaration)};
  }
  return {&declaration, declaration.space, translator_.data.offsetOf(declaration, line)};
}

std::vector<ir::Operand> Activation::newWords(const Declaration& declaration) {
  if (declaration.type.isPredicate()) return {translator_.emit.newPredicate()};
  if (declaration.bytes > kLargestArgument) {
    fail(declaration.line, {"parameter '", declaration.name, "' is too large: the limit is ",
                            std::to_string(kLargestArgument), " bytes"});
  }
  const bool isRegister = declaration.space == Space::Register;
  std::vector<ir::Operand> words(isRegister ? declaration.lanes * declaration.type.words()
                                            : wordsIn(declaration));
  for (ir::Operand& word : words) word = translator_.emit.newWord();
  return words;
}

ir::BlockId Activation::blockOf(std::string_view label, const Statement& user) {
  const std::size_t* statement = findOutwards(function_, &Scope::labels, label, user);
  if (statement == nullptr) fail(user.line, {"unknown label '", label, "'"});
  const auto [entry, isNew] = blocks_.try_emplace(*statement);
  if (isNew) entry->second = translator_.emit.addBlock();
  return entry->second;
}

std::vector<ir::BlockId> Activation::branchTargets(std::string_view table, const Statement& user) {
  const auto* labels = findOutwards(function_, &Scope::branchTargets, table, user);
  if (labels == nullptr) fail(user.line, {"unknown list of branch targets '", table, "'"});
  std::vector<ir::BlockId> blocks;
  for (const std::string_view label : *labels) blocks.push_back(blockOf(label, user));
  return blocks;
}

}  // namespace warploom::toolchain::ptx
