// All that watches a GPU for a program's mistakes: the watchdog, --max-cycles and --check.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "platform/check/atlas.hpp"
#include "platform/report/run_record.hpp"
#include "toolchain/services/layout.hpp"

namespace sc_core {
class sc_time;
}

namespace warploom {
class Gpu;
}

namespace warploom::check {

class Supervisor {
 public:
  // Before the first launch. The GPU must not run once the supervisor is gone.
  Supervisor(Gpu& gpu, const report::RunOptions& options,
             std::function<void(const std::string&)> printError);
  ~Supervisor();
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;

  // A kernel or a shader.
  void loaded(std::uint64_t address, const toolchain::Kernel& kernel);
  void setDrawOrigins(std::vector<std::string> origins);
  void allocated(const Allocation& allocation);
  void freed(std::uint64_t address);
  // Inside an allocation of the runtime's.
  void openedHeap(const toolchain::services::Directory::Heap& heap);
  // The device has been reset, which frees everything.
  void freedAll();

  // Has `simulate` run for `duration`, or to the cycle limit, and then looks at the GPU.
  void step(const sc_core::sc_time& duration,
            const std::function<void(const sc_core::sc_time&)>& simulate);

  [[nodiscard]] bool isAtLimit() const;
  // Nothing on the GPU will ever get a kernel or a shader out of its loops; only the host could.
  [[nodiscard]] bool hasFoundSpin() const;
  // The host may have written to memory, so a spin has to be proved anew.
  void doubt();
  // True once, when a spin has lasted for some seconds of the host's time.
  bool isSpinWorthTelling();

  // Messages that list the warps. `prospect` says why the run goes on all the same.
  [[nodiscard]] std::string describeLimit() const;
  [[nodiscard]] std::string describeDeadlock() const;
  [[nodiscard]] std::string describeSpin() const;
  [[nodiscard]] std::string describeSpin(std::string_view prospect) const;
  [[nodiscard]] std::string listWarps() const;

  [[nodiscard]] bool isChecking() const;
  [[nodiscard]] bool hasFoundMistakes() const;
  [[nodiscard]] std::optional<report::CheckRecord> record() const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace warploom::check
