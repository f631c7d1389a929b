// Any words in a ring, with any code and draws behind them, on whole GPUs in both modes. An input
// is a byte for the chip and mode, one for the number of words, the words, and then memory.
#include <cstring>
#include <deque>
#include <span>
#include <stdexcept>

#include "platform/host/native_host.hpp"
#include "tests/fuzz/target.hpp"
#include "tlm/frontend/names.hpp"
#include "tlm/gpu.hpp"
#include "toolchain/glsl/shaders.hpp"
#include "toolchain/ptx_module.hpp"

namespace warploom::test {
namespace {

constexpr std::uint64_t kMemory = 0x1000'0000;
constexpr std::uint64_t kMappedBytes = 256 << 10;
constexpr std::size_t kGivenBytes = 2048;
constexpr std::uint64_t kPatienceNs = 30'000;

struct Machine {
  explicit Machine(const Config& chip) : host(chip, Mode::Timed) {}
  NativeHost host;
  WlBuffer buffer{};
};

void require(WlStatus status, const char* what) {
  if (status != WL_OK) throw std::logic_error(std::string("the GPU is unfit for ") + what);
}

// SystemC elaborates once, so the machines are reset between inputs, and never destroyed.
std::deque<Machine>& machines() {
  static auto& all = *new std::deque<Machine>(smallChips().begin(), smallChips().end());
  return all;
}

void prepare(Machine& machine, std::string memory, Mode mode) {
  WlDevice* device = machine.host.device();
  if (machine.buffer.bytes == 0)
    require(wlAllocate(device, &machine.buffer, kMemory, kMappedBytes), "an allocation");
  machine.host.gpu().setMode(Mode::Fast);
  memory.resize(kGivenBytes);
  require(wlFill(device, kMemory, 0, kMappedBytes), "a fill");
  require(wlUpload(device, kMemory, memory.data(), memory.size()), "an upload");
  wlNoteNewCode(device);
  machine.host.gpu().setMode(mode);
}

bool take(std::string_view input) {
  if (input.size() < 2) return false;
  const auto choice = static_cast<unsigned char>(input[0]);
  std::vector<std::uint32_t> words(static_cast<unsigned char>(input[1]));
  input.remove_prefix(2);
  input.remove_prefix(input.copy(reinterpret_cast<char*>(words.data()), 4 * words.size()));
  if (words.empty()) return false;
  describePacket(words);

  Machine& machine = machines()[choice / 2 % machines().size()];
  prepare(machine, std::string(input), choice % 2 != 0 ? Mode::Fast : Mode::Timed);
  WlDevice* device = machine.host.device();
  WlChannel& channel = *device->selected;
  for (const std::uint32_t word : words) {
    channel.ring[channel.put] = word;
    channel.put = (channel.put + 1) % WL_RING_WORDS;
  }
  WlFence fence = 0;
  WlStatus status = wlSignal(device, &fence);
  const std::uint64_t end = machine.host.nanoseconds() + kPatienceNs;
  machine.host.waitForInterrupt([&] { return machine.host.nanoseconds() < end; });
  if (status == WL_OK) status = wlPoll(device, fence);
  require(wlReset(device), "a reset");
  return status == WL_OK;
}

template <class Fields>
std::string packet(WlOpcode opcode, const Fields& fields) {
  const std::uint32_t header = wlHeader(opcode, sizeof fields / 4);
  return std::string(reinterpret_cast<const char*>(&header), sizeof header) +
         std::string(reinterpret_cast<const char*>(&fields), sizeof fields);
}

// A launch, and its code.
std::pair<std::string, std::string> launchOn(const Config& chip) {
  const toolchain::Kernel kernel = toolchain::PtxModule(R"(.version 8.0
.target sm_70
.address_size 64
.visible .entry k(.param .u64 p) {
.shared .b32 s[8]; .reg .b32 %r<3>; .reg .b64 %a; .reg .pred %p;
ld.param.u64 %a, [p]; mov.u32 %r1, %tid.x;
again: ld.global.b32 %r2, [%a]; st.shared.b32 [s], %r2; add.s32 %r1, %r1, 30;
setp.lt.u32 %p, %r1, 50; @%p bra again;
bar.sync 0; ld.shared.b32 %r2, [s+4]; red.global.add.u32 [%a], %r2; ret;
})",
                                                        "seed.ptx")
                                       .compile("k", chip);
  struct {
    WlLaunchPacket fields{};
    std::uint64_t argument = kMemory + kGivenBytes;
  } launch;
  WlLaunchPacket& fields = launch.fields;
  fields.code = fields.constants = fields.globals = fields.local = kMemory;
  fields.gridX = 2;
  fields.blockX = 40;
  fields.gridY = fields.gridZ = fields.blockY = fields.blockZ = 1;
  fields.codeWords = kernel.code.size();
  fields.registers = kernel.registers;
  fields.sharedBytes = kernel.sharedBytes;
  fields.parameterBytes = sizeof launch.argument;
  return {packet(WL_PACKET_INVALIDATE, WlInvalidatePacket{7}) + packet(WL_PACKET_LAUNCH, launch),
          {reinterpret_cast<const char*>(kernel.code.data()), 8 * kernel.code.size()}};
}

// The memory behind a frame: a draw of one triangle, and then what it points to.
std::string triangleOn(const Config& chip) {
  std::string memory(sizeof(WlDraw), '\0');
  const auto place = [&](const auto& items) {
    const std::size_t offset = (memory.size() + 255) / 256 * 256;
    memory.resize(offset);
    memory.append(reinterpret_cast<const char*>(items.data()), std::span(items).size_bytes());
    return kMemory + offset;
  };
  const auto load = [&](const toolchain::CompiledShader& shader) {
    return WlShader{place(shader.kernel.code),
                    place(shader.constants),
                    static_cast<std::uint32_t>(shader.kernel.code.size()),
                    static_cast<std::uint32_t>(shader.constants.size()),
                    shader.kernel.registers,
                    shader.vertexWords};
  };
  const toolchain::LinkedShaders shaders = toolchain::linkShaders(
      {{"v", "#version 330\nin vec4 p; out float v; void main() { gl_Position = p; v = p.x; }"},
       std::nullopt,
       {"f", "#version 330\nin float v; out vec4 c; void main() { c = vec4(v); }"}},
      chip);
  WlDraw draw{};
  draw.vertex = load(shaders.vertex);
  draw.fragment = load(shaders.fragment);
  draw.linkage = shaders.linkage;
  draw.count = 3;
  draw.topology = WL_TRIANGLES;
  draw.state = WL_DEPTH_WRITE;
  draw.depthCompare = WL_ALWAYS;
  draw.colourMask = 0xf;
  draw.attributeCount = 1;
  draw.attributes[0] = {place(std::array{-1.F, -1.F, 2.F, -1.F, 0.F, .5F}), 8, 2, 4};
  std::memcpy(memory.data(), &draw, sizeof draw);
  return memory;
}

Inputs seeds() {
  const std::string transfers =
      packet(WL_PACKET_FILL, WlFillPacket{kMemory + 3, 100, 0x1234}) +
      packet(WL_PACKET_COPY, WlCopyPacket{kMemory + 4096, kMemory + 1, 300, 0, 0}) +
      packet(WL_PACKET_TIMESTAMP, WlTimestampPacket{kMemory + 8});
  const std::string frame =
      packet(WL_PACKET_RENDER, WlRenderPacket{kMemory, kMemory + 4096, kMemory + 65536, 131072,
                                              kMemory, 0, 1, 16, 16, 1, 0, 0});
  Inputs inputs;
  for (std::size_t choice = 0; choice < 2 * smallChips().size(); ++choice) {
    const auto [launch, code] = launchOn(smallChips()[choice / 2]);
    const std::string options = packet(WL_PACKET_OPTIONS, WlOptionsPacket{});
    const auto add = [&](const std::string& ring, const std::string& memory) {
      inputs.push_back({static_cast<char>(choice), static_cast<char>(ring.size() / 4)});
      inputs.back().append(ring).append(memory);
    };
    for (const std::string& ring : {transfers, launch, options + launch}) add(ring, code);
    add(packet(WL_PACKET_INVALIDATE, WlInvalidatePacket{7}) + frame,
        triangleOn(smallChips()[choice / 2]));
  }
  return inputs;
}

}  // namespace

constinit const Target kPackets{"packets", take, seeds};

}  // namespace warploom::test
