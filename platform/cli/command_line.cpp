#include "platform/cli/command_line.hpp"

#include <CLI/CLI.hpp>
#include <array>
#include <cerrno>
#include <cstdio>
#include <sstream>
#include <system_error>

#include "platform/cli/commands.hpp"
#include "platform/cli/help.hpp"
#include "platform/cli/options.hpp"
#include "platform/cli/sweep.hpp"
#include "platform/compiler/compiler.hpp"
#include "platform/compiler/firmware.hpp"
#include "platform/report/comparison.hpp"
#include "platform/report/occupancy_advice.hpp"

namespace warploom::cli {
namespace {

using Arguments = std::span<const std::string>;

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
}

class CommandLine {
 public:
  explicit CommandLine(Arguments arguments) {
    app_.set_version_flag("--version", "warploom " WARPLOOM_VERSION, "Print the version and exit");
    app_.require_subcommand(0, 1);
    app_.get_formatter()->label("SUBCOMMAND", "COMMAND");
    app_.footer(
        "Each command has --help, with examples. Their paths start from the source folder, or "
        "from\n"
        "a copy of an installation's share/warploom. Try: warploom run examples/matmul.cu");
    addRun();
    // Leaving the others out spares a run a millisecond.
    if (arguments.empty() || arguments.front() != "run") addOtherCommands();
    addExamples(app_);
  }

  Ending execute(Arguments arguments) {
    const std::size_t own = countOwn(arguments);
    passedOn_.assign(arguments.begin() + own, arguments.end());
    std::vector<std::string> reversed(arguments.rend() - own, arguments.rend());
    try {
      app_.parse(reversed);
    } catch (const CLI::Success& helpOrVersion) {
      std::ostringstream text;
      app_.exit(helpOrVersion, text);
      print(text.str());
      return {};
    } catch (const CLI::ParseError& error) {
      throw std::runtime_error(error.what() + std::string("; see '") + helpCommand() + "'");
    }
    if (app_.get_subcommands().empty()) {
      std::fputs(app_.help().c_str(), stderr);
      return {kOwnFailure};
    }
    return ending_;
  }

 private:
  CLI::App* add(const std::string& name, const std::string& description) {
    return app_.add_subcommand(name, description)->group("Commands")->footer("");
  }

  // For other programs, not for people.
  CLI::App* addHidden(const std::string& name) { return add(name, "")->group(""); }

  void addOtherCommands() {
    addSweep();
    addCompare();
    addOccupancy();
    addRender();
    addBoot();
    addCc();
    addFirmware();
    addDisasm();
    addGpus();
    add("keys", "List every configuration key")->callback([] { print(keyReference()); });
    add("doctor", "Check this machine, and say how to get what is missing")->callback([this] {
      const Diagnosis diagnosis = diagnoseMachine();
      print(diagnosis.text);
      ending_.status = diagnosis.isFit ? 0 : 1;
    });
    addHidden("manual-page")->callback([this] { print(manualPage(app_)); });
    addHidden("complete")->callback([this] {
      const Completions completions = completionsOf(app_, passedOn_.empty() ? "" : passedOn_[0]);
      print(completions.words);
      ending_.status = completions.takesFiles ? 0 : 1;
    });
  }

  void addRun() {
    CLI::App* run = add("run", "Run a CUDA program on a simulated GPU");
    addModelOptions(*run, request_);
    addTimedKernels(*run, request_.timedKernels);
    run->add_flag("--strict", request_.strict,
                  "Refuse what the chip lacks, instead of emulating it");
    run->add_flag("--check", request_.check,
                  "Report bad accesses, uninitialised reads, races and divergent barriers");
    run->add_option("PROGRAM", request_.program,
                    "A .cu file, or an executable from 'warploom cc' or nvcc")
        ->type_name("")
        ->required();
    run->footer(
        "Everything after PROGRAM is passed to it. Standard output and exit status are its own.");
    run->callback([this, run] {
      checkModelOptions(*run);
      request_.arguments = passedOn_;
      ending_ = runProgram(request_);
    });
  }

