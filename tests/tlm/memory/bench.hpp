// Stand-ins for what surrounds the memory system.
#pragma once

#include <functional>
#include <queue>
#include <string>
#include <vector>

#include "firmware/include/warploom/page_table.h"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/memory/memory_system.hpp"

namespace warploom::test {

using Kind = MemoryRequest::Kind;

struct Job : MemoryRequest {
  std::uint64_t tag = 0;
  Cycle sentAt = 0;
  Cycle answeredAt = 0;

  [[nodiscard]] std::uint32_t word() const;
  void setWord(std::uint32_t value);
};

// Sends what it is given, in order, one request a cycle.
class Client : public Clocked {
 public:
  InitiatorPort<MemoryProtocol> port;

  Client(const sc_core::sc_module_name& name, const ClockDomain& clock);

  // All bytes are enabled. The caller may fill in the rest.
  Job& submit(Kind kind, std::uint64_t address, unsigned bytes, std::uint64_t tag = 0);

  std::function<void(const Job&)> onResponse;  // unset, responses are kept
  std::vector<Job> responses;
  unsigned sent = 0;
  Cycle lastResponseAt = 0;
  Cycle takesResponseAt = 0;
  unsigned responseInterval = 1;
  bool runsLast = false;  // works a delta cycle after everything else on its edge

 private:
  SC_HAS_PROCESS(Client);

  Cycle tick(Cycle now) override;
  Cycle work(Cycle now);
  void workLate();

  Pool<Job> jobs_;
  std::queue<Job*> unsent_;
  sc_core::sc_event late_;
};

// A small memory that answers one request a cycle, from a given cycle on.
class Responder : public Clocked {
 public:
  static constexpr std::uint64_t kBytes = 0x4000;

  TargetPort<MemoryProtocol> port;

  Responder(const sc_core::sc_module_name& name, const ClockDomain& clock);

  std::vector<std::uint8_t> bytes = std::vector<std::uint8_t>(kBytes);
  std::vector<Job> served;
  Cycle opensAt = 0;
  bool readsTags = false;  // for requests that come from a Client unchanged

 private:
  Cycle tick(Cycle now) override;
  void perform(MemoryRequest& request);
};

// A memory system with a client for each TPC, one in the core clock, and a host.
class Bench {
 public:
  static constexpr std::uint64_t kRoot = 0x1000;

  explicit Bench(const std::string& gpu, const std::vector<std::string>& settings = {});

  // Every bench must exist by then. Sets an empty page table.
  void start();

  // Returns where the entry lies. Tables are taken from the first 2 MiB.
  std::uint64_t map(std::uint64_t address, std::uint64_t physical, unsigned level,
                    std::uint64_t flags = WL_PTE_WRITABLE);
  void mapLargePages(std::uint64_t address, std::uint64_t physical, std::uint64_t bytes);
  std::uint64_t peek(std::uint64_t physical);
  void poke(std::uint64_t physical, std::uint64_t value);

  // One timed request from the first TPC, with nothing else going on.
  Job timed(Kind kind, std::uint64_t address, std::uint32_t value = 0);
  Job blocking(Kind kind, std::uint64_t address, std::uint32_t value = 0);

  Chip chip;
  MemorySystem memory;
  sc_core::sc_vector<Client> tpcs;
  Client frontEnd;
  Responder host;

 private:
  std::uint64_t nextTable_ = kRoot + WL_PAGE_TABLE_BYTES;
};

// The traffic of a coalesced CUDA copy: TPCs take blocks of the source in turn, read them a
// half-warp at a time, and write each piece to the destination when it has arrived.
class Stream {
 public:
  struct Shape {
    std::uint64_t bytes = 2 << 20;
    unsigned readsPerTpc = 64;
    bool writes = true;
    std::uint64_t distance = 16 << 20;  // from the source to the destination
  };

  Stream(Bench& bench, Shape shape);

  // Once the simulation has run dry.
  [[nodiscard]] double gigabytesPerSecond() const;

 private:
  void readNext(unsigned tpc);

  Bench& bench_;
  Shape shape_;
  std::uint64_t nextBlock_ = 0;
  std::vector<std::uint64_t> cursors_;
  std::uint64_t moved_ = 0;
  sc_core::sc_time startedAt_, finishedAt_;
};

}  // namespace warploom::test
