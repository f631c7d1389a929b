// What the toolchain hands to a loader. The code is position independent.
#pragma once

#include <array>
#include <bitset>
#include <cstdint>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "tlm/isa/table.hpp"

namespace warploom::toolchain {

struct DebugInfo;

struct Parameter {
  unsigned offset = 0;  // from the first argument
  unsigned bytes = 0;
};

enum class TrapCause : std::uint8_t { Program, Assert, StackOverflow, BadCall, BadFree };

// What a kernel's source uses that no one instruction shows.
struct Needs {
  bool stack = false;  // it recurses or calls alloca, and uses what it gets beyond localBytes
  bool functionPointers = false;
  bool printing = false;
  bool assertions = false;
  bool heap = false;
};

// What a kernel's source says about the clusters of its launches.
struct ClusterRule {
  std::array<unsigned, 3> size{};  // in blocks; zeros leave it to the launch
  unsigned maxBlocks = 0;          // 0 if not given
  bool isRequired = false;         // a launch must have a size, from the source or of its own
};

struct Kernel {
  std::string name;
  std::vector<std::uint64_t> code;
  std::vector<unsigned> sourceLines;           // the input line behind each word of code
  std::shared_ptr<const DebugInfo> debugInfo;  // what those lines mean; may be null
  std::vector<Parameter> parameters;
  unsigned parameterBytes = 0;
  unsigned registers = 0;
  unsigned sharedBytes = 0;   // header, arguments and static variables; dynamic ones start here
  unsigned argumentArea = 0;  // the part of those that takes no shared memory on this chip
  unsigned localBytes = 0;    // per thread, spills included; a multiple of 4
  unsigned spillBytes = 0;
  unsigned maxThreads = 0;  // from __launch_bounds__; 0 if not given
  std::bitset<static_cast<std::size_t>(isa::Feature::Count)> features;
  Needs needs;
  std::map<isa::Pc, TrapCause> trapCauses;  // of each trap that the toolchain put in
  ClusterRule cluster{};

  [[nodiscard]] unsigned sharedMemoryBytes() const { return sharedBytes - argumentArea; }
};

// Its message is ready for the user, and names the line.
class CompileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warploom::toolchain
