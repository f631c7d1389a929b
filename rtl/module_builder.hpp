#pragma once

#include "rtl/datapath.hpp"
#include "rtl/file_set.hpp"

namespace warploom::rtl {

// Turns the RTL and the shim into a loadable module. Failures throw std::runtime_error.
class ModuleBuilder {
 public:
  ModuleBuilder(FileSet rtl, FileSet shim, DatapathShape shape);

  // Names the module by a hash of everything that goes into it, and of `more`.
  [[nodiscard]] std::string fileName(const std::string& more = "") const;
  // Runs the tools to ask them.
  static std::string toolVersions();

  // The file appears whole or not at all. Its name with ".work" added is used as a folder
  // meanwhile.
  void build(const std::filesystem::path& module) const;

 private:
  [[nodiscard]] std::vector<std::string> verilatorArguments() const;
  [[nodiscard]] std::vector<std::string> compilerArguments() const;
  void buildIn(const std::filesystem::path& folder) const;

  FileSet rtl_;
  FileSet shim_;
  DatapathShape shape_;
};

}  // namespace warploom::rtl
