#pragma once

#include <stdexcept>

namespace warploom::scene {

// The user's input is to blame. The message starts with the file, and its line if there is one.
class SceneError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace warploom::scene
