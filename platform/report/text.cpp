#include "platform/report/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <span>

namespace warploom::report {
namespace {

std::string inThousands(double value, std::span<const std::string_view> suffixes) {
  if (value < 999.5) return fmt::format("{:.0f}{}", value, suffixes.front());
  std::size_t power = 0;
  for (; value >= 999.5 && power + 1 < suffixes.size(); ++power) value /= 1000;
  return threeDigits(value).append(suffixes[power]);
}

bool continuesCharacter(unsigned char byte) {
  return (byte & 0xc0) == 0x80;
}

}  // namespace

std::string threeDigits(double value) {
  if (value == 0) return "0";
  int decimals = 3;
  for (const double bound : {0.9995, 9.995, 99.95}) decimals -= value >= bound ? 1 : 0;
  return fmt::format("{:.{}f}", value, decimals);
}

std::string percent(double share) {
  const bool small = share > 0 && share < 0.0995;
  return fmt::format("{:.{}f}%", share * 100, small ? 1 : 0);
}

std::string duration(double ns) {
  return inThousands(ns, std::to_array<std::string_view>({" ns", " us", " ms", " s"}));
}

std::string byteCount(double bytes) {
  return inThousands(bytes, std::to_array<std::string_view>({" B", " kB", " MB", " GB", " TB"}));
}

std::string energy(double joules) {
  return inThousands(joules * 1e9, std::to_array<std::string_view>({" nJ", " uJ", " mJ", " J"}));
}

std::string quantity(double count) {
  return inThousands(count, std::to_array<std::string_view>({"", " k", " M", " G", " T"}));
}

std::string counted(std::size_t count, std::string_view one, std::string_view many) {
  return fmt::format("{} {}", count, count == 1 ? one : many);
}

std::string_view describe(OccupancyLimit limit) {
  switch (limit) {
    case OccupancyLimit::WarpSlots: return "warp slots";
    case OccupancyLimit::BlockSlots: return "block slots";
    case OccupancyLimit::Registers: return "registers";
    case OccupancyLimit::SharedMemory: return "shared memory";
  }
  return {};
}

const char* nameOf(OccupancyLimit limit) {
  switch (limit) {
    case OccupancyLimit::WarpSlots: return "warp_slots";
    case OccupancyLimit::BlockSlots: return "block_slots";
    case OccupancyLimit::Registers: return "registers";
    case OccupancyLimit::SharedMemory: return "shared_memory";
  }
  return "";
}

std::string shortened(const std::string& text, std::size_t width) {
  constexpr std::string_view kGap = "...";
  if (text.size() <= width) return text;
  if (width <= kGap.size()) return text.substr(0, width);
  const std::size_t tailBytes = (width - kGap.size()) / 2;
  std::size_t head = width - kGap.size() - tailBytes;
  std::size_t tail = text.size() - tailBytes;
  while (head > 0 && continuesCharacter(text[head])) --head;
  while (tail < text.size() && continuesCharacter(text[tail])) ++tail;
  return text.substr(0, head).append(kGap).append(text, tail);
}

std::string wrapped(std::string_view text, std::size_t width) {
  std::string lines;
  for (std::string_view indent; !text.empty(); indent = "  ") {
    const std::size_t room = width - indent.size();
    std::size_t length = text.size() <= room ? text.size() : text.rfind(' ', room);
    if (length == std::string_view::npos) length = room;
    lines.append(indent).append(text.substr(0, length)).push_back('\n');
    text.remove_prefix(length);
    if (text.starts_with(' ')) text.remove_prefix(1);
  }
  return lines;
}

std::string inColumns(const Table& table, std::size_t gap) {
  std::vector<std::size_t> widths(table.front().size());
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : table) {
    for (std::size_t i = 0; i < row.size(); ++i)
      text += fmt::format("{:{}}", row[i], widths[i] + gap);
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace warploom::report
