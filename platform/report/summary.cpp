#include "platform/report/summary.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "platform/report/diagnosis.hpp"
#include "platform/report/frame_diagnosis.hpp"
#include "platform/report/summary_rows.hpp"
#include "platform/report/text.hpp"

namespace warploom::report {
namespace {

constexpr std::size_t kLabelWidth = 26;
constexpr std::size_t kGap = 2;
constexpr std::size_t kColumnsPerTable = 3;

using Line = std::vector<std::string>;  // a label, then a cell for each kernel or frame

std::string timeIn(const LaunchTotals& launches, const Config& config) {
  return duration(nanosecondsOf(launches.timedChipCycles(), config));
}

std::string timeIn(const std::vector<FrameRecord>& frames, const Config& config) {
  std::uint64_t cycles = 0;
  for (const FrameRecord& frame : frames) {
    if (frame.mode == Mode::Timed) cycles += frame.activity.chipCycles();
  }
  return duration(nanosecondsOf(cycles, config));
}

std::string heading(const RunRecord& run) {
  const Config& config = run.options.config;
  const std::string chip =
      fmt::format("warploom: {}{} ({} at {:g} MHz), {}",
                  run.device ? fmt::format("device {}, ", *run.device) : "", config.device.name,
                  counted(config.smCount(), "SM", "SMs"), config.clock.shaderMhz, workOf(run));
  if (!run.options.timedKernels.empty()) {
    return fmt::format("{}, {} in the {} timed", chip, timeIn(run.launches, config),
                       run.launches.timed());
  }
  if (run.options.mode == Mode::Fast) return chip + ", fast mode: no time is modelled";

  std::string text = chip;
  if (run.isOfKernels()) text += fmt::format(", {} in kernels", timeIn(run.launches, config));
  if (run.isOfFrames()) text += fmt::format(", {} drawing", timeIn(run.frames, config));
  return fmt::format("{}, {} in all", text, duration(nanosecondsOf(run.total.cycles, config)));
}

template <class Profile>
std::vector<Line> linesOf(std::span<const Profile> profiles,
                          const std::vector<SummaryRow<Profile>>& rows) {
  std::vector<Line> lines{{""}};
  for (const Profile& profile : profiles) lines.front().push_back(profile.name);
  for (const SummaryRow<Profile>& row : rows) {
    Line line{row.label};
    bool saysSomething = false;
    for (const Profile& profile : profiles) {
      const std::string cell = row.cell(profile);
      saysSomething |= !cell.empty();
      line.push_back(cell.empty() ? std::string(row.blank) : cell);
    }
    if (saysSomething) lines.push_back(std::move(line));
  }
  return lines;
}

std::string layOut(const std::vector<Line>& lines) {
  const std::size_t columns = lines.front().size() - 1;
  std::size_t width = 0;
  for (const Line& line : lines) {
    for (const std::string& cell : std::span(line).subspan(1)) width = std::max(width, cell.size());
  }
  width = std::min(width + kGap, (kSummaryWidth - kLabelWidth) / columns - kGap);

  std::string text;
  for (const Line& line : lines) {
    text += fmt::format("{:{}}", shortened(line.front(), kLabelWidth), kLabelWidth);
    for (const std::string& cell : std::span(line).subspan(1)) {
      text += fmt::format("{:{}}{:{}}", "", kGap, shortened(cell, width), width);
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

template <class Profile>
std::string diagnoses(std::span<const Profile> profiles, const Config& config) {
  std::string text;
  for (const Profile& profile : profiles) {
    // The counters of what was cut short say nothing of its speed.
    if (profile.cutShort == 0) text += wrapped(diagnosisOf(profile, config), kSummaryWidth);
  }
  return text.empty() ? text : '\n' + text;
}

std::string rtlParagraph(const RtlRecord& rtl, const SpChoice& choice) {
  std::string uncovered;
  for (const auto& [name, count] : rtl.uncovered)
    uncovered += fmt::format("{}{} ({})", uncovered.empty() ? "" : ", ", name, count);
  return wrapped(fmt::format("RTL on SM{} {}: {}{} ({}) went through it and matched the C++ lanes. "
                             "Not covered, so run natively: {}.",
                             choice.rtlSms.size() == 1 ? "" : "s", listOf(choice.rtlSms),
                             rtl.hasFailed ? "FAILED. Until then " : "",
                             counted(rtl.operations, "warp operation", "warp operations"),
                             counted(rtl.activeLanes, "lane", "lanes"), uncovered),
                 kSummaryWidth);
}

std::string checkParagraph(const CheckRecord& check) {
  std::string kinds;
  std::uint64_t places = 0;
  for (const auto& [name, count] : check) {
    if (count.places == 0) continue;
    std::string kind = name;
    std::ranges::replace(kind, '_', ' ');
    kinds += fmt::format("{} {} {} ({})", places == 0 ? ":" : ",", count.places, kind,
                         counted(count.occurrences, "time", "times"));
    places += count.places;
  }
  return wrapped(
      fmt::format("--check found {}{}.",
                  places == 0 ? "no mistake" : counted(places, "mistake", "mistakes"), kinds),
      kSummaryWidth);
}

template <class Profile>
std::string tablesOf(const std::vector<Profile>& all, const std::vector<SummaryRow<Profile>>& rows,
                     const Config& config, Mode mode) {
  std::string text;
  for (std::span rest(all); !rest.empty();) {
    const std::span profiles = rest.first(std::min(rest.size(), kColumnsPerTable));
    text += '\n' + layOut(linesOf(profiles, rows));
    if (mode == Mode::Timed) text += diagnoses(profiles, config);
    rest = rest.subspan(profiles.size());
  }
  return text;
}

std::string tablesOf(const RunRecord& run, Mode mode) {
  const Config& config = run.options.config;
  std::vector<FrameProfile> frames = frameProfilesOf(run);
  std::erase_if(frames, [&](const FrameProfile& frame) { return frame.mode != mode; });
  return tablesOf(profilesOf(run, mode), kernelRows(config, mode), config, mode) +
         tablesOf(frames, frameRows(config, mode), config, mode);
}

}  // namespace

std::string workOf(const RunRecord& run) {
  std::vector<std::string> counts;
  if (run.isOfKernels()) counts.push_back(counted(run.launches.count(), "launch", "launches"));
  if (run.isOfFrames()) counts.push_back(counted(run.frames.size(), "frame", "frames"));
  return fmt::to_string(fmt::join(counts, ", "));
}

std::string overlapNoteOf(const RunRecord& run) {
  if (run.launches.overlapping() == 0) return "";
  return fmt::format(
      "{} launches ran beside others. Each has its own time, blocks and instructions. The rest, "
      "such as traffic, stalls and energy, cannot be told apart, so each has an equal share of it.",
      run.launches.overlapping());
}

std::string summaryOf(const RunRecord& run) {
  std::string text = '\n' + wrapped(heading(run), kSummaryWidth);
  if (run.isPartial) {
    text += fmt::format("PARTIAL: the run was stopped before the {} ended.\n",
                        run.sceneName.empty() ? "program" : "frame");
  }
  text += tablesOf(run, Mode::Timed);
  const std::string untimed = tablesOf(run, Mode::Fast);
  if (!untimed.empty() && !run.options.timedKernels.empty()) text += "\nIn fast mode:\n";
  text += untimed;
  if (const std::string note = overlapNoteOf(run); !note.empty())
    text += '\n' + wrapped(note, kSummaryWidth);
  if (run.rtl) text += '\n' + rtlParagraph(*run.rtl, run.options.sp);
  if (run.check) text += '\n' + checkParagraph(*run.check);
  return text;
}

}  // namespace warploom::report
