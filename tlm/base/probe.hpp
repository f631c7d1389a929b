#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace warploom {

// A point that observers can watch. Unattached, it costs one test, provided that its arguments are
// at hand. Attaching changes nothing in the unit, so a const reference to it is enough.
template <class... Values>
class Probe {
 public:
  void attach(std::function<void(const Values&...)> observer) const {
    observers_.push_back(std::move(observer));
  }
  void operator()(const Values&... values) const {
    if (!observers_.empty()) notify(values...);
  }

 private:
  [[gnu::cold, gnu::noinline]] void notify(const Values&... values) const {
    for (const auto& observer : observers_) observer(values...);
  }

  mutable std::vector<std::function<void(const Values&...)>> observers_;
};

}  // namespace warploom
