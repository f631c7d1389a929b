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
    } else if (!arguments.empty() && arguments.front() == "help") {
      arguments.erase(arguments.begin());
      arguments.resize(std::min<std::size_t>(arguments.size(), 1));
      arguments.emplace_back("--help");
    }
    return cli::endLike(cli::execute(arguments));
  } catch (const std::exception& error) {
    io::tellError(io::messageOf(error));
    return cli::kOwnFailure;
  }
}
