// A scene in the making: what is placed where, before the frame's size settles the camera.
#pragma once

#include <glm/mat4x4.hpp>
#include <glm/vec3.hpp>
#include <optional>
#include <vector>

#include "platform/scene/scene.hpp"

namespace warploom::scene {

struct Object {
  Draw draw;
  glm::dmat4 transform{1};
  bool isLit = true;
  bool isSorted = false;  // a run of such objects is drawn from back to front
};

struct Camera {
  std::optional<glm::dvec3> position;  // without one, it frames the objects
  glm::dvec3 direction{-0.6, -0.5, -1};
  glm::dvec3 up{0, 1, 0};
  double fieldOfView = 35;       // vertical, in degrees
  std::optional<double> height;  // of an orthographic view
  std::optional<double> near, far;
  std::string origin;  // for messages
};

struct Light {
  std::optional<glm::dvec3> direction;  // towards it; or else it is over the viewer's left shoulder
  glm::dvec3 colour{0.8, 0.78, 0.74};
  glm::dvec3 ambient{0.3, 0.31, 0.35};
};

struct Stage {
  Scene scene;  // all but its draws
  std::vector<Object> objects;
  Camera camera;
  Light light;
};

// The user's own shaders. The default ones stand in for those that are missing.
struct OwnShaders {
  std::optional<toolchain::ShaderSource> vertex, geometry, fragment;
};

// Call it once the object has its mesh, textures and uniforms.
void chooseProgram(Scene& scene, Object& object, const OwnShaders& own);

// Makes each object a draw, with the standard uniforms.
Scene finish(Stage stage);

}  // namespace warploom::scene
