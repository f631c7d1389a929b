#include "tests/rtl/sv/bench.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <deque>
#include <stdexcept>

#include "rtl/control_word.hpp"
#include "tests/support/lane_reference.hpp"
#include "tlm/isa/disassembler.hpp"
#include "tlm/isa/lanes/lanes.hpp"

namespace warploom::rtl {
namespace {

using isa::LaneOutput;

class Fault : public std::runtime_error {
  using runtime_error::runtime_error;
};

void require(bool holds, const char* otherwise) {
  if (!holds) throw Fault(otherwise);
}

Fault difference(const Cases& cases, std::size_t index, const char* who, const LaneOutput& actual,
                 const LaneOutput& expected) {
  const isa::LaneInput& input = cases.inputs[index];
  return Fault(fmt::format("{} of {:#x}, {:#x}, {:#x}: {} gives {:#x} {}, the reference {:#x} {}",
                           isa::disassemble(cases.instruction), input[0], input[1], input[2], who,
                           actual.value, actual.predicate, expected.value, expected.predicate));
}

// What the reference and the vector code agree on.
std::vector<LaneOutput> agreedOutputs(const Cases& cases) {
  std::vector<LaneOutput> outputs = isa::runLanes(cases.instruction, cases.inputs);
  for (std::size_t index = 0; index < cases.inputs.size(); ++index) {
    const LaneOutput expected = isa::referenceOf(cases.instruction, cases.inputs[index]);
    if (outputs.at(index) != expected) {
      throw difference(cases, index, "the vector code", outputs[index], expected);
    }
  }
  return outputs;
}

// Its active lanes hold consecutive inputs of one instruction.
struct Beat {
  std::size_t cases = 0;
  std::size_t first = 0;
  std::uint64_t mask = 0;
  std::uint16_t tag = 0;
  std::uint64_t acceptedAt = 0;
};

class Run {
 public:
  Run(Datapath& datapath, DatapathShape shape, const Workload& workload, Bench::Totals& totals)
      : datapath_(datapath),
        shape_(shape),
        workload_(workload),
        totals_(totals),
        random_(totals.cases) {
    for (std::size_t cases = 0; cases < workload.size(); ++cases) {
      expected_.push_back(agreedOutputs(workload[cases]));
      addBeats(cases);
    }
    std::ranges::shuffle(waiting_, random_);
  }

  void drive(const Traffic& traffic) {
    reset();
    while (!waiting_.empty() || !inFlight_.empty()) {
      if (chance(traffic.resets)) reset();
      cycle(traffic);
    }
    for (unsigned idle = 0; idle < shape_.depth; ++idle) cycle(traffic);
  }

 private:
  bool chance(unsigned thousandths) { return random_() % 1000 < thousandths; }

  void addBeats(std::size_t cases) {
    const std::size_t count = workload_[cases].inputs.size();
    for (std::size_t first = 0; first < count;) {
      std::uint64_t mask = isa::firstLanes(shape_.lanes) & (chance(250) ? random_() : ~0ULL);
      while (first + std::popcount(mask) > count) mask &= mask - 1;
      waiting_.push_back({cases, first, mask, static_cast<std::uint16_t>(random_())});
      first += std::popcount(mask);
    }
  }

  void reset() {
    inputs_.reset = true;
    datapath_.cycle(inputs_, outputs_);
    inputs_.reset = inputs_.inValid = holding_ = false;
    totals_.dropped += inFlight_.size();
    waiting_.insert(waiting_.end(), inFlight_.begin(), inFlight_.end());
    inFlight_.clear();
  }

