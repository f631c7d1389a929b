// Numbers and lines as people read them. All is ASCII, which every terminal and log can show.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "tlm/config/occupancy.hpp"

namespace warploom::report {

std::string threeDigits(double value);  // 0.512, 5.12, 51.2, 512, 5120
std::string percent(double share);      // 0.4%, 9.9%, 10%, 100%
std::string duration(double ns);        // 512 ns, 5.12 us, 51.2 ms, 5.12 s
std::string byteCount(double bytes);    // 512 B, 5.12 kB, 51.2 MB
std::string energy(double joules);      // 512 nJ, 5.12 uJ, 51.2 mJ, 5.12 J
std::string quantity(double count);     // 512, 5.12 k, 51.2 M

// "1 launch", "2 launches"
std::string counted(std::size_t count, std::string_view one, std::string_view many);

std::string_view describe(OccupancyLimit limit);
const char* nameOf(OccupancyLimit limit);  // in JSON

// Cuts from the middle, since the names of template instances differ at their ends. `width` is in
// bytes, and no character of UTF-8 is split.
std::string shortened(const std::string& text, std::size_t width);

// Breaks at spaces; lines after the first are indented, and each ends in a newline.
std::string wrapped(std::string_view text, std::size_t width);

// Rows of cells, as lines with at least `gap` spaces between columns. No row is longer than the
// first.
using Table = std::vector<std::vector<std::string>>;
std::string inColumns(const Table& table, std::size_t gap);

}  // namespace warploom::report
