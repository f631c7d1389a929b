#pragma once

#include <algorithm>
#include <systemc>

#include "tlm/base/clocked.hpp"
#include "tlm/base/port_set.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/ring.hpp"

namespace warploom {

// The way into a unit: a pipeline with a buffer at its end. What is in flight counts against the
// capacity, so full rate needs a capacity above the latency.
struct LinkShape {
  unsigned latency = 1;  // the receiver's edges; 1 is the first one after the call
  unsigned capacity = 2;

  static LinkShape pipeline(unsigned latency, unsigned buffer) {
    return {latency, latency + buffer};
  }
};

// The receiving end of a link, and the FIFO of a clock crossing. An arrival is never visible on the
// edge on which it was sent, so the order of processes within an instant does not matter.
template <class Payload>
class Inbox {
 public:
  struct Entry {
    Payload* payload = nullptr;
    sc_core::sc_time sentAt;
    bool owesAcceptance = false;
    Cycle landsAt = kNever;
  };

  Inbox(Clocked& owner, LinkShape shape) : shape_(shape), owner_(owner), clock_(owner.clock()) {}

  // Has `port` added to the set whenever a payload finds this empty.
  void announceIn(PortSet& set, unsigned port) {
    busyPorts_ = &set;
    port_ = port;
  }

  // `sentAt` is now or later. False if there is no room: the payload then waits outside until pop()
  // lets it in.
  bool push(Payload& payload, const sc_core::sc_time& sentAt, bool owesAcceptance = true) {
    const unsigned ahead = entries_.size();
    Entry& entry = entries_.push({&payload, sentAt, owesAcceptance});
    if (ahead >= shape_.capacity) return false;
    admit(entry);
    if (ahead != 0) return true;
    if (busyPorts_ != nullptr) busyPorts_->add(port_);
    owner_.wakeAt(frontLandsAt_ = entry.landsAt);
    return true;
  }

  [[nodiscard]] const ClockDomain& clock() const { return clock_; }
  [[nodiscard]] Cycle nextAt() const { return frontLandsAt_; }
  [[nodiscard]] Payload* peek(Cycle now) const {
    return frontLandsAt_ <= now ? entries_.front().payload : nullptr;
  }

  // Removes the front. If that lets a payload in, calls accept(payload, delay).
  template <class Accept>
  void pop(Accept accept) {
    left(entries_.front());
    entries_.pop();
    Entry* admitted = entries_.size() >= shape_.capacity ? &entries_[shape_.capacity - 1] : nullptr;
    if (admitted != nullptr) {
      admitted->sentAt = std::max(admitted->sentAt, timeNow());
      admit(*admitted);
    }
    frontLandsAt_ = kNever;
    if (!entries_.empty()) {
      frontLandsAt_ = entries_.front().landsAt;
      // After a long wait, it has left the host's cache.
      __builtin_prefetch(entries_.front().payload);
    }
    if (admitted != nullptr && admitted->owesAcceptance) {
      accept(*admitted->payload, admitted->sentAt - timeNow());
    }
  }

 private:
  void admit(Entry& entry) {
    entry.landsAt = clock_.cycleAt(entry.sentAt) + shape_.latency;
    entered(entry);
  }

  Cycle frontLandsAt_ = kNever;
  Ring<Entry> entries_;
  LinkShape shape_;
  unsigned port_ = 0;
  PortSet* busyPorts_ = nullptr;
  Clocked& owner_;
  const ClockDomain& clock_;

 public:
  // When a payload gets its place, which may be ahead of its sentAt, and when it is popped.
  Probe<Entry> entered;
  Probe<Entry> left;
};

}  // namespace warploom
