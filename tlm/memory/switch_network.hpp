#pragma once

#include <algorithm>
#include <vector>

#include "tlm/base/cycle.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/port_set.hpp"

namespace warploom {

// One direction of a crossbar: a queue at each source, and a round-robin arbiter at each
// destination. A source bids for every destination that it has a packet for, and sends the oldest
// packet that wins (one round of iSLIP). Were only the front of a queue to bid, sources that walk
// through the destinations in step would stay in one convoy and leave the other ports idle.
class SwitchNetwork {
 public:
  SwitchNetwork(unsigned sources, unsigned destinations, unsigned queue)
      : queue_(queue), sources_(sources), arbiters_(destinations, Arbiter(sources)) {}

  [[nodiscard]] bool isEmpty() const { return wanted_.empty(); }
  [[nodiscard]] bool hasRoom(unsigned source) const {
    return sources_[source].packets.size() < queue_;
  }
  void add(unsigned source, unsigned destination, MemoryRequest& request) {
    sources_[source].packets.push_back({&request, destination});
    Arbiter& arbiter = arbiters_[destination];
    if (arbiter.packets++ == 0) wanted_.push_back(destination);
    if (arbiter.packetsFrom[source]++ == 0) arbiter.bidders.add(source);
  }

  // Does one cycle's work, and returns when there may be more. readyAt(destination) is when a port
  // can next take a packet; send(source, destination, request) returns when the source is free.
  template <class ReadyAt, class Send>
  Cycle advance(Cycle now, ReadyAt readyAt, Send send) {
    Cycle next = kNever;
    if (wanted_.empty()) return next;
    winners_.clear();
    for (const unsigned destination : wanted_) {
      Cycle workAt = readyAt(destination);
      if (workAt <= now) workAt = arbitrate(arbiters_[destination], now);
      next = std::min(next, workAt);
    }
    if (winners_.empty()) return next;

    for (const unsigned source : winners_) {
      if (sources_[source].freeAt > now) continue;  // it won twice
      const Packet packet = takeOldestWinner(source, now);
      sources_[source].freeAt = send(source, packet.destination, *packet.request);
    }
    next = kNever;
    for (const unsigned destination : wanted_) next = std::min(next, readyAt(destination));
    return next;
  }

 private:
  struct Packet {
    MemoryRequest* request;
    unsigned destination;
  };
  struct Source {
    std::vector<Packet> packets;  // oldest first
    Cycle freeAt = 0;
  };
  struct Arbiter {
    explicit Arbiter(unsigned sources)
        : packetsFrom(sources), bidders(sources), lastServed(sources - 1) {}

    unsigned packets = 0;
    std::vector<unsigned> packetsFrom;
    PortSet bidders;
    unsigned lastServed;
    unsigned winner = 0;
    Cycle wonAt = kNever;
  };

  // Picks the next bidder that is free. Returns when the first one is.
  Cycle arbitrate(Arbiter& arbiter, Cycle now) {
    Cycle freeAt = kNever;
    const unsigned first = arbiter.bidders.after(arbiter.lastServed);
    unsigned source = first;
    do {
      freeAt = std::min(freeAt, sources_[source].freeAt);
      if (freeAt <= now) {
        arbiter.winner = source;
        arbiter.wonAt = now;
        winners_.push_back(source);
        break;
      }
      source = arbiter.bidders.after(source);
    } while (source != first);
    return freeAt;
  }

  Packet takeOldestWinner(unsigned source, Cycle now) {
    std::vector<Packet>& packets = sources_[source].packets;
    auto oldest = packets.begin();
    while (arbiters_[oldest->destination].wonAt != now ||
           arbiters_[oldest->destination].winner != source) {
      ++oldest;
    }
    const Packet packet = *oldest;
    packets.erase(oldest);
    Arbiter& arbiter = arbiters_[packet.destination];
    arbiter.lastServed = source;
    if (--arbiter.packetsFrom[source] == 0) arbiter.bidders.remove(source);
    if (--arbiter.packets == 0) {
      *std::ranges::find(wanted_, packet.destination) = wanted_.back();
      wanted_.pop_back();
    }
    return packet;
  }

  unsigned queue_;
  std::vector<Source> sources_;
  std::vector<Arbiter> arbiters_;
  std::vector<unsigned> wanted_;   // the destinations that packets wait for, in any order
  std::vector<unsigned> winners_;  // of this cycle
};

}  // namespace warploom
