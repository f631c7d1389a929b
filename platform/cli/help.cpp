#include "platform/cli/help.hpp"

#include <fmt/core.h>

#include <CLI/CLI.hpp>
#include <array>
#include <boost/algorithm/string/replace.hpp>
#include <sstream>

namespace warploom::cli {
namespace {

struct Example {
  std::string_view command;  // whose help shows it
  std::string_view arguments;
};

// A test runs them, in this order.
constexpr auto kExamples = std::to_array<Example>({
    {"run", "run examples/vector_add.cu"},
    {"run", "run --gpu gt200 --set spa.tpcs=5 --report run.html examples/matmul.cu 64"},
    {"sweep", "sweep --vary spa.tpcs=4,8,12 --out tpcs examples/matmul.cu 64"},
    {"sweep",
     "sweep --vary scene.overdraw=1,2 --size 64x64 --out layers examples/scenes/layers.toml"},
    {"compare", "run --stats a.json examples/vector_add.cu"},
    {"compare", "run --stats b.json --gpu gt200 examples/vector_add.cu"},
    {"compare", "compare a.json b.json"},
    {"occupancy", "occupancy --gpu g80 --threads 256 --registers 12 --shared 4096"},
    {"render", "render --gpu mobile --size 320x240 -o frame.png examples/scenes/showcase.toml"},
    {"boot", "firmware firmware/programs/identify.c -o identify.elf"},
    {"boot", "boot --log - identify.elf"},
    {"cc", "cc examples/vector_add.cu -o vector_add"},
    {"firmware", "firmware firmware/programs/launch.c firmware/programs/launch.cu -o launch.elf"},
    {"disasm", "disasm --gpu gt200 --lines examples/vector_add.cu"},
    {"gpus", "gpus gt200 > my_chip.toml"},
    {"keys", "keys | grep dram"},
    {"doctor", "doctor"},
});

std::string escaped(std::string text) {
  boost::replace_all(text, "\\", "\\e");
  boost::replace_all(text, "-", "\\-");
  boost::replace_all(text, "'", "\\(aq");
  return "\\&" + text;  // so that a leading dot is no request
}

// Indented lines keep their layout.
std::string paragraphsOf(const std::string& text) {
  std::string roff = ".PP\n";
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    if (line.empty()) {
      roff += ".PP\n";
    } else {
      roff += line.starts_with(' ') ? ".nf\n" + escaped(line) + "\n.fi\n" : escaped(line) + '\n';
    }
  }
  return roff;
}

std::string sectionOf(const CLI::App& command) {
  std::string heading = command.get_name();
  std::string options;
  for (const CLI::Option* option : command.get_options()) {
    if (option == command.get_help_ptr()) continue;
    if (option->get_positional()) heading += ' ' + option->get_name();
    const bool takesValue = !option->get_positional() && option->get_items_expected_min() > 0;
    options += fmt::format(".TP\n\\fB{}\\fR {}\n{}\n", escaped(option->get_name()),
                           takesValue ? escaped(option->get_type_name()) : "",
                           escaped(option->get_description()));
  }
  return fmt::format(".SS {}\n{}.\n{}{}", heading, escaped(command.get_description()), options,
                     paragraphsOf(command.get_footer()));
}

}  // namespace

void addExamples(CLI::App& app) {
  for (CLI::App* command : app.get_subcommands({})) {
    std::string footer = command->get_footer();
    footer += footer.empty()           ? "Examples:"
              : footer.ends_with('\n') ? "\nExamples:"
                                       : "\n\nExamples:";
    for (const Example& example : kExamples) {
      if (example.command == command->get_name())
        footer += fmt::format("\n  warploom {}", example.arguments);
    }
    command->footer(footer);
  }
}

std::string manualPage(const CLI::App& app) {
  std::string page = R"(.TH WARPLOOM 1 "" "Warploom )" WARPLOOM_VERSION R"("
.SH NAME
warploom \- run CUDA programs, shaders and drivers on a simulated GPU
.SH SYNOPSIS
.B warploom
.I COMMAND
.RI [ OPTIONS ]
.RI [ ARGUMENTS ]
.br
.B warploom \-\-version
.SH DESCRIPTION
)";
  page += escaped(app.get_description()) + '\n' + paragraphsOf(app.get_footer()) + ".SH COMMANDS\n";
  for (const CLI::App* command : app.get_subcommands(isListed)) page += sectionOf(*command);
  return page + R"(.SH EXIT STATUS
2 if Warploom refused before running anything. Otherwise that of the program or firmware, but never 0
after a fault, a hang, or an output that could not be written.
.SH ENVIRONMENT
.TP
.B NO_COLOR
Keeps colour out of the messages of the compilers. Warploom itself prints none.
.TP
.B TMPDIR
The folder for temporary files.
.TP
.B WARPLOOM_RTL_DIR
A folder of your own RTL, for \-\-sp rtl.
.TP
.B XDG_CACHE_HOME
Where Verilated RTL is kept.
.SH SEE ALSO
The manual starts at share/doc/warploom/README.md, under the prefix of the installation.
)";
}

}  // namespace warploom::cli
