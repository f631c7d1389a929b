#include <algorithm>

#include "io/error.hpp"
#include "io/messages.hpp"
#include "platform/cli/command_line.hpp"

int main(int argc, char** argv) {
  using namespace warploom;
  try {
    std::vector<std::string> arguments(argv + std::min(argc, 1), argv + argc);
    if (argc > 0 && std::filesystem::path(argv[0]).filename() == "nvcc") {
      arguments.insert(arguments.begin(), "cc");
    }
    return cli::endLike(cli::execute(arguments));
  } catch (const std::exception& error) {
    io::tellError(io::messageOf(error));
    return cli::kOwnFailure;
  }
}
