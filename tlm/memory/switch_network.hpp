#pragma once

#include <algorithm>
#include <vector>

#include "tlm/base/cycle.hpp"
#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// One direction of a crossbar: a queue at each source, and a round-robin arbiter at each
// destination. A source bids for every destination that it has a packet for, and sends the oldest
// packet that wins (one round of iSLIP). Were only the front of a queue to bid, sources that walk
// through the destinations in step would stay in one convoy and leave the other ports idle.
class SwitchNetwork {
 public:
  SwitchNetwork(unsigned sources, unsigned destinations, unsigned queue)
      : queue_(queue), sources_(sources), arbiters_(destinations) {}

  [[nodiscard]] bool hasRoom(unsigned source) const {
    return sources_[source].packets.size() < queue_;
  }
  void add(unsigned source, unsigned destination, MemoryRequest& request) {
    if (sources_[source].packets.empty()) waiting_.push_back(source);
    sources_[source].packets.push_back({&request, destination});
  }

  // Does one cycle's work, and returns when there may be more. readyAt(destination) is when a port
  // can next take a packet; send(source, destination, request) returns when the source is free.
  template <class ReadyAt, class Send>
  Cycle advance(Cycle now, ReadyAt readyAt, Send send) {
    for (const unsigned index : waiting_) {
      if (sources_[index].freeAt > now) continue;
      for (const Packet& packet : sources_[index].packets) {
        if (readyAt(packet.destination) <= now) arbiters_[packet.destination].bid(index, now);
      }
    }
    Cycle next = kNever;
    std::erase_if(waiting_, [&](unsigned index) {
      Source& source = sources_[index];
      sendOldestWinner(index, now, send);
      for (const Packet& packet : source.packets) {
        next = std::min(next, std::max(source.freeAt, readyAt(packet.destination)));
      }
      return source.packets.empty();
    });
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
    // The subtraction wraps, which ranks the sources below the favourite last.
    void bid(unsigned source, Cycle now) {
      if (decidedAt != now || source - favourite < winner - favourite) winner = source;
      decidedAt = now;
    }

    Cycle decidedAt = kNever;
    unsigned winner = 0;
    unsigned favourite = 0;
  };

  template <class Send>
  void sendOldestWinner(unsigned index, Cycle now, Send& send) {
    Source& source = sources_[index];
    const auto won = std::ranges::find_if(source.packets, [&](const Packet& packet) {
      const Arbiter& arbiter = arbiters_[packet.destination];
      return arbiter.decidedAt == now && arbiter.winner == index;
    });
    if (won == source.packets.end()) return;
    const Packet packet = *won;
    source.packets.erase(won);
    arbiters_[packet.destination].favourite = index + 1;
    source.freeAt = send(index, packet.destination, *packet.request);
  }

  unsigned queue_;
  std::vector<Source> sources_;
  std::vector<Arbiter> arbiters_;
  std::vector<unsigned> waiting_;  // the sources with packets
};

}  // namespace warploom
