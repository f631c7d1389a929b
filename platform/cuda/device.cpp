#include "platform/cuda/device.hpp"

#include <algorithm>
#include <map>
#include <systemc>

#include "platform/cuda/error.hpp"
#include "platform/report/names.hpp"
#include "tlm/gpu.hpp"

namespace warploom::cuda {
namespace {

constexpr std::uint64_t kForever = UINT64_MAX;

// A poll waits for this share of the time that the program has polled in vain, within these limits.
constexpr std::uint64_t kPollShare = 8;
constexpr std::uint64_t kShortestPollNs = 10'000;
constexpr std::uint64_t kLongestPollNs = 100'000;

// More than a ring holds.
constexpr std::size_t kRingLaunches =
    WL_RING_WORDS * sizeof(std::uint32_t) / sizeof(WlLaunchPacket);

// A packet keeps its place in the ring until it is complete, so a launch with a ring's worth behind
// it is over. To ask the GPU instead would take simulated time.
void dropOverwritten(auto& launches) {
  std::map<Queue, std::size_t> behind;
  for (const auto& launch : launches) ++behind[launch.work.queue];
  std::remove_reference_t<decltype(launches)> kept;
  for (auto& launch : launches) {
    if (--behind[launch.work.queue] < kRingLaunches) kept.push_back(std::move(launch));
  }
  launches = std::move(kept);
}

// Marks the one thread that runs the model. The others that wait sleep until it has news, or
// leaves.
class Driving {
 public:
  Driving(bool& isDriven, TurnLock& lock) : isDriven_(isDriven), lock_(lock) {}
  ~Driving() {
    if (isMine_) lock_.wakeSleepers();
    leave();
  }
  Driving(const Driving&) = delete;
  Driving& operator=(const Driving&) = delete;

  bool take() {
    if (!isDriven_) isDriven_ = isMine_ = true;
    return isMine_;
  }
  void leave() {
    if (isMine_) isDriven_ = isMine_ = false;
  }

