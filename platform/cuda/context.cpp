#include "platform/cuda/context.hpp"

namespace warploom::cuda {

Context::Context(const Surroundings& around)
    : config(around.config),
      registry(around.registry),
      wishes(around.wishes),
      device(around.card, around.index, around.config, around.lock),
      emulation(around.isStrict),
      memory(device, around.addresses) {
  memory.neighbourAt = [find = around.neighbourAt](std::uint64_t address) -> const Memory* {
    const Context* other = find(address);
    return other != nullptr ? &other->memory : nullptr;
  };
  transfers.neighbourAt = [find = around.neighbourAt](std::uint64_t address) {
    Context* other = find(address);
    return other != nullptr ? &other->transfers : nullptr;
  };
}

Module& Context::moduleOf(const Symbol& symbol) {
  const Image& image = *symbol.image;
  if (device.index() != 0 && image.hasManagedVariables()) {
    throw Error(cudaErrorNotSupported,
                image.ptx().origin + " has __managed__ variables, which only device 0 can reach",
                Reach::Run);
  }
  return modules_.try_emplace(&image, image, config, device, memory).first->second;
}

const LoadedKernel& Context::kernelOf(const void* standIn) {
  const Symbol& symbol = registry.kernel(standIn);
  return moduleOf(symbol).kernel(symbol.name);
}

void Context::loadMirroredModules() {
  if (device.index() != 0) return;
  for (const Image* image : registry.imagesWithMirrors()) moduleOf({image, ""});
}

void Context::launch(const void* standIn, LaunchShape shape, void* const* arguments,
                     cudaStream_t stream) {
  const Symbol& symbol = registry.kernel(standIn);
  textures.updateReferences();
  if (!shape.priority) shape.priority = streams.find(stream).priority;
  streams.add(stream, Queue::Compute,
              [&] { launcher.launch(moduleOf(symbol), symbol.name, shape, arguments); });
}

void Context::reset() {
  device.recover();
  services.reset();
  events.destroyAll();
  streams.destroyAll();
  textures.destroyAll();
  arrays.destroyAll();
  modules_.clear();
  memory.releaseAll();
  loadMirroredModules();
}

}  // namespace warploom::cuda
