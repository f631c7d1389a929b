#pragma once

#include <boost/circular_buffer.hpp>

#include "tlm/base/initiator_port.hpp"
#include "tlm/base/pace.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/isa/texture/sampler_cache.hpp"
#include "tlm/spa/texture_input.hpp"
#include "tlm/spa/texture_l1.hpp"

namespace warploom {

// A TPC's texture unit, in the core clock. It takes its SMs' instructions in turn, looks their
// texels up quad by quad, and filters them in the same order. Between the two stages lies a FIFO
// that hits pass through as well, and that hides part of a miss.
class TextureUnit : public Clocked {
 public:
  sc_core::sc_vector<TextureInput> inputs;  // one for each SM
  InitiatorPort<MemoryProtocol> memory;

  // A fetch enters addressing or filtering: its input, its instruction, and the fetches in the
  // unit.
  Probe<unsigned, WarpOperation, unsigned> addressing;
  Probe<unsigned, WarpOperation, unsigned> filtering;
  Probe<MemoryRequest> sent;

  // `astc` is null on a chip without it.
  TextureUnit(const sc_core::sc_module_name& name, const Chip& chip, unsigned sms,
              isa::AstcBlocks* astc);

  // Only while no instruction is under way.
  void invalidateData();

 private:
  // The lanes of an instruction that name one texture.
  struct Job : TextureL1::Client {
    unsigned input = 0;
    WarpOperation* operation = nullptr;
    bool endsInstruction = false;
    isa::LaneMask unaddressed = 0;
    unsigned passes = 0;
    Cycle filterFrom = 0;
  };

  enum class DescriptorRead : std::uint8_t { None, Unsent, Sent, Failed };

  Cycle tick(Cycle now) override;
  void receive(MemoryRequest& response);
  [[nodiscard]] Cycle nextSendAt() const;
  void send();

  [[nodiscard]] Cycle nextAddressAt() const;
  void address(Cycle now);
  void startJob(Cycle now);
  bool takeLanes(Job& job, isa::TextureOperands& operands);
  [[nodiscard]] Cycle nextFilterAt() const;
  void filter(Cycle now);

  const Config& config_;
  SectorCache descriptors_;
  MemoryRequest descriptorRequest_;
  DescriptorRead descriptorRead_ = DescriptorRead::None;
  isa::AstcBlocks* astc_;
  isa::SamplerCache samplers_;
  TextureL1 cache_;
  bool awaitsFill_ = false;  // the cache takes no further miss

  unsigned input_ = 0;      // whose turn it is, or was last
  bool keepsTurn_ = false;  // its instruction has lanes that no job has taken
  Pool<Job> pool_;
  boost::circular_buffer<Job*> jobs_;  // only the last may have lanes to address
  Pace addressPace_;
  Pace filterPace_;
};

}  // namespace warploom
