// The links between the pipeline's stages, and what goes over them.
#pragma once

#include "tlm/base/initiator_port.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/graphics/unit.hpp"

namespace warploom::graphics {

// Only the first two phases: an item is handed on, and nothing comes back.
template <class Item>
struct StreamProtocol {
  using tlm_payload_type = Item;
  using tlm_phase_type = tlm::tlm_phase;
};

template <class Item>
class StreamIn : public TargetPort<StreamProtocol<Item>> {
 public:
  StreamIn(const char* name, Unit& owner)
      : TargetPort<StreamProtocol<Item>>(name, owner, {.capacity = Item::kQueue}), owner_(owner) {}

  Item* front() {
    return owner_.due(this->nextRequestAt()) ? this->peekRequest(owner_.now()) : nullptr;
  }
  Item take() {
    Item item = std::move(*this->peekRequest(owner_.now()));
    this->popRequest();
    owner_.noteMove();
    return item;
  }

 private:
  Unit& owner_;
};

template <class Item>
class StreamOut : public InitiatorPort<StreamProtocol<Item>> {
 public:
  StreamOut(const char* name, Unit& owner)
      : InitiatorPort<StreamProtocol<Item>>(name, owner, {}), owner_(owner) {}

  bool isFree() { return owner_.due(this->nextSendAt()); }
  void put(Item item) {
    owner_.noteMove();
    this->send(items_[sent_++ % items_.size()] = std::move(item));
  }

 private:
  Unit& owner_;
  std::array<Item, Item::kQueue + 1> items_;  // those in the receiver's queue, and one outside it
  std::size_t sent_ = 0;
};

enum class Mark : std::uint8_t { None, EndOfTile, EndOfFrame };

// What every item of work has: it is work or else a mark, and it is for one area of the screen.
struct Placed {
  Mark mark = Mark::None;
  Rectangle tile{0, 0, WL_MAX_TARGET_SIZE, WL_MAX_TARGET_SIZE};
  unsigned tileNumber = 0;
};

struct Primitives : Placed {
  static constexpr unsigned kQueue = 2;
  Ref<PrimitiveBatch> batch{};
};

struct ShapeItem : Placed {
  static constexpr unsigned kQueue = 16;
  Ref<Shape> shape{};
  Ref<PrimitiveBatch> batch{};  // that it came from
  Corners corners{};
  bool startsPrimitive = false;
};

// A shape's samples in one block.
struct Fragments : Placed {
  static constexpr unsigned kQueue = 32;
  Ref<Shape> shape{};
  int x = 0, y = 0;  // of the block's lower left pixel
  Coverage coverage{};
};

struct Done {
  static constexpr unsigned kQueue = 1;
};

}  // namespace warploom::graphics
