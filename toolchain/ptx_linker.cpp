#include "toolchain/ptx_linker.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <utility>

#include "toolchain/kernel.hpp"
#include "toolchain/ptx/error.hpp"
#include "toolchain/ptx/parser.hpp"

namespace warploom::toolchain {
namespace {

using ptx::Lexer;
using ptx::Token;
using ptx::TokenKind;
using Kind = PtxSymbol::Kind;

// A function or variable at the top level, declared or defined.
struct Item {
  std::string_view text;
  std::vector<std::string_view> names;
  Kind kind = Kind::Private;
  bool isDefinition = false;
};

// From its first directive to its semicolon, or to the end of its body.
Item takeItem(Lexer& lexer) {
  const char* start = lexer.peek().text.data();
  Item item;
  if (lexer.at(".extern")) item.kind = Kind::Needed;
  if (lexer.at(".visible")) item.kind = Kind::Strong;
  if (lexer.at(".weak") || lexer.at(".common")) item.kind = Kind::Weak;
  bool isFunction = false;
  bool expectsName = true;
  for (int depth = 0;;) {
    if (lexer.at(TokenKind::End)) lexer.failExpecting("';' or '}'");
    const Token token = lexer.take();
    const std::string_view text = token.text;
    if (text == "(" || text == "{") ++depth;
    if (text == ")" || text == "}") --depth;
    if (depth != 0) continue;
    if (text == ".func" || text == ".entry") isFunction = true;
    if (text == ",") expectsName = !isFunction;
    if (token.kind == TokenKind::Word && std::exchange(expectsName, false)) {
      item.names.push_back(text);
    }
    if (text == ";" || (isFunction && text == "}")) {
      item.text = {start, text.data() + 1};
      item.isDefinition = isFunction ? text == "}" : item.kind != Kind::Needed;
      return item;
    }
  }
}

std::vector<Item> itemsOf(const PtxFile& file) try {
  std::vector<Item> items;
  for (Lexer lexer(file.text); !lexer.at(TokenKind::End);) {
    const bool hasLinkage =
        lexer.at(".extern") || lexer.at(".visible") || lexer.at(".weak") || lexer.at(".common");
    if (hasLinkage || lexer.at(".func") || lexer.at(".entry") || atDeclaration(lexer)) {
      items.push_back(takeItem(lexer));
    } else if (lexer.take().text == ".section") {
      lexer.skipPast("}");
    }
  }
  return items;
} catch (const ptx::SourceError& error) {
  throw CompileError(error.messageIn(file.origin));
}

class Linker {
 public:
  explicit Linker(std::span<const PtxFile> files) : files_(files) {
    for (std::size_t file = 0; file < files.size(); ++file) {
      for (const Item& item : items_.emplace_back(itemsOf(files[file]))) {
        for (const std::string_view name : item.names) note(name, item, file);
      }
    }
  }

  std::string link() {
    std::string text;
    for (std::size_t file = 0; file < files_.size(); ++file) {
      text += rewrite(file);
      if (!text.ends_with('\n')) text += '\n';
    }
    return text;
  }

 private:
  struct Name {
    std::map<std::size_t, bool> isSharedIn;  // by the files that mention it
    const Item* definition = nullptr;        // the shared one that counts
    std::size_t definedIn = 0;
  };

  void note(std::string_view text, const Item& item, std::size_t file) {
    Name& name = names_[text];
    name.isSharedIn[file] |= item.kind != Kind::Private;
    if (!item.isDefinition || item.kind == Kind::Private) return;
    if (name.definition != nullptr && item.kind == Kind::Weak) return;
    if (name.definition != nullptr && name.definition->kind == Kind::Strong) {
      throw CompileError("'" + std::string(text) + "' is defined in both " +
                         files_[name.definedIn].origin + " and " + files_[file].origin);
    }
    name.definition = &item;
    name.definedIn = file;
  }

  // What replaces a piece of the file's text, by where that starts.
  using Edits = std::map<const char*, std::pair<std::size_t, std::string>>;

  std::string rewrite(std::size_t file) {
    Edits edits;
    editTokens(file, edits);
    for (const Item& item : items_[file]) {
      const auto counts = [&](std::string_view name) { return names_[name].definition == &item; };
      if (item.kind != Kind::Weak || !item.isDefinition ||
          std::ranges::any_of(item.names, counts)) {
        continue;
      }
      edits[item.text.data()] = {item.text.size(),
                                 std::string(std::ranges::count(item.text, '\n'), '\n')};
    }
    const std::string& original = files_[file].text;
    std::string text;
    const char* done = original.data();
    for (const auto& [start, edit] : edits) {
      if (start < done) continue;  // inside a definition that has gone
      text.append(done, start).append(edit.second);
      done = start + edit.first;
    }
    return text.append(done, original.data() + original.size());
  }

  // Renames private names that another file has too, and numbers source files on from the last.
  void editTokens(std::size_t file, Edits& edits) {
    const unsigned earlierSources = sources_;
    std::string_view before;
    for (Lexer lexer(files_[file].text); !lexer.at(TokenKind::End);) {
      const Token token = lexer.take();
      const std::string_view text = token.text;
      const auto name = token.kind == TokenKind::Word ? names_.find(text) : names_.end();
      if (before == ".file" || before == ".loc" || before == "inlined_at") {
        unsigned number = 0;
        std::from_chars(text.data(), text.data() + text.size(), number);
        sources_ = std::max(sources_, earlierSources + number);
        edits[text.data()] = {text.size(), std::to_string(earlierSources + number)};
      } else if (name != names_.end() && clashes(name->second, file)) {
        edits[text.data()] = {text.size(), std::string(text) + "$file" + std::to_string(file)};
      }
      before = text;
    }
  }

  static bool clashes(const Name& name, std::size_t file) {
    const auto here = name.isSharedIn.find(file);
    return name.isSharedIn.size() > 1 && here != name.isSharedIn.end() && !here->second;
  }

  std::span<const PtxFile> files_;
  std::vector<std::vector<Item>> items_;  // by file
  ptx::ByName<Name> names_;
  unsigned sources_ = 0;  // the highest number of a .file so far
};

}  // namespace

std::string linkPtx(std::span<const PtxFile> files) {
  return Linker(files).link();
}

std::vector<PtxSymbol> sharedSymbolsOf(const PtxFile& file) {
  std::map<std::string_view, Kind> kinds;
  for (const Item& item : itemsOf(file)) {
    if (item.kind == Kind::Private) continue;
    for (const std::string_view name : item.names) {
      kinds[name] = std::max(kinds[name], item.isDefinition ? item.kind : Kind::Needed);
    }
  }
  std::vector<PtxSymbol> symbols;
  symbols.reserve(kinds.size());
  for (const auto& [name, kind] : kinds) symbols.push_back({std::string(name), kind});
  return symbols;
}

}  // namespace warploom::toolchain
