// The driver API's calls that make tensor maps, and the runtime's way to them.
#include <cuda.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "platform/cuda/runtime.hpp"
#include "tlm/isa/async/tensor_map.hpp"

using namespace warploom::cuda;
using warploom::isa::Format;
using warploom::isa::TensorMap;

namespace {

// The driver API's errors are not the runtime's last error.
CUresult refuse(const char* call, std::string_view reason,
                CUresult code = CUDA_ERROR_INVALID_VALUE) {
  withRuntime(call, [&](Runtime&) { printError(fmt::format("{}: {}", call, reason)); });
  return code;
}

bool isPlaceOfMap(const CUtensorMap* map) {
  return map != nullptr && addressOf(map) % TensorMap::kAlignment == 0;
}

CUresult store(const char* call, const TensorMap& map, CUtensorMap* to) {
  if (!isPlaceOfMap(to)) return refuse(call, "tensorMap is null, or not aligned to 64 bytes");
  if (map.address == 0) return refuse(call, "globalAddress is null");
  if (const auto reason = map.whyInvalid()) return refuse(call, *reason);
  static_assert(sizeof *to == TensorMap::kBytes);
  std::memcpy(to, map.pack().data(), sizeof *to);
  return CUDA_SUCCESS;
}

CUresult describe(CUresult code, const char** result, const char* invalid, const char* unsupported,
                  const char* fine) {
  if (result == nullptr) return CUDA_ERROR_INVALID_VALUE;
  *result = code == CUDA_SUCCESS               ? fine
            : code == CUDA_ERROR_INVALID_VALUE ? invalid
            : code == CUDA_ERROR_NOT_SUPPORTED ? unsupported
                                               : nullptr;
  return *result != nullptr ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

void* driverCallNamed(std::string_view name) {
  const auto address = [](auto* call) { return reinterpret_cast<void*>(call); };
  if (name == "cuTensorMapEncodeTiled") return address(cuTensorMapEncodeTiled);
  if (name == "cuTensorMapEncodeIm2col") return address(cuTensorMapEncodeIm2col);
  if (name == "cuTensorMapReplaceAddress") return address(cuTensorMapReplaceAddress);
  if (name == "cuGetErrorName") return address(cuGetErrorName);
  return name == "cuGetErrorString" ? address(cuGetErrorString) : nullptr;
}

}  // namespace

CUresult cuTensorMapEncodeTiled(CUtensorMap* tensorMap, CUtensorMapDataType tensorDataType,
                                cuuint32_t tensorRank, void* globalAddress,
                                const cuuint64_t* globalDim, const cuuint64_t* globalStrides,
                                const cuuint32_t* boxDim, const cuuint32_t* elementStrides,
                                CUtensorMapInterleave interleave, CUtensorMapSwizzle swizzle,
                                CUtensorMapL2promotion l2Promotion,
                                CUtensorMapFloatOOBfill oobFill) {
  if (globalDim == nullptr || boxDim == nullptr || elementStrides == nullptr ||
      (globalStrides == nullptr && tensorRank > 1)) {
    return refuse(__func__, "an array of sizes or strides is null");
  }
  if (interleave > CU_TENSOR_MAP_INTERLEAVE_32B || swizzle > CU_TENSOR_MAP_SWIZZLE_128B ||
      l2Promotion > CU_TENSOR_MAP_L2_PROMOTION_L2_256B ||
      oobFill > CU_TENSOR_MAP_FLOAT_OOB_FILL_NAN_REQUEST_ZERO_FMA) {
    return refuse(__func__, "interleave, swizzle, l2Promotion or oobFill is none that Hopper has");
  }
  if (interleave != CU_TENSOR_MAP_INTERLEAVE_NONE)
    return refuse(__func__, "interleaved layouts are not supported", CUDA_ERROR_NOT_SUPPORTED);

  TensorMap map{
      .address = addressOf(globalAddress),
      .rank = tensorRank,
      .format = static_cast<Format>(
          std::min<unsigned>(tensorDataType, static_cast<unsigned>(Format::Count))),
      .swizzleBytes = swizzle == CU_TENSOR_MAP_SWIZZLE_NONE ? 0 : TensorMap::kChunkBytes << swizzle,
      .fillsWithNan = oobFill != CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE};
  for (unsigned i = 0; i < tensorRank && tensorRank <= TensorMap::kMostDimensions; ++i) {
    map.sizes[i] = globalDim[i];
    map.strides[i] = i == 0 ? 0 : globalStrides[i - 1];
    map.box[i] = boxDim[i];
    map.steps[i] = elementStrides[i];
  }
  return store(__func__, map, tensorMap);
}

CUresult cuTensorMapEncodeIm2col(CUtensorMap*, CUtensorMapDataType, cuuint32_t, void*,
                                 const cuuint64_t*, const cuuint64_t*, const int*, const int*,
                                 cuuint32_t, cuuint32_t, const cuuint32_t*, CUtensorMapInterleave,
                                 CUtensorMapSwizzle, CUtensorMapL2promotion,
                                 CUtensorMapFloatOOBfill) {
  return refuse(__func__, "the im2col mode is not supported, only tiles", CUDA_ERROR_NOT_SUPPORTED);
}

CUresult cuTensorMapReplaceAddress(CUtensorMap* tensorMap, void* globalAddress) {
  TensorMap::Bytes packed{};
  if (isPlaceOfMap(tensorMap)) std::memcpy(packed.data(), tensorMap, packed.size());
  std::optional<TensorMap> map = TensorMap::unpack(packed);
  if (!map) return refuse(__func__, "tensorMap is not from cuTensorMapEncodeTiled");
  map->address = addressOf(globalAddress);
  return store(__func__, *map, tensorMap);
}

CUresult cuGetErrorName(CUresult code, const char** name) {
  return describe(code, name, "CUDA_ERROR_INVALID_VALUE", "CUDA_ERROR_NOT_SUPPORTED",
                  "CUDA_SUCCESS");
}

CUresult cuGetErrorString(CUresult code, const char** text) {
  return describe(code, text, "invalid argument", "operation not supported", "no error");
}

cudaError_t cudaGetDriverEntryPoint(const char* symbol, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(symbol, function, CUDA_VERSION, flags, status);
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* symbol, void** function,
                                             unsigned int version, unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  constexpr unsigned kFirstWithTensorMaps = 12000;
  return withRuntime(__func__, [&](Runtime&) {
    if (flags > cudaEnablePerThreadDefaultStream) fail(cudaErrorInvalidValue, "unknown flags");
    const std::string_view name = &given(symbol, "symbol");
    void* call = driverCallNamed(name);
    const bool isTooNew = name.starts_with("cuTensorMap") && version < kFirstWithTensorMaps;
    result(function) = isTooNew ? nullptr : call;
    if (call == nullptr) printWarning(fmt::format("Warploom lacks the driver API's {}", name));
    if (status == nullptr) return;
    *status = call == nullptr ? cudaDriverEntryPointSymbolNotFound
              : isTooNew      ? cudaDriverEntryPointVersionNotSufficent
                              : cudaDriverEntryPointSuccess;
  });
}
