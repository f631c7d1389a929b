// A value in a scene file, with its place. Whatever finds it unfit throws SceneError with that
// place.
#pragma once

#include <cfloat>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "platform/scene/error.hpp"

namespace warploom::scene {

class Field {
 public:
  enum class Kind : std::uint8_t { Table, Array, Number, Boolean, Text, Other };
  using Names = std::vector<std::string_view>;

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] const std::string& key() const { return key_; }  // an item has its array's
  [[nodiscard]] const std::filesystem::path& file() const { return *file_; }
  [[nodiscard]] std::string place() const;
  // The line on which a text's first character stands.
  [[nodiscard]] unsigned firstLineOfText() const;

  [[noreturn]] void refuse(const std::string& cause) const;
  // Refuses with "'key' must be ...".
  [[noreturn]] void expect(const std::string& what) const;
  // Gives this place to the errors of `action`.
  template <typename Action>
  auto blame(const Action& action) const {
    try {
      return action();
    } catch (const SceneError& error) {
      refuse(error.what());
    }
  }

  // Of a table, in the file's order.
  [[nodiscard]] const std::vector<Field>& entries() const;
  [[nodiscard]] const Field* find(std::string_view key) const;
  [[nodiscard]] const Field& at(std::string_view key) const;
  void allow(const Names& keys) const;
  // The entry for the one of these keys that it has, if any.
  [[nodiscard]] const Field* oneOf(const Names& keys) const;

  [[nodiscard]] const std::vector<Field>& items() const;
  // One item for each of `count`: an array's, or else this again and again.
  [[nodiscard]] std::vector<const Field*> spread(std::size_t count) const;
  [[nodiscard]] std::vector<double> numbers(std::size_t least, std::size_t most) const;

  [[nodiscard]] double number(double least = -FLT_MAX, double most = FLT_MAX) const;
  [[nodiscard]] unsigned integer(unsigned least, unsigned most) const;
  [[nodiscard]] bool boolean() const;
  [[nodiscard]] const std::string& text() const;
  [[nodiscard]] std::filesystem::path path() const;  // from the scene file's folder
  [[nodiscard]] unsigned choice(const Names& names) const;
  [[nodiscard]] std::vector<double> colour() const;  // four numbers from 0 to 1; alpha is optional
  [[nodiscard]] std::string shown() const;

 private:
  friend class Document;

  Kind kind_ = Kind::Other;
  std::string key_;
  std::shared_ptr<const std::filesystem::path> file_;
  unsigned line_ = 1;
  unsigned lastLine_ = 1;
  std::string parameter_;  // that gave the value
  double number_ = 0;
  std::string text_;
  std::vector<Field> children_;
};

}  // namespace warploom::scene
