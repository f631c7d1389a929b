#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "platform/report/trace_options.hpp"
#include "tlm/gpu.hpp"
#include "traces/dump.hpp"
#include "traces/gpu_signals.hpp"

namespace warploom {

// A dump of the chosen modules, during the chosen kernels, and its layout.
class Waveforms {
 public:
  Waveforms(Gpu& gpu, const report::TraceOptions& options, std::function<std::string()> kernelName);

  Dump& dump() { return dump_; }
  // Throws std::runtime_error.
  void close();
  // Sentences about choices that chose nothing. Those of modules are known from the start.
  [[nodiscard]] std::vector<std::string> unmetModules() const;
  [[nodiscard]] std::vector<std::string> unmetTimes() const;

 private:
  struct KernelChoice {
    std::string pattern;
    std::optional<std::uint64_t> launch;
    bool isMet = false;
  };

  void startKernel(const std::string& name);

  DumpOptions options_;
  Dump dump_;
  GpuSignals signals_;
  std::vector<KernelChoice> kernels_;
  std::uint64_t launches_ = 0;
};

}  // namespace warploom
