#include "traces/event_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>
#include <utility>

namespace warploom {
namespace {

constexpr int kVersion = 1;

std::string jsonString(const std::string& text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string microseconds(std::uint64_t nanoseconds) {
  return fmt::format("{}.{:03}", nanoseconds / 1000, nanoseconds % 1000);
}

}  // namespace

EventFile::EventFile(const std::string& path) : file_(path, "\n]}\n") {
  file_ << fmt::format(R"({{"otherData":{{"format":"warploom-timeline","version":{}}},)", kVersion)
        << R"("displayTimeUnit":"ns","traceEvents":[)";
  file_.flush();
}

void EventFile::nameGroup(unsigned group, const std::string& name) {
  write(fmt::format(R"("ph":"M","pid":{},"name":"process_name","args":{{"name":{}}})", group,
                    jsonString(name)));
  write(fmt::format(R"("ph":"M","pid":{0},"name":"process_sort_index","args":{{"sort_index":{0}}})",
                    group));
}

void EventFile::nameTrack(Track track, const std::string& name) {
  const std::string start = fmt::format(R"("ph":"M","pid":{},"tid":{})", track.group, track.row);
  write(fmt::format(R"({},"name":"thread_name","args":{{"name":{}}})", start, jsonString(name)));
  write(
      fmt::format(R"({},"name":"thread_sort_index","args":{{"sort_index":{}}})", start, track.row));
}

void EventFile::slice(Track track, const char* category, const std::string& name,
                      std::uint64_t start, std::uint64_t end, const std::string& arguments) {
  write(fmt::format(R"("ph":"X","pid":{},"tid":{},"cat":"{}","name":{},)"
                    R"("ts":{},"dur":{},"args":{{{}}})",
                    track.group, track.row, category, jsonString(name), microseconds(start),
                    microseconds(end - start), arguments));
}

void EventFile::counter(unsigned group, const char* name, const char* unit, std::uint64_t time,
                        double value) {
  write(fmt::format(R"("ph":"C","pid":{},"name":{},"ts":{},"args":{{{}:{:.6g}}})", group,
                    jsonString(name), microseconds(time), jsonString(unit), value));
}

void EventFile::write(const std::string& members) {
  file_ << std::exchange(separator_, ",\n") << '{' << members << '}';
  file_.endRecord();
}

}  // namespace warploom
