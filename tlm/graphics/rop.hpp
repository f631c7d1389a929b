#pragma once

#include "tlm/graphics/memory_client.hpp"
#include "tlm/graphics/pixel_job.hpp"
#include "tlm/graphics/stream.hpp"

namespace warploom::graphics {

// What a ROP does wherever its surfaces lie. It tests fragments before shading if it may, packs
// their quads into warps, and writes the results in the order in which the fragments came.
class Rop : public Unit {
 public:
  StreamIn<Fragments> input;
  ShaderQueue<PixelJob> shaders;
  MemoryClient memory;
  StreamOut<Done> done;  // once its part of the image is in memory

 protected:
  Rop(const sc_core::sc_module_name& name, Frame& frame);

  void begin() override;
  void end() override;
  void exchange();

  bool mayTest() { return isFree(depthPace_); }
  // Takes the samples that fail out of the coverage. Halves without samples may be null.
  void testEarly(Fragments& fragments, const std::array<SampleWords, 2>& depths);

  // Takes quads out of the coverage as far as there is room for them; true if that was all.
  bool pack(Fragments& fragments, unsigned tileBuffer = 0);
  // Lets a warp go that is not full.
  void closeWarp();

  bool mayWrite() { return isFree(colourPace_); }
  // Returns the samples that passed.
  QuadMask writeQuad(const PixelJob& job, std::size_t index, const SampleWords& colours,
                     const SampleWords& depths);
  void popWarp();
  // Takes as long as writing so many pixels.
  void holdWriter(unsigned pixels, bool blends = false);

  static LineWords resolveLine(const SampleWords& colours);

 private:
  QuadMask testLate(const PixelJob& job, std::size_t index, QuadMask samples,
                    const SampleWords& depths);

  PixelJob* open_ = nullptr;
  Pace depthPace_;
  Pace colourPace_;  // a pixel takes rop.blend_pixels units, or with blending rop.pixels
};

}  // namespace warploom::graphics
