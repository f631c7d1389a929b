#include "platform/board/peripheral.hpp"

#include <bit>
#include <cstring>
#include <iterator>

#include "platform/board/memory_map.hpp"

namespace warploom::board {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr double kAccessNanoseconds = 10;

unsigned char* byteOf(std::uint64_t& value, std::uint64_t index) {
  return reinterpret_cast<unsigned char*>(&value) + index;
}

}  // namespace

bool refuseIrregular(tlm::tlm_generic_payload& access) {
  if (access.get_byte_enable_ptr() != nullptr) {
    access.set_response_status(tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
    return true;
  }
  if (access.get_streaming_width() < access.get_data_length()) {
    access.set_response_status(tlm::TLM_BURST_ERROR_RESPONSE);
    return true;
  }
  return false;
}

void performInStep(sc_core::sc_time& delay, const std::function<void()>& perform) {
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(delay);
  delay = sc_core::SC_ZERO_TIME;
  perform();
  sc_core::wait(kAccessNanoseconds, sc_core::SC_NS);
}

Line::Line(const sc_core::sc_module_name& name) : sc_module(name) {
  SC_METHOD(drive);
  sensitive << changed_;
}

void Line::set(bool level) {
  if (level == level_) return;
  level_ = level;
  changed_.notify(sc_core::SC_ZERO_TIME);
}

Peripheral::Peripheral(const sc_core::sc_module_name& name) : sc_module(name) {
  socket.register_b_transport(this, &Peripheral::transport);
  socket.register_transport_dbg(this, &Peripheral::debug);
}

void Peripheral::declare(std::uint64_t offset, Register declared) {
  registers_.emplace(offset, std::move(declared));
}

Peripheral::Register Peripheral::plain(unsigned bytes, std::uint64_t& value,
                                       std::uint64_t writable) {
  return {.bytes = bytes,
          .read = [&value] { return value; },
          .write = [&value, writable](std::uint64_t written) { value = written & writable; }};
}

void Peripheral::transport(tlm::tlm_generic_payload& access, sc_core::sc_time& delay) {
  if (refuseIrregular(access)) return;
  const Registers::value_type* found = find(access);
  access.set_response_status(found ? tlm::TLM_OK_RESPONSE : tlm::TLM_ADDRESS_ERROR_RESPONSE);
  if (found == nullptr) return;
  const auto perform = [&] {
    if (access.is_write()) write(*found, access);
    if (access.is_read()) read(*found, access);
    if (access.is_read() && found->second.afterRead) found->second.afterRead();
    afterAccess();
  };
  performInStep(delay, std::cref(perform));
}

unsigned Peripheral::debug(tlm::tlm_generic_payload& access) {
  const Registers::value_type* found = find(access);
  if (found == nullptr || !access.is_read()) return 0;
  read(*found, access);
  return access.get_data_length();
}

const Peripheral::Registers::value_type* Peripheral::find(
    const tlm::tlm_generic_payload& access) const {
  const auto above = registers_.upper_bound(access.get_address());
  if (above == registers_.begin()) return nullptr;
  const auto& entry = *std::prev(above);
  const AddressRange range{entry.first, entry.second.bytes};
  return range.holds(access.get_address(), access.get_data_length()) ? &entry : nullptr;
}

void Peripheral::read(const Registers::value_type& from, tlm::tlm_generic_payload& access) {
  std::uint64_t value = from.second.read ? from.second.read() : 0;
  std::memcpy(access.get_data_ptr(), byteOf(value, access.get_address() - from.first),
              access.get_data_length());
}

void Peripheral::write(const Registers::value_type& to, const tlm::tlm_generic_payload& access) {
  if (!to.second.write) return;
  std::uint64_t value = to.second.read ? to.second.read() : 0;
  std::memcpy(byteOf(value, access.get_address() - to.first), access.get_data_ptr(),
              access.get_data_length());
  to.second.write(value);
}

}  // namespace warploom::board
