#include "platform/profile/profiler.hpp"

#include <algorithm>
#include <span>

#include "firmware/include/warploom/graphics.h"
#include "platform/profile/series.hpp"
#include "platform/profile/sm_watcher.hpp"
#include "platform/report/overlap.hpp"
#include "tlm/base/render_job.hpp"
#include "tlm/gpu.hpp"
#include "tlm/isa/disassembler.hpp"
#include "tlm/isa/encoding.hpp"
#include "toolchain/debug_info.hpp"
#include "toolchain/glsl/shaders.hpp"
#include "traces/find_units.hpp"

namespace warploom::profile {
namespace {

constexpr std::size_t kRunIntervals = 512;
constexpr std::size_t kLaunchIntervals = 128;
constexpr unsigned kOverdrawSide = 1024;
constexpr unsigned kImageSide = 512;

struct Loaded {
  toolchain::Kernel kernel;
  std::optional<toolchain::ShaderSource> source;
};

void describe(const Loaded& loaded, Listing& listing) {
  const auto& [kernel, source] = loaded;
  if (source) {
    listing.files = {source->name};
    listing.text = source->text;
  }
  const toolchain::DebugInfo* info = kernel.debugInfo.get();
  if (info != nullptr) listing.files = info->files;
  const std::span code(kernel.code);
  for (isa::Pc pc = 0; pc < code.size(); pc += isa::lengthOf(code[pc])) {
    Instruction& instruction = listing.instructions[pc];
    if (const auto decoded = isa::decode(code.subspan(pc)))
      instruction.text = isa::disassemble(*decoded);
    if (source && pc < kernel.sourceLines.size() && kernel.sourceLines[pc] != 0) {
      instruction.file = 0;
      instruction.line = kernel.sourceLines[pc];
    }
    if (info == nullptr || pc >= info->notes.size()) continue;
    instruction.file = info->notes[pc].file;
    instruction.line = info->notes[pc].line;
  }
}

// Launches that run at once each get an equal part.
void addBetween(SmLoad& sum, const SmLoad& before, const SmLoad& after, std::size_t part,
                std::size_t parts) {
  const Counters counters = after.counters - before.counters;
  sum.counters += parts == 1 ? counters : report::partOf(counters, part, parts);
  for (const auto unit : {&BusyCycles::sp, &BusyCycles::sfu, &BusyCycles::dp, &BusyCycles::shared})
    sum.busy.*unit += report::partOf(after.busy.*unit - before.busy.*unit, part, parts);
}

std::uint64_t lengthOf(const std::vector<Sample>& samples) {
  return samples.empty() ? 0 : samples.back().cycle - samples.front().cycle;
}

PixelMap imageOf(const WlRenderPacket& packet, Sm& reader) {
  PixelMap image(packet.width, packet.height, kImageSide);
  for (unsigned y = 0; y < packet.height; y += image.step) {
    for (unsigned x = 0; x < packet.width; x += image.step) {
      std::array<std::uint8_t, 4> rgba{};
      if (!reader.peek(packet.image + wlSurfaceOffset(packet.width, x, y), rgba)) return {};
      *image.find(x, y) = rgba[0] << 16 | rgba[1] << 8 | rgba[2];
    }
  }
  return image;
}

}  // namespace

class Profiler::Watcher {
 public:
  std::map<std::uint64_t, Loaded> loaded;

  Watcher(Gpu& gpu, std::function<std::string()> symbol, std::function<report::FrameKind()> kind)
      : gpu_(gpu),
        symbol_(std::move(symbol)),
        kind_(std::move(kind)),
        clock_(findFirst<Sm>(gpu).clock()) {
    for (Sm* sm : findAll<Sm>(gpu)) sms_.emplace_back(*sm);
    gpu.kernelStarted().attach([this](const isa::Launch& launch) { begin(launch); });
    gpu.kernelFinished().attach(
        [this](const isa::Launch& launch, const isa::Fault&) { end(launch.serial); });
    gpu.frameStarted().attach([this](const RenderJob& job) { begin(job.packet); });
    gpu.frameFinished().attach([this](const RenderJob& job) {
      if (!drawsScene()) frame_->image = imageOf(job.packet, findFirst<Sm>(gpu_));
      end(kFrame);
    });
    gpu.quadShaded().attach([this](unsigned x, unsigned y, unsigned pixels) {
      for (const unsigned pixel : isa::BitsOf(pixels)) {
        if (std::uint32_t* count = frame_->overdraw.find(x + pixel % 2, y + pixel / 2)) ++*count;
      }
    });
  }

  void drawn(std::string png) { profile_.png = std::move(png); }

  void sample() {
    std::optional<Sample> sample;
    const auto feed = [&](Series& series) {
      if (series.isDue(clock_.now())) series.add(sample ? *sample : sample.emplace(now()));
    };
    feed(run_);
    for (auto& [serial, running] : running_) feed(running.series);
  }

  const Profile& close() {
    while (!running_.empty()) end(running_.begin()->first);
    profile_.sms = loads();
    profile_.samples = std::move(run_).finish(now());
    return profile_;
  }

 private:
  static constexpr std::uint64_t kFrame = 0;  // in place of a launch's serial

