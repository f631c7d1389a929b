#pragma once

#include <tlm>

#include "tlm/base/memory_protocol.hpp"

namespace warploom {

// Some consecutive bytes of a partition's access, of which the first is enabled.
struct Stretch {
  Stretch() = default;
  explicit Stretch(tlm::tlm_generic_payload& access);

  [[nodiscard]] bool isEmpty() const { return first == end; }
  [[nodiscard]] bool isEnabled(unsigned offset) const;
  // Drops the bytes before `offset`, and the disabled ones that follow.
  void skipTo(unsigned offset);

  tlm::tlm_generic_payload* whole = nullptr;
  unsigned first = 0;
  unsigned end = 0;
};

// The part of an access that lies in one burst, widened to all of that burst.
class DramBurst : public tlm::tlm_generic_payload {
 public:
  static constexpr unsigned kMaxBytes = MemoryRequest::kMaxBytes;

  // Takes the front of `rest`. Without byte enables a write cannot be widened, and is one run of
  // enabled bytes. `burstBytes` is a power of two.
  void cutFrom(Stretch& rest, unsigned burstBytes, bool mayUseEnables);
  // Passes what was read, or an error, on to the access.
  void deliver() const;

  [[nodiscard]] const Stretch& stretch() const { return stretch_; }

 private:
  void gatherWrite();

  Stretch stretch_;
  unsigned lead_ = 0;  // bytes of padding before the stretch
  MemoryRequest::Bytes data_{};
  MemoryRequest::Bytes enables_{};
};

}  // namespace warploom
