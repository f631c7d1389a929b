#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "rtl/datapath.hpp"

namespace warploom::rtl {

// Where the build has put the RTL and the shim, and the datapath that it Verilated.
struct Installation {
  // `libraryFolder` is the one that holds the CUDA runtime.
  explicit Installation(const std::filesystem::path& libraryFolder);

  std::filesystem::path sources;  // sources.f and the files that it names; any folder will do
  std::filesystem::path shim;
  std::filesystem::path prebuilt;
};

// The RTL, Verilated for one shape and loaded. Its code stays loaded for good.
class DatapathLibrary {
 public:
  using Announce = std::function<void(const std::string&)>;

  // Takes the prebuilt module if it fits, or else one from the user's cache, which it first builds
  // if need be, and announces that. Throws std::runtime_error.
  DatapathLibrary(const Installation& installation, DatapathShape shape,
                  const Announce& announce = {});

  [[nodiscard]] std::unique_ptr<Datapath> make() const {
    return std::unique_ptr<Datapath>(make_());
  }

 private:
  Datapath* (*make_)() = nullptr;
};

}  // namespace warploom::rtl
