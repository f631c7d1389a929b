// The device code that a program registers, for one .cu file or for all that -rdc links.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "platform/compiler/embedded_ptx.hpp"
#include "platform/cuda/error.hpp"

namespace warploom::cuda {

class Image {
 public:
  // The host reaches a __managed__ variable through a pointer, which the runtime sets.
  struct ManagedVariable {
    void** pointer;
    std::string name;
  };

  // From what `warploom cc` or nvcc passes to __cudaRegisterFatBinary.
  explicit Image(const void* wrapper) { add(wrapper); }
  // More files can join until the PTX has been asked for.
  void add(const void* wrapper);
  [[nodiscard]] bool isLinked() const { return ptx_.has_value(); }

  // Throws if there is none to be had. Until then a program may run its other files' kernels.
  [[nodiscard]] const compiler::EmbeddedPtx& ptx() const;

  [[nodiscard]] bool hasManagedVariables() const {
    return !managedVariables.empty() || !mirroredVariables.empty();
  }

  std::vector<ManagedVariable> managedVariables;
  // Those of clang's code, by name, with their Mirrors.
  std::map<std::string, void*> mirroredVariables;

 private:
  mutable std::vector<compiler::EmbeddedPtx> parts_;
  mutable std::optional<compiler::EmbeddedPtx> ptx_;
  std::optional<Error> refusal_;
};

}  // namespace warploom::cuda
