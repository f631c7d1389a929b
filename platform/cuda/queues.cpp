#include "platform/cuda/queues.hpp"

#include <utility>

namespace warploom::cuda {
namespace {

static_assert(kUsualQueues <= WL_CHANNELS);

bool takesKernels(Queue queue) {
  return queue == Queue::Compute || queue >= Queue::FurtherCompute;
}

}  // namespace

Queues::Selection::Selection(Queues& queues, Work work) : queues_(queues) {
  wlSelectChannel(queues.driver_, queues.open(work.queue).channel);
  before_ = std::exchange(queues.current_, std::move(work));
}

Queues::Selection::~Selection() {
  queues_.current_ = std::move(before_);
  wlSelectChannel(queues_.driver_, queues_.lane(queues_.current_.queue).channel);
}

Queues::Queues(WlDevice* driver, std::function<void(WlStatus)> check)
    : driver_(driver), check_(std::move(check)) {
  while (lanes_.size() < kUsualQueues) addLane();
  lane(Queue::Compute).channel = &driver->first;
}

void Queues::separateCopies() {
  const Selection selection(*this, {Queue::Copy, {}});
  order(setUp_);
}

Queue Queues::choose(Queue kind, const Mark& after) {
  if (kind == Queue::Copy && !areCopiesSeparate()) kind = Queue::Compute;
  return kind == Queue::Compute && areKernelsSeparate_ ? chooseForKernel(after) : kind;
}

Queue Queues::kindForTimestamp(const Mark& after) const {
  if (!areCopiesSeparate() || areKernelsSeparate_) return Queue::Compute;
  const Mark done = reached();
  for (const Queue queue : {Queue::Compute, Queue::Copy}) {
    const bool waitsForOthers = lane(queue).channel->lastFence > (after | done)[queue];
    const bool holdsUpOthers = !(lane(queue).follows | done).covers(after);
    if (!waitsForOthers && !holdsUpOthers) return queue;
  }
  return Queue::Events;
}

bool Queues::hasRoom(Queue queue) {
  const Selection selection(*this, {queue, {}});
  return wlHasRoom(driver_);
}

Mark Queues::submit(Queue queue, const Mark& after, const std::function<void()>& work) {
  const Selection selection(*this, {queue, after});
  order(after);
  followSetUp();
  work();
  fence();
  return lane(queue).follows;
}

Mark Queues::setUp(const std::function<void()>& work) {
  setUp_ = submit(choose(Queue::Compute, {}), {}, work);
  if (areCopiesSeparate()) separateCopies();
  return setUp_;
}

Mark Queues::promise() {
  open(Queue::Host);
  Mark mark;
  mark[Queue::Host] = ++promised_;
  return mark;
}

void Queues::keepPromise() {
  const Selection selection(*this, {Queue::Host, {}});
  WlFence signalled = 0;
  check_(wlSignal(driver_, &signalled));
}

void Queues::followSetUp() {
  if (takesKernels(current_.queue)) order(setUp_);
}

WlFence Queues::fence() {
  WlFence last = 0;
  check_(wlFence(driver_, &last));
  return lane(current_.queue).follows[current_.queue] = last;
}

// Work that was given to the driver without `submit` has no fence yet.
Mark Queues::end() {
  const Selection selection(*this, {});
  fence();
  return lastFences();
}

bool Queues::mayHaveNews() const {
  return std::ranges::any_of(
      lanes_, [](const Lane& each) { return each.channel && each.channel->mayHaveNews; });
}

Mark Queues::reached() const {
  Mark mark;
  for (const Lane& each : lanes_) {
    if (each.channel != nullptr) mark[each.queue] = each.channel->reachedFence;
  }
  return mark;
}

bool Queues::isIdle() const {
  return reached().covers(lastFences());
}

std::optional<Queue> Queues::faulted() const {
  for (const Lane& each : lanes_) {
    if (each.channel && each.channel->fault.kind != WL_FAULT_NONE) return each.queue;
  }
  return std::nullopt;
}

// Promises are kept last, so that no work that waits for one can start.
void Queues::recover() {
  for (const Lane& each : lanes_) {
    if (each.channel == nullptr) continue;
    const Selection selection(*this, {each.queue, {}});
    check_(wlRecover(driver_));
  }
  while (promised_ != 0 && lane(Queue::Host).channel->lastFence < promised_) keepPromise();
}

Queue Queues::addLane() {
  lanes_.push_back({static_cast<Queue>(lanes_.size())});
  return lanes_.back().queue;
}

Queues::Lane& Queues::open(Queue queue) {
  Lane& opened = lane(queue);
  if (opened.channel == nullptr) {
    opened.owned = std::make_unique<WlChannel>();
    check_(wlOpenChannel(driver_, opened.owned.get()));
    opened.channel = opened.owned.get();
  }
  return opened;
}

// Best is a queue that is busy with what the kernel must follow, then an idle one, then a new one.
Queue Queues::chooseForKernel(const Mark& after) {
  const Mark done = reached();
  const Mark before = after | setUp_ | done;
  std::optional<Queue> idle;
  for (const Lane& each : lanes_) {
    if (!takesKernels(each.queue) || each.channel == nullptr) continue;
    const WlFence last = each.channel->lastFence;
    if (last > before[each.queue] || !before.covers(each.follows)) continue;
    if (last > done[each.queue]) return each.queue;
    if (!idle) idle = each.queue;
  }
  if (idle) return *idle;
  if (lanes_.size() < driver_->capabilities.channels) return addLane();
  return static_cast<Queue>(kUsualQueues + turn_++ % (lanes_.size() - kUsualQueues));
}

void Queues::order(const Mark& after) {
  Mark& follows = lane(current_.queue).follows;
  for (const Lane& other : lanes_) {
    if (other.queue == current_.queue || after[other.queue] <= std::as_const(follows)[other.queue])
      continue;
    check_(wlOrderAfter(driver_, other.channel, after[other.queue]));
  }
  follows |= after;
}

Mark Queues::lastFences() const {
  Mark mark;
  for (const Lane& each : lanes_) {
    if (each.channel != nullptr) mark[each.queue] = each.channel->lastFence;
  }
  mark[Queue::Host] = promised_;
  return mark;
}

}  // namespace warploom::cuda
