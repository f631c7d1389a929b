#pragma once

#include <functional>
#include <utility>
#include <vector>

namespace warploom {

// A point that observers can watch. Unattached, it costs one test.
template <class... Values>
class Probe {
 public:
  void attach(std::function<void(const Values&...)> observer) {
    observers_.push_back(std::move(observer));
  }
  void operator()(const Values&... values) const {
    for (const auto& observer : observers_) observer(values...);
  }

 private:
  std::vector<std::function<void(const Values&...)>> observers_;
};

}  // namespace warploom