  void addSweep() {
    CLI::App* sweep =
        add("sweep", "Run programs or draw scenes on every combination of some keys' values");
    addSweepOptions(*sweep, sweep_);
    sweep->callback([this] {
      sweep_.arguments = passedOn_;
      ending_ = sweepPrograms(sweep_);
    });

    CLI::App* task = addHidden("sweep-task");  // one point, for a cluster's job
    task->add_option("FILE", request_.program)->required();
    task->callback([this] { ending_ = runSweepTask(request_.program); });
  }

  void addCompare() {
    CLI::App* compare = add("compare", "Show what changed between two runs");
    compare->add_option("A", compared_[0], "The statistics of the first, from --stats")
        ->type_name("")
        ->required();
    compare->add_option("B", compared_[1], "Those of the second")->type_name("")->required();
    compare->callback([this] {
      const report::SavedRun a = report::readStatistics(compared_[0]);
      print(report::comparisonOf(a, report::readStatistics(compared_[1])));
    });
  }

  void addOccupancy() {
    CLI::App* occupancy =
        add("occupancy", "Show how many blocks fit on an SM, and what limits them");
    addGpuOptions(*occupancy, request_.chip);
    addCount(*occupancy, "--threads", demand_.threads, "Threads in a block")->required();
    addCount(*occupancy, "--registers", demand_.registersPerThread, "Registers of a thread");
    addCount(*occupancy, "--shared", demand_.sharedBytes,
             "Shared memory of a block, with its arguments")
        ->type_name("BYTES");
    occupancy->add_flag("--json", isJson_, "Answer in JSON");
    occupancy->callback([this] {
      const Config config = loadChip(request_.chip);
      print(isJson_ ? report::occupancyJson(config, demand_)
                    : report::occupancyText(config, demand_));
    });
  }

  void addBoot() {
    CLI::App* boot = add("boot", "Run firmware on a RISC-V board that has the GPU on its PCI bus");
    addModelOptions(*boot, request_);
    boot->add_option("--log", boot_.log,
                     "Write the GPU's register accesses and packets; - for standard error")
        ->type_name("FILE")
        ->check(whyNoFileName);
    boot->add_option("--gdb", boot_.gdbPort,
                     "Wait for gdb on this port of 127.0.0.1; 0 picks a free one")
        ->type_name("PORT")
        ->check(CLI::Range(0, 65535).description(""));
    boot->add_option("FIRMWARE", boot_.firmware, "An ELF executable for RV32IMAC")
        ->type_name("")
        ->required();
    boot->footer("Standard input and output are the UART's. The exit status is the firmware's.");
    boot->callback([this, boot] {
      checkModelOptions(*boot);
      ending_ = bootFirmware(request_, boot_);
    });
  }

  void addRender() {
    CLI::App* render = add("render", "Draw a model or a scene on a simulated GPU");
    render->add_option("-o", render_.output, "Name the PNG file (default: frame.png)")
        ->type_name("FILE")
        ->check(whyNoFileName);
    render
        ->add_option("--size", render_.size,
                     "Pixels of the frame (default: the scene's, or 1024x768)")
        ->type_name("WxH");
    addCount(*render, "--samples", render_.samples, "Samples in a pixel: 1, or 4 for MSAA")
        ->check(whyNoSampleCount);
    render->add_option("--param", render_.parameters, "Set one of a scene file's parameters")
        ->type_name("NAME=VALUE")
        ->allow_extra_args(false);
    addModelOptions(*render, request_);
    render
        ->add_option("SCENE", render_.scene,
                     "A model, such as glTF or OBJ, or a scene file (.toml)")
        ->type_name("")
        ->required();
    render->callback([this, render] {
      checkModelOptions(*render);
      ending_ = renderScene(request_, render_);
    });
  }

  void addCc() {
    add("cc", "Compile CUDA sources, as nvcc would")
        ->footer(compiler::flagSummary())
        ->callback([this] { compiler::compileAsNvcc(passedOn_); });
  }

