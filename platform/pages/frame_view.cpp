#include "platform/pages/frame_view.hpp"

#include <algorithm>
#include <boost/archive/iterators/base64_from_binary.hpp>
#include <boost/archive/iterators/transform_width.hpp>
#include <nlohmann/json.hpp>

#include "platform/pages/run_words.hpp"
#include "platform/pages/stretch_data.hpp"

namespace warploom::pages {
namespace {

std::string base64Of(const std::string& bytes) {
  namespace iterators = boost::archive::iterators;
  using Digits = iterators::base64_from_binary<iterators::transform_width<const char*, 6, 8>>;
  std::string text(Digits(bytes.data()), Digits(bytes.data() + bytes.size()));
  return text.append((3 - bytes.size() % 3) % 3, '=');
}

// Its words as runs: a value, then how many pixels in a row have it.
Json mapOf(const profile::PixelMap& map) {
  if (map.words.empty()) return nullptr;
  std::vector<std::uint32_t> runs;
  for (const std::uint32_t word : map.words) {
    if (runs.empty() || runs[runs.size() - 2] != word) runs.insert(runs.end(), {word, 0});
    ++runs.back();
  }
  return {{"step", map.step}, {"columns", map.columns}, {"rows", map.rows}, {"runs", runs}};
}

std::uint64_t instructionsOf(const profile::Listing& listing) {
  std::uint64_t sum = 0;
  for (const auto& [pc, instruction] : listing.instructions)
    sum += instruction.counters[Counter::WarpInstructions];
  return sum;
}

Json shadersOf(const profile::FrameDetail& detail, CodeData& code) {
  Json shaders = Json::array();
  for (const profile::Listing& listing : detail.listings) {
    Json shader = code.add(listing);
    shader["stage"] = isa::stageName(listing.stage);
    shader["issued"] = instructionsOf(listing);
    shaders.push_back(std::move(shader));
  }
  return shaders;
}

}  // namespace

Json frameViewOf(const report::FrameProfile& frame, const profile::Profile& profile,
                 const Config& config, CodeData& code) {
  const profile::FrameDetail& detail = profile.frames.at(frame);
  const report::FrameFigures& figures = frame.graphics;
  Json view = stretchOf(frame.activity, frame.mode, detail.sms, detail.longestLaunch, config);
  view.update({{"name", frame.name},
               {"sentence", sentenceOf(frame, config)},
               {"frames", frame.frames},
               {"width", frame.width},
               {"height", frame.height},
               {"samples", frame.samples},
               {"pipeline", config.graphics.pipeline},
               {"framesPerSecond", toJson(figures.framesPerSecond)},
               {"gigapixelsPerSecond", toJson(figures.gigapixelsPerSecond)},
               {"megatrianglesPerSecond", toJson(figures.megatrianglesPerSecond)},
               {"overdraw", toJson(figures.overdraw)},
               {"vertexReuse", toJson(figures.vertexReuse)},
               {"quadEfficiency", toJson(figures.quadEfficiency)},
               {"binningShare", toJson(figures.binningShare)},
               {"png", base64Of(profile.png)},
               {"image", mapOf(detail.image)},
               {"overdrawMap", mapOf(detail.overdraw)},
               {"listings", shadersOf(detail, code)}});
  for (const report::StageLoad& stage : figures.stages)
    view["stages"].push_back(
        {{"name", stage.name}, {"label", stage.label}, {"share", stage.busyShare}});
  for (const report::TrafficKind& kind : figures.traffic)
    view["traffic"][std::string(kind.name)] = kind.bytes;
  return view;
}

}  // namespace warploom::pages
