// Sits between an initiator and a target, passes every call on, and notes what breaks the rules of
// TLM-2.0's base protocol (IEEE 1666-2011, clauses 14 and 15.2).
#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <tlm>
#include <vector>

namespace warploom::test {

class ProtocolChecker : public sc_core::sc_module,
                        private tlm::tlm_fw_transport_if<>,
                        private tlm::tlm_bw_transport_if<> {
 public:
  tlm::tlm_target_socket<> in{"in"};
  tlm::tlm_initiator_socket<> out{"out"};

  explicit ProtocolChecker(const sc_core::sc_module_name& name);

  // Call once the traffic has ended: what is still open or unreleased counts too.
  [[nodiscard]] std::set<std::string> violations() const;
  // The kinds of call and answer that have passed, such as "BEGIN_REQ: COMPLETED".
  [[nodiscard]] const std::set<std::string>& seen() const { return seen_; }

 private:
  using Payload = tlm::tlm_generic_payload;
  using Time = sc_core::sc_time;

  // What only the initiator may set. An interconnect may change the address.
  struct Attributes {
    explicit Attributes(const Payload& payload);
    bool operator==(const Attributes&) const = default;

    tlm::tlm_command command;
    const unsigned char* data;
    unsigned length;
    unsigned streamingWidth;
    std::vector<unsigned char> enables;
    std::vector<unsigned char> written;
  };
  struct Transaction {
    Attributes attributes;
    std::uint64_t serial;
    Time latest;
    unsigned phase = tlm::BEGIN_REQ;
  };
  enum class Path { Forward, Backward };

  tlm::tlm_sync_enum nb_transport_fw(Payload& payload, tlm::tlm_phase& phase, Time& delay) override;
  tlm::tlm_sync_enum nb_transport_bw(Payload& payload, tlm::tlm_phase& phase, Time& delay) override;
  void b_transport(Payload& payload, Time& delay) override;
  unsigned transport_dbg(Payload& payload) override;
  bool get_direct_mem_ptr(Payload& payload, tlm::tlm_dmi& dmi) override;
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

  tlm::tlm_sync_enum pass(Path path, Payload& payload, tlm::tlm_phase& phase, Time& delay);
  void enter(Payload& payload, unsigned phase, const Time& delay);
  void begin(Payload& payload, const Time& delay);
  void checkRequest(const Payload& payload);
  void checkResponse(const Payload& payload, const Attributes& sent);
  bool require(bool holds, const char* violation);

  std::map<const Payload*, Transaction> transactions_;
  const Payload* openRequest_ = nullptr;
  const Payload* openResponse_ = nullptr;
  std::uint64_t requests_ = 0;
  std::uint64_t latestAnswered_ = 0;
  // Each payload carries a copy until its memory manager takes it back.
  std::shared_ptr<int> token_ = std::make_shared<int>();
  std::set<std::string> violations_;
  std::set<std::string> seen_;
};

}  // namespace warploom::test
