#include "platform/report/statistics.hpp"

#include <array>
#include <nlohmann/json.hpp>
#include <ostream>

#include "platform/report/cost.hpp"
#include "platform/report/counter_table.hpp"
#include "platform/report/frame_figures.hpp"
#include "platform/report/names.hpp"
#include "platform/report/overlap.hpp"
#include "platform/report/text.hpp"
#include "tlm/config/keys.hpp"
#include "tlm/isa/launch.hpp"

namespace warploom::report {
namespace {

using Json = nlohmann::ordered_json;
using report::nameOf;

// Json's own ways search the object for each new key, and copy all its values whenever it grows.
class Members {
 public:
  explicit Members(std::size_t expected) { members_.reserve(expected); }

  // The name must be new.
  void add(std::string_view name, Json value) { members_.emplace_back(name, std::move(value)); }
  void addAll(Json object) {
    for (auto& [name, value] : object.get_ref<Json::object_t&>()) add(name, std::move(value));
  }
  Json take() { return std::move(members_); }

 private:
  Json::object_t members_;
};

Json joined(Json first, Json second) {
  Members members(first.size() + second.size());
  members.addAll(std::move(first));
  members.addAll(std::move(second));
  return members.take();
}

const char* nameOf(isa::FaultKind kind) {
  using enum isa::FaultKind;
  switch (kind) {
    case None: return "none";
    case Unmapped: return "unmapped";
    case WriteProtected: return "write_protected";
    case Misaligned: return "misaligned";
    case SharedOutOfRange: return "shared_out_of_range";
    case LocalOutOfRange: return "local_out_of_range";
    case ConstantOutOfRange: return "constant_out_of_range";
    case IllegalInstruction: return "illegal_instruction";
    case Trap: return "trap";
    case BusError: return "bus_error";
    case BadTexture: return "bad_texture";
    case BadTensorMap: return "bad_tensor_map";
    case BadMbarrier: return "bad_mbarrier";
    case BadCopy: return "bad_copy";
  }
  return "";
}

Json toJson(const Figure& figure) {
  return figure ? Json(*figure) : Json();
}

Json toJson(const isa::Dim3& size) {
  return {size.x, size.y, size.z};
}

Json toJson(Config config) {
  Json sections;
  for (const Key& key : keysOf(config)) {
    const std::size_t dot = key.name.find('.');
    Json& value = sections[key.name.substr(0, dot)][key.name.substr(dot + 1)];
    std::visit([&](const auto* field) { value = *field; }, key.field);
  }
  return sections;
}

Json toJson(const Peaks& peaks) {
  return {{"fp32_gflops", peaks.fp32Gflops},
          {"fp64_gflops", peaks.fp64Gflops},
          {"tensor_tflops", peaks.tensorTflops},
          {"dram_gb_per_s", peaks.dramGbPerSecond}};
}

Json toJson(const isa::Fault& fault) {
  if (!fault) return nullptr;
  return {{"kind", nameOf(fault.kind)},
          {"address", fault.address},
          {"is_write", fault.isWrite},
          {"code_offset", fault.pc * sizeof(std::uint64_t)},
          {"sm", fault.sm},
          {"block", toJson(fault.block)},
          {"thread", fault.thread}};
}

Json toJson(const std::vector<PartitionTraffic>& partitions) {
  Json list = Json::array();
  for (const auto& [readBytes, writeBytes] : partitions) {
    list.push_back({{"read_bytes", readBytes}, {"write_bytes", writeBytes}});
  }
  return list;
}

enum class Subject : std::uint8_t { Kernel, Any };

Json toJson(const Counters& counters, Mode mode, Subject subject) {
  Members members(counterTable().size());
  for (const CounterInfo& info : counterTable()) {
    if (subject == Subject::Kernel && info.isOfFrames()) continue;
    if (info.isModelledIn(mode)) members.add(info.name, counters[info.counter]);
  }
  return members.take();
}

Json toJson(const CostParts& parts) {
  Json object;
  for (const auto& [name, amount] : parts) object[std::string(name)] = amount;
  return object;
}

Json toJson(const Activity& activity, const Config& config, Mode mode,
            Subject subject = Subject::Any) {
  const bool timed = mode == Mode::Timed;
  const Figures figures = figuresOf(activity, config, mode);
  return {{"time_ns", toJson(figures.timeNs)},
          {"cycles", timed ? Json(activity.cycles) : Json()},
          {"warp_instructions", activity.counters[Counter::WarpInstructions]},
          {"thread_instructions", activity.counters[Counter::ThreadInstructions]},
          {"fp32_gflops", toJson(figures.fp32Gflops)},
          {"fp64_gflops", toJson(figures.fp64Gflops)},
          {"tensor_tflops", toJson(figures.tensorTflops)},
          {"dram_gb_per_s", toJson(figures.dramGbPerSecond)},
          {"achieved_occupancy", toJson(figures.achievedOccupancy)},
          {"coalescing_efficiency", toJson(figures.coalescing)},
          {"transactions_per_access", toJson(figures.transactionsPerAccess)},
          {"bank_conflict_factor", toJson(figures.bankConflictFactor)},
          {"divergent_branch_share", toJson(figures.divergentBranches)},
          {"active_lane_share", toJson(figures.activeLanes)},
          {"partition_imbalance", toJson(figures.partitionImbalance)},
          {"estimated_joules", toJson(figures.joules)},
          {"estimated_watts", toJson(figures.watts)},
          {"estimated_joules_by_part", timed ? toJson(joulesOf(activity, config)) : Json()},
          {"partitions", timed ? toJson(activity.partitions) : Json()},
          {"counters", toJson(activity.counters, mode, subject)}};
}

Json overlapOf(const LaunchRecord& launch, const Config& config) {
  if (launch.mostAtOnce == 1) return nullptr;
  Json own = Json::array();
  for (const CounterInfo& info : counterTable()) {
    if (isOwnCounter(info.counter)) own.push_back(info.name);
  }
  const double chipNs = nanosecondsOf(launch.activity.chipCycles(), config);
  return {{"most_at_once", launch.mostAtOnce},
          {"chip_time_ns", launch.mode == Mode::Timed ? Json(chipNs) : Json()},
          {"own_counters", own}};
}

Json toJson(const LaunchRecord& launch, const RunRecord& run) {
  const RunOptions& options = run.options;
  const bool timed = options.mode == Mode::Timed;  // and so was all before this launch
  const Occupancy allowed = occupancyOf(options.config, launch.demand(options.config));
  Json object{
      {"name", readableName(launch.notes.name)},
      {"symbol", launch.notes.name},
      {"mode", nameOf(launch.mode)},
      {"device", run.device.value_or(0)},
      {"grid", toJson(launch.grid)},
      {"cluster", toJson(launch.cluster)},
      {"block", toJson(launch.block)},
      {"registers_per_thread", launch.registersPerThread},
      {"shared_bytes", launch.sharedBytes},
      {"sm_shared_bytes", std::min(launch.smSharedBytes, options.config.shared.bytes)},
      {"local_bytes", launch.localBytes},
      {"spill_bytes", launch.notes.spillBytes},
      {"emulated", launch.notes.emulated},
      {"blocks_per_sm", allowed.blocks},
      {"allowed_occupancy", allowed.fraction},
      {"occupancy_limit", nameOf(allowed.limit)},
      {"completed", launch.ended && !launch.fault},
      {"fault", toJson(launch.fault)},
      {"overlap", overlapOf(launch, options.config)},
      {"start_ns", timed ? Json(nanosecondsOf(launch.startCycle, options.config)) : Json()}};
  return joined(std::move(object),
                toJson(launch.activity, options.config, launch.mode, Subject::Kernel));
}

Json toJson(const SmUse& use) {
  return {
      {"vertex", use.vertex}, {"pixel", use.pixel}, {"waiting", use.waiting}, {"idle", use.idle}};
}

Json faultOf(const FrameRecord& frame) {
  const isa::Fault& fault = frame.fault;
  if (!frame.hasFailed()) return nullptr;
  if (!frame.refusal.empty())
    return {{"kind", frame.refusal}, {"address", fault.address}, {"reason", frame.reason}};
  Json object{
      {"kind", nameOf(fault.kind)}, {"address", fault.address}, {"is_write", fault.isWrite}};
  if (static_cast<isa::Stage>(fault.block.y) == isa::Stage::Compute) return object;
  object.update({{"draw", fault.block.x},
                 {"shader", isa::stageName(static_cast<isa::Stage>(fault.block.y))},
                 {"code_offset", fault.pc * sizeof(std::uint64_t)},
                 {"sm", fault.sm}});
  return object;
}

Json toJson(const FrameRecord& frame, const RunRecord& run) {
  const RunOptions& options = run.options;
  const bool timed = options.mode == Mode::Timed;
  const FrameFigures figures = figuresOf(frame, options.config);
  Json traffic;
  for (const TrafficKind& kind : figures.traffic) traffic[std::string(kind.name)] = kind.bytes;
  Json stages;
  for (const StageLoad& stage : figures.stages) stages[std::string(stage.name)] = stage.busyShare;
  Json object{
      {"name", frame.name},
      {"mode", nameOf(frame.mode)},
      {"width", frame.width},
      {"height", frame.height},
      {"samples", frame.samples},
      {"pipeline", options.config.graphics.pipeline},
      {"completed", frame.isComplete()},
      {"fault", faultOf(frame)},
      {"start_ns", timed ? Json(nanosecondsOf(frame.startCycle, options.config)) : Json()},
      {"frames_per_s", toJson(figures.framesPerSecond)},
      {"gpixels_per_s", toJson(figures.gigapixelsPerSecond)},
      {"mtriangles_per_s", toJson(figures.megatrianglesPerSecond)},
      {"overdraw", toJson(figures.overdraw)},
      {"vertex_reuse", toJson(figures.vertexReuse)},
      {"quad_efficiency", toJson(figures.quadEfficiency)},
      {"binning_share", toJson(figures.binningShare)},
      {"dram_bytes", traffic.is_null() ? Json() : Json(ownDramBytes(frame.activity.counters))},
      {"dram_bytes_by_kind", traffic},
      {"busy_share", stages},
      {"sm_share", figures.smUse ? toJson(*figures.smUse) : Json()}};
  return joined(std::move(object), toJson(frame.activity, options.config, frame.mode));
}

Json toJson(const HostUsage& host) {
  return {{"wall_seconds", host.wallSeconds},
          {"peak_memory_bytes", host.peakMemoryBytes},
          {"wake_ups", host.wakeUps.units},
          {"clock_edges", host.wakeUps.edges}};
}

Json toJson(const RtlRecord& rtl, const SpChoice& choice) {
  return {{"sms", choice.rtlSms},
          {"operations", rtl.operations},
          {"lane_operations", rtl.activeLanes},
          {"uncovered", rtl.uncovered}};
}

Json toJson(const CheckRecord& check) {
  Json kinds;
  for (const auto& [kind, count] : check)
    kinds[kind] = {{"places", count.places}, {"occurrences", count.occurrences}};
  return kinds;
}

std::string indented(const Json& value, const std::string& margin) {
  const std::string text = value.dump(2, ' ', false, Json::error_handler_t::replace);
  std::string result;
  std::string_view rest = text;
  while (const std::size_t line = rest.find('\n') + 1) {
    result.append(rest.substr(0, line)).append(margin);
    rest.remove_prefix(line);
  }
  return result.append(rest);
}

// One at a time: as a single document, many thousands would take gigabytes.
void writeList(std::ostream& out, const char* name, std::span<const RunRecord* const> runs,
               const auto& forEachRecord) {
  out << "  \"" << name << "\": [";
  const char* separator = "";
  for (const RunRecord* run : runs) {
    forEachRecord(*run, [&](const auto& record) {
      out << separator << "\n    " << indented(toJson(record, *run), "    ");
      separator = ",";
    });
  }
  out << "\n  ]";
}

Json devicesOf(std::span<const RunRecord* const> runs) {
  if (!runs.front()->device) return nullptr;
  Json devices;
  for (const RunRecord* run : runs) {
    const Config& config = run->options.config;
    devices.push_back({{"name", config.device.name},
                       {"sms", config.smCount()},
                       {"megabytes", config.memory.megabytes},
                       {"peaks", toJson(peaksOf(config))},
                       {"total", toJson(run->total, config, run->options.mode)}});
  }
  return devices;
}

// Without launches. What is in no device counts as idle, and its partitions come last.
RunRecord wholeOf(const Config& chip, std::span<const RunRecord* const> devices) {
  const RunRecord& first = *devices.front();
  RunRecord whole{.options = first.options,
                  .launches = {},
                  .total = {first.total.cycles, {}, {}},
                  .host = first.host,
                  .rtl = {},
                  .isPartial = first.isPartial};
  whole.options.config = chip;
  Activity& total = whole.total;
  unsigned idleSms = chip.smCount();
  for (const RunRecord* device : devices) {
    idleSms -= device->options.config.smCount();
    total.counters += device->total.counters;
    if (device != &first) whole.host.wakeUps += device->host.wakeUps;
    std::ranges::copy(device->total.partitions, std::back_inserter(total.partitions));
    for (const auto& [kind, count] : device->check.value_or(CheckRecord{})) {
      MistakeCount& sum = (whole.check ? *whole.check : whole.check.emplace())[kind];
      sum = {sum.places + count.places, sum.occurrences + count.occurrences};
    }
  }
  total.counters[Counter::CyclesIdle] += total.cycles * idleSms * chip.sm.schedulers;
  total.partitions.resize(chip.memory.partitions);
  return whole;
}

void write(std::ostream& out, const RunRecord& run, std::span<const RunRecord* const> devices) {
  const RunOptions& options = run.options;
  const CostParts area = areaMm2Of(options.config);
  const Json members{{"schema", kStatisticsSchema},
                     {"version", WARPLOOM_VERSION},
                     {"mode", options.timedKernels.empty() ? nameOf(options.mode) : "mixed"},
                     {"partial", run.isPartial},
                     {"host", toJson(run.host)},
                     {"config", toJson(options.config)},
                     {"peaks", toJson(peaksOf(options.config))},
                     {"estimated_area_mm2", sumOf(area)},
                     {"estimated_area_mm2_by_part", toJson(area)},
                     {"rtl", run.rtl ? toJson(*run.rtl, options.sp) : Json()},
                     {"check", run.check ? toJson(*run.check) : Json()},
                     {"total", toJson(run.total, options.config, options.mode)},
                     {"devices", devicesOf(devices)}};
  out << "{\n";
  for (const auto& member : members.items()) {
    out << "  \"" << member.key() << "\": " << indented(member.value(), "  ") << ",\n";
  }
  writeList(out, "kernels", devices,
            [](const RunRecord& each, const auto& visit) { each.archive.forEach(visit); });
  out << ",\n";
  writeList(out, "frames", devices, [](const RunRecord& each, const auto& visit) {
    std::ranges::for_each(each.frames, visit);
  });
  out << "\n}\n";
}

}  // namespace

void writeStatistics(std::ostream& out, const RunRecord& run) {
  write(out, run, std::array{&run});
}

void writeStatistics(std::ostream& out, const Config& chip,
                     std::span<const RunRecord* const> devices) {
  write(out, wholeOf(chip, devices), devices);
}

}  // namespace warploom::report
