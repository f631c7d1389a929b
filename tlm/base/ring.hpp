#pragma once

#include <algorithm>
#include <memory>

namespace warploom {

// A queue for the hot path. Unlike a circular buffer made for the worst case, it is only as large
// as its contents have been, so it stays in the host's caches. Its owner bounds it.
template <class Item>
class Ring {
 public:
  [[nodiscard]] bool empty() const { return first_ == end_; }
  [[nodiscard]] unsigned size() const { return end_ - first_; }

  Item& operator[](unsigned index) { return items_[(first_ + index) & (capacity_ - 1)]; }
  const Item& operator[](unsigned index) const {
    return items_[(first_ + index) & (capacity_ - 1)];
  }
  Item& front() { return (*this)[0]; }
  [[nodiscard]] const Item& front() const { return (*this)[0]; }

  Item& push(const Item& item) {
    if (size() == capacity_) grow();
    return items_[end_++ & (capacity_ - 1)] = item;
  }
  void pop() { ++first_; }

 private:
  [[gnu::cold, gnu::noinline]] void grow() {
    const unsigned count = size();
    const unsigned capacity = std::max(2U, 2 * capacity_);
    auto items = std::make_unique<Item[]>(capacity);
    for (unsigned index = 0; index < count; ++index) items[index] = (*this)[index];
    items_ = std::move(items);
    capacity_ = capacity;
    first_ = 0;
    end_ = count;
  }

  std::unique_ptr<Item[]> items_;
  unsigned capacity_ = 0;  // a power of two, so the two positions may wrap
  unsigned first_ = 0;
  unsigned end_ = 0;
};

}  // namespace warploom
