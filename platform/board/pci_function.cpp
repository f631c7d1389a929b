#include "platform/board/pci_function.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "platform/board/memory_map.hpp"
#include "tlm/frontend/mistakes.hpp"

namespace warploom::board {
namespace {

constexpr double kResetNanoseconds = 100;
constexpr unsigned kPatientCompletions = 100;

std::span<unsigned char> dataOf(const tlm::tlm_generic_payload& access) {
  return {access.get_data_ptr(), access.get_data_length()};
}

const char* verbOf(const tlm::tlm_generic_payload& access) {
  return access.is_write() ? "write" : "read";
}

bool isForGpu(const tlm::tlm_generic_payload& access) {
  return kGpuFunction.holds(access.get_address(), access.get_data_length());
}

bool asksForReset(unsigned offset, std::span<const unsigned char> data) {
  return AddressRange{offset, data.size()}.holds(WL_PCI_REG_AF_CONTROL, 1) &&
         (data[WL_PCI_REG_AF_CONTROL - offset] & WL_PCI_AF_CONTROL_RESET) != 0;
}

}  // namespace

PciFunction::PciFunction(const sc_core::sc_module_name& name) : sc_module(name) {
  ecam.register_b_transport(this, &PciFunction::accessEcam);
  ecam.register_transport_dbg(this, &PciFunction::readEcam);
  window.register_b_transport(this, &PciFunction::accessWindow);
  window.register_transport_dbg(this, &PciFunction::debugWindow);
  dma.register_b_transport(this, &PciFunction::transportDma);
  dma.register_nb_transport_fw(this, &PciFunction::forwardDma);
  dma.register_transport_dbg(this, &PciFunction::debugDma);
  dma.register_get_direct_mem_ptr(this, &PciFunction::grantDmi);
  upstream.register_nb_transport_bw(this, &PciFunction::answerDma);
  upstream.register_invalidate_direct_mem_ptr(this, &PciFunction::invalidateDmi);
  SC_METHOD(updateInterrupt);
  sensitive << interrupt;
}

// A configuration access lies within one aligned word.
void PciFunction::accessEcam(tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  if (refuseIrregular(access)) return;
  if (access.get_address() % 4 + access.get_data_length() > 4) {
    access.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    return;
  }
  access.set_response_status(tlm::TLM_OK_RESPONSE);
  performInStep(delay, [this, &access] {
    readEcam(access);
    if (!isForGpu(access)) return;
    const unsigned offset = access.get_address() - kGpuFunction.base;
    configured(offset, access);
    if (access.is_write()) configure(offset, dataOf(access));
  });
}

unsigned PciFunction::readEcam(tlm::tlm_generic_payload& access) {
  if (!access.is_read()) return 0;
  if (isForGpu(access)) {
    space_.read(access.get_address() - kGpuFunction.base, dataOf(access));
  } else {
    std::ranges::fill(dataOf(access), 0xff);
  }
  return access.get_data_length();
}

void PciFunction::configure(unsigned offset, std::span<const unsigned char> data) {
  const bool wasMaster = space_.commands(WL_PCI_COMMAND_BUS_MASTER);
  space_.write(offset, data);
  if (asksForReset(offset, data)) {
    reset.set(true);
    wait(kResetNanoseconds, sc_core::SC_NS);
    reset.set(false);
    space_ = {};
  }
  // Refusals of DMI lapse along with grants.
  if (wasMaster != space_.commands(WL_PCI_COMMAND_BUS_MASTER)) invalidateDmi(0, ~sc_dt::uint64{0});
  updateInterrupt();
}

void PciFunction::updateInterrupt() {
  space_.showInterrupt(interrupt.read());
  inta.set(interrupt.read() && !space_.commands(WL_PCI_COMMAND_INTERRUPT_DISABLE));
  if (!interrupt.read()) completions_ = 0;
}

// The GPU itself notices a handler that reads its registers and acknowledges nothing.
void PciFunction::noteCompletion() {
  if (!interrupt.read() || ++completions_ != kPatientCompletions) return;
  warn("unacknowledged-interrupt",
       fmt::format("the interrupt has stayed high through {} completions at the PLIC; the handler "
                   "must write the pending bits, as ones, to INTERRUPT_STATUS",
                   kPatientCompletions));
}

void PciFunction::accessWindow(tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  const std::uint64_t offset = access.get_address();
  const auto decoded = space_.decode(kPciWindow.base + offset, access.get_data_length());
  if (!decoded) {
    if (refuseIrregular(access)) return;
    performInStep(delay, [this, &access] { answerUnclaimed(access); });
    return;
  }
  toldOfDma_ = false;
  if (access.is_read()) completions_ = 0;
  access.set_address(*decoded);
  forwarding(access);
  registers->b_transport(access, delay);
  access.set_address(offset);
}

unsigned PciFunction::debugWindow(tlm::tlm_generic_payload& access) {
  const std::uint64_t offset = access.get_address();
  const auto decoded = space_.decode(kPciWindow.base + offset, access.get_data_length());
  if (!decoded) return 0;
  access.set_address(*decoded);
  const unsigned done = registers->transport_dbg(access);
  access.set_address(offset);
  return done;
}

// A master abort, which a host bridge hides from its CPU.
void PciFunction::answerUnclaimed(tlm::tlm_generic_payload& access) {
  if (access.is_read()) std::ranges::fill(dataOf(access), 0xff);
  access.set_response_status(tlm::TLM_OK_RESPONSE);
  const std::string message = fmt::format(
      "a {} at {:#010x} {}, because {}", verbOf(access), kPciWindow.base + access.get_address(),
      access.is_write() ? "was dropped" : "gave all ones",
      space_.commands(WL_PCI_COMMAND_MEMORY)
          ? "no BAR holds that address"
          : "memory space is off: set bit 1 of the PCI COMMAND register");
  warn("unclaimed-access", message);
}

void PciFunction::transportDma(tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  if (!refuseDma(access)) upstream->b_transport(access, delay);
}

tlm::tlm_sync_enum PciFunction::forwardDma(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                                           sc_core::sc_time& delay) {
  if (phase == tlm::BEGIN_REQ && refuseDma(access)) return tlm::TLM_COMPLETED;
  return upstream->nb_transport_fw(access, phase, delay);
}

tlm::tlm_sync_enum PciFunction::answerDma(tlm::tlm_generic_payload& access, tlm::tlm_phase& phase,
                                          sc_core::sc_time& delay) {
  return dma->nb_transport_bw(access, phase, delay);
}

unsigned PciFunction::debugDma(tlm::tlm_generic_payload& access) {
  return upstream->transport_dbg(access);
}

bool PciFunction::grantDmi(tlm::tlm_generic_payload& access, tlm::tlm_dmi& dmi) {
  return space_.commands(WL_PCI_COMMAND_BUS_MASTER) && upstream->get_direct_mem_ptr(access, dmi);
}

void PciFunction::invalidateDmi(sc_dt::uint64 first, sc_dt::uint64 last) {
  dma->invalidate_direct_mem_ptr(first, last);
}

// One mistake can refuse hundreds of requests, and gets one warning.
bool PciFunction::refuseDma(tlm::tlm_generic_payload& access) {
  if (space_.commands(WL_PCI_COMMAND_BUS_MASTER)) return false;
  access.set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  if (std::exchange(toldOfDma_, true)) return true;
  const std::string message = fmt::format(
      "the GPU's DMA {} at {:#010x} was refused, because bus mastering is off: set bit 2 of the "
      "PCI COMMAND register",
      verbOf(access), access.get_address());
  warn("dma-without-bus-mastering", message);
  return true;
}

// A polling loop makes the same mistake without end.
void PciFunction::warn(const std::string& name, std::string explanation) {
  unsigned& count = warnings_[name];
  if (count == Mistakes::kRepeats) return;
  if (++count == Mistakes::kRepeats) explanation += " (no more of this kind will be reported)";
  SC_REPORT_WARNING(("/warploom/driver/" + name).c_str(), explanation.c_str());
}

}  // namespace warploom::board