 private:
  bool& isDriven_;
  TurnLock& lock_;
  bool isMine_ = false;
};

}  // namespace

Device::Device(Card& card, unsigned index, const Config& config, TurnLock& lock)
    : lock_(lock),
      card_(card),
      index_(index),
      config_(config),
      host_(card[index].host),
      vigil_(card[index].vigil),
      queues_(driver(), std::bind_front(&Device::check, this)),
      setUp_(driver(), queues_, std::bind_front(&Device::check, this)) {}

void Device::enter(Mode mode) {
  if (host_.gpu().mode() == mode) return;
  drain();
  host_.gpu().setMode(mode);
}

void Device::check(WlStatus status) {
  if (status == WL_FAULTED || status == WL_HUNG) listener_(true);
  switch (status) {
    case WL_OK: return;
    case WL_FAULTED: {
      const Queue queue = queues_.faulted().value_or(Queue::Compute);
      const WlFault fault = queues_.faultOf(queue);
      throw faultError(fault, fault.packet == WL_PACKET_LAUNCH ? unfinishedLaunch(queue) : nullptr);
    }
    case WL_HUNG:
      throw Error(cudaErrorLaunchTimeout, supervisor().describeDeadlock() + noteOnHang(),
                  Reach::Device);
    case WL_OUT_OF_MEMORY:
      fail(cudaErrorMemoryAllocation, "video memory is full; memory.megabytes sets its size");
    default: fail(cudaErrorInvalidValue, "the driver refused the request");
  }
}

void Device::loaded(std::uint64_t address, const toolchain::Kernel& kernel) {
  supervisor().loaded(address, kernel);
  card_.observers().loaded(address, kernel, nullptr, index_);
}

void Device::allowOverlap() {
  if (config_.frontend.copyOverlap) queues_.separateCopies();
  if (config_.frontend.kernels > 1) queues_.separateKernels();
}

void Device::makeRoom(Queue queue) {
  while (!queues_.hasRoom(queue)) {
    // Any fence that a queue reaches may have made room.
    Mark next = queues_.reached();
    ++next[queue];
    queues_.end();
    wait(next);
  }
}

void Device::launch(const WlLaunchPacket& packet, const WlOptionsPacket& options,
                    const void* parameters, const LaunchSite& site, report::LaunchNotes notes) {
  // The driver waits for all work before it lets local memory grow.
  if (mostLocalBytes_ != 0 && packet.localBytes > mostLocalBytes_) drain();
  if (report::KernelChoice& timed = card_.timedKernels(); !timed.isEmpty()) {
    enter(timed.takes(report::readableName(notes.name)) ? Mode::Timed : Mode::Fast);
  }
  queues_.followSetUp();
  const unsigned channel = driver()->selected->index;
  recorder().announce(std::move(notes), channel);
  const WlStatus status = wlLaunchWith(driver(), &packet, parameters, &options);
  if (status != WL_OK) recorder().withdrawLast(channel);
  check(status);
  mostLocalBytes_ = std::max(mostLocalBytes_, packet.localBytes);
  queued_.push_back({site, queues_.current(), queues_.fence()});
  // If the GPU keeps up with a program that never waits, nothing polls.
  if (queued_.size() % kRingLaunches == 0) dropOverwritten(queued_);
}

bool Device::hasReached(const Mark& mark) {
  if (queues_.reached().covers(mark)) return true;
  poll();
  const std::uint64_t now = host_.nanoseconds();
  const Polling current{queues_.end(), queues_.reached(), now};
  if (current.end != polling_.end || current.reached != polling_.reached) polling_ = current;
  const std::uint64_t pause = std::min((now - polling_.sinceNs) / kPollShare, kLongestPollNs);
  return advance(mark, pause < kShortestPollNs ? now : now + pause);
}

void Device::wait(const Mark& mark) {
  advance(mark, kForever);
}

void Device::drain() {
  do finish();
  while (!queues_.isIdle());
}

void Device::abandonWaits(cudaError_t code) {
  ++abandonments_;
  abandonedWith_ = code;
  lock_.wakeSleepers();
}

void Device::recover() {
  abandonWaits(cudaErrorContextIsDestroyed);
  queues_.recover();
  recorder().withdrawAll();
  queued_.clear();
}

// Every wait and every poll of the runtime ends up here. A poll ends early if any work finishes, as
// the program may be asking about several streams in turn.
bool Device::advance(const Mark& mark, std::uint64_t untilNs) {
  using WaitEnd = NativeHost::WaitEnd;
  const unsigned abandonments = abandonments_;
  const bool isPoll = untilNs != kForever;
  const Queues::Selection forOtherThreads(queues_, {});
  Driving driving(isDriven_, lock_);
  if (!isPoll) vigil_.beginWait();
  for (;; lock_.yield()) {
    if (queues_.mayHaveNews() && !queues_.reached().covers(mark)) poll();
    hostFunctions_.runDue();
    if (abandonments != abandonments_) throw Explained{abandonedWith_};
    if (queues_.reached().covers(mark)) return true;
    if (queues_.faulted()) check(WL_FAULTED);
    if (host_.nanoseconds() >= untilNs) return false;
    if (!driving.take()) {
      if (isPoll) return false;
      lock_.sleep();
      continue;
    }

    const WaitEnd end = host_.waitForInterrupt([&] {
      return !lock_.isWanted() && host_.nanoseconds() < untilNs && !supervisor().hasFoundSpin();
    });
    vigil_.judgeSpin(isPoll, [this] { return noteOnHang(); });
    if (end == WaitEnd::Stopped) continue;
    const bool hasNews = poll();
    if (isPoll) untilNs = 0;
    if (hasNews || end == WaitEnd::Interrupt) continue;
    if (!hostFunctions_.isOneRunning()) check(WL_HUNG);
    driving.leave();
    if (!isPoll) lock_.sleep();
  }
}

bool Device::poll() {
  const Mark before = queues_.reached();
  queues_.poll();
  const Mark reached = queues_.reached();
  const auto isOver = [&](const QueuedLaunch& launch) {
    return launch.end <= reached[launch.work.queue];
  };
  while (!queued_.empty() && isOver(queued_.front())) queued_.pop_front();
  if (queues_.areKernelsSeparate()) std::erase_if(queued_, isOver);
  const bool hasNews = reached != before || queues_.faulted();
  if (hasNews) listener_(false);
  if (hasNews) lock_.wakeSleepers();
  return hasNews;
}

const LaunchSite* Device::unfinishedLaunch(Queue queue) {
  poll();
  const auto first = std::ranges::find(
      queued_, queue, [](const QueuedLaunch& launch) { return launch.work.queue; });
  return first != queued_.end() ? &first->site : nullptr;
}

// Of the launches that their streams let start, some may find every place taken.
std::string Device::noteOnHang() const {
  const Mark reached = queues_.reached();
  unsigned due = 0;
  for (const QueuedLaunch& launch : queued_) {
    if (!reached.covers(launch.work.after) || ++due <= config_.frontend.kernels) continue;
    return fmt::format(
        "\n  kernel {}, of another stream, cannot start until one ends: frontend.kernels is {}",
        report::readableName(launch.site.kernel->name), config_.frontend.kernels);
  }
  return "";
}

}  // namespace warploom::cuda
