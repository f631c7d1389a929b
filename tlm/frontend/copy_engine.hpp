#pragma once

#include <span>

#include "tlm/base/counters.hpp"
#include "tlm/base/engine.hpp"
#include "tlm/base/initiator_port.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/frontend/jobs.hpp"
#include "tlm/frontend/realigner.hpp"

namespace warploom {

// Copies and fills. A job ends when its last write has been acknowledged, or at its first fault.
class CopyEngine : public Engine<CopyJob> {
 public:
  InitiatorPort<MemoryProtocol> memory;  // for virtual addresses
  InitiatorPort<MemoryProtocol> host;    // for bus addresses
  sc_core::sc_in<bool> abort;

  // Each gives its time, which in fast mode lies ahead of the simulation's.
  Probe<CopyJob, sc_core::sc_time> copyStarted;
  Probe<CopyJob, sc_core::sc_time> copyFinished;

  CopyEngine(const sc_core::sc_module_name& name, const Chip& chip);

  void b_transport(CopyJob& job, sc_core::sc_time& delay) override;

  [[nodiscard]] const Counters& counters() const { return counters_; }

 private:
  using Port = InitiatorPort<MemoryProtocol>;

  Port& portFor(Place place) { return place.space == Place::Space::Bus ? host : memory; }
  void aim(Piece& piece, MemoryRequest::Kind kind, std::uint64_t offset, unsigned bytes) const;
  void account(const Piece& piece);

  // Timed mode.
  Cycle advance(Cycle now) override;
  void takeResponses(Port& port, Cycle now);
  [[nodiscard]] bool wantsToRead() const;
  [[nodiscard]] bool wantsToWrite() const;
  [[nodiscard]] unsigned nextWriteBytes() const;
  void sendRead();
  void sendWrite();

  // Fast mode. Each move returns the bytes that it dealt with.
  void runUntimed(sc_core::sc_time& delay);
  std::span<std::uint8_t> direct(Place place, MemoryRequest::Kind kind, std::uint64_t wanted);
  std::uint64_t moveDirectly(std::uint64_t offset);
  unsigned moveByTransport(std::uint64_t offset, sc_core::sc_time& delay);

  CopyJob* job_ = nullptr;
  std::uint64_t read_ = 0;  // bytes asked for
  std::uint64_t written_ = 0;
  std::uint64_t faultOffset_ = 0;
  Realigner buffer_;
  Pool<Piece> pieces_;
  Counters counters_;
};

}  // namespace warploom
