#include "platform/cuda/module.hpp"

#include <algorithm>
#include <cstring>

#include "platform/cuda/error.hpp"
#include "platform/report/names.hpp"

namespace warploom::cuda {
namespace {

using toolchain::Segment;

Error badPtx(const std::string& context, const toolchain::CompileError& error) {
  return {cudaErrorInvalidPtx,
          context + error.what() + "\n  `warploom cc -ptx` writes the PTX that the line refers to",
          Reach::Run};
}

toolchain::PtxModule parse(const Image& image) {
  try {
    return {image.ptx().text, image.ptx().origin};
  } catch (const toolchain::CompileError& error) {
    throw badPtx("", error);
  }
}

}  // namespace

Module::Module(const Image& image, const Config& config, Device& device, Memory& memory)
    : config_(config),
      device_(device),
      memory_(memory),
      ptx_(parse(image)),
      origin_(image.ptx().origin) {
  const bool isManaged = image.hasManagedVariables();
  globals_ = allocate(Segment::Globals, isManaged ? Pool::RuntimeManaged : Pool::RuntimeVideo);
  constants_ = allocate(Segment::Constants, Pool::RuntimeVideo);
  initialise(Segment::Globals);
  initialise(Segment::Constants);
  shareManagedVariables(image);
}

const LoadedKernel& Module::kernel(const std::string& name, unsigned registerCap) {
  const std::pair key(name, registerCap);
  if (const auto found = kernels_.find(key); found != kernels_.end()) return found->second;

  const std::string title = "kernel " + report::readableName(name);
  LoadedKernel kernel;
  try {
    kernel = {ptx_.compile(name, config_, registerCap)};
  } catch (const toolchain::CompileError& error) {
    throw badPtx("cannot compile " + title + ": ", error);
  }
  if (kernel.localBytes > config_.limits.localBytes) {
    throw Error(
        cudaErrorInvalidPtx,
        fmt::format(
            "{} needs {} bytes of local memory with its spills, but limits.local_bytes is {}",
            title, kernel.localBytes, config_.limits.localBytes),
        Reach::Run);
  }

  const std::uint64_t bytes = kernel.code.size() * isa::kWordBytes;
  kernel.address = memory_.allocate(Pool::RuntimeVideo, bytes);
  memory_.initialise(kernel.address, bytes,
                     {reinterpret_cast<const std::uint8_t*>(kernel.code.data()), bytes});
  wlNoteNewCode(device_.driver());
  device_.loaded(kernel.address, kernel);
  return kernels_[key] = std::move(kernel);
}

bool Module::hasVariable(const std::string& name) const {
  return std::ranges::count(ptx_.variables(), name, &toolchain::Variable::name) != 0;
}

DeviceRange Module::variable(const std::string& name) const {
  const auto& variables = ptx_.variables();
  const auto found = std::ranges::find(variables, name, &toolchain::Variable::name);
  if (found == variables.end()) {
    fail(cudaErrorInvalidSymbol, "{} has no variable {}", origin_, report::readableName(name));
  }
  return {segment(found->segment).address + found->offset, found->bytes};
}

const DeviceRange& Module::segment(Segment which) const {
  return which == Segment::Globals ? globals_ : constants_;
}

DeviceRange Module::allocate(Segment which, Pool pool) {
  const std::uint64_t bytes = ptx_.image(which).bytes;
  return {bytes == 0 ? 0 : memory_.allocate(pool, bytes), bytes};
}

void Module::shareManagedVariables(const Image& image) {
  for (const auto& [pointer, name] : image.managedVariables) {
    *pointer = pointerTo(variable(name).address);
  }
  for (const auto& [name, mirror] : image.mirroredVariables) {
    const auto [address, bytes] = variable(name);
    memory_.mirrors.add({static_cast<std::uint8_t*>(mirror), bytes},
                        memory_.locate(address, bytes).onHost);
  }
}

void Module::initialise(Segment which) {
  const toolchain::SegmentImage& image = ptx_.image(which);
  std::vector<std::uint8_t> initial = image.initial;
  for (const toolchain::Relocation& relocation : image.relocations) {
    std::uint64_t pointer = 0;
    initial.resize(std::max(initial.size(), relocation.offset + sizeof pointer));
    std::memcpy(&pointer, &initial[relocation.offset], sizeof pointer);
    pointer += segment(relocation.target).address;
    std::memcpy(&initial[relocation.offset], &pointer, sizeof pointer);
  }

  const auto [address, bytes] = segment(which);
  if (bytes != 0) memory_.initialise(address, bytes, initial);
}

}  // namespace warploom::cuda
