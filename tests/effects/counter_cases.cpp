// For each counter: a quiet scenario, a busy one, and how the counter differs between them. The
// arithmetic is for chip.toml.
#include "tests/effects/cases.hpp"

namespace warploom::test {
namespace {

// One warp, whose two halves each take one word out of every two of a segment of 128 bytes.
constexpr std::string_view kSparseReads = "read threads=32 apart=8";
constexpr std::string_view kSparseWrites = "write threads=32 apart=8";
// 4 KiB, which the L2 holds and the L1 does not; 16 KiB, which only the L3 holds.
constexpr std::string_view kConstantsInL2 = "constant places=64 stride=64";
constexpr std::string_view kConstantsInL3 = "constant places=64 stride=256";
// 8 KiB, twice: the L2 holds them and the L1 does not.
constexpr std::string_view kTexelsInL2 = "texture places=256 stride=32";
// As many entries as the second-level TLB has room for, and twice what the first has.
constexpr std::string_view kPages = "read places=32 stride=524288";
constexpr std::string_view kRowMisses = "read places=2 stride=4096 dram.banks=1";

// clang-format off
constexpr CounterCase kCases[] = {
    {"blocks", "nothing", "nothing grid_x=5 grid_y=3", fromTo(1, 15)},
    {"warp_instructions", "mad threads=40", "two_mads threads=40", by(2 * kN)},
    {"thread_instructions", "mad threads=40", "two_mads threads=40", by(40 * kN)},
    {"fp32_operations", "double_mad", "mad threads=40", fromTo(0, 2 * 40 * kN)},
    {"fp32_operations", "double_mad", "mul", fromTo(0, 32 * kN)},
    {"fp64_operations", "mad", "double_mad", fromTo(0, 2 * 32 * kN)},
    {"branches", "nothing", "loop", fromTo(0, kN)},
    // The lanes leave the loop one by one, and the last parts from nobody.
    {"divergent_branches", "loop", "loop more=1", fromTo(0, 31)},
    {"barriers", "mad", "barrier threads=96", fromTo(0, 3 * kN)},

    // An issue takes 2 cycles. One warp waits for the rest of a latency, and many for the rest of a unit's time.
    {"cycles_issuing", "mad", "two_mads", by(2 * kN)},
    // The loop adds 3 instructions to every 64.
    {"cycles_sp_busy", "mad", "mad threads=512", about(by(16 * (4 - 2) * kN * 67 / 64))},
    {"cycles_sfu_busy", "mad", "rsqrt threads=512", about(fromTo(0, 16 * (16 - 2) * kN))},
    {"cycles_dp_busy", "mad", "double_mad threads=512", about(fromTo(0, 16 * (32 - 2) * kN))},
    {"cycles_shared_busy", "mad", "conflicting_read threads=512", about(fromTo(0, 16 * (16 - 2) * kN))},
    {"cycles_lsu_busy", "read", "read threads=512 apart=128 steps=4", rises()},
    {"cycles_constant_busy", "constant threads=512", "constant threads=512 apart=4", rises()},
    {"cycles_texture_busy", "texture", "fetches threads=512 texture.pass_bytes=1", rises()},
    {"cycles_dependency", "mad", "two_mads", about(by((24 - 2) * kN))},
    {"cycles_branch", "nothing", "loop", about(fromTo(0, (24 - 2) * kN))},
    {"cycles_memory", "mad", "read", rises()},
    {"cycles_memory", "read", "read lsu.latency=104", about(by(64 * kN))},
    {"cycles_texture", "read", "texture", rises()},
    {"cycles_texture", "texture", "texture texture.latency=70", about(by(2 * 32 * kN))},
    {"cycles_constant_miss", "read", kConstantsInL2, rises()},
    {"cycles_constant_miss", kConstantsInL2, "constant places=64 stride=64 constant_l2.latency=132", about(by(64 * kN))},
    {"cycles_fetch", "mad", "long_code", rises()},
    {"cycles_barrier", "mad", "barrier", about(fromTo(0, (20 - 2) * kN))},
    {"cycles_idle", "nothing", "nothing frontend.launch_cycles=1100", by(2 * 1000)},
    {"resident_warp_cycles", "mad threads=64", "two_mads threads=64", about(by(2 * 24 * kN))},

    {"sp_instructions", "mad", "two_mads", by(kN)},
    {"sfu_instructions", "mad", "rsqrt", fromTo(0, kN)},
    {"dp_instructions", "mad", "double_mad", fromTo(0, kN)},
    {"shared_accesses", "mad", "conflicting_read", fromTo(0, kN)},
    {"shared_accesses", "mad", "mad_on_shared", fromTo(0, 1 + kN)},
    {"shared_passes", "shared_read", "conflicting_read", fromTo(2 * kN, 2 * 4 * kN)},
    {"shared_conflict_passes", "shared_read", "conflicting_read", fromTo(0, 2 * 3 * kN)},

    {"global_loads", kSparseWrites, kSparseReads, fromTo(0, kN)},
    {"global_stores", kSparseReads, kSparseWrites, fromTo(0, kN)},
    {"global_atomics", "update", "atomic", fromTo(0, kN)},
    {"local_accesses", "update", "local_array", fromTo(0, 16 + 1)},
    {"load_transactions", kSparseWrites, kSparseReads, fromTo(0, 2 * kN)},
    {"load_transactions", "mad", "local_array", fromTo(0, 2)},
    {"store_transactions", kSparseReads, kSparseWrites, fromTo(0, 2 * kN)},
    // Lanes that share a word get a transaction each.
    {"atomic_transactions", "update", "atomic threads=32 steps=4", fromTo(0, 32 * 4)},
    // Lanes that share a word ask for it once in each half-warp.
    {"requested_bytes", "read threads=32", kSparseReads, fromTo(2 * 4 * kN, 32 * 4 * kN)},
    {"transaction_bytes", "read threads=32", kSparseReads, fromTo(2 * 32 * kN, 2 * 128 * kN)},

    {"instruction_cache_hits", "nothing", "mad", rises()},
    {"instruction_cache_misses", "nothing", "long_code", rises()},
    {"constant_cache_hits", kConstantsInL2, "constant", fromTo(0, kN - 1)},
    {"constant_cache_misses", "constant", kConstantsInL2, fromTo(1, kN)},
    {"constant_l2_hits", "constant", kConstantsInL2, by(kN - 16)},
    {"constant_l2_misses", "constant", kConstantsInL3, by(kN - 1)},
    // The L2 reads a line in two halves, of which only the first can miss.
    {"constant_l3_hits", "constant", kConstantsInL3, by(2 * kN - 64 - 1)},
    {"constant_l3_misses", "constant", kConstantsInL3, by(64 - 1)},

    {"texture_instructions", "read", "fetches", fromTo(0, kN)},
    {"texture_passes", "texture", "fetches", fromTo(kN, 8 * kN)},
    {"texture_l1_hits", kTexelsInL2, "texture", fromTo(0, kN - 1)},
    {"texture_l1_misses", "texture", kTexelsInL2, fromTo(1, kN)},
    {"texture_l2_hits", "texture", kTexelsInL2, fromTo(0, 256)},
    {"texture_l2_misses", "texture", kTexelsInL2, fromTo(1, 256)},

    {"tlb_hits", kPages, "read", by(kN - 1)},
    {"tlb_misses", "read", kPages, by(kN - 1)},
    {"page_walks", "read", kPages, by(32 - 1)},
    {"crossbar_packets", "read steps=1", "read", by(2 * (kN - 1))},
    {"crossbar_bytes", "read", kSparseReads, by((2 * 128 - 32) * kN)},

    {"dram_read_bytes", "read", kSparseReads, by((2 * 128 - 32) * kN)},
    {"dram_write_bytes", kSparseReads, kSparseWrites, fromTo(0, 2 * 128 * kN)},
    {"dram_activates", "read dram.banks=1", kRowMisses, by(kN - 1)},
    {"dram_row_hits", kRowMisses, "read dram.banks=1", by(kN - 1)},
    {"dram_turn_rounds", "update steps=1", "update", by(2 * (kN - 1))},
    // 100 us of set-up on each of two channels, with a refresh every 4.
    {"dram_refreshes", "nothing", "nothing frontend.launch_cycles=50000 dram.t_refi=1000 memory.partitions=2", about(fromTo(0, 2 * 25))},
    // Each half-warp asks for four sectors, of which only the first reads miss.
    {"l2_hits", "read threads=32 apart=8 steps=1 l2.bytes=4096", "read threads=32 apart=8 l2.bytes=4096", by(2 * 4 * (kN - 1))},
    {"l2_misses", "read threads=32 apart=8 l2.bytes=4096", "read threads=32 apart=8 stride=256 l2.bytes=4096", by(2 * 4 * (kN - 1))},
    // 100 us of set-up, at 2 bytes a nanosecond.
    {"dram_cpu_bytes", "nothing", "nothing frontend.launch_cycles=50000 memory.shared_with_cpu=true host.dram_gb_per_s=2", about(fromTo(0, 2 * 100'000))},

    // Each fill is followed by its fence.
    {"total.packets", "fill", "fill fills=11", by(2 * 10)},
    {"total.copied_bytes", "fill", "fill fills=11", by(10 * 4)},
    {"total.copied_bytes", "upload bytes=4096", "upload", by(kCopyBytes - 4096)},
    {"total.link_bytes_to_device", "download", "upload", by(kCopyBytes)},
    {"total.link_bytes_to_host", "upload", "download", by(kCopyBytes)},
};
// clang-format on

}  // namespace

std::span<const CounterCase> counterCases() {
  return kCases;
}

}  // namespace warploom::test
