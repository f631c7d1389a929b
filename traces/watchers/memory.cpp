#include <bit>

#include "tlm/memory/crossbar.hpp"
#include "tlm/memory/mmu.hpp"
#include "tlm/memory/partition.hpp"
#include "traces/watchers/queues.hpp"

namespace warploom {
namespace {

// In the order of the MMU's inputs, of which the graphics units' are the last.
std::vector<std::string> clientNames(const Scene& scene) {
  const Config& config = scene.gpu.config();
  std::vector<std::string> names(config.spa.tpcs);
  for (std::size_t tpc = 0; tpc < names.size(); ++tpc) names[tpc] = numbered("tpc", tpc);
  names.insert(names.end(), {"window", "copy", "constants"});
  if (!scene.showsGraphics) return names;
  names.emplace_back("assembler");
  for (unsigned rop = 0; rop < config.memory.partitions; ++rop)
    names.push_back(numbered("rop", rop));
  if (config.isTiled()) names.insert(names.end(), {"binner", "tile_reader"});
  return names;
}

void watchMmu(Scene& scene, const Mmu& mmu) {
  const std::vector<std::string> clients = clientNames(scene);
  const auto shownAs = [&scene](const std::string& name) {
    return [&scene, signal = scene.dump.bits(name, TransactionIds::kBits)](
               const MemoryRequest& request) { scene.dump.set(signal, scene.ids.of(request)); };
  };
  mmu.missed.attach(shownAs("gpu.mmu.tlb_miss"));
  mmu.walked.attach(shownAs("gpu.mmu.walk"));
  for (std::size_t i = 0; i < clients.size(); ++i) {
    watchRequests(scene, "gpu.mmu.from_" + clients.at(i), mmu.inputs[i].requests());
    watchResponses(scene, "gpu.mmu.for_" + clients.at(i), mmu.outputs[i].responses());
  }
  watchResponses(scene, "gpu.mmu.for_walker", mmu.tables.responses());
}

void watchCrossbar(Scene& scene, const Crossbar& crossbar) {
  const std::vector<std::string> clients = clientNames(scene);
  for (std::size_t i = 0; i < clients.size(); ++i) {
    watchRequests(scene, "gpu.crossbar.from_" + clients[i], crossbar.inputs[i].requests());
  }
  watchRequests(scene, "gpu.crossbar.from_walker",
                crossbar.inputs[crossbar.inputs.size() - 1].requests());
  for (std::size_t i = 0; i < crossbar.outputs.size(); ++i) {
    const bool isHost = i + 1 == crossbar.outputs.size();
    watchResponses(scene, "gpu.crossbar.from_" + (isHost ? "host" : numbered("partition", i)),
                   crossbar.outputs[i].responses());
  }
}

void watchPartition(Scene& scene, const Partition& partition, unsigned index) {
  const std::string scope = numbered("gpu.partition", index);
  const unsigned addressBits = std::bit_width(scene.gpu.config().videoMemoryBytes() - 1);
  watchRequests(scene, scope + ".from_crossbar", partition.socket.requests());
  partition.forwarded.attach(
      [&scene, index, out = TransactionSignals(scene, scope + ".out", addressBits)](
          const tlm::tlm_generic_payload& access, const MemoryRequest& request) {
        scene.ids.delegate(access, request);
        out.show(request);
        if (scene.focus.follows(scene.ids.of(request))) scene.focus.trip->partition = index;
        scene.ids.endIfLocal(request);
      });
  partition.textureCache().lookedUp.attach(
      [&scene, hit = scene.dump.bits(scope + ".texture_l2.hit", TransactionIds::kBits),
       miss = scene.dump.bits(scope + ".texture_l2.miss", TransactionIds::kBits)](
          const MemoryRequest& request, TextureL2::Outcome outcome) {
        scene.dump.set(outcome == TextureL2::Outcome::Hit ? hit : miss, scene.ids.of(request));
      });
  if (const L2Cache* l2 = partition.l2()) {
    l2->lookedUp.attach([&scene, hit = scene.dump.bits(scope + ".l2.hit", TransactionIds::kBits),
                         miss = scene.dump.bits(scope + ".l2.miss", TransactionIds::kBits)](
                            const MemoryRequest& request, const bool& isHit) {
      scene.dump.set(isHit ? hit : miss, scene.ids.of(request));
    });
  }
  watchDramAccesses(scene, scope + ".from_dram", partition.dram.responses());
}

}  // namespace

void watchMemory(Scene& scene) {
  const auto& mmu = findFirst<Mmu>(scene.gpu);
  watchMmu(scene, mmu);
  watchCrossbar(scene, findFirst<Crossbar>(*mmu.get_parent_object()));
  unsigned index = 0;
  for (const Partition* partition : findAll<Partition>(scene.gpu)) {
    watchPartition(scene, *partition, index++);
  }
}

}  // namespace warploom
