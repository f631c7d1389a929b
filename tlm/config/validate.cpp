#include <fmt/format.h>

#include <algorithm>

#include "tlm/config/instances.hpp"
#include "tlm/config/load.hpp"
#include "tlm/config/occupancy.hpp"
#include "tlm/config/setting.hpp"
#include "tlm/isa/instruction.hpp"
#include "tlm/policy/catalogue.hpp"

namespace warploom {
namespace {

template <class... Values>
void require(bool holds, fmt::format_string<const Values&...> complaint, const Values&... values) {
  if (!holds) throw ConfigError("impossible combination: " + fmt::format(complaint, values...));
}

// Loading mends a choice's capitals. In a field that was set by hand, they would match nothing.
void validateKey(const Key& key) {
  const Value given = valueOf(key);
  assign(key, given);
  if (const Value stored = valueOf(key); stored != given) {
    throw ConfigError(fmt::format("{} must be spelt '{}', not '{}'", key.name,
                                  std::get<std::string>(stored), std::get<std::string>(given)));
  }
}

void validateCache(std::string_view section, const CacheConfig& cache) {
  require(cache.bytes % (cache.lineBytes * cache.ways) == 0,
          "{0}.bytes ({1}) is not a multiple of {0}.line_bytes ({2}) times {0}.ways ({3})", section,
          cache.bytes, cache.lineBytes, cache.ways);
}

void validateSm(const Config& c) {
  for (const auto& [key, lanes] : {std::pair("sm.sp_lanes", c.sm.spLanes),
                                   {"sm.integer_lanes", c.sm.integerLanes},
                                   {"sm.dp_lanes", c.sm.dpLanes}}) {
    require(lanes <= c.sm.warpSize * c.sm.schedulers,
            "{} ({}) is more than sm.warp_size ({}) for each of sm.schedulers ({})", key, lanes,
            c.sm.warpSize, c.sm.schedulers);
  }
  require(c.sm.spLanes % c.sm.schedulers == 0,
          "sm.sp_lanes ({}) cannot be divided among sm.schedulers ({})", c.sm.spLanes,
          c.sm.schedulers);
  require(registerBudget(c, 1) >= 4,
          "sm.registers ({}) cannot give one warp four registers a thread, with sm.register_unit "
          "({}) and sm.warp_granularity ({})",
          c.sm.registers, c.sm.registerUnit, c.sm.warpGranularity);
  const unsigned arguments =
      c.shared.holdsArguments ? isa::kParameterOffset + c.limits.parameterBytes : 0;
  require(footprintOf(c, {.sharedBytes = arguments}).sharedBytes <= c.shared.bytes,
          "shared.bytes ({}) cannot hold a block's arguments, with limits.parameter_bytes ({}), "
          "shared.unit ({}) and shared.reserved_bytes ({})",
          c.shared.bytes, c.limits.parameterBytes, c.shared.unit, c.shared.reservedBytes);
  validateCache("l1", c.l1);
  validateCache("instruction_cache", c.instructionCache);
  validateCache("constant_cache", c.constantCache);
  validateCache("constant_l2", c.constantL2);
  validateCache("constant_l3", c.constantL3);
}

void validateTextures(const Config& c) {
  validateCache("texture_l1", c.textureL1);
  validateCache("texture_l2", c.textureL2);
  require(c.textureL2.lineBytes >= c.textureL1.lineBytes,
          "texture_l2.line_bytes ({}) is less than texture_l1.line_bytes ({})",
          c.textureL2.lineBytes, c.textureL1.lineBytes);
}

void validateMemory(const Config& c) {
  validateCache("l2", c.l2);
  require(c.host.dramGbPerS == 0 || c.memory.sharedWithCpu,
          "host.dram_gb_per_s ({}) needs memory.shared_with_cpu, or the CPU has a DRAM of its own",
          c.host.dramGbPerS);
  for (const auto& [key, entries] : {std::pair("mmu.l2_entries", c.mmu.l2Entries),
                                     {"mmu.texture_l2_entries", c.mmu.textureL2Entries}}) {
    require(entries % c.mmu.l2Ways == 0, "{} ({}) is not a multiple of mmu.l2_ways ({})", key,
            entries, c.mmu.l2Ways);
  }
  require(c.dram.burstLength >= c.dram.transfers,
          "dram.burst_length ({}) is less than dram.transfers ({})", c.dram.burstLength,
          c.dram.transfers);
  require(c.dram.banks % c.dram.bankGroups == 0,
          "dram.banks ({}) cannot be divided among dram.bank_groups ({})", c.dram.banks,
          c.dram.bankGroups);
  require(c.dram.tRc >= c.dram.tRas, "dram.t_rc ({}) is shorter than dram.t_ras ({})", c.dram.tRc,
          c.dram.tRas);
  require(c.dram.tRas >= c.dram.tRcd, "dram.t_ras ({}) is shorter than dram.t_rcd ({})",
          c.dram.tRas, c.dram.tRcd);
  require(c.dram.busBits / 8 * c.dram.burstLength <= c.dram.rowBytes,
          "a burst of dram.burst_length ({}) times dram.bus_bits ({}) is more than dram.row_bytes "
          "({})",
          c.dram.burstLength, c.dram.busBits, c.dram.rowBytes);
  // A refresh may wait for the longest access, and must leave time for another to start.
  const unsigned longestTransfer = std::max(c.dram.burstLength, 128 * 8 / c.dram.busBits);
  const unsigned longestRest =
      c.dram.tCcdL * std::max(1U, 128 * 8 / c.dram.busBits / c.dram.burstLength);
  const unsigned betweenActivates = std::max({c.dram.tRrd, c.dram.tRrdL, c.dram.tFaw});
  const unsigned accessAndRefresh = c.dram.tRc + betweenActivates + longestRest + c.dram.tRcd +
                                    c.dram.tCl + c.dram.tWl + longestTransfer + c.dram.tWtr +
                                    c.dram.tRtw + c.dram.tWr + c.dram.tRtp + c.dram.tRp +
                                    c.dram.tRfc;
  require(c.dram.tRefi > accessAndRefresh,
          "dram.t_refi ({}) leaves no time between refreshes: with dram.t_rfc ({}) and the other "
          "timings, it must be more than {}",
          c.dram.tRefi, c.dram.tRfc, accessAndRefresh);
}

}  // namespace

void validate(const Config& config) {
  if (config.policies) {
    const std::string complaint = complaintAboutNames(*config.policies);
    if (!complaint.empty()) throw ConfigError(complaint);
  }
  Config copy = config;
  for (const Key& key : keysOf(copy)) validateKey(key);
  validateSm(config);
  validateTextures(config);
  validateMemory(config);
  require(config.graphics.vertexSms < config.smCount(),
          "graphics.vertex_sms ({}) leaves none of the {} SMs for pixels",
          config.graphics.vertexSms, config.smCount());
  if (!isDivided(config)) return;
  for (const Config& instance : instancesOf(config)) validate(instance);
}

}  // namespace warploom
