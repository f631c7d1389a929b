#pragma once

#include <cstdint>
#include <string>

#include "traces/stream_file.hpp"

namespace warploom {

// A stream of events in Chrome's trace event format. Times are in nanoseconds.
class EventFile {
 public:
  struct Track {
    unsigned group;  // the format's process
    unsigned row;    // and its thread
  };

  // Throws std::system_error, as close() does.
  explicit EventFile(const std::string& path);

  // Each also asks viewers to sort by its number.
  void nameGroup(unsigned group, const std::string& name);
  void nameTrack(Track track, const std::string& name);
  // `arguments` are the members of a JSON object.
  void slice(Track track, const char* category, const std::string& name, std::uint64_t start,
             std::uint64_t end, const std::string& arguments);
  void counter(unsigned group, const char* name, const char* unit, std::uint64_t time,
               double value);

  [[nodiscard]] std::uint64_t bytes() const { return file_.bytes(); }
  void close() { file_.close(); }

 private:
  void write(const std::string& members);

  StreamFile file_;
  const char* separator_ = "\n";
};

}  // namespace warploom
