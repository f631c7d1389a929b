#pragma once

#include "tlm/base/cycle.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/ring.hpp"

namespace warploom {

// The requests that a cache has served, each until its cycle. They leave in the order they came.
class AnswerQueue {
 public:
  void push(MemoryRequest& request, Cycle at) { answers_.push({&request, at}); }

  [[nodiscard]] Cycle nextAt() const { return answers_.empty() ? kNever : answers_.front().at; }
  MemoryRequest& take() {
    MemoryRequest& request = *answers_.front().request;
    answers_.pop();
    return request;
  }

 private:
  struct Answer {
    MemoryRequest* request;
    Cycle at;
  };

  Ring<Answer> answers_;
};

}  // namespace warploom
