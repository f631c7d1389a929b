#pragma once

#include <boost/smart_ptr/intrusive_ptr.hpp>

#include "tlm/base/pool.hpp"

namespace warploom::graphics {

template <class Item>
using Ref = boost::intrusive_ptr<Item>;

// What a pooled item inherits so that several stages can hold it. The last gives it back.
template <class Item>
class Counted {
 public:
  static Ref<Item> takeFrom(Pool<Item>& pool) {
    Item& item = pool.take();
    item.home_ = &pool;
    return &item;
  }

  // NOLINTBEGIN(readability-identifier-naming): Boost calls them so
  friend void intrusive_ptr_add_ref(Item* item) { ++item->holders_; }
  friend void intrusive_ptr_release(Item* item) {
    if (--item->holders_ == 0) item->home_->give(*item);
  }
  // NOLINTEND(readability-identifier-naming)

 private:
  friend Item;
  Counted() = default;

  Pool<Item>* home_ = nullptr;
  unsigned holders_ = 0;
};

}  // namespace warploom::graphics
