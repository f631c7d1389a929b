#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

#include "platform/gdb/hex.hpp"

namespace warploom::gdb {

struct MalformedPacket : std::runtime_error {
  MalformedPacket() : std::runtime_error("malformed packet") {}
};

// Reads a packet's fields from left to right. Throws MalformedPacket.
class Arguments {
 public:
  explicit Arguments(std::string_view text) : text_(text) {}

  std::uint32_t numberBefore(char separator) {
    const std::size_t end = text_.find(separator);
    if (end == std::string_view::npos) throw MalformedPacket();
    const std::uint32_t number = required(hexNumber(text_.substr(0, end)));
    text_.remove_prefix(end + 1);
    return number;
  }

  // Each of these reads all that is left.
  [[nodiscard]] std::uint32_t number() const { return required(hexNumber(text_)); }
  [[nodiscard]] std::string hexBytes() const { return required(fromHex(text_)); }
  [[nodiscard]] std::string_view text() const { return text_; }

 private:
  template <class Value>
  static Value required(std::optional<Value> value) {
    if (!value) throw MalformedPacket();
    return *std::move(value);
  }

  std::string_view text_;
};

}  // namespace warploom::gdb
