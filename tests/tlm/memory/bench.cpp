#include "tests/tlm/memory/bench.hpp"

#include <algorithm>
#include <cstring>

#include "tlm/config/load.hpp"

namespace warploom::test {

std::uint32_t Job::word() const {
  std::uint32_t value = 0;
  std::memcpy(&value, data.data(), sizeof value);
  return value;
}

void Job::setWord(std::uint32_t value) {
  std::memcpy(data.data(), &value, sizeof value);
}

Client::Client(const sc_core::sc_module_name& name, const ClockDomain& clock)
    : Clocked(name, clock), port("port", *this, {}) {
  SC_METHOD(workLate);
  sensitive << late_;
  dont_initialize();
}

Job& Client::submit(Kind kind, std::uint64_t address, unsigned bytes, std::uint64_t tag) {
  Job& job = jobs_.take();
  job.reset(kind, address, bytes);
  job.enables.fill(MemoryRequest::kEnabled);
  job.tag = tag;
  unsent_.push(&job);
  wakeOnNextEdge();
  return job;
}

Cycle Client::tick(Cycle now) {
  if (!runsLast) return work(now);
  late_.notify(sc_core::SC_ZERO_TIME);
  return kNever;
}

void Client::workLate() {
  wakeAt(std::max(work(clock().now()), clock().now() + 1));
}

Cycle Client::work(Cycle now) {
  if (!unsent_.empty() && port.canSend(now)) {
    unsent_.front()->sentAt = now;
    port.send(*unsent_.front());
    unsent_.pop();
    ++sent;
  }
  if (std::max(port.nextResponseAt(), takesResponseAt) <= now) {
    auto& job = static_cast<Job&>(*port.peekResponse(now));
    port.popResponse();
    job.answeredAt = lastResponseAt = now;
    takesResponseAt = now + responseInterval;
    if (onResponse) {
      onResponse(job);
    } else {
      responses.push_back(job);
    }
    jobs_.give(job);
  }
  return std::min(unsent_.empty() ? kNever : port.nextSendAt(),
                  std::max(port.nextResponseAt(), takesResponseAt));
}

Responder::Responder(const sc_core::sc_module_name& name, const ClockDomain& clock)
    : Clocked(name, clock), port("port", *this, {}) {
  port.onBlocking = [this](MemoryRequest& request, sc_core::sc_time&) { perform(request); };
  port.onDmi = [this](MemoryRequest& request, tlm::tlm_dmi& dmi) {
    dmi.set_dmi_ptr(bytes.data());
    dmi.set_start_address(0);
    dmi.set_end_address(kBytes - 1);
    dmi.allow_read_write();
    return request.address < kBytes;
  };
}

Cycle Responder::tick(Cycle now) {
  const auto nextAt = [&] {
    return std::max({port.nextRequestAt(), port.nextRespondAt(), opensAt});
  };
  if (nextAt() <= now) {
    MemoryRequest& request = *port.peekRequest(now);
    port.popRequest();
    perform(request);
    static_cast<MemoryRequest&>(served.emplace_back()) = request;
    if (readsTags) served.back().tag = static_cast<Job&>(request).tag;
    served.back().answeredAt = now;
    port.respond(request);
  }
  return nextAt();
}

void Responder::perform(MemoryRequest& request) {
  if (request.address >= kBytes) {
    request.fault = isa::FaultKind::BusError;
  } else if (request.kind == Kind::Read) {
    std::memcpy(request.data.data(), &bytes[request.address], request.bytes);
  } else {
    std::memcpy(&bytes[request.address], request.data.data(), request.bytes);
  }
}

Bench::Bench(const std::string& gpu, const std::vector<std::string>& settings)
    : chip(loadConfig(gpu, settings)),
      memory(sc_core::sc_gen_unique_name("memory"), chip, chip.config.spa.tpcs, 1),
      tpcs(sc_core::sc_gen_unique_name("tpc"), chip.config.spa.tpcs,
           [&](const char* tpc, std::size_t) { return new Client(tpc, chip.shader); }),
      frontEnd(sc_core::sc_gen_unique_name("front_end"), chip.core),
      host(sc_core::sc_gen_unique_name("host"), chip.core) {
  for (std::size_t i = 0; i < tpcs.size(); ++i) tpcs[i].port.bind(memory.shaderPorts[i]);
  frontEnd.port.bind(memory.corePorts[0]);
  memory.host.bind(host.port);
}

void Bench::start() {
  if (!sc_core::sc_start_of_simulation_invoked()) sc_core::sc_start(sc_core::SC_ZERO_TIME);
  memory.mmuControl->setPageTableRoot(kRoot);
}

std::uint64_t Bench::map(std::uint64_t address, std::uint64_t physical, unsigned level,
                         std::uint64_t flags) {
  std::uint64_t table = kRoot;
  for (unsigned above = WL_PAGE_TABLE_ROOT_LEVEL; above > level; --above) {
    const std::uint64_t entry = wl_pte_location(table, above, address);
    if (peek(entry) == 0) {
      poke(entry, wl_pte_for_table(nextTable_));
      nextTable_ += WL_PAGE_TABLE_BYTES;
    }
    table = peek(entry) & WL_PTE_ADDRESS;
  }
  const std::uint64_t entry = wl_pte_location(table, level, address);
  poke(entry, wl_pte_for_page(physical, flags));
  return entry;
}

void Bench::mapLargePages(std::uint64_t address, std::uint64_t physical, std::uint64_t bytes) {
  for (std::uint64_t offset = 0; offset < bytes; offset += WL_LARGE_PAGE_BYTES) {
    map(address + offset, physical + offset, WL_LARGE_PAGE_LEVEL);
  }
}

std::uint64_t Bench::peek(std::uint64_t physical) {
  MemoryRequest request;
  request.reset(Kind::Read, physical, 8);
  request.isPhysical = true;
  frontEnd.port->transport_dbg(request);
  std::uint64_t value = 0;
  std::memcpy(&value, request.data.data(), 8);
  return value;
}

void Bench::poke(std::uint64_t physical, std::uint64_t value) {
  MemoryRequest request;
  request.reset(Kind::Write, physical, 8);
  request.isPhysical = true;
  request.enables.fill(MemoryRequest::kEnabled);
  std::memcpy(request.data.data(), &value, 8);
  frontEnd.port->transport_dbg(request);
}

Job Bench::timed(Kind kind, std::uint64_t address, std::uint32_t value) {
  tpcs[0].responses.clear();
  tpcs[0].submit(kind, address, 4).setWord(value);
  sc_core::sc_start();
  return tpcs[0].responses.at(0);
}

Job Bench::blocking(Kind kind, std::uint64_t address, std::uint32_t value) {
  Job job;
  job.reset(kind, address, 4);
  job.enables.fill(MemoryRequest::kEnabled);
  job.setWord(value);
  sc_core::sc_time delay;
  tpcs[0].port->b_transport(job, delay);
  return job;
}

namespace {

constexpr std::uint64_t kSource = 0x1000'0000;
constexpr unsigned kHalfWarpBytes = 64;
constexpr unsigned kBlockBytes = 1024;

}  // namespace

Stream::Stream(Bench& bench, Shape shape)
    : bench_(bench),
      shape_(shape),
      cursors_(bench.tpcs.size()),
      startedAt_(sc_core::sc_time_stamp()) {
  bench.mapLargePages(kSource, WL_LARGE_PAGE_BYTES, shape.distance + shape.bytes);
  for (unsigned tpc = 0; tpc < bench.tpcs.size(); ++tpc) {
    bench.tpcs[tpc].onResponse = [this, tpc](const Job& job) {
      moved_ += job.fault == isa::FaultKind::None ? job.bytes : 0;
      finishedAt_ = sc_core::sc_time_stamp();
      if (job.kind != Kind::Read) return;
      if (shape_.writes) {
        bench_.tpcs[tpc].submit(Kind::Write, job.tag + shape_.distance, job.bytes).data = job.data;
      }
      readNext(tpc);
    };
  }
  for (unsigned read = 0; read < shape.readsPerTpc; ++read) {
    for (unsigned tpc = 0; tpc < bench.tpcs.size(); ++tpc) readNext(tpc);
  }
}

void Stream::readNext(unsigned tpc) {
  std::uint64_t& cursor = cursors_[tpc];
  if (cursor % kBlockBytes == 0) {
    if (nextBlock_ >= shape_.bytes) return;
    cursor = kSource + nextBlock_;
    nextBlock_ += kBlockBytes;
  }
  bench_.tpcs[tpc].submit(Kind::Read, cursor, kHalfWarpBytes, cursor);
  cursor += kHalfWarpBytes;
}

double Stream::gigabytesPerSecond() const {
  return static_cast<double>(moved_) / (finishedAt_ - startedAt_).to_seconds() / 1e9;
}

}  // namespace warploom::test
