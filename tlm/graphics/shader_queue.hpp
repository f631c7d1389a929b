#pragma once

#include <cstring>
#include <deque>

#include "tlm/base/initiator_port.hpp"
#include "tlm/graphics/unit.hpp"

namespace warploom::graphics {

// One warp's work, from a stage to the distributor and back.
struct ShaderJob {
  void reset(const Draw& owner, const isa::Launch& shader, WarpBytes size) {
    draw = &owner;
    launch = &shader;
    bytes = size;
    buffer.assign(size.input + size.output, 0);
  }

  [[nodiscard]] std::uint32_t word(std::size_t index) const {
    std::uint32_t value = 0;
    std::memcpy(&value, &buffer[4 * index], sizeof value);
    return value;
  }
  void setWord(std::size_t index, std::uint32_t value) {
    std::memcpy(&buffer[4 * index], &value, sizeof value);
  }

  const Draw* draw = nullptr;
  const isa::Launch* launch = nullptr;
  unsigned lanes = 0;
  WarpBytes bytes;
  std::vector<std::uint8_t> buffer;  // the warp's shared memory
  bool isShaded = false;
};

struct ShaderProtocol {
  using tlm_payload_type = ShaderJob;
  using tlm_phase_type = tlm::tlm_phase;
};

// A stage's warps, from their opening until it has used their results. They end in any order, and
// the stage sees them in their own.
template <class Job>
class ShaderQueue {
 public:
  InitiatorPort<ShaderProtocol> port;

  ShaderQueue(Unit& owner, unsigned capacity)
      : port("shaders", owner, {}), owner_(owner), capacity_(capacity) {}

  [[nodiscard]] bool isEmpty() const { return jobs_.empty(); }
  [[nodiscard]] bool hasRoom() const { return jobs_.size() < capacity_; }
  Job& open() {
    Job& job = *jobs_.emplace_back(&pool_.take());
    job.isShaded = false;
    owner_.noteMove();
    return job;
  }

  // Sends the next job if `prepare` says that it is ready, and takes in what has come back.
  template <class Prepare>
  void exchange(Prepare prepare) {
    if (sent_ < jobs_.size() && owner_.due(port.nextSendAt()) && prepare(*jobs_[sent_])) {
      port.send(*jobs_[sent_++]);
      owner_.noteMove();
    }
    while (owner_.due(port.nextResponseAt())) {
      port.peekResponse(owner_.now())->isShaded = true;
      port.popResponse();
      owner_.noteMove();
    }
  }

  // The job at that position from the oldest, if it has come back.
  Job* shaded(std::size_t position = 0) {
    return position < sent_ && jobs_[position]->isShaded ? jobs_[position] : nullptr;
  }
  void pop() {
    pool_.give(*jobs_.front());
    jobs_.pop_front();
    --sent_;
    owner_.noteMove();
  }

 private:
  Unit& owner_;
  unsigned capacity_;
  Pool<Job> pool_;
  std::deque<Job*> jobs_;
  std::size_t sent_ = 0;
};

}  // namespace warploom::graphics