  void cycle(const Traffic& traffic) {
    // A beat that has been offered stays until it is accepted.
    if (!inputs_.inValid) offer(!waiting_.empty() && !chance(traffic.bubbles));
    inputs_.outReady = !chance(traffic.stalls);
    datapath_.cycle(inputs_, outputs_);
    ++now_;

    checkHandshake(traffic.stalls != 0);
    holding_ = outputs_.outValid && !inputs_.outReady;
    totals_.held += holding_ ? 1 : 0;
    if (outputs_.outValid) checkResults(inFlight_.front());
    if (outputs_.outValid && inputs_.outReady) {
      totals_.cases += std::popcount(inFlight_.front().mask);
      inFlight_.pop_front();
      progressAt_ = now_;
    }
    if (inputs_.inValid && outputs_.inReady) {
      inFlight_.emplace_back(waiting_.back()).acceptedAt = now_;
      waiting_.pop_back();
      inputs_.inValid = false;
    }
  }

  // Whatever should not matter is noise.
  void offer(bool valid) {
    const Beat beat = valid ? waiting_.back() : Beat{};
    const Cases& cases = workload_[beat.cases];
    inputs_.inValid = valid;
    inputs_.op = valid ? controlWordOf(cases.instruction).value_or(0) : random_();
    inputs_.tag = valid ? beat.tag : random_();
    inputs_.mask = valid ? beat.mask : random_() & isa::firstLanes(shape_.lanes);
    std::size_t index = beat.first;
    for (unsigned lane = 0; lane < shape_.lanes; ++lane) {
      const auto [a, b, c] = (beat.mask >> lane & 1) != 0
                                 ? cases.inputs[index++]
                                 : isa::LaneInput{random_(), random_(), random_()};
      inputs_.a[lane] = a;
      inputs_.b[lane] = b;
      inputs_.c[lane] = c;
      inputs_.p[lane] = a % 2 | b % 2 << 1 | c % 2 << 2;
    }
  }

  void checkHandshake(bool stalls) const {
    constexpr unsigned kPatience = 10'000;
    const bool due = !inFlight_.empty() && now_ >= inFlight_.front().acceptedAt + shape_.depth;
    require(due || !outputs_.outValid, "a result is early, or nothing asked for it");
    require(!holding_ || outputs_.outValid, "a result went away before it was taken");
    require(stalls || !due || outputs_.outValid, "a result is late");
    require(stalls || outputs_.inReady, "a beat is refused though nothing stalls");
    require(now_ < progressAt_ + kPatience, "the pipeline is stuck");
  }

  void checkResults(const Beat& beat) const {
    require(outputs_.tag == beat.tag, "the tag is wrong");
    require(outputs_.mask == beat.mask, "the mask is wrong");
    std::size_t index = beat.first;
    for (unsigned lane = 0; lane < shape_.lanes; ++lane) {
      const LaneOutput actual{outputs_.result[lane], (outputs_.p >> lane & 1) != 0};
      if ((beat.mask >> lane & 1) == 0) {
        require(actual == LaneOutput{}, "a lane that is masked off has a result");
        continue;
      }
      const LaneOutput& expected = expected_[beat.cases][index];
      if (actual != expected) {
        throw difference(workload_[beat.cases], index, "the RTL", actual, expected);
      }
      ++index;
    }
  }

  Datapath& datapath_;
  DatapathShape shape_;
  const Workload& workload_;
  Bench::Totals& totals_;
  std::mt19937_64 random_;
  std::vector<std::vector<LaneOutput>> expected_;
  std::vector<Beat> waiting_;  // the next is at the back
  std::deque<Beat> inFlight_;
  DatapathInputs inputs_;
  DatapathOutputs outputs_;
  std::uint64_t now_ = 0;
  std::uint64_t progressAt_ = 0;
  bool holding_ = false;
};

}  // namespace

Installation builtInstallation() {
  setenv("XDG_CACHE_HOME", WARPLOOM_TEST_CACHE, 1);
  return Installation(WARPLOOM_LIBRARY_FOLDER);
}

Bench::Bench(DatapathShape shape, const Installation& installation)
    : shape_(shape), datapath_(DatapathLibrary(installation, shape).make()) {}

std::string Bench::firstFault(const Workload& workload, const Traffic& traffic) {
  try {
    Run(*datapath_, shape_, workload, totals_).drive(traffic);
  } catch (const Fault& fault) {
    return fault.what();
  }
  return {};
}

}  // namespace warploom::rtl
