#pragma once

#include <string>

#include "tests/support/command.hpp"
#include "tests/support/vcd_reader.hpp"

namespace warploom::test {

class ConvertingTest : public CommandTest {
 protected:
  // As GTKWave's own tools understand a VCD or FST file. A VCD must also satisfy the strict reader.
  [[nodiscard]] Vcd readDump(std::string name) const {
    if (name.ends_with(".vcd")) {
      parseVcd(readFile(folder.path() / name));
      EXPECT_EQ(execute({"vcd2fst", name, "converted.fst"}).status, 0);
      name = "converted.fst";
    }
    const Outcome outcome = execute({"fst2vcd", name});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return parseVcd(outcome.out);
  }

  [[nodiscard]] std::uintmax_t sizeOf(const std::string& name) const {
    return std::filesystem::file_size(folder.path() / name);
  }
};

}  // namespace warploom::test