  struct Running {
    KernelDetail& kernel;
    Series series;
  };

  void begin(const isa::Launch& launch) {
    end(kFrame);  // that a reset stopped
    KernelDetail& kernel = profile_.kernels[{symbol_(), gpu_.mode()}];
    listings_[launch.serial] = &listingOf(launch, kernel.listings);
    start(launch.serial, kernel,
          [this](const isa::Launch& each) { return listings_.at(each.serial); });
  }

  void begin(const WlRenderPacket& packet) {
    end(kFrame);
    frame_ = &profile_.frames[kind_()];
    frame_->overdraw = PixelMap(packet.width, packet.height, kOverdrawSide);
    shaders_.clear();
    start(kFrame, *frame_, [this](const isa::Launch& launch) {
      Listing*& listing = shaders_[{launch.codeAddress, launch.codeWords, launch.stage}];
      if (listing == nullptr) listing = &listingOf(launch, frame_->listings);
      return listing;
    });
  }

  // The renderer, which alone loads shaders, has its frame as a PNG.
  [[nodiscard]] bool drawsScene() const {
    return !loaded.empty() && loaded.begin()->second.source.has_value();
  }

  void start(std::uint64_t serial, KernelDetail& kernel, const SmWatcher::Listings& listings) {
    if (running_.empty()) {
      for (SmWatcher& sm : sms_) sm.chargeTo(listings);
    }
    settleLoads();
    kernel.sms.resize(sms_.size());
    running_.emplace(serial, Running{kernel, Series(kLaunchIntervals, now())});
  }

  void end(std::uint64_t serial) {
    if (!running_.contains(serial)) return;
    settleLoads();
    auto ended = running_.extract(serial);
    auto& [kernel, series] = ended.mapped();
    std::vector<Sample> samples = std::move(series).finish(now());
    if (lengthOf(samples) > lengthOf(kernel.longestLaunch)) kernel.longestLaunch.swap(samples);
    listings_.erase(serial);
    if (!running_.empty()) return;
    for (SmWatcher& sm : sms_) sm.chargeTo(nullptr);
  }

  void settleLoads() {
    const std::vector<SmLoad> before = std::exchange(settled_, loads());
    for (std::size_t part = 0; const auto& [serial, running] : running_) {
      for (std::size_t i = 0; i < sms_.size(); ++i)
        addBetween(running.kernel.sms[i], before[i], settled_[i], part, running_.size());
      ++part;
    }
  }

  Listing& listingOf(const isa::Launch& launch, std::deque<Listing>& listings) const {
    const auto known = loaded.find(launch.codeAddress);
    // A kernel has its name to tell it from others, and a shader only its place.
    const std::uint64_t place = launch.stage != isa::Stage::Compute ? launch.codeAddress : 0;
    const std::vector<std::uint64_t> outline{launch.codeWords, launch.registersPerThread, place};
    const std::vector<std::uint64_t>& identity =
        known != loaded.end() && place == 0 ? known->second.kernel.code : outline;
    const auto found = std::ranges::find(listings, identity, &Listing::identity);
    if (found != listings.end()) return *found;

    Listing& listing = listings.emplace_back();
    listing.identity = identity;
    listing.registers = launch.registersPerThread;
    listing.stage = launch.stage;
    if (known != loaded.end()) describe(known->second, listing);
    return listing;
  }

  std::vector<SmLoad> loads() {
    const GpuCounters counters = gpu_.counters();  // an SM's own lack its use of the texture unit
    std::vector<SmLoad> loads(sms_.size());
    for (std::size_t i = 0; i < sms_.size(); ++i)
      loads[i] = {counters.sms[i], sms_[i].busyCycles()};
    return loads;
  }

  [[nodiscard]] Sample now() const { return {clock_.now(), gpu_.counters().total}; }

  Gpu& gpu_;
  std::function<std::string()> symbol_;
  std::function<report::FrameKind()> kind_;
  const ClockDomain& clock_;
  std::deque<SmWatcher> sms_;
  Series run_{kRunIntervals, {}};
  std::map<std::uint64_t, Running> running_;
  std::map<std::uint64_t, Listing*> listings_;  // of the kernels among them
  std::vector<SmLoad> settled_;                 // when that last changed
  FrameDetail* frame_ = nullptr;                // the last to start, and its shaders
  std::map<std::tuple<std::uint64_t, unsigned, isa::Stage>, Listing*> shaders_;
  Profile profile_;
};

Profiler::Profiler(Gpu& gpu, std::function<std::string()> symbol,
                   std::function<report::FrameKind()> kind)
    : watcher_(std::make_unique<Watcher>(gpu, std::move(symbol), std::move(kind))) {}

Profiler::~Profiler() = default;

void Profiler::loaded(std::uint64_t address, const toolchain::Kernel& kernel,
                      const toolchain::ShaderSource* source) {
  watcher_->loaded[address] = {kernel, source != nullptr ? std::optional(*source) : std::nullopt};
}

void Profiler::drawn(std::string png) {
  watcher_->drawn(std::move(png));
}

void Profiler::sample() {
  watcher_->sample();
}

const Profile& Profiler::close() {
  return watcher_->close();
}

}  // namespace warploom::profile
