#include "rtl/module_builder.hpp"

#include <boost/uuid/name_generator_sha1.hpp>
#include <boost/uuid/uuid_io.hpp>
#include <utility>

#include "io/tool.hpp"

namespace warploom::rtl {
namespace {

namespace fs = std::filesystem;

// One translation unit compiles soonest, and needs no makefile: Verilator's refuse paths with
// spaces.
std::string includeEverything(const fs::path& generated) {
  std::string text = "#include \"rtl/shim.cpp\"\n";
  for (const auto& [name, contents] : readTree(generated)) {
    if (name.ends_with(".cpp")) text += "#include \"" + name + "\"\n";
  }
  return text + "#include \"verilated.cpp\"\n#include \"verilated_threads.cpp\"\n";
}

}  // namespace

ModuleBuilder::ModuleBuilder(FileSet rtl, FileSet shim, DatapathShape shape)
    : rtl_(std::move(rtl)), shim_(std::move(shim)), shape_(shape) {}

std::string ModuleBuilder::fileName(const std::string& more) const {
  std::string everything;
  const auto add = [&](const std::string& text) {
    everything += std::to_string(text.size()) + ':' + text;
  };
  for (const FileSet* files : {&rtl_, &shim_}) {
    for (const auto& [name, contents] : *files) {
      add(name);
      add(contents);
    }
  }
  for (const std::string& word : verilatorArguments()) add(word);
  for (const std::string& word : compilerArguments()) add(word);
  add(more);
  const boost::uuids::name_generator_sha1 hash(boost::uuids::uuid{});
  return "sp_array_" + std::to_string(shape_.lanes) + 'x' + std::to_string(shape_.depth) + '_' +
         to_string(hash(everything.data(), everything.size())) + ".so";
}

std::string ModuleBuilder::toolVersions() {
  return io::outputOf(io::kVerilator, {"--version"}) + '\n' +
         io::outputOf(io::kSystemCompiler, {"--version"});
}

void ModuleBuilder::build(const fs::path& module) const {
  const fs::path work = fs::absolute(module) += ".work";
  fs::remove_all(work);
  try {
    buildIn(work);
    fs::rename(work / "module.so", module);
  } catch (const std::exception&) {
    fs::remove_all(work);
    throw;
  }
  fs::remove_all(work);
}

// The tools see only relative paths, so their messages name the user's files plainly.
void ModuleBuilder::buildIn(const fs::path& folder) const {
  writeTree(rtl_, folder / "sv");
  writeTree(shim_, folder / "shim");
  io::outputOf(io::kVerilator, verilatorArguments(), folder / "sv");
  writeTree({{"module.cpp", includeEverything(folder / "generated")}}, folder);
  fs::create_directory_symlink(
      fs::path(io::outputOf(io::kVerilator, {"--getenv", "VERILATOR_ROOT"})) / "include",
      folder / "verilator");
  io::outputOf(io::kSystemCompiler, compilerArguments(), folder);
}

std::vector<std::string> ModuleBuilder::verilatorArguments() const {
  // clang-format off
  std::vector<std::string> arguments{
      "--cc", "--prefix", "Vsp", "--Mdir", "../generated",
      "--top-module", "warploom_sp_array",
      "-GLANES=" + std::to_string(shape_.lanes), "-GDEPTH=" + std::to_string(shape_.depth),
      "-O3", "--assert", "--no-timing", "--x-assign", "fast", "--x-initial", "fast",
      "-Wno-fatal", "-Wno-lint", "-Wno-style", "../shim/rtl/registers.vlt"};
  // clang-format on
  for (const std::string& name : sourceNames(rtl_)) arguments.push_back(name);
  return arguments;
}

std::vector<std::string> ModuleBuilder::compilerArguments() const {
  // clang-format off
  return {"-std=c++20", "-O1", "-w", "-fPIC", "-fvisibility=hidden", "-shared",
          "-pthread", "-Wl,--no-undefined", "-DLANES=" + std::to_string(shape_.lanes),
          "-Ishim", "-Igenerated", "-Iverilator", "-Iverilator/vltstd",
          "module.cpp", "-o", "module.so"};
  // clang-format on
}

}  // namespace warploom::rtl
