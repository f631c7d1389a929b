#include "platform/cuda/arrays.hpp"

#include "platform/cuda/error.hpp"
#include "platform/cuda/texture_description.hpp"

namespace warploom::cuda {

cudaArray_t Arrays::create(const cudaChannelFormatDesc& format, const cudaExtent& extent,
                           unsigned flags) {
  Array array{format, extent, flags, describeArray(format, extent, flags, limits_)};
  array.texels.address =
      memory_.allocate(Pool::Video, array.rowOf(0, array.texels.depth) * array.texels.pitch);
  auto* const handle = static_cast<cudaArray_t>(pointerTo(nextHandle_++));
  arrays_.emplace(handle, array);
  return handle;
}

void Arrays::destroy(cudaArray_const_t array) {
  const std::uint64_t address = find(array).texels.address;
  arrays_.erase(array);
  memory_.release(Pool::Video, address);
}

Array Arrays::find(cudaArray_const_t array) const {
  const auto found = arrays_.find(array);
  if (found == arrays_.end()) {
    checkMaker("array", array, device_);
    fail(cudaErrorInvalidResourceHandle, "{} is not an array, or has been freed",
         static_cast<const void*>(array));
  }
  return found->second;
}

}  // namespace warploom::cuda
