// A memory and a host that keep the base protocol, as awkwardly as it allows.
#pragma once

#include <tlm_utils/simple_initiator_socket.h>

#include <random>
#include <span>
#include <tlm>
#include <vector>

#include "firmware/include/warploom/platform.h"
#include "tlm/base/payload_pool.hpp"

namespace warploom::test {

enum class Manner {
  Hasty,  // takes every shortcut in turn, and annotates its delays
  Slow,   // delays every phase, answers out of order, and waits in blocking calls
};

// The same in every run.
class Whims {
 public:
  unsigned below(unsigned limit) { return random_() % limit; }
  sc_core::sc_time delay() { return {static_cast<double>(below(3) * below(20)), sc_core::SC_NS}; }

 private:
  std::minstd_rand random_;
};

// A hasty one also offers DMI and debug transport. A slow one has neither.
class MemoryPeer : public sc_core::sc_module, private tlm::tlm_fw_transport_if<> {
 public:
  tlm::tlm_target_socket<> socket{"socket"};
  bool takesByteEnables = true;
  bool fails = false;
  unsigned burstBytes = 0;  // if set, it refuses all but whole, aligned bursts

  // Address 0 is at `base`. With none, addresses are this process's own.
  MemoryPeer(const sc_core::sc_module_name& name, Manner manner, void* base = nullptr);

 private:
  SC_HAS_PROCESS(MemoryPeer);
  using Payload = tlm::tlm_generic_payload;
  using Time = sc_core::sc_time;

  struct Pending {
    Payload* payload;
    Time notBefore;
  };

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, Time& delay) override;
  void b_transport(Payload& payload, Time& delay) override;
  unsigned transport_dbg(Payload& payload) override;
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override;

  tlm::tlm_sync_enum takeShortcut(Payload& payload, tlm::tlm_phase& phase, Time& delay);
  void endRequest();
  void answerLater(Payload& payload, const Time& delay);
  void respond();
  void endResponse();
  void perform(Payload& payload);
  void move(Payload& payload, const unsigned char* enables);
  [[nodiscard]] unsigned char* at(std::uint64_t address) const;

  Manner manner_;
  std::uintptr_t base_;
  Whims whims_;
  Payload* openRequest_ = nullptr;
  Payload* openResponse_ = nullptr;
  std::vector<Pending> pending_;
  sc_core::sc_event requestDue_;
  sc_core::sc_event changed_;
};

// What the driver runs on. Its calls must come from a thread.
class HostPeer : public sc_core::sc_module {
 public:
  tlm_utils::simple_initiator_socket<HostPeer> socket{"socket"};
  sc_core::sc_in<bool> interrupt{"interrupt"};

  HostPeer(const sc_core::sc_module_name& name, Manner manner);

  // Bus addresses are this process's own.
  WlPlatform platform();
  // A long access goes in several parts, which overlap.
  void access(tlm::tlm_command command, std::uint32_t offset, std::span<std::uint32_t> words);

 private:
  using Payload = tlm::tlm_generic_payload;
  using Time = sc_core::sc_time;

  void send(Payload& payload);
  tlm::tlm_sync_enum receive(Payload& payload, tlm::tlm_phase& phase, Time& delay);
  void endHeldResponse();
  void finish(Payload& payload, const Time& delay);
  bool waitForInterrupt();

  Manner manner_;
  Whims whims_;
  PayloadPool<> payloads_;
  Payload* open_ = nullptr;
  Payload* held_ = nullptr;
  std::vector<Payload*> finished_;
  Time latest_;
  sc_core::sc_event changed_;
};

}  // namespace warploom::test
