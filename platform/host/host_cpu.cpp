#include "platform/host/host_cpu.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

namespace warploom {

HostCpu::HostCpu(const sc_core::sc_module_name& name)
    : sc_module(name), socket("socket"), interrupt("interrupt") {
  SC_THREAD(run);
}

void HostCpu::read(std::uint32_t offset, std::span<std::uint32_t> words) {
  queue({.kind = Step::Kind::Read, .offset = offset, .toRead = words});
}

void HostCpu::write(std::uint32_t offset, std::span<const std::uint32_t> words) {
  queue({.kind = Step::Kind::Write, .offset = offset, .toWrite = {words.begin(), words.end()}});
}

void HostCpu::waitForInterrupt() {
  queue({.kind = Step::Kind::Wait});
}

bool HostCpu::accessInPlace(tlm::tlm_command command, std::uint64_t offset,
                            std::span<std::uint8_t> bytes) {
  constexpr std::size_t kLongest = 1 << 30;  // a payload's length has 32 bits
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  for (std::size_t done = 0; done < bytes.size(); done += kLongest) {
    payload.set_address(offset + done);
    payload.set_data_ptr(&bytes[done]);
    payload.set_data_length(std::min(kLongest, bytes.size() - done));
    if (socket->transport_dbg(payload) != payload.get_data_length()) return false;
  }
  return true;
}

void HostCpu::stopWaiting() {
  waiting_ = false;
  resume_.notify(sc_core::SC_ZERO_TIME);
}

void HostCpu::queue(Step step) {
  step.after = std::exchange(owed_, sc_core::SC_ZERO_TIME);
  steps_.push_back(std::move(step));
  resume_.notify(sc_core::SC_ZERO_TIME);
}

void HostCpu::run() {
  for (;;) {
    for (; !steps_.empty(); steps_.pop_front()) take(steps_.front());
    sc_core::sc_pause();
    wait(resume_);
  }
}

void HostCpu::take(Step& step) {
  if (step.after != sc_core::SC_ZERO_TIME) wait(step.after);
  switch (step.kind) {
    case Step::Kind::Read: access(tlm::TLM_READ_COMMAND, step.offset, step.toRead); break;
    case Step::Kind::Write: access(tlm::TLM_WRITE_COMMAND, step.offset, step.toWrite); break;
    case Step::Kind::Wait:
      waiting_ = true;
      while (waiting_ && !interrupt.read()) wait(interrupt.posedge_event() | resume_);
      waiting_ = false;
      break;
  }
}

void HostCpu::access(tlm::tlm_command command, std::uint32_t offset,
                     std::span<std::uint32_t> words) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(reinterpret_cast<unsigned char*>(words.data()));
  payload.set_data_length(words.size_bytes());
  payload.set_streaming_width(words.size_bytes());
  sc_core::sc_time delay = sc_core::SC_ZERO_TIME;
  socket->b_transport(payload, delay);
  if (delay != sc_core::SC_ZERO_TIME) wait(delay);
  if (payload.is_response_ok()) return;

  const std::string message = fmt::format("the GPU refused an access at offset {:#x}: {}", offset,
                                          payload.get_response_string());
  SC_REPORT_ERROR("/warploom/host", message.c_str());
}

}  // namespace warploom
