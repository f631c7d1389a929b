// Where in the code, where on the chip and when a run's counters moved: plain data.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "platform/profile/pixel_map.hpp"
#include "platform/report/run_record.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/mode.hpp"
#include "tlm/isa/instruction.hpp"

namespace warploom::profile {

struct Instruction {
  std::string text;
  std::optional<unsigned> file;  // in Listing::files
  unsigned line = 0;
  Counters counters;  // its part of the cycles that are not idle, and of the work
};

// Of code that the runtime did not load, it holds only what ran.
struct Listing {
  std::vector<std::uint64_t> identity;
  unsigned registers = 0;
  isa::Stage stage = isa::Stage::Compute;
  std::vector<std::string> files;
  std::optional<std::string> text;  // of a shader's one file, which need not be on a disk
  std::map<isa::Pc, Instruction> instructions;
};

// Shader cycles for which an SM's units could take nothing else.
struct BusyCycles {
  std::uint64_t sp = 0;
  std::uint64_t sfu = 0;
  std::uint64_t dp = 0;
  std::uint64_t shared = 0;
};

struct SmLoad {
  Counters counters;
  BusyCycles busy;
};

// The chip's counters since time zero.
struct Sample {
  std::uint64_t cycle = 0;
  Counters counters;
};

// All launches of one kernel in one mode.
struct KernelDetail {
  std::deque<Listing> listings;  // several if it was compiled again, as under a register cap
  std::vector<SmLoad> sms;
  std::vector<Sample> longestLaunch;
};

// All frames of one kind. The listings are their shaders, and the maps are of the last.
struct FrameDetail : KernelDetail {
  PixelMap overdraw;  // fragments that were shaded
  PixelMap image;     // as it lay in memory at the frame's end; empty if it could not be read
};

struct Profile {
  std::map<std::pair<std::string, Mode>, KernelDetail> kernels;  // by symbol
  std::map<report::FrameKind, FrameDetail> frames;
  std::string png;          // the frame, if the renderer has it
  std::vector<SmLoad> sms;  // over the whole run
  std::vector<Sample> samples;
};

}  // namespace warploom::profile
