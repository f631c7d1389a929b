// Stands in for a user's RTL: it adds a and b, with the timing and the faults that a test asks for.
#pragma once

#include <algorithm>
#include <functional>

#include "rtl/datapath.hpp"

namespace warploom::test {

struct Quirks {
  std::function<unsigned(unsigned tag)> latency = [](unsigned) { return 6; };
  Cycle pauseAfterBeat = 0;
  std::function<void(rtl::DatapathOutputs&)> spoil = [](rtl::DatapathOutputs&) {};
};

class QuirkyAdder : public rtl::Datapath {
 public:
  explicit QuirkyAdder(const Quirks& quirks) : quirks_(quirks) {}

  void cycle(const rtl::DatapathInputs& inputs, rtl::DatapathOutputs& outputs) override {
    ++now_;
    outputs = {};
    const auto due = std::ranges::find_if(inside_, [&](const Beat& b) { return b.dueAt <= now_; });
    if (due != inside_.end()) {
      outputs = due->outputs;
      inside_.erase(due);
      quirks_.spoil(outputs);
    }
    outputs.inReady = now_ >= readyAt_;
    if (inputs.inValid && outputs.inReady) accept(inputs);
  }

  [[nodiscard]] std::vector<RtlSignal> signals() const override { return {}; }

 private:
  struct Beat {
    Cycle dueAt;
    rtl::DatapathOutputs outputs;
  };

  void accept(const rtl::DatapathInputs& inputs) {
    rtl::DatapathOutputs sums{.outValid = true, .tag = inputs.tag, .mask = inputs.mask};
    for (unsigned lane = 0; lane < rtl::kMaxLanes; ++lane) {
      if ((inputs.mask >> lane & 1) != 0) sums.result[lane] = inputs.a[lane] + inputs.b[lane];
    }
    inside_.push_back({now_ + quirks_.latency(inputs.tag), sums});
    readyAt_ = now_ + 1 + quirks_.pauseAfterBeat;
  }

  const Quirks& quirks_;
  std::vector<Beat> inside_;
  Cycle now_ = 0;
  Cycle readyAt_ = 0;
};

}  // namespace warploom::test
