#pragma once

#include "tlm/graphics/rop.hpp"
#include "tlm/graphics/surface_cache.hpp"

namespace warploom::graphics {

// A ROP whose surfaces lie in memory. Work pins its lines in the caches some way ahead of its turn,
// which hides their latency.
class ImmediateRop : public Rop {
 public:
  ImmediateRop(const sc_core::sc_module_name& name, Frame& frame, unsigned index);

 private:
  // One line of each sample's image, or null where none is needed.
  using Lines = std::array<SurfaceCache::Line*, WL_MAX_SAMPLES>;

  struct WaitingBlock {
    Fragments fragments;
    std::array<Lines, 2> depths{};
    bool needsTest = false;
  };
  struct WaitingQuad {
    Lines colours{};
    Lines depths{};
  };
  enum class Phase : std::uint8_t { Drawing, Finishing, Over };

  void begin() override;
  void work() override;

  // Each of these keeps what it got for the next try.
  bool pin(SurfaceCache& cache, Lines& lines, std::uint32_t number, unsigned samples,
           bool needsContents) const;
  void admitBlocks();
  bool pinDepths(const Fragments& fragments);
  void testBlocks();
  void testBlock(WaitingBlock& block);
  void admitQuads();
  void writeQuads();
  void finishImage();
  bool resolveLines();
  [[nodiscard]] std::uint32_t lineOf(int x, int y) const;
  [[nodiscard]] std::uint32_t ownLine(std::uint32_t count) const;

  unsigned index_;
  std::uint32_t imageLines_ = 0;
  SurfaceCache colours_;
  SurfaceCache depths_;
  Phase phase_ = Phase::Over;

  WaitingBlock arrivingBlock_;
  std::deque<WaitingBlock> blocks_;
  unsigned lateQuads_ = 0;  // admitted, and not yet tested

  WaitingQuad arrivingQuad_;
  std::deque<WaitingQuad> quads_;  // in the end, lines to resolve
  std::size_t admittedWarps_ = 0;
  std::size_t admittedQuads_ = 0;  // of the warp after those
  std::size_t writtenQuads_ = 0;   // of the oldest warp
  std::uint32_t finishedLines_ = 0;
};

}  // namespace warploom::graphics
