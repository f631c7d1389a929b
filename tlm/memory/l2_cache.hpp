#pragma once

#include <deque>
#include <functional>
#include <vector>

#include "tlm/base/counters.hpp"
#include "tlm/base/cycle.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/base/ring.hpp"
#include "tlm/memory/answer_queue.hpp"
#include "tlm/memory/block_table.hpp"
#include "tlm/memory/l2_store.hpp"

namespace warploom {

// A partition's L2: sectored, write-back, and the place where atomics happen. A line gets its place
// when it is written or its data arrives. Whoever performs its transfers must keep those that share
// a byte in order.
class L2Cache {
 public:
  static constexpr unsigned kSectorBytes = 32;

  // A read or write of DRAM.
  struct Transfer : MemoryRequest {
    MemoryRequest* cause = nullptr;  // null for a write-back
    ByteMask mask = 0;               // the bytes that it moves
    bool isOutdated = false;         // its data has changed since it was taken
  };
  // Writes to DRAM at once, or returns false.
  using Writer = std::function<bool(MemoryRequest&)>;

  Probe<MemoryRequest, bool> lookedUp;  // a request that is accepted, and whether all of it hits

  explicit L2Cache(const Config& config);

  // False if the request must wait, with those behind it, until isRefusing() no longer holds. At
  // most memory.partition_requests may be unanswered.
  bool accept(MemoryRequest& request, Cycle now);
  [[nodiscard]] bool isRefusing() const {
    return isOutOfMisses_ || unsent_.size() >= shape_.misses;
  }

  [[nodiscard]] Cycle nextAnswerAt() const { return answers_.nextAt(); }
  MemoryRequest& takeAnswer() { return answers_.take(); }

  [[nodiscard]] bool hasTransfer() const { return !unsent_.empty(); }
  Transfer& takeTransfer();
  // One that is outdated must be performed again first.
  void complete(Transfer& transfer, Cycle now);

  // For untimed accesses, which count nothing and change no line's place. What is newer here than
  // in the DRAM; and taking in a write that also goes to the DRAM.
  PartialBlock newerBytes(std::uint64_t address);
  void update(std::uint64_t address, const MemoryRequest::Bytes& data, ByteMask mask);

  // Both only while every request has been answered. The first does at once what the write-backs
  // under way would do, and disables their bytes. The second drops every line; dirty bytes that
  // `write` cannot take become write-backs.
  void overtakeWriteBacks(const Writer& write);
  void empty(const Writer& write);

  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  using Block = L2Store::Block;

  struct Waiter {
    MemoryRequest* request;
    ByteMask bytes;
  };
  // It keeps its own copy of the block, whose line may be evicted before the fills arrive.
  struct Miss : PartialBlock {
    std::uint64_t block = 0;
    Miss* nextInTable = nullptr;
    ByteMask asked = 0;
    unsigned fills = 0;
    bool hasFailed = false;
    std::vector<Waiter> waiters;  // every request for the block, in order
  };

  [[nodiscard]] Miss* missAt(std::uint64_t address) const;
  Miss& openMiss(std::uint64_t address, const Block* block);
  void count(const Waiter& waiter, ByteMask present);
  void fetch(Miss& miss, MemoryRequest& cause, ByteMask sectors);
  void fill(const Transfer& transfer, Cycle now);
  void serve(const Waiter& waiter, Block* block, Cycle now);
  void answer(MemoryRequest& request, Cycle readyAt);
  Block& place(std::uint64_t address);
  void writeBack(const Block& block, const Writer& atOnce = {});
  Transfer& makeTransfer(MemoryRequest::Kind kind, std::uint64_t address, unsigned bytes,
                         MemoryRequest* cause);

  Config::L2 shape_;
  unsigned atomicCycles_;
  L2Store store_;
  Pool<Miss> missPool_;
  BlockTable<Miss> misses_;
  bool isOutOfMisses_ = false;
  Pool<Transfer> transfers_;
  Ring<Transfer*> unsent_;
  std::deque<Transfer*> writeBacks_;  // sent or not, oldest first
  AnswerQueue answers_;
  Cycle aluFreeAt_ = 0;
  Counters counters_;
};

}  // namespace warploom
