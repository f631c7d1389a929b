#pragma once

#include "io/error.hpp"

namespace warploom::scene {

// The user's input is to blame. The message names the file, and its line if there is one.
using SceneError = io::Error;

}  // namespace warploom::scene
