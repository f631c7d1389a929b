#include <algorithm>
#include <memory>

#include "tlm/base/rtl_signals.hpp"
#include "tlm/spa/cluster_port.hpp"
#include "tlm/spa/spa.hpp"
#include "tlm/spa/tpc.hpp"
#include "traces/watchers/queues.hpp"

namespace warploom {
namespace {

constexpr unsigned kWarpBits = 6;

// The names are the statistics', without "cycles_". The first is what an SM starts with.
constexpr auto kCauses = std::to_array<std::pair<Counter, const char*>>({
    {Counter::CyclesIdle, "idle"},
    {Counter::CyclesIssuing, "issuing"},
    {Counter::CyclesSpBusy, "sp_busy"},
    {Counter::CyclesSfuBusy, "sfu_busy"},
    {Counter::CyclesDpBusy, "dp_busy"},
    {Counter::CyclesSharedBusy, "shared_busy"},
    {Counter::CyclesLsuBusy, "lsu_busy"},
    {Counter::CyclesConstantBusy, "constant_busy"},
    {Counter::CyclesDependency, "dependency"},
    {Counter::CyclesBranch, "branch"},
    {Counter::CyclesMemory, "memory"},
    {Counter::CyclesConstantMiss, "constant_miss"},
    {Counter::CyclesFetch, "fetch"},
    {Counter::CyclesBarrier, "barrier"},
    {Counter::CyclesTextureBusy, "texture_busy"},
    {Counter::CyclesTexture, "texture"},
    {Counter::CyclesTensorBusy, "tensor_busy"},
    {Counter::CyclesRegistersBusy, "registers_busy"},
});
static_assert(kCauses.size() == 1 + static_cast<std::size_t>(kLastCycleCounter) -
                                    static_cast<std::size_t>(kFirstCycleCounter));

std::size_t valueOf(Counter cause) {
  return std::ranges::find(kCauses, cause, &std::pair<Counter, const char*>::first) -
         kCauses.begin();
}

// Which warp's instruction a scheduler, or a unit, took last.
class IssueSignals {
 public:
  IssueSignals(Dump& dump, const ClockDomain& clock, const std::string& scope)
      : dump_(dump),
        clock_(clock),
        issue_(dump.bits(scope + ".issue", 1)),
        warp_(dump.bits(scope + ".warp", kWarpBits)),
        opcode_(dump.enumeration(scope + ".opcode", opcodeWords())) {}

  void show(const isa::Warp& warp, const isa::Decoded& decoded) const {
    dump_.pulse(issue_, 1, sc_core::sc_time_stamp(), clock_.edge(clock_.now() + 1));
    dump_.set(warp_, warp.slot);
    dump_.set(opcode_, 1 + static_cast<unsigned>(decoded.instruction.opcode));
  }

 private:
  static std::vector<std::string> opcodeWords() {
    std::vector<std::string> words{"none"};
    for (unsigned opcode = 0; opcode < static_cast<unsigned>(isa::Opcode::Count); ++opcode) {
      words.emplace_back(isa::info(static_cast<isa::Opcode>(opcode)).name);
    }
    return words;
  }

