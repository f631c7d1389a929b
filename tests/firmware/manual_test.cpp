// The manual's tables against the one definition. A failure prints the table as it should be.
#include <gtest/gtest.h>

#include <cstddef>
#include <fstream>
#include <iomanip>
#include <sstream>

#include "firmware/include/warploom/packets.h"
#include "firmware/include/warploom/registers.h"
#include "tlm/frontend/mistakes.hpp"

namespace {

// The blank line after it shows that the manual's table has no further rows.
void expectInManual(const std::ostringstream& table) {
  std::ostringstream manual;
  manual << std::ifstream(WARPLOOM_PROGRAMMING_MANUAL).rdbuf();
  EXPECT_NE(manual.str().find(table.str() + "\n"), std::string::npos) << table.str();
}

std::string hex(unsigned value, int digits) {
  std::ostringstream text;
  text << "0x" << std::hex << std::setfill('0') << std::setw(digits) << value;
  return text.str();
}

std::string resetText(WlAccess access, unsigned value) {
  if (access == WL_ACCESS_CHIP) return "";
  return value < 10 ? std::to_string(value) : hex(value, 8);
}

TEST(Manual, ListsTheRegisters) {
  std::ostringstream table;
  const char* heading = "| Offset | Register | Access | Reset | Meaning |\n|---|---|---|---|---|\n";
  table << heading;
#define WL_ROW(name, offset, access, reset, meaning)                   \
  table << "| " << hex(offset, 4) << " | `" #name "` | " #access " | " \
        << resetText(WL_ACCESS_##access, reset) << " | " << (meaning) << " |\n";
  WL_DEVICE_REGISTERS(WL_ROW)
  expectInManual(table);
  table.str("");
  table << heading;
  WL_CHANNEL_REGISTERS(WL_ROW)
#undef WL_ROW
  expectInManual(table);
}

TEST(Manual, ListsTheFeaturesAndTheInjections) {
#define WL_ROW(name, bit, meaning) \
  table << "| " << (bit) << " | `" #name "` | " << (meaning) << " |\n";
  std::ostringstream table;
  table << "| Bit | Feature | Meaning |\n|---|---|---|\n";
  WL_FEATURES(WL_ROW)
  expectInManual(table);
  table.str("");
  table << "| Bit | Failure | Effect |\n|---|---|---|\n";
  WL_INJECTIONS(WL_ROW)
  expectInManual(table);
#undef WL_ROW
}

TEST(Manual, ListsTheMistakes) {
  std::ostringstream table;
  table << "| Name | Mistake | What the device does |\n|---|---|---|\n";
#define WL_ROW(enumerator, name, mistake, outcome) \
  table << "| `" << (name) << "` | " << (mistake) << " | " << (outcome) << " |\n";
  WARPLOOM_MISTAKES(WL_ROW)
#undef WL_ROW
  expectInManual(table);
}

TEST(Manual, ListsTheFaults) {
  std::ostringstream table;
  table << "| Value | Fault | Meaning |\n|---|---|---|\n";
#define WL_ROW(name, value, meaning) \
  table << "| " << (value) << " | `" #name "` | " << (meaning) << " |\n";
  WL_FAULT_KINDS(WL_ROW)
#undef WL_ROW
  expectInManual(table);
}

TEST(Manual, ListsThePackets) {
  std::ostringstream table;
  table << "| Opcode | Packet | Word | Bits | Field | Meaning |\n|---|---|---|---|---|---|\n";
#define WL_FIELD_ROW(type, field, meaning)                                          \
  table << "| | | " << 1 + offsetof(Fields, field) / 4 << " | " << 8 * sizeof(type) \
        << " | `" #field "` | " << (meaning) << " |\n";
#define WL_ROWS(name, structure, opcode, meaning)                                  \
  {                                                                                \
    using Fields = structure;                                                      \
    table << "| " << (opcode) << " | `" #name "` | | | | " << (meaning) << " |\n"; \
    WL_##name##_FIELDS(WL_FIELD_ROW)                                               \
  }
  WL_PACKETS(WL_ROWS)
#undef WL_ROWS
#undef WL_FIELD_ROW
  expectInManual(table);
}

}  // namespace
