// Runs the user's program so that, to the caller, warploom ends as the program did.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace warploom::cli {

struct Ending {
  int status = 0;
  int signal = 0;  // 0 if it exited
};

// The child shares the standard streams, and gets the signals sent to this process. `arguments`
// starts with the program's name. Throws std::system_error if it cannot be started.
Ending runChild(const std::filesystem::path& executable, std::vector<std::string> arguments,
                const std::map<std::string, std::string>& addedEnvironment);

// Dies of the same signal, or returns the status to exit with.
int endLike(const Ending& ending);

}  // namespace warploom::cli
