#pragma once

#include <memory>
#include <systemc>
#include <vector>

#include "tlm/base/cache_control.hpp"
#include "tlm/base/chip.hpp"
#include "tlm/base/counters.hpp"
#include "tlm/base/memory_protocol.hpp"
#include "tlm/base/work_protocol.hpp"

namespace warploom {

class ClusterNetwork;
class LineCache;
class SpMaker;
class Tpc;
struct Decoders;

// The streaming processor array. SM n is number n % spa.sms_per_tpc of TPC n / spa.sms_per_tpc.
class Spa : public sc_core::sc_module, public CacheControl {
 public:
  sc_core::sc_vector<WorkTargetSocket> work;         // one for each SM
  sc_core::sc_vector<WorkTargetSocket> shading;      // likewise
  sc_core::sc_vector<MemoryInitiatorSocket> memory;  // one for each TPC
  MemoryInitiatorSocket constants;  // the misses of the constant L3, in the core clock

  Spa(const sc_core::sc_module_name& name, const Chip& chip, SpMaker* spMaker);
  ~Spa() override;

  void invalidateData() override;
  void invalidateInstructions() override;

  // For each SM, with the cycles before chip.shader.now() accounted for.
  [[nodiscard]] std::vector<Counters> counters() const;
  // Of the caches that SMs share for constants and instructions.
  [[nodiscard]] Counters cacheCounters() const;
  [[nodiscard]] const LineCache& constantL3() const { return *constantL3_; }

 private:
  void addClusterNetworks(const Chip& chip);

  std::unique_ptr<Decoders> decoders_;
  sc_core::sc_vector<Tpc> tpcs_;
  std::unique_ptr<LineCache> constantL3_;
  std::vector<std::unique_ptr<ClusterNetwork>> networks_;  // with features.clusters, by GPC
};

}  // namespace warploom
