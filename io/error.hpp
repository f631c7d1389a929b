#pragma once

#include <new>
#include <stdexcept>

namespace warploom::io {

// A file that cannot be read, or a tool that failed. The message is ready for the user.
class Error : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// What to tell the user of any exception.
inline const char* messageOf(const std::exception& error) {
  return dynamic_cast<const std::bad_alloc*>(&error) != nullptr ? "out of memory" : error.what();
}

}  // namespace warploom::io
