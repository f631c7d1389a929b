#pragma once

#include <optional>
#include <set>
#include <string>
#include <systemc>

#include "traces/event_file.hpp"

namespace warploom {

struct Slice {
  EventFile::Track track;
  const char* category;
  std::string name;
  sc_core::sc_time start;
  std::string arguments;
};

// The timeline's file, in simulated time, with its groups of tracks.
class SliceFile : public EventFile {
 public:
  static constexpr unsigned kGpu = 1;
  static constexpr const char* kUnfinished = R"(,"unfinished":true)";
  static constexpr const char* kFaulted = R"(,"faulted":true)";

  // The rows of the GPU's group. The last two lie beyond every SM's.
  static constexpr unsigned kCopiesRow = 2;
  static constexpr unsigned kKernelsRow = 3;
  static constexpr unsigned kFramesRow = 4;
  static constexpr unsigned kPhasesRow = 5;
  static constexpr unsigned kFurtherKernelsRow = 100;
  static constexpr unsigned kFirstRopRow = 100'000'000;
  static constexpr unsigned kFirstDrawRow = 200'000'000;

  SliceFile(const std::string& path, unsigned sms);

  // These name the track when it is first asked for. An SM has rows below 999.
  Track gpuTrack(unsigned row, const std::string& name);
  Track smTrack(unsigned sm, unsigned row, const std::string& name);

  // Writes it, if there is one, and leaves none.
  void end(std::optional<Slice>& open, const sc_core::sc_time& at,
           const std::string& moreArguments = "");
  [[nodiscard]] std::uint64_t nanoseconds(const sc_core::sc_time& time) const;

 private:
  Track named(Track track, const std::string& name);

  const sc_core::sc_time nanosecond_{1, sc_core::SC_NS};
  std::size_t smDigits_;
  std::set<unsigned> namedSms_;
  std::set<unsigned> namedRows_;
};

}  // namespace warploom
