#pragma once

#include <span>
#include <string>

#include "platform/cli/child_process.hpp"

namespace warploom::cli {

inline constexpr int kOwnFailure = 2;

// Parses the arguments and does what they say. Failures throw a message for the user.
Ending execute(std::span<const std::string> arguments);

}  // namespace warploom::cli
