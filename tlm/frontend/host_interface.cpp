#include "tlm/frontend/host_interface.hpp"

#include <mutex>

#include "tlm/base/payload_pool.hpp"

namespace warploom {
namespace {

bool isInWindow(const tlm::tlm_generic_payload& access) {
  return access.get_address() >= WL_WINDOW_OFFSET;
}

}  // namespace

HostInterface::HostInterface(const sc_core::sc_module_name& name, const Chip& chip,
                             RegisterFile& registers, Mistakes& mistakes, unsigned dmaClients)
    : sc_module(name),
      socket("socket"),
      interrupt("interrupt"),
      link("link", chip, dmaClients),
      window("window", chip, LinkShape{}),
      chip_(chip),
      registers_(registers),
      checker_(registers, mistakes),
      turn_("turn") {
  socket.register_b_transport(this, &HostInterface::transport);
  socket.register_transport_dbg(this, &HostInterface::debug);
  SC_THREAD(driveInterrupt);
  sensitive << registers.changed();
}

void HostInterface::transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  wait(delay);
  delay = sc_core::SC_ZERO_TIME;
  const std::lock_guard lock(turn_);

  // A refused read carries no data, and a refused write is cut short.
  const tlm::tlm_response_status verdict = check(access);
  const bool accepted = verdict == tlm::TLM_OK_RESPONSE;
  const unsigned dataBytes = accepted ? access.get_data_length() : 0;
  link.crossToDevice(access.is_write() ? dataBytes : 0);
  waitCycles(1 + chip_.config.clock.synchroniserCycles);
  access.set_response_status(accepted ? perform(access) : verdict);
  accessed(access);
  if (!accepted) checker_.explainRefusal(access);
  if (access.is_read()) {
    link.crossToHost(dataBytes);
  } else {
    waitCycles(1);
  }
}

// Of the registers, only INJECT can be written this way: writing it sets nothing in motion.
unsigned HostInterface::debug(tlm::tlm_generic_payload& access) {
  if (access.get_address() >= WL_SHARED_DRAM_OFFSET) return accessInPlace(access);
  // A debug call need not set the attributes that it does not use.
  tlm::tlm_generic_payload plain;
  setPlainAccess(plain, access.get_command(), access.get_address(), access.get_data_ptr(),
                 access.get_data_length());
  if (check(plain) != tlm::TLM_OK_RESPONSE || (!plain.is_read() && !plain.is_write())) return 0;
  if (isInWindow(plain)) {
    Burst burst = burstOf(plain);
    if (plain.is_write()) windowWritten();
    return window.debug(burst);
  }
  if (plain.is_write() && plain.get_address() != WL_REG_INJECT) return 0;
  registers_.perform(plain);
  if (plain.is_write()) registers_.settle(WL_REG_INJECT);
  return plain.get_data_length();
}

unsigned HostInterface::accessInPlace(const tlm::tlm_generic_payload& access) {
  if (!chip_.config.memory.sharedWithCpu || (!access.is_read() && !access.is_write())) return 0;
  Burst burst = burstOf(access);
  burst.place.address = access.get_address() - WL_SHARED_DRAM_OFFSET;
  if (access.is_write()) windowWritten();
  return window.debug(burst);
}

tlm::tlm_response_status HostInterface::check(const tlm::tlm_generic_payload& access) const {
  const unsigned bytes = access.get_data_length();
  if (access.get_byte_enable_ptr() != nullptr) return tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE;
  if (bytes == 0 || access.get_streaming_width() < bytes) return tlm::TLM_BURST_ERROR_RESPONSE;
  if (!isInWindow(access)) return registers_.check(access);

  const std::uint64_t offset = access.get_address() - WL_WINDOW_OFFSET;
  const std::uint64_t memoryBytes = chip_.config.videoMemoryBytes();
  const bool inside = offset < WL_WINDOW_BYTES && offset + bytes <= WL_WINDOW_BYTES &&
                      burstOf(access).place.address < memoryBytes;
  return inside ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE;
}

tlm::tlm_response_status HostInterface::perform(tlm::tlm_generic_payload& access) {
  if (!isInWindow(access)) {
    checker_.inspect(access);
    registers_.perform(access);
  } else if (access.get_command() != tlm::TLM_IGNORE_COMMAND) {
    Burst burst = burstOf(access);
    sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
    window.b_transport(burst, delay);
    wait(delay);
    if (access.is_write()) windowWritten();
    if (burst.fault != isa::FaultKind::None) return tlm::TLM_GENERIC_ERROR_RESPONSE;
  }
  return tlm::TLM_OK_RESPONSE;
}

Burst HostInterface::burstOf(const tlm::tlm_generic_payload& access) const {
  const std::uint64_t start = std::uint64_t{registers_[WL_REG_WINDOW]} * WL_WINDOW_BYTES;
  return {.kind = access.is_write() ? MemoryRequest::Kind::Write : MemoryRequest::Kind::Read,
          .place = {start + access.get_address() - WL_WINDOW_OFFSET, Place::Space::Video},
          .data = {access.get_data_ptr(), access.get_data_length()}};
}

void HostInterface::waitCycles(unsigned cycles) {
  wait(chip_.core.until(chip_.core.now() + cycles));
}

// The line rises after the link's flight time. It falls at once, so that it is low by the time that
// the write which acknowledges it returns.
void HostInterface::driveInterrupt() {
  for (;;) {
    setInterrupt(false);
    while (registers_.pendingInterrupts() == 0) wait();
    wait(link.latency());
    while (registers_.pendingInterrupts() != 0) {
      setInterrupt(true);
      wait();
    }
  }
}

void HostInterface::setInterrupt(bool level) {
  interrupt.write(level);
  interruptDriven(level);
}

}  // namespace warploom
