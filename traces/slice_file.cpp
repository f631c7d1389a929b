#include "traces/slice_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warploom {

SliceFile::SliceFile(const std::string& path, unsigned sms)
    : EventFile(path), smDigits_(std::to_string(sms - 1).size()) {
  nameGroup(kGpu, "Gpu");  // spelt so, Perfetto puts it first
}

EventFile::Track SliceFile::gpuTrack(unsigned row, const std::string& name) {
  return named({kGpu, row}, name);
}

// Viewers want rows to differ across groups too. SM 12 is 13000, and its row 3 is 13004.
EventFile::Track SliceFile::smTrack(unsigned sm, unsigned row, const std::string& name) {
  const unsigned group = 1000 * (sm + 1);
  // Perfetto sorts groups by name.
  if (namedSms_.insert(sm).second) nameGroup(group, fmt::format("SM {:0{}}", sm, smDigits_));
  return named({group, group + 1 + row}, name);
}

EventFile::Track SliceFile::named(Track track, const std::string& name) {
  if (namedRows_.insert(track.row).second) nameTrack(track, name);
  return track;
}

void SliceFile::end(std::optional<Slice>& open, const sc_core::sc_time& at,
                    const std::string& moreArguments) {
  if (!open) return;
  slice(open->track, open->category, open->name, nanoseconds(open->start),
        nanoseconds(std::max(at, open->start)), open->arguments + moreArguments);
  open.reset();
}

// Viewers keep no finer time. Ends are rounded, not durations, so that neighbours never overlap.
std::uint64_t SliceFile::nanoseconds(const sc_core::sc_time& time) const {
  return time.value() / nanosecond_.value();
}

}  // namespace warploom
