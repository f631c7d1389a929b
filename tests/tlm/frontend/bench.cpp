#include "tests/tlm/frontend/bench.hpp"

#include <gtest/gtest.h>

#include <random>

#include "tlm/config/load.hpp"

namespace warploom::test {

double nanoseconds() {
  return sc_core::sc_time_stamp() / sc_core::sc_time(1, sc_core::SC_NS);
}

Bytes noise(std::size_t count) {
  Bytes bytes(count);
  std::generate(bytes.begin(), bytes.end(), std::minstd_rand(count));
  return bytes;
}

void Requester::perform(std::vector<MemoryRequest>& requests) {
  unsent_ = requests;
  unanswered_ = requests.size();
  wakeOnNextEdge();
  wait(done_);
}

Cycle Requester::tick(Cycle now) {
  for (; port.peekResponse(now) != nullptr; port.popResponse()) {
    if (--unanswered_ == 0) done_.notify(sc_core::SC_ZERO_TIME);
  }
  if (!unsent_.empty() && port.canSend(now)) {
    port.send(unsent_.front());
    unsent_ = unsent_.subspan(1);
  }
  return std::min(unsent_.empty() ? kNever : port.nextSendAt(), port.nextResponseAt());
}

Bench::Bench(const std::vector<std::string>& settings, Mode mode,
             const sc_core::sc_module_name& name)
    : sc_module(name), chip(loadConfig("g80", settings), mode) {
  cpu.register_nb_transport_bw(this, &Bench::backward);
  cpu.bind(frontEnd.registers);
  frontEnd.interrupt.bind(interrupt);
  frontEnd.reset.bind(reset);
  frontEnd.mmu.bind(*this);
  frontEnd.graphics.bind(*this);
  requester.port.bind(frontEnd.hostMemory);

  frontEnd.dma.bind(host.port);
  host.latency = [this](auto&) { return memoryLatency(); };
  host.serve = [this](auto& payload) { serveHost(payload); };

  frontEnd.window.bind(window.port);
  frontEnd.copies.bind(copies.port);
  for (auto* memory : {&window, &copies}) {
    memory->latency = [this](auto&) { return memoryLatency(); };
    memory->serve = [this](auto& request) { serveVideo(request); };
    memory->port.onDebug = [this](MemoryRequest& request) {
      serveVideo(request);
      return request.bytes;
    };
  }

  sms.init(chip.config.smCount(), [this](const char* smName, std::size_t) {
    return new Responder<WorkProtocol>(smName, chip.shader);
  });
  for (unsigned sm = 0; sm < sms.size(); ++sm) setUpSm(sm);
  SC_THREAD(main);
}

void Bench::setUpSm(unsigned sm) {
  frontEnd.sms[sm].bind(sms[sm].port);
  sms[sm].latency = [this, sm](const WorkItem& item) {
    arrivals.push_back({item.kind, sm, item.block, chip.core.now()});
    if (item.kind == WorkItem::Kind::Abort) sms[sm].hurry();
    return item.kind == WorkItem::Kind::Block ? blockCycles : 10;
  };
  sms[sm].serve = [this](WorkItem& item) {
    if (item.kind == WorkItem::Kind::Block && onBlockEnd) onBlockEnd(item);
  };
}

Cycle Bench::memoryLatency() {
  return scramble ? ++served_ * 7919 % 61 : 0;
}

void Bench::serveHost(tlm::tlm_generic_payload& payload) {
  if (payload.get_address() >= kMemoryBytes) {
    payload.set_response_status(tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return;
  }
  const unsigned char* enables = payload.get_byte_enable_ptr();
  for (unsigned i = 0; i < payload.get_data_length(); ++i) {
    std::uint8_t& cell = hostMemory.at(payload.get_address() + i);
    if (payload.is_read()) payload.get_data_ptr()[i] = cell;
    if (payload.is_write() && (enables == nullptr || enables[i] != 0)) {
      cell = payload.get_data_ptr()[i];
    }
  }
  payload.set_response_status(tlm::TLM_OK_RESPONSE);
}

void Bench::serveVideo(MemoryRequest& request) {
  EXPECT_LE(request.address % MemoryRequest::kMaxBytes + request.bytes, MemoryRequest::kMaxBytes);
  if (request.address >= kMemoryBytes) {
    request.fault = isa::FaultKind::Unmapped;
    return;
  }
  for (unsigned i = 0; i < request.bytes; ++i) {
    std::uint8_t& cell = videoMemory[request.address + i];
    if (request.kind == MemoryRequest::Kind::Read) {
      request.data[i] = cell;
    } else if (request.enables[i] != 0) {
      cell = request.data[i];
    }
  }
}

void Bench::setPageTableRoot(std::uint64_t address) {
  mmuCalls.push_back("root " + std::to_string(address));
}

void Bench::invalidateTlbs() {
  mmuCalls.emplace_back("invalidate");
}

tlm::tlm_sync_enum Bench::backward(tlm::tlm_generic_payload& /*payload*/, tlm::tlm_phase& phase,
                                   sc_core::sc_time& /*delay*/) {
  return onBackward(phase);
}

void Bench::run(std::function<void()> script) {
  script_ = std::move(script);
  sc_core::sc_start(1, sc_core::SC_SEC);
  EXPECT_TRUE(scriptEnded_);
}

void Bench::main() {
  script_();
  scriptEnded_ = true;
  sc_core::sc_pause();
}

tlm::tlm_response_status Bench::access(
    tlm::tlm_command command, std::uint64_t offset, Bytes& data,
    const std::function<void(tlm::tlm_generic_payload&)>& alter) {
  tlm::tlm_generic_payload payload;
  payload.set_command(command);
  payload.set_address(offset);
  payload.set_data_ptr(data.data());
  payload.set_data_length(data.size());
  payload.set_streaming_width(data.size());
  if (alter) alter(payload);
  sc_core::sc_time delay;
  cpu->b_transport(payload, delay);
  wait(delay);
  return payload.get_response_status();
}

std::uint32_t Bench::read(std::uint64_t offset) {
  Bytes data(4);
  EXPECT_EQ(access(tlm::TLM_READ_COMMAND, offset, data), tlm::TLM_OK_RESPONSE);
  std::uint32_t value = 0;
  std::memcpy(&value, data.data(), 4);
  return value;
}

void Bench::write(std::uint64_t offset, std::uint32_t value) {
  Bytes data(4);
  std::memcpy(data.data(), &value, 4);
  EXPECT_EQ(access(tlm::TLM_WRITE_COMMAND, offset, data), tlm::TLM_OK_RESPONSE);
}

void Bench::start(std::uint32_t ringWords) {
  ringWords_ = ringWords;
  put_ = 0;
  write(WL_REG_RING_LOW, kRing);
  write(WL_REG_RING_WORDS, ringWords);
  write(WL_REG_RING_PUT, 0);
  write(WL_REG_INTERRUPT_STATUS, ~0U);
  write(WL_REG_INTERRUPT_ENABLE, WL_INTERRUPTS_ALL);
  write(WL_REG_CONTROL, WL_CONTROL_RUN);
}

void Bench::restart() {
  write(WL_REG_CONTROL, 0);
  while (read(WL_REG_STATUS) != 0) continue;
  start(ringWords_);
}

void Bench::push(const Words& words) {
  for (const std::uint32_t word : words) {
    std::memcpy(&hostMemory[kRing + 4 * put_], &word, 4);
    put_ = (put_ + 1) % ringWords_;
  }
}

std::uint32_t Bench::finish() {
  push(WL_PACKET_FENCE, WlFencePacket{1});
  ringDoorbell();
  if (!interrupt.read()) wait(interrupt.posedge_event());
  write(WL_REG_INTERRUPT_STATUS, ~0U);
  return read(WL_REG_FAULT_KIND);
}

std::vector<Arrival> Bench::arrivalsOf(WorkItem::Kind kind) const {
  std::vector<Arrival> result = arrivals;
  std::erase_if(result, [&](const Arrival& arrival) { return arrival.kind != kind; });
  return result;
}

}  // namespace warploom::test