  Dump& dump_;
  const ClockDomain& clock_;
  Signal issue_, warp_, opcode_;
};

void watchIssue(Scene& scene, Sm& sm, isa::WarpMask slots, const std::string& scope) {
  Dump& dump = scene.dump;
  const IssueSignals issue(dump, sm.clock(), scope);
  const Signal block = dump.bits(scope + ".block", 48);
  const Signal pc = dump.bits(scope + ".pc", 24);
  const Signal text = dump.bits(scope + ".instruction", InstructionTexts::kBits);
  const Signal active = dump.bits(scope + ".active", scene.gpu.config().sm.warpSize);
  sm.issued().attach([=, &scene, &dump](const isa::Warp& warp, const isa::Decoded& decoded) {
    if ((slots & isa::bit(warp.slot)) == 0) return;
    const isa::Launch& launch = *warp.block->launch;
    issue.show(warp, decoded);
    dump.set(block,
             launch.stage == isa::Stage::Compute ? numberOf(warp.block->index, launch.grid) : 0);
    dump.set(pc, std::uint64_t{decoded.pc} * isa::kWordBytes);
    if (text) dump.set(text, scene.texts.numberOf(launch, decoded));
    dump.set(active, warp.path.active);
    if (!scene.focus.issueAt && dump.isRecording() && (pc || scene.focus.anySmWillDo)) {
      scene.focus.issueAt = sc_core::sc_time_stamp().value();
    }
  });
}

void watchShading(Scene& scene, Sm& sm, const std::string& scope) {
  Dump& dump = scene.dump;
  const Signal stage =
      dump.enumeration(scope + ".stage", {"none", "compute", "vertex", "geometry", "pixel"});
  const Signal draw = dump.bits(scope + ".draw", kDrawBits);
  sm.issued().attach([=, &dump](const isa::Warp& warp, const isa::Decoded&) {
    const isa::Stage kind = warp.block->launch->stage;
    dump.set(stage, 1 + static_cast<unsigned>(kind));
    if (kind != isa::Stage::Compute) dump.set(draw, warp.block->index.x);
  });
  watchWork(scene, scope + ".from_graphics", sm.shading.requests());
}

void watchStalls(Scene& scene, const Sm& sm, const CycleAccount& account,
                 const std::string& scope) {
  Dump& dump = scene.dump;
  std::vector<std::string> words(kCauses.size());
  for (const auto& [cause, word] : kCauses) words[valueOf(cause)] = word;
  const Signal stall = dump.enumeration(scope + ".stall", words);
  const Signal residents = dump.bits(scope + ".resident_warps", kWarpBits + 1);
  account.described.attach([=, &dump, &gpu = scene.gpu, &clock = sm.clock()](
                               Cycle issuingUntil, Counter cause, unsigned warps) {
    if (gpu.mode() != Mode::Timed) return;
    dump.set(stall, valueOf(Counter::CyclesIssuing));
    dump.set(stall, valueOf(cause), clock.edge(std::max(issuingUntil, clock.now())));
    dump.set(residents, warps);
  });
}

void watchUnit(Dump& dump, const Sm& sm, const Dispatcher::Units& user,
               const Dispatcher::Port& port, const std::string& scope) {
  const Resource resource = port.resource();
  const ClockDomain& clock = sm.clock();
  port.sent.attach([issue = IssueSignals(dump, clock, scope)](const WarpOperation& operation) {
    issue.show(*operation.warp, *operation.decoded);
  });
  const Signal busy = dump.bits(scope + ".busy", 1);
  if (!busy) return;
  user.occupied.attach(
      [=, &dump, &clock, known = Cycle{0}](const Occupations& occupations) mutable {
        const Cycle until = occupations[resource].until;
        if (until == known) return;
        // An end that was announced may have been put off.
        for (const Cycle cycle : {clock.now(), std::exchange(known, until), until}) {
          if (cycle < clock.now() || cycle == kNever) continue;
          dump.set(busy, cycle < until ? 1 : 0, clock.edge(cycle));
        }
      });
}

// The transactions of an LSU or a TMA. Returns the signal of those that come back.
template <class Unit>
Signal watchTraffic(Scene& scene, const Unit& unit, const std::string& scope) {
  Dump& dump = scene.dump;
  const TransactionSignals out(scene, scope + ".out", scene.gpu.config().features.addressBits);
  const Signal warp = dump.bits(scope + ".out.warp", kWarpBits);
  const Signal back = dump.bits(scope + ".back", TransactionIds::kBits);
  const Signal inFlight = dump.bits(scope + ".in_flight", 16);
  const auto count = std::make_shared<unsigned>();
  unit.sent.attach([=, &dump](const MemoryRequest& request, const WarpOperation& operation) {
    out.show(request);
    dump.set(warp, operation.warp->slot);
    dump.set(inFlight, ++*count);
  });
  unit.memory.responses().left.attach([=, &scene, &dump](const auto& entry) {
    dump.set(back, scene.ids.of(*entry.payload));
    dump.set(inFlight, --*count);
  });
  return back;
}

void watchLsu(Scene& scene, const Lsu& lsu, unsigned sm, const std::string& scope) {
  const Signal back = watchTraffic(scene, lsu, scope);
  Focus& focus = scene.focus;
  lsu.sent.attach([=, &scene, &focus](const MemoryRequest& request, const WarpOperation&) {
    if (focus.trip || !scene.dump.isRecording() || !(back || focus.anySmWillDo)) return;
    focus.trip = {
        .id = scene.ids.of(request), .sm = sm, .sentAt = sc_core::sc_time_stamp().value()};
  });
  lsu.memory.responses().left.attach([&scene, &focus](const auto& entry) {
    if (focus.follows(scene.ids.of(*entry.payload)))
      focus.trip->backAt = sc_core::sc_time_stamp().value();
  });
  watchResponses(scene, scope + ".from_port", lsu.memory.responses());
  if (back) focus.anySmWillDo = false;
}

void watchTma(Scene& scene, const Tma& tma, const std::string& scope) {
  Dump& dump = scene.dump;
  watchTraffic(scene, tma, scope);
  tma.queued.attach([&dump, queued = dump.bits(scope + ".queued", 11)](unsigned instructions) {
    dump.set(queued, instructions);
  });
  watchResponses(scene, scope + ".from_port", tma.memory.responses());
}

void watchL1(Dump& dump, const Lsu& lsu, unsigned addressBits, const std::string& scope) {
  const Signal outcome =
      dump.enumeration(scope + ".outcome", {"none", "hit", "miss", "merge", "store", "bypass"});
  const Signal address = dump.bits(scope + ".address", addressBits);
  const Signal warp = dump.bits(scope + ".warp", kWarpBits);
  lsu.lookedUp.attach(
      [=, &dump, &clock = lsu.clock()](const Lsu::LookUp& lookUp, const WarpOperation& operation) {
        const sc_core::sc_time at = clock.edge(lookUp.cycle);
        dump.pulse(outcome, 1 + static_cast<unsigned>(lookUp.outcome), at,
                   clock.edge(lookUp.cycle + 1));
        dump.set(address, lookUp.address, at);
        dump.set(warp, operation.warp->slot, at);
      });
  lsu.openFills.attach(
      [&dump, mshrs = dump.bits(scope + ".mshrs", 13)](unsigned count) { dump.set(mshrs, count); });
}

// The only scheduler of an SM has no scope of its own.
void watchScheduler(Scene& scene, Sm& sm, unsigned index, const std::string& smScope) {
  const Config& config = scene.gpu.config();
  const unsigned count = config.sm.schedulers;
  const std::string scope = count == 1 ? smScope : numbered(smScope + ".scheduler", index);
  const Scheduler& scheduler = sm.pipeline().scheduler(index);
  watchIssue(scene, sm, scheduler.slots, scope);
  watchStalls(scene, sm, scheduler.account, scope);

  const Dispatcher::Units& units = scheduler.units;
  const auto watch = [&](const Dispatcher::Port& port, const char* name) {
    if (port.isShared() && index != 0) return;
    watchUnit(scene.dump, sm, units, port, (port.isShared() ? smScope : scope) + name);
  };
  watch(*units.sp, ".sp");
  if (const std::vector arrays = findAll<RtlSignals>(sm); !arrays.empty())
    watchRtl(scene, *arrays[index], sm.clock(), scope + ".sp.rtl");
  if (units.integer != units.sp) watch(*units.integer, ".integer");
  watch(*units.sfu, ".sfu");
  watch(*units.dp, ".dp");
  if (config.features.tensorCores) watch(*units.tensor, ".tensor");
}

void watchSm(Scene& scene, Sm& sm, unsigned index, const std::string& scope) {
  const Dispatcher& dispatcher = sm.dispatcher();
  for (unsigned each = 0; each < dispatcher.units().size(); ++each)
    watchScheduler(scene, sm, each, scope);
  watchWork(scene, scope + ".from_distributor", sm.work.requests());
  if (scene.showsGraphics) watchShading(scene, sm, scope);

  const Dispatcher::Units& anyUser = dispatcher.units().front();
  watchUnit(scene.dump, sm, anyUser, dispatcher.shared, scope + ".shared");
  watchUnit(scene.dump, sm, anyUser, dispatcher.lsu, scope + ".lsu");
  watchLsu(scene, sm.lsu(), index, scope + ".lsu");
  if (scene.gpu.config().features.bulkCopy) {
    watchUnit(scene.dump, sm, anyUser, dispatcher.bulk, scope + ".tma");
    watchTma(scene, findFirst<Tma>(sm), scope + ".tma");
  }
  if (const Config& config = scene.gpu.config(); config.l1.bytes != 0)
    watchL1(scene.dump, sm.lsu(), config.features.addressBits, scope + ".l1");
  if (scene.gpu.config().features.clusters) {
    watchWork(scene, scope + ".cluster.requests", sm.clusterPort().in.requests());
    watchWork(scene, scope + ".cluster.responses", sm.clusterPort().out.responses());
    watchWork(scene, scope + ".cluster.tma_responses", sm.tma().peers->responses());
  }
  watchUnit(scene.dump, sm, anyUser, dispatcher.constants, scope + ".constant_cache");
  for (const ReadOnlyCache* cache : findAll<ReadOnlyCache>(sm)) {
    watchResponses(scene, scope + "." + cache->basename() + ".from_l2", cache->memory.responses());
  }
}

void watchTextureUnit(Scene& scene, const TextureUnit& unit, unsigned firstSm,
                      const std::string& scope) {
  Dump& dump = scene.dump;
  const Signal fetches = dump.bits(scope + ".fetches", 9);
  for (const auto& [probe, stage] :
       {std::pair{&unit.addressing, ".address"}, {&unit.filtering, ".filter"}}) {
    const Signal start = dump.bits(scope + stage + ".start", 1);
    const Signal sm = dump.bits(scope + stage + ".sm", 10);
    const Signal warp = dump.bits(scope + stage + ".warp", kWarpBits);
    probe->attach([=, &dump, &clock = unit.clock()](unsigned input, const WarpOperation& operation,
                                                    unsigned inUnit) {
      dump.pulse(start, 1, sc_core::sc_time_stamp(), clock.edge(clock.now() + 1));
      dump.set(sm, firstSm + input);
      dump.set(warp, operation.warp->slot);
      dump.set(fetches, inUnit);
    });
  }
  unit.sent.attach(
      [out = TransactionSignals(scene, scope + ".out", scene.gpu.config().features.addressBits)](
          const MemoryRequest& request) { out.show(request); });
  watchResponses(scene, scope + ".from_port", unit.memory.responses());
}

void watchLineCache(Scene& scene, const LineCache& cache, const std::string& scope,
                    const std::vector<std::string>& clients, const std::string& behind) {
  cache.lookedUp.attach([&scene, hit = scene.dump.bits(scope + ".hit", TransactionIds::kBits),
                         miss = scene.dump.bits(scope + ".miss", TransactionIds::kBits)](
                            const MemoryRequest& request, const bool& isHit) {
    scene.dump.set(isHit ? hit : miss, scene.ids.of(request));
  });
  for (std::size_t i = 0; i < clients.size(); ++i)
    watchRequests(scene, scope + ".from_" + clients[i], cache.inputs[i].requests());
  watchResponses(scene, scope + ".from_" + behind, cache.memory.responses());
}

// Returns how many SMs it has. A fast core's input makes no timed requests.
unsigned watchTpc(Scene& scene, const Tpc& tpc, unsigned firstSm, const std::string& scope) {
  const auto& port = findFirst<Crossbar>(tpc);
  watchTextureUnit(scene, tpc.textureUnit(), firstSm, scope + ".texture");
  const std::string inTpc = scope + ".";
  const std::string inPort = scope + ".port.from_";
  std::vector<std::string> caches;
  unsigned count = 0;
  for (Sm* sm : findAll<Sm>(tpc)) {
    const std::string name = numbered("sm", firstSm + count);
    watchSm(scene, *sm, firstSm + count, inTpc + name);
    if (scene.gpu.config().features.bulkCopy) {
      watchRequests(scene, (inPort + name).append("_tma"),
                    port.inputs[Tpc::inputOfTma(count, tpc.sms().size())].requests());
    }
    watchRequests(scene, (inPort + name).append("_lsu"),
                  port.inputs[count++ * Tpc::kInputsPerSm].requests());
    caches.insert(caches.end(), {name + "_constant_cache", name + "_instruction_cache"});
  }
  watchRequests(scene, scope + ".port.from_texture",
                port.inputs[count * Tpc::kInputsPerSm].requests());
  watchResponses(scene, scope + ".port.from_mmu", port.outputs[0].responses());
  watchLineCache(scene, tpc.constantL2(), scope + ".constant_l2", caches, "l3");
  return count;
}

}  // namespace

void watchSpa(Scene& scene) {
  const auto forget = [&scene](const auto&) { scene.texts.forgetAddresses(); };
  scene.gpu.kernelStarted().attach(forget);
  scene.gpu.frameStarted().attach(forget);
  scene.dump.clock("gpu.clock.shader", findFirst<Sm>(scene.gpu).clock());
  std::vector<std::string> tpcs;
  unsigned sms = 0;
  for (const Tpc* tpc : findAll<Tpc>(scene.gpu)) {
    tpcs.push_back(numbered("tpc", tpcs.size()));
    sms += watchTpc(scene, *tpc, sms, "gpu." + tpcs.back());
  }
  watchLineCache(scene, findFirst<Spa>(scene.gpu).constantL3(), "gpu.constant_l3", tpcs, "mmu");
}

}  // namespace warploom
