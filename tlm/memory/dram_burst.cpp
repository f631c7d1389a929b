#include "tlm/memory/dram_burst.hpp"

#include <algorithm>

#include "tlm/base/payload_pool.hpp"

namespace warploom {

Stretch::Stretch(tlm::tlm_generic_payload& access) : whole(&access), end(access.get_data_length()) {
  skipTo(0);
}

bool Stretch::isEnabled(unsigned offset) const {
  const unsigned char* enables = whole->get_byte_enable_ptr();
  return enables == nullptr ||
         enables[offset % whole->get_byte_enable_length()] == TLM_BYTE_ENABLED;
}

void Stretch::skipTo(unsigned offset) {
  first = offset;
  while (first < end && !isEnabled(first)) ++first;
}

void DramBurst::cutFrom(Stretch& rest, unsigned burstBytes, bool mayUseEnables) {
  const std::uint64_t start = rest.whole->get_address() + rest.first;
  lead_ = start % burstBytes;
  stretch_ = rest;
  stretch_.end = std::min(rest.end, rest.first + burstBytes - lead_);
  unsigned bytes = burstBytes;
  if (rest.whole->is_write() && !mayUseEnables) {
    bytes = 1;
    while (rest.first + bytes < stretch_.end && rest.isEnabled(rest.first + bytes)) ++bytes;
    stretch_.end = rest.first + bytes;
    lead_ = 0;
  }
  rest.skipTo(stretch_.end);

  setPlainAccess(*this, rest.whole->get_command(), start - lead_, data_.data(), bytes);
  if (is_write()) gatherWrite();
}

void DramBurst::gatherWrite() {
  enables_.fill(TLM_BYTE_DISABLED);
  unsigned enabled = 0;
  for (unsigned from = stretch_.first, to = lead_; from < stretch_.end; ++from, ++to) {
    if (!stretch_.isEnabled(from)) continue;
    data_[to] = stretch_.whole->get_data_ptr()[from];
    enables_[to] = TLM_BYTE_ENABLED;
    ++enabled;
  }
  if (enabled == get_data_length()) return;
  set_byte_enable_ptr(enables_.data());
  set_byte_enable_length(get_data_length());
}

void DramBurst::deliver() const {
  if (!is_response_ok()) {
    stretch_.whole->set_response_status(tlm::TLM_GENERIC_ERROR_RESPONSE);
  } else if (is_read()) {
    std::copy_n(&data_[lead_], stretch_.end - stretch_.first,
                stretch_.whole->get_data_ptr() + stretch_.first);
  }
}

}  // namespace warploom