  void addFirmware() {
    CLI::App* firmware = add("firmware", "Build a program for the RISC-V board");
    const auto addList = [&](const char* name, auto& list, const char* value, const char* meaning) {
      firmware->add_option(name, list, meaning)->type_name(value)->allow_extra_args(false);
    };
    firmware->add_option("-o", firmware_.output, "Name the output (default: firmware.elf)")
        ->type_name("FILE")
        ->check(whyNoFileName);
    addList("-I", firmware_.includeFolders, "DIR", "Look for headers here");
    addList("-D", firmware_.macros, "NAME[=VALUE]", "Define a macro");
    addList("--gcc-flag", firmware_.gccFlags, "FLAG", "One more for GCC, as in --gcc-flag=-O0");
    addGpuOptions(*firmware, request_.chip);
    firmware
        ->add_option(
            "FILES", firmware_.inputs,
            "C, assembly, kernels as .cu, .ptx or .wlk, and shaders as .vert, .geom and .frag")
        ->type_name("")
        ->required();
    firmware->footer(
        "C finds the kernels of k.cu as: extern const WlImage kImage;\n"
        "and sky.vert with sky.frag as: extern const WlShaderImage skyShaders;");
    firmware->callback([this] { buildFirmware(firmware_, request_.chip); });
  }

  void addDisasm() {
    CLI::App* disasm = add("disasm", "Show the machine code of a program's kernels, or of shaders");
    addGpuOptions(*disasm, request_.chip);
    disasm->add_flag("--lines", showsLines_, "Name the source line of each instruction");
    disasm
        ->add_option("FILES", disassembled_,
                     "An executable, a .cu, .ptx or .wlk file, a scene, or .vert and .frag files")
        ->type_name("")
        ->required();
    disasm->callback([this] { print(disassemble(disassembled_, request_.chip, showsLines_)); });
  }

  void addGpus() {
    CLI::App* gpus = add("gpus", "List the presets, or print one as TOML");
    const CLI::Option* gpu =
        gpus->add_option("GPU", request_.chip.gpu, "A preset, or a variant file to resolve")
            ->type_name("");
    gpus->callback([this, gpu] { print(*gpu ? describeGpu(request_.chip.gpu) : listGpus()); });
  }

  // What belongs to the compiler or to the user's program never meets the parser, which would
  // take some of it for its own syntax.
  [[nodiscard]] std::size_t countOwn(Arguments arguments) const {
    if (arguments.size() < 2) return arguments.size();
    if (arguments[0] == "complete") return 1;
    if (arguments[0] == "cc") return arguments[1] == "--help" || arguments[1] == "-h" ? 2 : 1;
    if (arguments[0] != "run" && arguments[0] != "sweep") return arguments.size();

    const CLI::App* command = app_.get_subcommand(arguments[0]);
    std::size_t program = 1;
    while (program < arguments.size() && arguments[program].starts_with('-')) {
      const std::string& name = arguments[program++];
      if (name == "--") break;
      const CLI::Option* option = command->get_option_no_throw(name);
      if (option != nullptr && option->get_items_expected_min() > 0) ++program;
    }
    if (program >= arguments.size()) return arguments.size();
    return arguments[0] == "sweep" && !takesArguments(arguments[program]) ? arguments.size()
                                                                          : program + 1;
  }

  [[nodiscard]] std::string helpCommand() const {
    const std::vector<CLI::App*> chosen = app_.get_subcommands();
    return "warploom " + (chosen.empty() ? "" : chosen.front()->get_name() + " ") + "--help";
  }

  CLI::App app_{"Warploom runs CUDA programs, shaders and drivers on a SystemC model of a GPU.",
                "warploom"};
  RunRequest request_;
  SweepRequest sweep_;
  boot::BootOptions boot_;
  render::RenderOptions render_;
  compiler::FirmwareRequest firmware_;
  BlockDemand demand_;
  std::array<std::string, 2> compared_;
  bool isJson_ = false;
  std::vector<std::string> disassembled_;
  bool showsLines_ = false;
  std::vector<std::string> passedOn_;
  Ending ending_;
};

}  // namespace

Ending execute(Arguments arguments) {
  return CommandLine(arguments).execute(arguments);
}

}  // namespace warploom::cli
