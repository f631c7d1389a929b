#include "platform/sweep/task.hpp"

#include <fstream>
#include <nlohmann/json.hpp>

#include "io/input_file.hpp"
#include "io/output_file.hpp"

namespace warploom::sweep {

namespace fs = std::filesystem;
using Json = nlohmann::json;

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(KnownFile, path, digest)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Surroundings, origin, folders, copied, needed, named)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Job, warploom, arguments, surroundings,
                                                timeoutSeconds, isScene)

namespace {

constexpr int kTaskFormat = 1;
constexpr const char* kOutcome = "outcome.json";

}  // namespace

// As CBOR, since paths and arguments need not be UTF-8.
void saveTask(const fs::path& file, const Task& task) {
  std::string bytes;
  Json::to_cbor({{"format", kTaskFormat},
                 {"job", *task.job},
                 {"folder", task.folder.string()},
                 {"config", task.config}},
                bytes);
  io::writeWhole(file, bytes);
}

Task loadTask(const fs::path& file, Job& job) {
  const Json json = Json::from_cbor(io::readFile(file), true, false);
  if (!json.is_object() || json.value("format", 0) != kTaskFormat) {
    throw std::runtime_error(file.string() + " is not a task of this version of Warploom");
  }
  json.at("job").get_to(job);
  return {&job, json.at("folder").get<std::string>(), json.at("config").get<std::string>()};
}

void saveOutcome(const fs::path& folder, const Outcome& outcome) {
  const Json json{{"status", outcome.status},
                  {"message", outcome.message},
                  {"lasting", outcome.isLasting},
                  {"wall_seconds", outcome.seconds},
                  {"exceeded_seconds", outcome.exceededSeconds}};
  io::writeWhole(folder / kOutcome,
                 json.dump(2, ' ', false, Json::error_handler_t::replace) + '\n');
}

std::optional<Outcome> loadOutcome(const fs::path& folder) {
  try {
    const Json json = Json::parse(std::ifstream(folder / kOutcome));
    return Outcome{json.at("status").get<std::string>(), json.at("message").get<std::string>(),
                   json.at("lasting").get<bool>(), json.at("wall_seconds").get<double>(),
                   json.at("exceeded_seconds").get<double>()};
  } catch (const Json::exception&) {
    return std::nullopt;
  }
}

}  // namespace warploom::sweep
