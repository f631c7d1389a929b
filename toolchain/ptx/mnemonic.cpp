#include "toolchain/ptx/mnemonic.hpp"

#include <algorithm>
#include <string>

#include "toolchain/ptx/error.hpp"

namespace warploom::toolchain::ptx {
namespace {

std::string_view firstName(std::string_view text) {
  const auto ends = [](char c) { return c == '.' || c <= ' '; };
  return {text.begin(), std::ranges::find_if(text, ends)};
}

}  // namespace

Mnemonic::Mnemonic(const Statement& source) : statement(source), opcode_(firstName(source.text)) {
  const std::string_view text = source.text;
  for (auto dot = text.find('.'); dot != std::string_view::npos; dot = text.find('.', dot + 1)) {
    if (count_ == kMostModifiers) unsupported();
    modifiers_[count_++] = firstName(text.substr(dot + 1));
  }
  if (const std::optional<Type> first = takeType()) {
    isTyped = true;
    type = *first;
  }
}

void Mnemonic::remove(std::string_view& modifier) {
  std::shift_left(&modifier, modifiers_.data() + count_--, 1);
}

bool Mnemonic::take(std::string_view modifier) {
  const auto found = std::ranges::find(left(), modifier);
  if (found == left().end()) return false;
  remove(*found);
  return true;
}

std::optional<unsigned> Mnemonic::takeOneOf(std::initializer_list<std::string_view> choices) {
  for (unsigned position = 0; count_ > 0 && position < choices.size(); ++position) {
    if (take(std::data(choices)[position])) return position;
  }
  return std::nullopt;
}

unsigned Mnemonic::requireOneOf(std::initializer_list<std::string_view> choices,
                                std::string_view what) {
  const std::optional<unsigned> position = takeOneOf(choices);
  if (!position) reject({"needs ", what});
  return *position;
}

void Mnemonic::ignoreStartingWith(std::string_view prefix) {
  const auto removed =
      std::ranges::remove_if(left(), [&](auto name) { return name.starts_with(prefix); });
  count_ -= removed.size();
}

template <typename T>
std::optional<T> Mnemonic::takeNamed(std::optional<T> (*named)(std::string_view)) {
  for (std::string_view& modifier : left()) {
    if (const std::optional<T> value = named(modifier)) {
      remove(modifier);
      return value;
    }
  }
  return std::nullopt;
}

std::optional<Type> Mnemonic::takeType() {
  return takeNamed(typeNamed);
}

unsigned Mnemonic::takeVector() {
  const std::optional<unsigned> position = takeOneOf({"v2", "v4", "v8"});
  return position ? 2U << *position : 1;
}

Type Mnemonic::requireSecondType() {
  const std::optional<Type> second = takeType();
  if (!second || second->kind > Kind::Float || second->bits > 64) unsupported();
  return *second;
}

Space Mnemonic::takeSpace() {
  const Space space = takeNamed(spaceNamed).value_or(Space::Generic);
  if (space == Space::Register) unsupported();
  return space;
}

std::optional<isa::Rounding> Mnemonic::takeRounding() {
  const std::optional<unsigned> position = takeOneOf({"rn", "rz", "rm", "rp"});
  if (!position) return std::nullopt;
  return static_cast<isa::Rounding>(*position);
}

void Mnemonic::requireNoOtherModifier() const {
  if (count_ > 0) reject({"modifier .", modifiers_[0], " is not supported here"});
}

void Mnemonic::unsupported() const {
  fail(statement.line, {"unsupported instruction '", statement.text, "'"});
}

void Mnemonic::reject(std::initializer_list<std::string_view> cause) const {
  std::string text;
  for (const std::string_view part : cause) text += part;
  fail(statement.line, {statement.text, ": ", text});
}

}  // namespace warploom::toolchain::ptx
