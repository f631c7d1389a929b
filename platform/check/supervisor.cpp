#include "platform/check/supervisor.hpp"

#include <fmt/core.h>

#include <chrono>

#include "platform/check/inspector.hpp"
#include "platform/check/watchdog.hpp"
#include "tlm/frontend/jobs.hpp"
#include "tlm/gpu.hpp"
#include "tlm/spa/sm.hpp"
#include "traces/find_units.hpp"

namespace warploom::check {
namespace {

using sc_core::sc_time;
using HostClock = std::chrono::steady_clock;

constexpr std::chrono::seconds kTellOfSpinAfter{3};
constexpr Cycle kLongestLimit = Cycle{1} << 48;  // later edges are beyond SystemC's time
constexpr std::string_view kSpin =
    "its warps only repeat themselves or wait, and no memory changes";

}  // namespace

struct Supervisor::Parts {
  Parts(Gpu& gpu, const report::RunOptions& options, std::function<void(const std::string&)> print)
      : sms(findAll<Sm>(gpu)),
        limit(options.maxCycles < kLongestLimit ? options.maxCycles : 0),
        watchdog(gpu, sms, atlas),
        findings(std::move(print)) {
    if (options.check) inspect(gpu);
  }

  void inspect(Gpu& gpu) {
    Inspector& to = inspector.emplace(
        atlas, findings,
        [this](unsigned sm, auto address, auto bytes) { return sms[sm]->peek(address, bytes); });
    for (Sm* sm : sms) {
      sm->admitted.attach([&to](const isa::Block& block) { to.admitted(block); });
      sm->watchInstructions(this, [&to](const isa::Warp& warp, const isa::Decoded& decoded) {
        to.executing(warp, decoded);
      });
    }
    // At its start, since a kernel beside it may see its first bytes before it ends.
    gpu.copyStarted().attach([&to](const CopyJob& job, const sc_time&) {
      if (job.to.space != Place::Space::Virtual) return;
      const bool hasSource = !job.pattern && job.from.space == Place::Space::Virtual;
      to.copied(job.to.address, hasSource ? std::optional(job.from.address) : std::nullopt,
                job.bytes);
    });
  }

  std::vector<Sm*> sms;
  Cycle limit;
  Atlas atlas;
  Watchdog watchdog;
  Findings findings;
  std::optional<Inspector> inspector;
  std::uint64_t spinningWork = 0;
  HostClock::time_point spinningSince;
  bool hasToldOfSpin = false;
};

Supervisor::Supervisor(Gpu& gpu, const report::RunOptions& options,
                       std::function<void(const std::string&)> printError)
    : parts_(std::make_unique<Parts>(gpu, options, std::move(printError))) {}

Supervisor::~Supervisor() = default;

void Supervisor::loaded(std::uint64_t address, const toolchain::Kernel& kernel) {
  parts_->atlas.addKernel(address, kernel);
}

void Supervisor::setDrawOrigins(std::vector<std::string> origins) {
  parts_->atlas.setDrawOrigins(std::move(origins));
}

void Supervisor::allocated(const Allocation& allocation) {
  parts_->atlas.add(allocation);
  if (parts_->inspector) parts_->inspector->allocated(allocation);
}

void Supervisor::freed(std::uint64_t address) {
  parts_->atlas.markFreed(address);
}

void Supervisor::openedHeap(const toolchain::services::Directory::Heap& heap) {
  if (parts_->inspector) parts_->inspector->openedHeap(heap);
}

void Supervisor::freedAll() {
  parts_->atlas.markAllFreed();
  openedHeap({});
}

void Supervisor::step(const sc_time& duration,
                      const std::function<void(const sc_time&)>& simulate) {
  if (parts_->limit == 0) {
    simulate(duration);
  } else if (!isAtLimit()) {
    const sc_time left = parts_->sms[0]->clock().until(parts_->limit);
    if (left <= 2 * duration) parts_->watchdog.prepareListing();
    simulate(std::min(duration, left));
  }
  parts_->watchdog.look();
}

bool Supervisor::isAtLimit() const {
  return parts_->limit != 0 && parts_->sms[0]->clock().now() >= parts_->limit;
}

bool Supervisor::hasFoundSpin() const {
  return parts_->watchdog.hasFoundSpin();
}

void Supervisor::doubt() {
  parts_->watchdog.doubt();
}

bool Supervisor::isSpinWorthTelling() {
  Parts& parts = *parts_;
  if (!hasFoundSpin() || parts.hasToldOfSpin) return false;
  const HostClock::time_point now = HostClock::now();
  if (parts.spinningWork != parts.watchdog.workSerial()) parts.spinningSince = now;
  parts.spinningWork = parts.watchdog.workSerial();
  return parts.hasToldOfSpin = now - parts.spinningSince >= kTellOfSpinAfter;
}

std::string Supervisor::describeLimit() const {
  return fmt::format("the run reached --max-cycles {}{}{}", parts_->limit,
                     parts_->watchdog.workClause(), listWarps());
}

std::string Supervisor::describeDeadlock() const {
  return fmt::format("the GPU hung{}: a deadlock; its work is unfinished, and nothing can move{}",
                     parts_->watchdog.workClause(), listWarps());
}

std::string Supervisor::describeSpin() const {
  return fmt::format("the GPU hung{}: a spin; {}{}", parts_->watchdog.workClause(), kSpin,
                     listWarps());
}

std::string Supervisor::describeSpin(std::string_view prospect) const {
  return fmt::format("the GPU spins{}: {}. The run goes on, as {}; --max-cycles would bound it{}",
                     parts_->watchdog.workClause(), kSpin, prospect, listWarps());
}

std::string Supervisor::listWarps() const {
  return parts_->watchdog.listing();
}

bool Supervisor::isChecking() const {
  return parts_->inspector.has_value();
}

bool Supervisor::hasFoundMistakes() const {
  return !parts_->findings.isEmpty();
}

std::optional<report::CheckRecord> Supervisor::record() const {
  return isChecking() ? std::optional(parts_->findings.record()) : std::nullopt;
}

}  // namespace warploom::check
