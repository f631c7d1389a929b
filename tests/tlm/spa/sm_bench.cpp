#include "tests/tlm/spa/sm_bench.hpp"

#include <cstring>
#include <deque>
#include <stdexcept>

#include "tlm/config/load.hpp"
#include "tlm/isa/encoding.hpp"
#include "tlm/spa/sm.hpp"
#include "tlm/spa/texture_unit.hpp"

namespace warploom::test {
namespace {

constexpr std::uint32_t kCode = 0x1000'0000;
constexpr std::uint32_t kLocal = 0x1004'0000;
constexpr std::uint32_t kMappedBytes = 0x10'0000;

std::vector<std::uint64_t> assemble(Code code) {
  code.push_back(op(isa::Opcode::Exit));
  std::vector<std::uint64_t> words;
  std::vector<isa::Pc> places;
  for (const isa::Instruction& instruction : code) {
    places.push_back(words.size());
    isa::encode(instruction, words);
  }
  words.clear();
  for (isa::Instruction& instruction : code) {
    for (isa::Operand& source : instruction.src) {
      if (source.kind == isa::OperandKind::Target && source.value != isa::kNoPc)
        source.value = places.at(source.value);
    }
    isa::encode(instruction, words);
  }
  return words;
}

}  // namespace

struct SmBench::Top : Clocked {
  Top(const sc_core::sc_module_name& name, std::unique_ptr<Chip> ownChip, SpMaker* spMaker)
      : Clocked(name, ownChip->shader),
        chip(std::move(ownChip)),
        sm("sm", *chip, 0, decoders, spMaker),
        textures("textures", *chip, 1, decoders.astc.get()),
        work("work", *this, {}),
        shading("shading", *this, {}),
        ports("memory") {
    // The response takes the last cycle of the latency.
    ports.init(Sm::kMemorySockets + 1, [this](const char* portName, std::size_t) {
      return new TargetPort<MemoryProtocol>(portName, *this,
                                            LinkShape::pipeline(kMemoryLatency - 1, 2));
    });
    work.bind(sm.work);
    shading.bind(sm.shading);
    for (unsigned i = 0; i < Sm::kMemorySockets; ++i) sm.memory[i].bind(ports[i]);
    sm.textures.bind(textures.inputs[0].operations);
    textures.memory.bind(ports[Sm::kMemorySockets]);
    for (auto& port : ports) {
      port.onBlocking = [this](MemoryRequest& request, sc_core::sc_time&) { perform(request); };
    }
  }

  Cycle tick(Cycle now) override {
    if (WorkItem* item = work.peekResponse(now)) {
      work.popResponse();
      if (item == &items.back()) sc_core::sc_pause();
      ++answered;
    }
    if (sent < items.size() && work.canSend(now)) work.send(items[sent++]);
    Cycle next = std::min(work.nextResponseAt(), sent < items.size() ? work.nextSendAt() : kNever);
    for (auto& port : ports) {
      if (MemoryRequest* request = port.peekRequest(now);
          request != nullptr && port.canRespond(now)) {
        port.popRequest();
        perform(*request);
        port.respond(*request);
      }
      next = std::min(next, std::max(port.nextRequestAt(), port.nextRespondAt()));
    }
    return next;
  }

  void perform(MemoryRequest& request) {
    if (request.address - kCode >= kMappedBytes) {
      request.fault = isa::FaultKind::Unmapped;
      return;
    }
    auto* bytes = reinterpret_cast<std::uint8_t*>(words.data()) + (request.address - kCode);
    for (unsigned i = 0; i < request.bytes; ++i) {
      if (request.kind == MemoryRequest::Kind::Read) {
        request.data[i] = bytes[i];
      } else if (request.enables[i] != 0) {
        bytes[i] = request.data[i];
      }
    }
  }

  [[nodiscard]] Counters counters() const { return sm.counters() += textures.inputs[0].counters; }

  std::unique_ptr<Chip> chip;
  Decoders decoders{chip->config};
  Sm sm;
  TextureUnit textures;
  InitiatorPort<WorkProtocol> work;
  InitiatorPort<WorkProtocol> shading;
  sc_core::sc_vector<TargetPort<MemoryProtocol>> ports;
  std::vector<std::uint32_t> words = std::vector<std::uint32_t>(kMappedBytes / 4);
  std::deque<WorkItem> items;
  std::size_t sent = 0;
  std::size_t answered = 0;
};

SmBench::SmBench(const std::vector<std::string>& settings, Mode mode, SpMaker* spMaker)
    : top_(std::make_unique<Top>("top", std::make_unique<Chip>(loadConfig("g80", settings), mode),
                                 spMaker)) {
  top_->sm.issued().attach([this](const isa::Warp&, const isa::Decoded&) {
    issueCycles_.push_back(top_->clock().now());
  });
  launch_.codeAddress = kCode;
  launch_.registersPerThread = 16;
  launch_.sharedBytes = 8192;
  launch_.localAddress = kLocal;
  launch_.localBytesPerThread = 64;
  launch_.constantsAddress = kConstants;
  launch_.constantsBytes = 0x1'0000;
}

SmBench::~SmBench() = default;

std::uint32_t& SmBench::word(std::uint32_t address) {
  return top_->words.at((address - kCode) / 4);
}

isa::Fault SmBench::run(const Code& code, unsigned threads) {
  const std::vector<std::uint64_t> words = assemble(code);
  std::memcpy(&word(kCode), words.data(), words.size() * isa::kWordBytes);
  launch_.codeWords = words.size();
  launch_.block.x = threads;
  top_->items.emplace_back().kind = WorkItem::Kind::InvalidateInstructions;
  top_->items.emplace_back().kind = WorkItem::Kind::InvalidateData;
  top_->textures.invalidateData();
  return runAgain();
}

isa::Fault SmBench::runAgain() {
  const Counters before = top_->counters();
  const Cycle start = top_->clock().now();
  issueCycles_.clear();
  top_->items.emplace_back().launch = &launch_;
  top_->items.emplace_back().kind = WorkItem::Kind::Drain;
  top_->wakeOnNextEdge();
  sc_core::sc_start(sc_core::sc_time(1, sc_core::SC_MS), sc_core::SC_EXIT_ON_STARVATION);
  if (top_->answered != top_->items.size()) throw std::runtime_error("the SM hangs");
  counters_ = top_->counters() - before;
  cycles_ = top_->clock().now() - start;
  return top_->items.back().fault;
}

Cycle SmBench::time(const Code& code, unsigned threads) {
  if (run(code, threads) || runAgain()) throw std::runtime_error("the code faults");
  return issueCycles_.back() - issueCycles_.front();
}

}  // namespace warploom::test
