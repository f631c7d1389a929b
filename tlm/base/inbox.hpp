#pragma once

#include <algorithm>
#include <boost/circular_buffer.hpp>
#include <systemc>

#include "tlm/base/clocked.hpp"
#include "tlm/base/port_set.hpp"
#include "tlm/base/probe.hpp"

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
    Payload* payload;
    sc_core::sc_time sentAt;
    bool owesAcceptance;
    Cycle landsAt = kNever;
  };

  // When a payload gets its place, which may be ahead of its sentAt, and when it is popped.
  Probe<Entry> entered;
  Probe<Entry> left;

  Inbox(Clocked& owner, LinkShape shape)
      : owner_(owner), shape_(shape), entries_(shape.capacity + 1) {}

  // Has `port` added to the set whenever a payload finds this empty.
  void announceIn(PortSet& set, unsigned port) {
    busyPorts_ = &set;
    port_ = port;
  }

  // False if there is no room: the payload then waits outside until pop() lets it in.
  bool push(Payload& payload, const sc_core::sc_time& sentAt, bool owesAcceptance = true) {
    // Only a peer that completes calls at once, and so cannot be held back, fills the spare place.
    if (entries_.full()) entries_.set_capacity(2 * entries_.capacity());
    entries_.push_back({&payload, sentAt, owesAcceptance});
    if (entries_.size() > shape_.capacity) return false;
    admit(entries_.back());
    if (entries_.size() > 1) return true;
    if (busyPorts_ != nullptr) busyPorts_->add(port_);
    owner_.wakeAt(frontLandsAt_ = entries_.front().landsAt);
    return true;
  }

  [[nodiscard]] const ClockDomain& clock() const { return owner_.clock(); }
  [[nodiscard]] Cycle nextAt() const { return frontLandsAt_; }
  [[nodiscard]] Payload* peek(Cycle now) const {
    return frontLandsAt_ <= now ? entries_.front().payload : nullptr;
  }

  // Removes the front. If that lets a payload in, calls accept(payload, delay).
  template <class Accept>
  void pop(Accept accept) {
    left(entries_.front());
    entries_.pop_front();
    Entry* admitted = entries_.size() >= shape_.capacity ? &entries_[shape_.capacity - 1] : nullptr;
    if (admitted != nullptr) admit(*admitted);
    frontLandsAt_ = entries_.empty() ? kNever : entries_.front().landsAt;
    if (admitted != nullptr && admitted->owesAcceptance) {
      accept(*admitted->payload, admitted->sentAt - sc_core::sc_time_stamp());
    }
  }

 private:
  void admit(Entry& entry) {
    entry.sentAt = std::max(entry.sentAt, sc_core::sc_time_stamp());
    entry.landsAt = owner_.clock().cycleAt(entry.sentAt) + shape_.latency;
    entered(entry);
  }

  Clocked& owner_;
  LinkShape shape_;
  boost::circular_buffer<Entry> entries_;
  Cycle frontLandsAt_ = kNever;
  PortSet* busyPorts_ = nullptr;
  unsigned port_ = 0;
};

}  // namespace warploom
