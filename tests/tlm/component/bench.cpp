#include "tests/tlm/component/bench.hpp"

#include <gtest/gtest.h>

#include <cstring>
#include <numeric>

#include "tests/tlm/spa/sm_bench.hpp"
#include "tlm/config/load.hpp"
#include "tlm/isa/encoding.hpp"
#include "tlm/memory/dram_controller.hpp"

namespace warploom::test {
namespace {

Config smallG80(std::vector<std::string> settings) {
  settings.insert(settings.begin(), {"spa.tpcs=2", "memory.partitions=3", "memory.megabytes=48"});
  return loadConfig("g80", settings);
}

std::vector<unsigned> externalPartitions(Dram dram) {
  if (dram == Dram::Internal) return {};
  if (dram == Dram::OnePeer) return {1};
  return {2, 0, 1};
}

}  // namespace

ComponentBench::ComponentBench(const sc_core::sc_module_name& name, Mode mode, Manner manner,
                               Dram dram, const std::vector<std::string>& settings)
    : sc_module(name),
      gpu("gpu", smallG80(settings), mode, externalPartitions(dram)),
      host("host", manner),
      dramCheckers("dram_checker", gpu.drams.size()),
      hostMemory_("host_memory", manner),
      chip_(gpu.config()),
      cells_(gpu.config().videoMemoryBytes()) {
  host.socket.bind(registerChecker.in);
  registerChecker.out.bind(gpu.registers);
  gpu.dma.bind(dmaChecker.in);
  dmaChecker.out.bind(hostMemory_.socket);
  gpu.interrupt.bind(interrupt_);
  host.interrupt.bind(interrupt_);
  gpu.reset.bind(reset_);
  bindDrams(manner, dram);
  SC_THREAD(run);
}

void ComponentBench::bindDrams(Manner manner, Dram dram) {
  const std::uint64_t share = cells_.size() / chip_.config.memory.partitions;
  dramPeers.init(dram == Dram::Controller ? 0 : gpu.drams.size(),
                 [&](const char* peerName, std::size_t i) {
                   return new MemoryPeer(peerName, manner, cells_.data() + i * share);
                 });
  for (std::size_t i = 0; i < gpu.drams.size(); ++i) {
    gpu.drams[i].bind(dramCheckers[i].in);
    if (dram == Dram::Controller) {
      auto controller = std::make_unique<DramController>(sc_core::sc_gen_unique_name("controller"),
                                                         chip_, cells_, i);
      dramCheckers[i].out.bind(controller->socket);
      controllers_.push_back(std::move(controller));
    } else {
      dramCheckers[i].out.bind(dramPeers[i].socket);
    }
  }
}

void ComponentBench::run() {
  const WlPlatform platform = host.platform();
  ASSERT_EQ(wlOpen(device, &platform), WL_OK);
  ASSERT_EQ(wlAllocate(device, &data, kData, kDataBytes), WL_OK);
  ASSERT_EQ(wlAllocate(device, &code_, kCode, sizeof memory->code), WL_OK);
  ASSERT_EQ(wlMapHost(device, &shared_, kShared, memory->shared.data(), sizeof memory->shared),
            WL_OK);
  program();
  ended_ = true;
}

void ComponentBench::launch(const std::vector<isa::Instruction>& kernel, unsigned blocks,
                            unsigned threads) {
  std::vector<std::uint64_t> words;
  std::vector<isa::Pc> pcs;
  for (const isa::Instruction& instruction : kernel) {
    pcs.push_back(words.size());
    isa::encode(instruction, words);
  }
  words.clear();
  for (isa::Instruction instruction : kernel) {
    for (isa::Operand& source : instruction.src) {
      if (source.kind == isa::OperandKind::Target) source.value = pcs.at(source.value);
    }
    isa::encode(instruction, words);
  }
  std::ranges::copy(words, memory->code.begin());
  ASSERT_EQ(wlUploadCode(device, kCode, memory->code.data(), words.size()), WL_OK);

  WlLaunchPacket packet{};
  packet.code = kCode;
  packet.codeWords = words.size();
  packet.gridX = blocks;
  packet.blockX = threads;
  packet.gridY = packet.gridZ = packet.blockY = packet.blockZ = 1;
  packet.registers = 8;
  packet.sharedBytes = isa::kParameterOffset;
  ASSERT_EQ(wlLaunch(device, &packet, nullptr), WL_OK);
}

void ComponentBench::copyAtOddAddresses() {
  constexpr unsigned kBytes = 5003;
  constexpr unsigned kFirst = 3;
  constexpr unsigned kSecond = 8261;
  auto* staging = reinterpret_cast<std::uint8_t*>(memory->staging.data());
  std::vector<std::uint8_t> expected(kDataBytes, 0x5a);
  for (unsigned i = 0; i < kBytes; ++i) {
    staging[1 + i] = expected[kFirst + i] = expected[kSecond + i] = i % 251;
  }
  ASSERT_EQ(wlFill(device, kData, 0x5a5a'5a5a, kDataBytes), WL_OK);
  ASSERT_EQ(wlUpload(device, kData + kFirst, staging + 1, kBytes), WL_OK);
  ASSERT_EQ(wlCopy(device, kData + kSecond, kData + kFirst, kBytes), WL_OK);
  ASSERT_EQ(wlDownload(device, staging, kData, kDataBytes), WL_OK);
  EXPECT_EQ(std::memcmp(staging, expected.data(), kDataBytes), 0);
}

// Thread i triples word 2i of video memory, copies it to word 2i + 2 of host memory, and adds i to
// word 1 of both.
void ComponentBench::runKernelWithGapsAndAtomics() {
  using namespace isa;
  using enum Opcode;
  constexpr unsigned kBlocks = 4;
  constexpr unsigned kThreads = 48;
  const auto global = [](unsigned base, std::uint32_t offset) {
    return isa::memory(OperandKind::Global, base, offset);
  };
  std::iota(memory->staging.begin(), memory->staging.end(), 100);
  memory->shared.fill(7);
  auto video = memory->staging;
  auto shared = memory->shared;
  for (unsigned i = 0; i < kBlocks * kThreads; ++i) {
    shared[2 * i + 2] = video[2 * i] *= 3;
    shared[1] += i;
    video[1] += i;
  }

  ASSERT_EQ(wlUpload(device, kData, memory->staging.data(), kDataBytes), WL_OK);
  launch({op(Mov, reg(0), {special(Special::ThreadX)}), op(Mov, reg(1), {special(Special::BlockX)}),
          op(Imad24, reg(0), {reg(1), immediate(kThreads), reg(0)}),
          op(Shl, reg(1), {reg(0), immediate(3)}), op(Ld, reg(2), {global(1, kData)}),
          op(Imad24, reg(2), {reg(2), immediate(3), reg(kZeroRegister)}),
          op(St, {}, {global(1, kData), reg(2)}), op(St, {}, {global(1, kShared + 8), reg(2)}),
          op(Atom, reg(3), {global(kZeroRegister, kData + 4), reg(0), reg(kZeroRegister)}),
          op(Atom, reg(4), {global(kZeroRegister, kShared + 4), reg(0), reg(kZeroRegister)}),
          op(Exit)},
         kBlocks, kThreads);
  ASSERT_EQ(wlDownload(device, memory->staging.data(), kData, kDataBytes), WL_OK);
  EXPECT_EQ(memory->staging[1], video[1]);
  EXPECT_EQ(memory->shared[1], shared[1]);
  EXPECT_TRUE(memory->staging == video);
  EXPECT_TRUE(memory->shared == shared);
}

// Moves the window behind the driver's back, so it comes last.
void ComponentBench::readThroughWindow(bool byDebugTransport) {
  std::iota(memory->staging.begin(), memory->staging.end(), 5000);
  ASSERT_EQ(wlUpload(device, kData, memory->staging.data(), kDataBytes), WL_OK);
  std::uint32_t window = data.physical / WL_WINDOW_BYTES;
  host.access(tlm::TLM_WRITE_COMMAND, WL_REG_WINDOW, {&window, 1});

  std::array<std::uint32_t, 300> words{};
  const std::uint32_t offset = WL_WINDOW_OFFSET + data.physical % WL_WINDOW_BYTES + 4;
  if (byDebugTransport) {
    PayloadPool<> pool;
    EXPECT_EQ(host.socket->transport_dbg(pool.take(tlm::TLM_READ_COMMAND, offset,
                                                   reinterpret_cast<unsigned char*>(words.data()),
                                                   sizeof words)),
              sizeof words);
  } else {
    host.access(tlm::TLM_READ_COMMAND, offset, words);
  }
  EXPECT_TRUE(std::equal(words.begin(), words.end(), memory->staging.begin() + 1));
}

void ComponentBench::expectCleanEnd() const {
  const std::set<std::string> none;
  EXPECT_TRUE(ended_);
  EXPECT_EQ(registerChecker.violations(), none);
  EXPECT_EQ(dmaChecker.violations(), none);
  for (const ProtocolChecker& checker : dramCheckers) EXPECT_EQ(checker.violations(), none);
}

}  // namespace warploom::test
