#include "platform/scene/file/field.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>

namespace warploom::scene {

std::string Field::place() const {
  return fmt::format("{}:{}", file_->string(), line_);
}

unsigned Field::firstLineOfText() const {
  // TOML drops a line break that follows the opening quotes.
  return lastLine_ - line_ > std::ranges::count(text(), '\n') ? line_ + 1 : line_;
}

void Field::refuse(const std::string& cause) const {
  throw SceneError(place() + ": " + cause +
                   (parameter_.empty() ? "" : " (from the parameter '" + parameter_ + "')"));
}

void Field::expect(const std::string& what) const {
  const std::string found = kind_ == Kind::Text ? '"' + text_.substr(0, 60) + '"' : shown();
  refuse(fmt::format("'{}' must be {}, not {}", key_, what, found));
}

const std::vector<Field>& Field::entries() const {
  if (kind_ != Kind::Table) expect("a table");
  return children_;
}

const Field* Field::find(std::string_view key) const {
  const auto found = std::ranges::find(entries(), key, &Field::key_);
  return found == children_.end() ? nullptr : &*found;
}

const Field& Field::at(std::string_view key) const {
  const Field* found = find(key);
  if (!found) refuse(fmt::format("'{}' needs '{}'", key_, key));
  return *found;
}

void Field::allow(const Names& keys) const {
  for (const Field& entry : entries()) {
    if (std::ranges::count(keys, entry.key_) != 0) continue;
    entry.refuse(
        fmt::format("unknown key '{}'; the keys here are {}", entry.key_, fmt::join(keys, ", ")));
  }
}

const Field* Field::oneOf(const Names& keys) const {
  const Field* found = nullptr;
  for (const Field& entry : entries()) {
    if (std::ranges::count(keys, entry.key_) == 0) continue;
    if (found) entry.refuse(fmt::format("give '{}' or '{}', not both", found->key_, entry.key_));
    found = &entry;
  }
  return found;
}

const std::vector<Field>& Field::items() const {
  if (kind_ != Kind::Array) expect("an array");
  return children_;
}

std::vector<const Field*> Field::spread(std::size_t count) const {
  std::vector<const Field*> result(count, this);
  if (kind_ != Kind::Array) return result;
  if (children_.size() != count) expect(fmt::format("one value or an array of {}", count));
  for (std::size_t i = 0; i < count; ++i) result[i] = &children_[i];
  return result;
}

std::vector<double> Field::numbers(std::size_t least, std::size_t most) const {
  if (kind_ != Kind::Array || children_.size() < least || children_.size() > most) {
    expect(least == most ? fmt::format("an array of {} numbers", least)
                         : fmt::format("an array of {} to {} numbers", least, most));
  }
  std::vector<double> result;
  result.reserve(children_.size());
  for (const Field& item : children_) result.push_back(item.number());
  return result;
}

double Field::number(double least, double most) const {
  if (kind_ == Kind::Number && number_ >= least && number_ <= most) return number_;
  if (most < FLT_MAX) expect(fmt::format("a number from {} to {}", least, most));
  expect(least > -FLT_MAX ? fmt::format("a number of at least {}", least)
                          : "a number that a float can hold");
}

unsigned Field::integer(unsigned least, unsigned most) const {
  if (kind_ != Kind::Number || number_ != std::floor(number_) || number_ < least ||
      number_ > most) {
    expect(fmt::format("a whole number from {} to {}", least, most));
  }
  return static_cast<unsigned>(number_);
}

bool Field::boolean() const {
  if (kind_ != Kind::Boolean) expect("true or false");
  return number_ != 0;
}

const std::string& Field::text() const {
  if (kind_ != Kind::Text) expect("a string");
  return text_;
}

std::filesystem::path Field::path() const {
  if (text().empty()) expect("a file's name");
  return file_->parent_path() / text_;
}

unsigned Field::choice(const Names& names) const {
  const auto found = std::ranges::find_if(names, [&](std::string_view name) {
    return boost::iequals(name, text_, std::locale::classic());
  });
  if (kind_ != Kind::Text || found == names.end()) {
    expect(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
  }
  return found - names.begin();
}

std::vector<double> Field::colour() const {
  std::vector<double> result = numbers(3, 4);
  for (std::size_t i = 0; i < result.size(); ++i) result[i] = children_[i].number(0, 1);
  result.resize(4, 1);
  return result;
}

std::string Field::shown() const {
  switch (kind_) {
    case Kind::Table: return "a table";
    case Kind::Array: return fmt::format("an array of {}", children_.size());
    case Kind::Number: return fmt::format("{}", number_);
    case Kind::Boolean: return number_ != 0 ? "true" : "false";
    case Kind::Text: return text_;
    default: return "a date or time";
  }
}

}  // namespace warploom::scene
