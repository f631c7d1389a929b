#include "tlm/spa/texture_unit.hpp"

#include <algorithm>
#include <cstring>

namespace warploom {
namespace {

CacheConfig descriptorCache(unsigned descriptors) {
  return {.bytes = descriptors * WL_TEXTURE_ALIGNMENT,
          .lineBytes = WL_TEXTURE_ALIGNMENT,
          .ways = descriptors,
          .replacement = "lru"};
}

// One pass blends four texels of one level for each lane of a quad.
unsigned passesOf(const isa::TextureFetch& fetch, isa::LaneMask quad,
                  const Config::Texture& config) {
  const isa::Footprints& footprints = fetch.footprints();
  const unsigned taps = (footprints.linear & quad) != 0 ? footprints.tapsPerLevel() : 1;
  const unsigned levels = (footprints.twoLevels & quad) != 0 ? 2 : 1;
  return levels * divideRoundingUp(taps, 4U) *
         divideRoundingUp(fetch.texelBytes(), config.passBytes);
}

}  // namespace

TextureUnit::TextureUnit(const sc_core::sc_module_name& name, const Chip& chip, unsigned sms,
                         isa::AstcBlocks* astc)
    : Clocked(name, chip.core),
      inputs("input", sms,
             [&](const char* inputName, std::size_t) {
               return new TextureInput(inputName, chip, *this);
             }),
      memory("memory", *this, LinkShape::pipeline(1 + chip.config.clock.synchroniserCycles, 1)),
      config_(chip.config),
      descriptors_(descriptorCache(config_.texture.descriptors), WL_TEXTURE_ALIGNMENT, "texture",
                   nullptr),
      astc_(astc),
      samplers_(astc != nullptr),
      cache_(config_),
      input_(sms - 1),
      jobs_(config_.texture.queue),
      addressPace_(config_.texture.quads),
      filterPace_(config_.texture.quads) {}

void TextureUnit::invalidateData() {
  descriptors_.invalidate();
  cache_.invalidate();
}

Cycle TextureUnit::tick(Cycle now) {
  if (MemoryRequest* response = memory.peekResponse(now)) {
    memory.popResponse();
    receive(*response);
  }
  while (nextFilterAt() <= now) filter(now);
  if (nextSendAt() <= now) send();
  while (nextAddressAt() <= now) address(now);
  return earliest(memory.nextResponseAt(), nextFilterAt(), nextSendAt(), nextAddressAt());
}

void TextureUnit::receive(MemoryRequest& response) {
  if (&response != &descriptorRequest_) {
    cache_.fill(response);
    awaitsFill_ = false;
  } else if (response.fault != isa::FaultKind::None) {
    descriptorRead_ = DescriptorRead::Failed;
  } else {
    descriptors_.fill(inputs[input_].front().operands.nextHandle(), response.data.data());
    descriptorRead_ = DescriptorRead::None;
  }
}

Cycle TextureUnit::nextSendAt() const {
  const Cycle wantedAt = descriptorRead_ == DescriptorRead::Unsent ? 0 : cache_.nextMissAt();
  return std::max(wantedAt, memory.nextSendAt());
}

void TextureUnit::send() {
  const bool isDescriptor = descriptorRead_ == DescriptorRead::Unsent;
  if (isDescriptor) descriptorRead_ = DescriptorRead::Sent;
  MemoryRequest& request = isDescriptor ? descriptorRequest_ : cache_.takeMiss();
  sent(request);
  memory.send(request);
}

Cycle TextureUnit::nextAddressAt() const {
  if (awaitsFill_ || descriptorRead_ == DescriptorRead::Unsent ||
      descriptorRead_ == DescriptorRead::Sent) {
    return kNever;
  }
  if (!jobs_.empty() && jobs_.back()->unaddressed != 0) return addressPace_.freeAt();
  if (jobs_.full()) return kNever;
  Cycle landsAt = kNever;
  for (const TextureInput& input : inputs) landsAt = std::min(landsAt, input.nextAt());
  return std::max(landsAt, addressPace_.freeAt());
}

void TextureUnit::address(Cycle now) {
  if (jobs_.empty() || jobs_.back()->unaddressed == 0) return startJob(now);
  Job& job = *jobs_.back();
  const unsigned first = isa::firstLaneOfQuad(isa::lowestBit(job.unaddressed));
  const isa::LaneMask quad = isa::firstLanes(isa::kQuadLanes) << first;
  Counters& counters = inputs[job.input].counters;
  awaitsFill_ = !cache_.lookUp(job, first, now + 1 + config_.clock.synchroniserCycles, counters);
  if (awaitsFill_) return;
  job.unaddressed &= ~quad;
  const unsigned passes = passesOf(job.fetch, quad, config_.texture);
  job.passes += passes;
  counters[Counter::TexturePasses] += passes;
  addressPace_.take(passes, now);
}

void TextureUnit::startJob(Cycle now) {
  if (!keepsTurn_) {
    do input_ = (input_ + 1) % inputs.size();
    while (inputs[input_].nextAt() > now);
    keepsTurn_ = true;
  }
  TextureInput::Instruction& instruction = inputs[input_].front();
  Job& job = pool_.take();
  if (!takeLanes(job, instruction.operands)) return pool_.give(job);

  job.input = input_;
  job.operation = instruction.operation;
  job.endsInstruction = job.fault || instruction.operands.unserved == 0;
  job.passes = 0;
  job.filterFrom = now + config_.textureL1.latency;
  jobs_.push_back(&job);
  addressing(input_, *job.operation, jobs_.size());
  keepsTurn_ = !job.endsInstruction;
  if (job.endsInstruction) inputs[input_].pop();
}

// Gives the job the lanes with the next handle, or their fault. False if their descriptor must be
// read first.
bool TextureUnit::takeLanes(Job& job, isa::TextureOperands& operands) {
  const auto fail = [&](isa::FaultKind kind) {
    job.fault = operands.faultOfNextHandle(kind);
    return true;
  };
  const std::uint64_t handle = operands.nextHandle();
  if (handle % WL_TEXTURE_ALIGNMENT != 0) return fail(isa::FaultKind::BadTexture);
  if (descriptorRead_ == DescriptorRead::Failed) {
    descriptorRead_ = DescriptorRead::None;
    return fail(descriptorRequest_.fault);
  }
  const std::uint8_t* bytes = descriptors_.find(handle);
  if (bytes == nullptr) {
    descriptorRequest_.reset(MemoryRequest::Kind::Read, handle, sizeof(WlTexture));
    descriptorRead_ = DescriptorRead::Unsent;
    return false;
  }
  WlTexture texture;
  std::memcpy(&texture, bytes, sizeof texture);
  const isa::Sampler* sampler = samplers_.find(texture, operands.modifiers);
  if (sampler == nullptr) return fail(isa::FaultKind::BadTexture);
  job.fetch.start(operands, *sampler);
  job.fault = {};
  job.unaddressed = job.fetch.footprints().lanes;
  return true;
}

Cycle TextureUnit::nextFilterAt() const {
  if (jobs_.empty()) return kNever;
  const Job& job = *jobs_.front();
  if (job.unaddressed != 0 || job.awaitedLines != 0) return kNever;
  return std::max(job.filterFrom, filterPace_.freeAt());
}

void TextureUnit::filter(Cycle now) {
  Job& job = *jobs_.front();
  jobs_.pop_front();
  WarpOperation& operation = *job.operation;
  filtering(job.input, operation, jobs_.size());
  if (!job.fault) {
    job.fetch.filter(astc_);
  } else {
    operation.fail(job.fault);
  }
  const Cycle lastPass = filterPace_.take(std::max(job.passes, 1U), now);
  if (job.endsInstruction) inputs[job.input].answer(operation, lastPass + config_.texture.latency);
  pool_.give(job);
}

}  // namespace warploom
