#pragma once

#include <tlm>

#include "tlm/frontend/mistakes.hpp"
#include "tlm/frontend/register_file.hpp"

namespace warploom {

// Explains what is wrong with the host's accesses. It changes nothing.
class AccessChecker {
 public:
  AccessChecker(const RegisterFile& registers, Mistakes& mistakes)
      : registers_(registers), mistakes_(mistakes) {}

  void explainRefusal(const tlm::tlm_generic_payload& access);
  // Before an access to a register takes effect.
  void inspect(const tlm::tlm_generic_payload& access);

 private:
  void inspectRead();
  void inspectWrite(std::uint32_t offset, std::uint32_t value);

  const RegisterFile& registers_;
  Mistakes& mistakes_;
  std::uint64_t readsWhilePending_ = 0;
};

}  // namespace warploom
