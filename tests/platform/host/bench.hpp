// A native host with a few buffers, and kernels to run on it.
#pragma once

#include <gmock/gmock.h>

#include <array>
#include <random>

#include "platform/host/native_host.hpp"
#include "tlm/config/load.hpp"
#include "tlm/gpu.hpp"
#include "tlm/isa/encoding.hpp"

namespace warploom::test {

using isa::immediate;
using isa::Opcode;
using isa::OperandKind;
using isa::reg;
using Bytes = std::vector<std::uint8_t>;
using Words = std::vector<std::uint32_t>;
using Program = std::vector<isa::Instruction>;

inline constexpr std::uint32_t kCode = 0x1000'0000;
inline constexpr std::uint32_t kData = 0x2000'0000;
inline constexpr std::uint32_t kDataBytes = 0x30'0000;  // one large page, then small ones
inline constexpr std::uint32_t kMapped = 0x3000'0000;
inline constexpr std::uint32_t kUnmapped = 0x4000'0000;
inline constexpr unsigned kThreads = 64;

inline isa::Operand argument(int index) {
  return isa::memory(OperandKind::Shared, isa::kZeroRegister, isa::kParameterOffset + 4 * index);
}

// Leaves the thread's number in r0, and the address of its word of the first argument in r1.
inline Program withIndex(const Program& rest) {
  Program program = {
      {Opcode::Mov, {reg(0)}, {special(isa::Special::BlockX)}},
      {Opcode::Imad24, {reg(0)}, {reg(0), immediate(kThreads), special(isa::Special::ThreadX)}},
      {Opcode::Imad24, {reg(1)}, {reg(0), immediate(4), argument(0)}}};
  program.insert(program.end(), rest.begin(), rest.end());
  program.push_back({Opcode::Exit});
  return program;
}

// a[i] += i + b
inline Program addIndex() {
  const isa::Operand element = isa::memory(OperandKind::Global, 1);
  return withIndex({{Opcode::Ld, {reg(2)}, {element}},
                    {Opcode::Iadd, {reg(0)}, {reg(0), argument(1)}},
                    {Opcode::Iadd, {reg(2)}, {reg(2), reg(0)}},
                    {Opcode::St, {}, {element, reg(2)}}});
}

inline Words counting(std::size_t count, std::uint32_t first, std::uint32_t step = 1) {
  Words words(count);
  for (std::size_t i = 0; i < count; ++i) words[i] = first + step * i;
  return words;
}

inline Bytes noise(std::size_t count) {
  Bytes bytes(count);
  std::generate(bytes.begin(), bytes.end(), std::minstd_rand(count));
  return bytes;
}

struct alignas(4096) HostPage {
  std::array<std::uint32_t, 1024> words{};
};

struct Bench {
  explicit Bench(Mode mode, const std::vector<std::string>& settings = {}, const char* gpu = "g80")
      : host(loadConfig(gpu, settings), mode), device(host.device()) {
    EXPECT_EQ(wlAllocate(device, &code, kCode, 4096), WL_OK);
    EXPECT_EQ(wlAllocate(device, &data, kData, kDataBytes), WL_OK);
    EXPECT_EQ(wlMapHost(device, &mapped, kMapped, page.get(), sizeof(HostPage)), WL_OK);
  }

  void load(const Program& program) {
    std::vector<std::uint64_t> words;
    for (const isa::Instruction& instruction : program) isa::encode(instruction, words);
    EXPECT_EQ(wlUploadCode(device, kCode, words.data(), words.size()), WL_OK);
    packet.codeWords = words.size();
  }

  WlStatus launch(unsigned blocks, std::uint32_t a, std::uint32_t b = 0) {
    const std::array arguments{a, b};
    packet.gridX = blocks;
    return wlLaunch(device, &packet, arguments.data());
  }

  template <class Vector>
  Vector download(std::uint64_t address, std::size_t count) {
    Vector result(count);
    EXPECT_EQ(wlDownload(device, result.data(), address, count * sizeof result[0]), WL_OK);
    return result;
  }

  static WlLaunchPacket defaultPacket() {
    WlLaunchPacket launch{};
    launch.code = kCode;
    launch.gridY = launch.gridZ = launch.blockY = launch.blockZ = 1;
    launch.blockX = kThreads;
    launch.registers = 4;
    launch.parameterBytes = 8;
    launch.sharedBytes = isa::kParameterOffset + 8;
    return launch;
  }

  NativeHost host;
  WlDevice* device;
  WlBuffer code{}, data{}, mapped{};
  std::unique_ptr<HostPage> page = std::make_unique<HostPage>();
  WlLaunchPacket packet = defaultPacket();
};

}  // namespace warploom::test
