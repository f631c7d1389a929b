// The readers of a scene file's tables. Files that they read, and warnings, are noted in `scene`.
#pragma once

#include "platform/scene/file/field.hpp"
#include "platform/scene/model/staging.hpp"
#include "platform/scene/stage.hpp"

namespace warploom::scene {

Mesh readMesh(const Field& table, Scene& scene);
Texture readTexture(const Field& table, Scene& scene);
OwnShaders readProgram(const Field& table, Scene& scene);

Camera readCamera(const Field& table);
Light readLight(const Field& table);

// These take their keys from a draw's table.
Fit readFit(const Field& table);
glm::dmat4 readTransform(const Field& table);
void readState(const Field& table, DrawState& state);

glm::dvec3 readVector(const Field& field);

}  // namespace warploom::scene
