#include "platform/gdb/framing.hpp"

#include <numeric>
#include <utility>

#include "platform/gdb/hex.hpp"

namespace warploom::gdb {
namespace {

constexpr char kControlC = 0x03;
constexpr char kEscape = '}';
constexpr char kEscapeFlip = 0x20;
constexpr std::string_view kReserved = "$#}*";

}  // namespace

std::string frame(std::string_view payload) {
  std::string escaped;
  for (const char byte : payload) {
    if (kReserved.find(byte) == std::string_view::npos) {
      escaped += byte;
    } else {
      escaped += {kEscape, static_cast<char>(byte ^ kEscapeFlip)};
    }
  }
  const auto sum = static_cast<char>(std::accumulate(escaped.begin(), escaped.end(), 0U));
  return '$' + escaped + '#' + toHex({&sum, 1});
}

std::optional<Message> MessageReader::take(char byte) {
  if (byte == '$') {  // never part of a packet, so it also abandons an unfinished one
    *this = {};
    place_ = Place::Payload;
  } else if (place_ == Place::Outside) {
    if (byte == kControlC) return Message{Message::Kind::Interrupt};
    if (byte == '-') return Message{Message::Kind::Resend};
  } else if (place_ == Place::Checksum) {
    checksum_ += byte;
    if (checksum_.size() == 2) return finish();
  } else if (byte == '#') {
    place_ = Place::Checksum;
  } else {
    addToPayload(byte);
  }
  return std::nullopt;
}

void MessageReader::addToPayload(char byte) {
  sum_ += byte;
  if (payload_.size() == kLargestPayload) {
    isTooLong_ = true;
  } else if (std::exchange(isEscaped_, false)) {
    payload_ += static_cast<char>(byte ^ kEscapeFlip);
  } else if (byte == kEscape) {
    isEscaped_ = true;
  } else {
    payload_ += byte;
  }
}

Message MessageReader::finish() {
  place_ = Place::Outside;
  if (hexNumber(checksum_) != sum_) return {Message::Kind::Corrupt};
  if (isTooLong_ || isEscaped_) return {Message::Kind::Malformed};
  return {Message::Kind::Packet, std::move(payload_)};
}

}  // namespace warploom::gdb
