// Warploom's own lines, on a standard error that it shares with the user's program.
#pragma once

#include <cstdio>
#include <string>

namespace warploom::io {

inline void tell(const std::string& text) {
  std::fflush(stdout);  // so that, in one log, the line stands where it happened
  std::fputs(("warploom: " + text + '\n').c_str(), stderr);
}

// A sweep finds these by their words.
inline void tellWarning(const std::string& text) {
  tell("warning: " + text);
}

inline void tellError(const std::string& text) {
  tell("error: " + text);
}

}  // namespace warploom::io
