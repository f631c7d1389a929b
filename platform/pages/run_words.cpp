#include "platform/pages/run_words.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "platform/report/diagnosis.hpp"
#include "platform/report/frame_diagnosis.hpp"
#include "platform/report/names.hpp"
#include "platform/report/summary.hpp"
#include "platform/report/text.hpp"

namespace warploom::pages {

using report::counted;
using report::LaunchRecord;

std::string subtitleOf(const report::RunRecord& run) {
  const Config& config = run.options.config;
  return fmt::format(
      "{} at {:g} MHz, {}, {}", counted(config.smCount(), "SM", "SMs"), config.clock.shaderMhz,
      counted(config.memory.partitions, "partition", "partitions"), report::workOf(run));
}

std::vector<std::string> noticesOf(const report::RunRecord& run) {
  std::vector<std::string> notices;
  if (run.isPartial) {
    notices.push_back(fmt::format("Partial: the run was stopped before the {} ended.",
                                  run.sceneName.empty() ? "program" : "frame"));
  }
  if (const std::optional<LaunchRecord>& cutShort = run.launches.firstCutShort()) {
    const std::string launch = fmt::format("launch {}, of {},", cutShort->index + 1,
                                           report::readableName(cutShort->notes.name));
    if (cutShort->fault) {
      notices.push_back(fmt::format("Partial: {} faulted at offset {:#x} of its machine code.",
                                    launch, cutShort->fault.pc * isa::kWordBytes));
    } else if (!run.isPartial) {
      notices.push_back(fmt::format("Partial: {} never ended.", launch));
    }
  }
  const auto frame = std::ranges::find_if_not(run.frames, &report::FrameRecord::isComplete);
  if (frame != run.frames.end() && (frame->hasFailed() || !run.isPartial)) {
    notices.push_back(fmt::format("Partial: frame {}, {}, {}.", frame - run.frames.begin() + 1,
                                  frame->name, frame->hasFailed() ? "faulted" : "never ended"));
  }
  if (std::string note = report::overlapNoteOf(run); !note.empty())
    notices.push_back(std::move(note));
  if (!run.options.timedKernels.empty()) {
    notices.push_back(fmt::format(
        "--time-kernel chose {} of {}. The rest ran in fast mode, so the whole run has no time.",
        run.launches.timed(), counted(run.launches.count(), "launch", "launches")));
  }
  return notices;
}

std::string sentenceOf(const report::KernelProfile& kernel, const Config& config) {
  if (kernel.largest->mode != Mode::Timed) {
    return fmt::format(
        "{} ran {} warp instructions in fast mode, which models no time and so no bottleneck.",
        kernel.name, report::quantity(kernel.activity.counters[Counter::WarpInstructions]));
  }
  const std::string diagnosis = report::diagnosisOf(kernel, config);
  return kernel.cutShort == 0 ? diagnosis : "As far as it ran, " + diagnosis;
}

std::string sentenceOf(const report::FrameProfile& frame, const Config& config) {
  if (frame.mode != Mode::Timed) {
    return fmt::format(
        "{} shaded {} fragments in fast mode, which models no time and so no bottleneck.",
        frame.name, report::quantity(frame.activity.counters[Counter::ShadedFragments]));
  }
  const std::string diagnosis = report::diagnosisOf(frame, config);
  return frame.cutShort == 0 ? diagnosis : "As far as it ran, " + diagnosis;
}

}  // namespace warploom::pages
