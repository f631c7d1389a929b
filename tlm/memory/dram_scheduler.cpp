#include "tlm/memory/dram_scheduler.hpp"

#include "tlm/memory/fcfs_scheduler.hpp"
#include "tlm/memory/fr_fcfs_scheduler.hpp"

namespace warploom {

std::unique_ptr<DramScheduler> makeDramScheduler(const Config::Dram& config) {
  if (config.scheduler == "fr_fcfs") return std::make_unique<FrFcfsScheduler>(config);
  if (config.scheduler == "fcfs") return std::make_unique<FcfsScheduler>(config);
  throw ConfigError("dram.scheduler: no scheduler is called \"" + config.scheduler + '"');
}

}  // namespace warploom
