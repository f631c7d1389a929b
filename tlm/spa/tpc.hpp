#pragma once

#include "tlm/memory/crossbar.hpp"
#include "tlm/memory/line_cache.hpp"
#include "tlm/spa/sm.hpp"
#include "tlm/spa/texture_unit.hpp"

namespace warploom {

// A texture/processor cluster: SMs that share a texture unit, a cache for constants and
// instructions, and one port to the memory system.
class Tpc : public sc_core::sc_module {
 public:
  // Each SM has so many inputs of the port, and as many of the cache.
  static constexpr unsigned kInputsPerSm = 2;
  // The port's next input is the texture unit's, and then come the TMAs'.
  static constexpr std::size_t inputOfTma(std::size_t sm, std::size_t sms) {
    return sms * kInputsPerSm + 1 + sm;
  }

  sc_core::sc_vector<WorkTargetSocket> work;     // one for each SM
  sc_core::sc_vector<WorkTargetSocket> shading;  // likewise
  MemoryInitiatorSocket memory;
  MemoryInitiatorSocket constants;  // the misses of that cache

  Tpc(const sc_core::sc_module_name& name, const Chip& chip, unsigned index, Decoders& decoders,
      SpMaker* spMaker);

  [[nodiscard]] const sc_core::sc_vector<Sm>& sms() const { return sms_; }
  sc_core::sc_vector<Sm>& sms() { return sms_; }
  TextureUnit& textureUnit() { return textureUnit_; }
  [[nodiscard]] const TextureUnit& textureUnit() const { return textureUnit_; }
  LineCache& constantL2() { return constantL2_; }
  [[nodiscard]] const LineCache& constantL2() const { return constantL2_; }

 private:
  sc_core::sc_vector<Sm> sms_;
  TextureUnit textureUnit_;
  LineCache constantL2_;
  Crossbar port_;
};

}  // namespace warploom
