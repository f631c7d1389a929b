#pragma once

#include "platform/scene/stage.hpp"

namespace warploom::scene {

struct Viewpoint {
  glm::dmat4 view;
  glm::dmat4 projection;
};

// What the stage's camera leaves open is chosen so that every object shows.
Viewpoint aim(const Stage& stage);

}  // namespace warploom::scene
