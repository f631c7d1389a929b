// The front end between stand-ins for the host, the memory system and the SMs.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <cstring>
#include <functional>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "firmware/include/warploom/packets.h"
#include "firmware/include/warploom/registers.h"
#include "tests/support/driver_warnings.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/target_port.hpp"
#include "tlm/frontend/front_end.hpp"

namespace warploom::test {

using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;

// Serves each request `latency` cycles after taking it, so answers can overtake each other.
template <class Protocol>
class Responder : public Clocked {
 public:
  using Payload = typename Protocol::tlm_payload_type;

  TargetPort<Protocol> port{"port", *this, LinkShape{}};
  std::function<Cycle(Payload&)> latency;
  std::function<void(Payload&)> serve;
  std::size_t mostAtOnce = 0;

  Responder(const sc_core::sc_module_name& name, const ClockDomain& domain)
      : Clocked(name, domain) {
    port.onBlocking = [this](Payload& payload, sc_core::sc_time&) { serve(payload); };
  }

  // Makes everything taken so far due now.
  void hurry() {
    std::multimap<Cycle, Payload*> hurried;
    for (const auto& [cycle, payload] : due_) hurried.emplace(0, payload);
    due_ = hurried;
  }

 private:
  Cycle tick(Cycle now) override {
    if (Payload* payload = port.peekRequest(now)) {
      port.popRequest();
      const Cycle cycles = latency(*payload);
      due_.emplace(now + cycles, payload);
      mostAtOnce = std::max(mostAtOnce, due_.size());
    }
    if (!due_.empty() && due_.begin()->first <= now && port.canRespond(now)) {
      Payload& payload = *due_.extract(due_.begin()).mapped();
      serve(payload);
      port.respond(payload);
    }
    const Cycle next = due_.empty() ? kNever : std::max(due_.begin()->first, port.nextRespondAt());
    return std::min(next, port.nextRequestAt());
  }

  std::multimap<Cycle, Payload*> due_;
};

// Sends requests as the memory system would, as fast as they are taken.
class Requester : public Clocked {
 public:
  InitiatorPort<MemoryProtocol> port{"port", *this, LinkShape{}};

  Requester(const sc_core::sc_module_name& name, const ClockDomain& domain)
      : Clocked(name, domain) {}

  // Returns when all have been answered.
  void perform(std::vector<MemoryRequest>& requests);

 private:
  Cycle tick(Cycle now) override;

  std::span<MemoryRequest> unsent_;
  std::size_t unanswered_ = 0;
  sc_core::sc_event done_;
};

struct Arrival {
  WorkItem::Kind kind;
  unsigned sm;
  isa::Dim3 block;
  Cycle cycle;  // of the core clock
};

class Bench : public sc_core::sc_module,
              private MmuControl,
              private tlm::tlm_blocking_transport_if<RenderJob> {
 public:
  static constexpr std::uint64_t kMemoryBytes = 1 << 20;  // of each kind; nothing lies above
  static constexpr std::uint64_t kRing = 0xf'0000;

  DriverWarnings warnings;
  Chip chip;
  FrontEnd frontEnd{"front_end", chip};
  tlm_utils::simple_initiator_socket<Bench> cpu{"cpu"};
  sc_core::sc_signal<bool> interrupt{"interrupt"};
  sc_core::sc_signal<bool> reset{"reset"};
  Responder<tlm::tlm_base_protocol_types> host{"host", chip.link};
  Responder<MemoryProtocol> window{"window", chip.core};
  Responder<MemoryProtocol> copies{"copies", chip.core};
  Requester requester{"requester", chip.core};
  sc_core::sc_vector<Responder<WorkProtocol>> sms{"sms"};

  Bytes hostMemory = Bytes(kMemoryBytes);
  Bytes videoMemory = Bytes(kMemoryBytes);  // virtual addresses are physical ones
  bool scramble = false;                    // memories answer out of order
  Cycle blockCycles = 1000;                 // shader cycles
  std::function<void(WorkItem&)> onBlockEnd;
  std::vector<Arrival> arrivals;
  std::vector<std::string> mmuCalls;
  std::function<tlm::tlm_sync_enum(tlm::tlm_phase&)> onBackward;

  // A G80, but for the settings.
  explicit Bench(const std::vector<std::string>& settings = {}, Mode mode = Mode::Timed,
                 const sc_core::sc_module_name& name = "bench");

  // Runs the script as the host's thread. It must reach its end.
  void run(std::function<void()> script);

  tlm::tlm_response_status access(tlm::tlm_command command, std::uint64_t offset, Bytes& data,
                                  const std::function<void(tlm::tlm_generic_payload&)>& alter = {});
  std::uint32_t read(std::uint64_t offset);
  void write(std::uint64_t offset, std::uint32_t value);

  void start(std::uint32_t ringWords = 2048);
  void restart();
  void push(const Words& words);
  template <class Fields>
  void push(WlOpcode opcode, const Fields& fields) {
    Words words(1 + sizeof fields / 4, wlHeader(opcode, sizeof fields / 4));
    std::memcpy(&words[1], &fields, sizeof fields);
    push(words);
  }
  void ringDoorbell() { write(WL_REG_RING_PUT, put_); }
  // Adds a fence, rings, waits for the interrupt and returns FAULT_KIND.
  std::uint32_t finish();

  [[nodiscard]] std::vector<Arrival> arrivalsOf(WorkItem::Kind kind) const;

 private:
  SC_HAS_PROCESS(Bench);

  void b_transport(RenderJob& /*job*/, sc_core::sc_time& /*delay*/) override {}
  void setPageTableRoot(std::uint64_t address) override;
  void invalidateTlbs() override;
  void auditTlbs() override {}
  std::optional<std::uint64_t> takeStaleUse() override { return std::nullopt; }
  void main();
  Cycle memoryLatency();
  void serveHost(tlm::tlm_generic_payload& payload);
  void serveVideo(MemoryRequest& request);
  void setUpSm(unsigned sm);
  tlm::tlm_sync_enum backward(tlm::tlm_generic_payload&, tlm::tlm_phase& phase, sc_core::sc_time&);

  std::function<void()> script_;
  bool scriptEnded_ = false;
  std::uint32_t ringWords_ = 0;
  std::uint32_t put_ = 0;
  unsigned served_ = 0;
};

double nanoseconds();
Bytes noise(std::size_t count);

}  // namespace warploom::test
