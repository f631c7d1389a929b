// A made-up frame of round numbers: its figures, and what is said to limit it.
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "platform/report/cost.hpp"
#include "platform/report/frame_diagnosis.hpp"
#include "platform/report/statistics.hpp"
#include "platform/report/summary.hpp"
#include "tests/platform/report/sample_run.hpp"
#include "tests/support/scratch_folder.hpp"

namespace warploom::report {
namespace {

using enum Counter;
using nlohmann::json;
using testing::HasSubstr;
using testing::Not;

// 100 us on a g80: 57,500 core cycles, 2,160,000 issue slots, and room for 8.64 MB in DRAM.
RunRecord frameRun() {
  FrameRecord frame;
  frame.name = "f";
  frame.width = 400;
  frame.height = 250;
  frame.ended = true;
  frame.activity.cycles = 135'000;
  frame.shading = {.vertex = 216'000, .pixel = 432'000};
  Counters& c = frame.activity.counters;
  c[AssembledPrimitives] = c[AssemblerCycles] = 5750;
  c[AssembledVertices] = 17'250;
  c[ShadedVertices] = 3450;
  c[SetupCycles] = 11'500;
  c[ShadedFragments] = 300'000;
  c[WrittenFragments] = 200'000;
  c[ShadedQuads] = 125'000;
  c[ColourCycles] = 6 * 23'000UL;
  c[CyclesIdle] = 540'000;
  c[DramReadBytes] = 1'160'000;
  c[DramWriteBytes] = 1'000'000;
  c[DramColourBytes] = 1'080'000;
  c[DramTextureBytes] = 500'000;
  c[DramCpuBytes] = 432'000;
  RunRecord run = sampleRun({});
  run.frames = {frame};
  return run;
}

json statisticsOf(const RunRecord& run) {
  std::stringstream text;
  writeStatistics(text, run);
  return json::parse(text);
}

std::string diagnosisOf(const RunRecord& run) {
  return diagnosisOf(frameProfilesOf(run).at(0), run.options.config);
}

TEST(Frames, HaveTheFiguresThatTheirCountersGive) {
  const json frame = statisticsOf(frameRun()).at("frames").at(0).flatten();
  const json expected = json::parse(R"({
    "time_ns": 1e5, "frames_per_s": 1e4, "gpixels_per_s": 2, "mtriangles_per_s": 57.5,
    "overdraw": 3, "vertex_reuse": 5, "quad_efficiency": 0.6, "dram_bytes": 1728000,
    "dram_gb_per_s": 17.28, "dram_bytes_by_kind": {"other": 148000, "cpu": 432000, "depth": 0},
    "busy_share": {"assembler": 0.1, "setup": 0.2, "rop_colour": 0.4, "dram": 0.25,
                   "vertex_shading": 0.1, "pixel_shading": 0.2},
    "sm_share": {"vertex": 0.1, "pixel": 0.2, "waiting": 0.45, "idle": 0.25}})")
                            .flatten();
  for (const auto& field : expected.items())
    EXPECT_NEAR(frame.at(field.key()), field.value(), 1e-9) << field.key();
}

TEST(Frames, ShareTheirShadingAmongAllSchedulers) {
  RunRecord run = frameRun();
  run.options.config.sm.schedulers = 2;
  const json busy = statisticsOf(run).at("frames").at(0).at("busy_share");
  EXPECT_NEAR(busy.at("vertex_shading"), 0.05, 1e-9);
  EXPECT_NEAR(busy.at("pixel_shading"), 0.1, 1e-9);
}

TEST(Frames, AreDescribedInTheManual) {
  const std::string manual = test::readFile(WARPLOOM_SOURCE_DIR "/docs/statistics.md");
  const json frame = statisticsOf(frameRun()).at("frames").at(0);
  for (const json& object :
       {frame, frame.at("dram_bytes_by_kind"), frame.at("busy_share"), frame.at("sm_share")}) {
    for (const auto& field : object.items())
      EXPECT_NE(manual.find('`' + field.key() + '`'), std::string::npos) << field.key();
  }
}

TEST(Frames, KeepTheirCountersOutOfKernels) {
  RunRecord run = frameRun();
  addLaunch(run, sampleLaunch("k"));
  const json statistics = statisticsOf(run);
  for (const char* counter : {"draws", "dram_depth_bytes", "rop_cache_misses"}) {
    EXPECT_FALSE(statistics.at("kernels").at(0).at("counters").contains(counter)) << counter;
    EXPECT_TRUE(statistics.at("frames").at(0).at("counters").contains(counter)) << counter;
  }
  EXPECT_THAT(summaryOf(run), HasSubstr("1 launch, 1 frame, 100 us in kernels, 100 us drawing"));
  EXPECT_THAT(summaryOf(frameRun()), Not(HasSubstr("launch")));
}

TEST(Frames, OfOneKindAreAddedUp) {
  RunRecord run = frameRun();
  run.frames.resize(3, FrameRecord(run.frames[0]));
  run.frames[1].width = 200;
  const std::vector<FrameProfile> profiles = frameProfilesOf(run);
  ASSERT_EQ(profiles.size(), 2);
  EXPECT_EQ(profiles[0].figures.timeNs, 2e5);
  EXPECT_EQ(profiles[0].graphics.overdraw, 3);
  EXPECT_EQ(profiles[0].graphics.framesPerSecond, 1e4);
  EXPECT_EQ(profiles[1].graphics.overdraw, 6);
}

TEST(Frames, PayNothingForTheCpusTraffic) {
  const RunRecord run = frameRun();
  Activity shared = run.frames[0].activity;
  shared.counters[DramActivates] = 1000;
  Activity alone = shared;
  alone.counters[DramReadBytes] -= std::exchange(alone.counters[DramCpuBytes], 0);
  alone.counters[DramActivates] = 800;  // the CPU moved a fifth of the bytes
  EXPECT_DOUBLE_EQ(sumOf(joulesOf(shared, run.options.config)),
                   sumOf(joulesOf(alone, run.options.config)));
}

TEST(Frames, ShareAnSmsWorkOutByInstructions) {
  std::vector<Counters> sms(3);
  sms[0][CyclesIssuing] = 60;
  sms[0][CyclesSpBusy] = 40;
  sms[0][CyclesTexture] = 1000;
  sms[0][VertexInstructions] = sms[0][GeometryInstructions] = 1;
  sms[0][PixelInstructions] = 6;
  sms[1][CyclesIssuing] = sms[1][PixelInstructions] = 10;
  EXPECT_EQ(shadingCyclesOf(sms).vertex, 25);
  EXPECT_EQ(shadingCyclesOf(sms).pixel, 85);
}

TEST(Frames, AreLimitedByTheirBusiestStage) {
  RunRecord run = frameRun();
  Counters& c = run.frames[0].activity.counters;
  EXPECT_THAT(diagnosisOf(run), HasSubstr("none is busier than the ROPs' writes, at 40%"));

  c[SetupCycles] = 34'500;
  EXPECT_EQ(diagnosisOf(run),
            "f is limited most by setup: 5.75 k primitives take 60% of its time.");

  // Neither kind of shading alone is above that, but they share the SMs.
  run.frames[0].shading = {.vertex = 648'000, .pixel = 864'000};
  EXPECT_THAT(diagnosisOf(run), HasSubstr("by pixel shading: the SMs spend 30% of its time on "
                                          "vertices and 40% on pixels"));

  run.options.config.graphics.vertexSms = 6;
  EXPECT_THAT(diagnosisOf(run), HasSubstr("by vertex shading: vertices keep their 6 SMs busy for "
                                          "80% of its time, and pixels their 10 for 64%"));

  c[DramCpuBytes] += 5'616'000;
  c[DramReadBytes] += 5'616'000;
  EXPECT_THAT(
      diagnosisOf(run),
      HasSubstr("by DRAM: it runs at 90% of its peak, and 78% of its traffic is the CPU's"));

  c[TexturePasses] = 8 * 57'500UL * run.options.config.texture.quads;
  EXPECT_THAT(diagnosisOf(run), HasSubstr("by the texture units"));

  run.frames[0].ended = false;
  EXPECT_THAT(summaryOf(run), Not(HasSubstr("limited")));
}

}  // namespace
}  // namespace warploom::report
