#include "platform/gdb/transfers.hpp"

#include <algorithm>
#include <array>
#include <vector>

#include "platform/gdb/commands.hpp"
#include "platform/gdb/framing.hpp"
#include "platform/gdb/target_description.hpp"

namespace warploom::gdb {
namespace {

constexpr unsigned kWordBytes = 4;
constexpr std::uint64_t kAddressSpace = std::uint64_t{1} << 32;

std::string encodeWord(std::uint32_t value) {
  std::string bytes;
  for (unsigned byte = 0; byte < kWordBytes; ++byte) bytes += static_cast<char>(value >> 8 * byte);
  return toHex(bytes);
}

std::vector<std::uint32_t> decodeWords(const Arguments& arguments, std::size_t count) {
  const std::string bytes = arguments.hexBytes();
  if (bytes.size() != count * kWordBytes) throw MalformedPacket();
  std::vector<std::uint32_t> words(count);
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const std::uint32_t byte = static_cast<std::uint8_t>(bytes[at]);
    words[at / kWordBytes] |= byte << 8 * (at % kWordBytes);
  }
  return words;
}

std::optional<std::uint32_t> valueOf(const riscv::DebugPort& cpu, std::uint32_t number) {
  if (number < kPcRegister) return cpu.readRegister(number);
  if (number == kPcRegister) return cpu.pc();
  if (number < kFirstCsrRegister) return std::nullopt;
  return cpu.readCsr(number - kFirstCsrRegister);
}

bool assign(riscv::DebugPort& cpu, std::uint32_t number, std::uint32_t value) {
  if (number >= kFirstCsrRegister) return cpu.writeCsr(number - kFirstCsrRegister, value);
  if (number < kPcRegister) cpu.writeRegister(number, value);
  if (number == kPcRegister) cpu.setPc(value);
  return number <= kPcRegister;
}

// A device's registers answer only to whole words, while gdb asks for bytes and structures too.
std::size_t readByWords(riscv::DebugPort& cpu, std::uint32_t address,
                        std::span<std::uint8_t> bytes) {
  std::size_t done = 0;
  while (done < bytes.size()) {
    const unsigned skipped = (address + done) % kWordBytes;
    std::array<std::uint8_t, kWordBytes> word{};
    if (cpu.readMemory(address + done - skipped, word) != kWordBytes) break;
    const std::size_t count = std::min<std::size_t>(kWordBytes - skipped, bytes.size() - done);
    std::copy_n(word.begin() + skipped, count, &bytes[done]);
    done += count;
  }
  return done;
}

}  // namespace

std::string readRegisters(const riscv::DebugPort& cpu) {
  std::string reply;
  for (unsigned number = 0; number <= kPcRegister; ++number) {
    reply += encodeWord(*valueOf(cpu, number));
  }
  return reply;
}

std::string writeRegisters(riscv::DebugPort& cpu, Arguments arguments) {
  const std::vector<std::uint32_t> values = decodeWords(arguments, kPcRegister + 1);
  for (unsigned number = 0; number <= kPcRegister; ++number) assign(cpu, number, values[number]);
  return "OK";
}

std::string readRegister(const riscv::DebugPort& cpu, Arguments arguments) {
  const auto value = valueOf(cpu, arguments.number());
  return value ? encodeWord(*value) : kRefusedReply;
}

std::string writeRegister(riscv::DebugPort& cpu, Arguments arguments) {
  const std::uint32_t number = arguments.numberBefore('=');
  return assign(cpu, number, decodeWords(arguments, 1)[0]) ? "OK" : kRefusedReply;
}

// The reply may be short: gdb then asks for the rest.
std::string readMemory(riscv::DebugPort& cpu, Arguments arguments) {
  const std::uint32_t address = arguments.numberBefore(',');
  std::vector<std::uint8_t> bytes(
      std::min<std::uint64_t>({arguments.number(), kLargestPayload / 2, kAddressSpace - address}));
  if (bytes.empty()) throw MalformedPacket();
  std::size_t done = cpu.readMemory(address, bytes);
  done += readByWords(cpu, address + done, std::span(bytes).subspan(done));
  return done == 0 ? kRefusedReply : toHex({reinterpret_cast<const char*>(bytes.data()), done});
}

std::string writeMemory(riscv::DebugPort& cpu, Arguments arguments, Encoding encoding) {
  const std::uint32_t address = arguments.numberBefore(',');
  const std::uint32_t length = arguments.numberBefore(':');
  const std::string data =
      encoding == Encoding::Hex ? arguments.hexBytes() : std::string(arguments.text());
  if (data.size() != length || length > kAddressSpace - address) throw MalformedPacket();
  const std::span bytes(reinterpret_cast<const std::uint8_t*>(data.data()), length);
  // gdb writes no bytes, to learn whether the binary packet is known.
  return length == 0 || cpu.writeMemory(address, bytes) == length ? "OK" : kRefusedReply;
}

}  // namespace warploom::gdb
