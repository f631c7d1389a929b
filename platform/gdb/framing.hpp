// The framing of gdb's remote serial protocol: $payload#checksum, and the single bytes between.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warploom::gdb {

inline constexpr std::size_t kLargestPayload = 0x4000;

struct Message {
  enum class Kind : std::uint8_t {
    Packet,
    Corrupt,    // a packet whose checksum is wrong
    Malformed,  // one that arrived whole, but is too long or ends within an escape
    Resend,
    Interrupt,
  };

  Kind kind = Kind::Packet;
  std::string payload{};  // with its escapes undone

  bool operator==(const Message&) const = default;
};

std::string frame(std::string_view payload);

class MessageReader {
 public:
  // Returns the message that this byte completes.
  std::optional<Message> take(char byte);

 private:
  enum class Place : std::uint8_t { Outside, Payload, Checksum };

  void addToPayload(char byte);
  Message finish();

  Place place_ = Place::Outside;
  std::string payload_;
  std::string checksum_;
  std::uint8_t sum_ = 0;
  bool isEscaped_ = false;
  bool isTooLong_ = false;
};

}  // namespace warploom::gdb
