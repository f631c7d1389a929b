// What the units count. Names and definitions for users are the statistics writer's.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace warploom {

enum class Counter : std::uint8_t {
  // SM, in both modes
  Blocks,
  WarpInstructions,
  ThreadInstructions,  // lanes active at issue, whatever their guard
  Fp32Operations,      // lanes that pass the guard; a multiply-add counts 2
  Fp64Operations,
  TensorOperations,
  Branches,
  DivergentBranches,
  Barriers,

  // SM: every shader cycle of every warp scheduler goes to exactly one of these
  CyclesIssuing,
  CyclesSpBusy,  // a warp is ready, and its unit is not
  CyclesSfuBusy,
  CyclesDpBusy,
  CyclesTensorBusy,
  CyclesRegistersBusy,
  CyclesSharedBusy,
  CyclesLsuBusy,
  CyclesConstantBusy,
  CyclesTextureBusy,
  CyclesDependency,  // no warp is ready, and the next to be so waits for this
  CyclesBranch,
  CyclesMemory,
  CyclesTexture,
  CyclesConstantMiss,
  CyclesFetch,
  CyclesBarrier,
  CyclesIdle,  // no warp is resident

  // SM, timed
  ResidentWarpCycles,
  SpInstructions,
  IntegerInstructions,
  SfuInstructions,
  DpInstructions,
  TensorInstructions,
  TensorCycles,
  PairedInstructions,
  RegisterConflictCycles,
  SharedAccesses,        // instructions that touch shared memory, by operand too
  SharedPasses,          // passes over the banks
  SharedConflictPasses,  // those that conflicts added
  GlobalLoads,           // instructions
  GlobalStores,
  GlobalAtomics,
  LocalAccesses,
  LoadTransactions,  // of the LSU, global and local
  StoreTransactions,
  AtomicTransactions,
  RequestedBytes,    // of each transaction, the bytes that some lane asked for
  TransactionBytes,  // what its transactions moved
  L1Hits,
  L1Misses,
  L1Merges,
  AsyncCopyBytes,
  BulkCopies,
  BulkBytes,
  MbarrierOperations,
  RemoteSharedBytes,
  InstructionCacheHits,
  InstructionCacheMisses,
  ConstantCacheHits,
  ConstantCacheMisses,
  TextureInstructions,  // these four go to the SM that asked its TPC's texture unit
  TexturePasses,
  TextureL1Hits,
  TextureL1Misses,

  // Memory system, timed
  ConstantL2Hits,
  ConstantL2Misses,
  ConstantL3Hits,
  ConstantL3Misses,
  TlbHits,
  TlbMisses,
  PageWalks,
  CrossbarPackets,
  CrossbarBytes,
  TextureL2Hits,
  TextureL2Misses,
  DramReadBytes,
  DramWriteBytes,
  DramActivates,
  DramRowHits,
  DramTurnRounds,
  DramRefreshes,
  L2Hits,
  L2Misses,
  DramCpuBytes,
  DramTextureBytes,
  DramVertexBytes,
  DramColourBytes,
  DramDepthBytes,
  DramBinBytes,

  // Front end
  Packets,
  CopiedBytes,
  LinkBytesToDevice,
  LinkBytesToHost,

  // Graphics, in both modes
  Draws,
  AssembledPrimitives,
  AssembledVertices,
  ShadedVertices,
  EmittedPrimitives,
  CulledPrimitives,
  ClippedPrimitives,
  BinEntries,
  HiddenBlocks,
  RasterisedFragments,
  EarlyRejectedFragments,
  RemovedFragments,
  ShadedFragments,
  ShadedQuads,
  DiscardedFragments,
  WrittenFragments,
  VertexWarps,
  GeometryWarps,
  PixelWarps,
  VertexInstructions,
  GeometryInstructions,
  PixelInstructions,

  // Graphics, timed
  VertexSmCycles,
  PixelSmCycles,
  AssemblerCycles,
  SetupCycles,
  BinnerCycles,
  RasterCycles,
  DepthCycles,
  ColourCycles,
  BinningPhaseCycles,
  RopCacheHits,
  RopCacheMisses,

  Count
};

inline constexpr Counter kFirstCycleCounter = Counter::CyclesIssuing;
inline constexpr Counter kLastCycleCounter = Counter::CyclesIdle;

class Counters {
 public:
  std::uint64_t& operator[](Counter counter) { return values_[static_cast<std::size_t>(counter)]; }
  std::uint64_t operator[](Counter counter) const {
    return values_[static_cast<std::size_t>(counter)];
  }

  Counters& operator+=(const Counters& other) {
    for (std::size_t i = 0; i < values_.size(); ++i) values_[i] += other.values_[i];
    return *this;
  }
  friend Counters operator-(Counters later, const Counters& earlier) {
    for (std::size_t i = 0; i < later.values_.size(); ++i) later.values_[i] -= earlier.values_[i];
    return later;
  }
  bool operator==(const Counters&) const = default;

 private:
  std::array<std::uint64_t, static_cast<std::size_t>(Counter::Count)> values_{};
};

// What simulating has cost the host. It may change from release to release.
struct WakeUps {
  std::uint64_t units = 0;  // how often a clocked unit has run
  std::uint64_t edges = 0;  // on how many edges, each an event of SystemC

  WakeUps& operator+=(const WakeUps& other) {
    units += other.units;
    edges += other.edges;
    return *this;
  }
};

}  // namespace warploom
