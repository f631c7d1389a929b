#pragma once

#include <vector>

#include "tlm/base/cycle.hpp"

namespace warploom {

// Decides which sources of one network get their destinations: round robin at each destination.
class SwitchAllocator {
 public:
  SwitchAllocator(unsigned sources, unsigned destinations)
      : sourceFreeAt_(sources), destinations_(destinations) {
    wanted_.reserve(destinations);
  }

  [[nodiscard]] Cycle freeAt(unsigned source) const { return sourceFreeAt_[source]; }

  // Sources bid in rising order, each for one destination.
  void bid(unsigned source, unsigned destination) {
    Destination& state = destinations_[destination];
    if (state.winner == kNobody) {
      wanted_.push_back(destination);
      state.winner = source;
    } else if (state.winner < state.favourite && source >= state.favourite) {
      state.winner = source;
    }
  }

  // Calls move(source, destination) for each winner; it returns when the source is free again.
  template <class Move>
  void grant(Move move) {
    for (const unsigned destination : wanted_) {
      Destination& state = destinations_[destination];
      sourceFreeAt_[state.winner] = move(state.winner, destination);
      state.favourite = state.winner + 1;
      state.winner = kNobody;
    }
    wanted_.clear();
  }

 private:
  static constexpr unsigned kNobody = ~0U;

  struct Destination {
    unsigned favourite = 0;
    unsigned winner = kNobody;
  };

  std::vector<Cycle> sourceFreeAt_;
  std::vector<Destination> destinations_;
  std::vector<unsigned> wanted_;
};

}  // namespace warploom
