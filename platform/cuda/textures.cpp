#include "platform/cuda/textures.hpp"

#include <bit>

#include "platform/cuda/error.hpp"
#include "platform/cuda/texture_description.hpp"

namespace warploom::cuda {
namespace {

auto bytesOf(const WlTexture& texture) {
  return std::bit_cast<std::array<std::uint8_t, sizeof texture>>(texture);
}

}  // namespace

cudaTextureObject_t Textures::create(const Object& object, const WlTexture& texels) {
  const auto descriptor = bytesOf(withSampling(texels, object.sampling));
  const std::uint64_t handle = memory_.allocate(Pool::RuntimeVideo, descriptor.size());
  memory_.initialise(handle, descriptor.size(), descriptor);
  objects_.emplace(handle, object);
  return handle;
}

// The descriptor is cleared, so that a later fetch through the handle faults.
void Textures::destroy(cudaTextureObject_t handle) {
  static_cast<void>(find(handle));
  objects_.erase(handle);
  device_.finish();
  memory_.initialise(handle, sizeof(WlTexture), {});
  memory_.release(Pool::RuntimeVideo, handle);
}

const Textures::Object& Textures::find(cudaTextureObject_t handle) const {
  const auto found = objects_.find(handle);
  if (found == objects_.end())
    fail(cudaErrorInvalidValue, "{:#x} is not a texture object, or has been destroyed", handle);
  return found->second;
}

void Textures::bind(const textureReference& reference, std::uint64_t descriptor,
                    const Binding& binding) {
  withSampling(binding.texels, samplingOf(reference));  // refuses before anything has changed
  Reference& entry = references_[&reference];
  entry.descriptor = descriptor;
  entry.binding = binding;
  update(reference, entry);
}

// Launches that are queued keep the descriptor, which the next one clears.
void Textures::unbind(const textureReference& reference) {
  if (references_.contains(&reference)) references_[&reference].binding.reset();
}

const Textures::Binding& Textures::bindingOf(const textureReference& reference) const {
  const auto found = references_.find(&reference);
  if (found != references_.end()) {
    if (const std::optional<Binding>& binding = found->second.binding) return *binding;
  }
  fail(cudaErrorInvalidTextureBinding, "the texture is not bound");
}

void Textures::updateReferences() {
  for (auto& [settings, reference] : references_) {
    if (registry_.hasTexture(settings)) update(*settings, reference);  // or its library has gone
  }
}

void Textures::update(const textureReference& settings, Reference& reference) {
  const WlTexture wanted = reference.binding
                               ? withSampling(reference.binding->texels, samplingOf(settings))
                               : WlTexture{};
  if (reference.descriptor == 0 || bytesOf(wanted) == bytesOf(reference.written)) return;
  device_.finish();  // a kernel in any stream may still need the old one
  transfers_.copy({reference.descriptor, sizeof wanted}, {addressOf(&wanted), sizeof wanted},
                  {sizeof wanted}, cudaMemcpyHostToDevice, std::nullopt);
  reference.written = wanted;
}

void Textures::destroyAll() {
  objects_.clear();
  references_.clear();
}

}  // namespace warploom::cuda
