#include <glm/ext/matrix_transform.hpp>

#include "platform/scene/file/sections.hpp"

namespace warploom::scene {
namespace {

constexpr double kTiny = 1e-30;

glm::dvec3 readDirection(const Field& field) {
  const glm::dvec3 vector = readVector(field);
  if (glm::length(vector) < kTiny) field.refuse("'" + field.key() + "' must not be zero");
  return vector;
}

bool areParallel(const glm::dvec3& a, const glm::dvec3& b) {
  return glm::length(glm::cross(glm::normalize(a), glm::normalize(b))) < 1e-6;
}

void readAim(const Field& table, Camera& camera) {
  const Field* aim = table.oneOf({"target", "direction"});
  if (const Field* position = table.find("position")) camera.position = readVector(*position);
  if (aim && aim->key() == "direction") {
    camera.direction = readDirection(*aim);
  } else if (aim || camera.position) {
    if (!camera.position) aim->refuse("a 'target' needs a 'position'");
    camera.direction = (aim ? readVector(*aim) : glm::dvec3(0)) - *camera.position;
    if (glm::length(camera.direction) < kTiny) table.refuse("the camera stands on its target");
  }
  if (const Field* up = table.find("up")) {
    camera.up = readDirection(*up);
    if (areParallel(camera.up, camera.direction)) up->refuse("'up' lies along the line of sight");
  } else if (areParallel(camera.up, camera.direction)) {
    camera.up = {0, 0, -1};
  }
}

}  // namespace

glm::dvec3 readVector(const Field& field) {
  const std::vector<double> numbers = field.numbers(3, 3);
  return {numbers[0], numbers[1], numbers[2]};
}

Camera readCamera(const Field& table) {
  table.allow({"position", "target", "direction", "up", "fov", "height", "near", "far"});
  Camera camera;
  camera.origin = table.place();
  readAim(table, camera);
  if (const Field* lens = table.oneOf({"fov", "height"})) {
    if (lens->key() == "fov") {
      camera.fieldOfView = lens->number(0.01, 179);
    } else {
      camera.height = lens->number(kTiny);
    }
  }
  if (const Field* near = table.find("near")) camera.near = near->number(camera.height ? 0 : kTiny);
  if (const Field* far = table.find("far")) camera.far = far->number(kTiny);
  return camera;
}

Light readLight(const Field& table) {
  table.allow({"direction", "colour", "ambient"});
  Light light;
  if (const Field* direction = table.find("direction")) light.direction = readDirection(*direction);
  if (const Field* colour = table.find("colour")) light.colour = readVector(*colour);
  if (const Field* ambient = table.find("ambient")) light.ambient = readVector(*ambient);
  return light;
}

Fit readFit(const Field& table) {
  return table.find("fit") && table.at("fit").boolean() ? Fit::UnitSphere : Fit::AsItIs;
}

glm::dmat4 readTransform(const Field& table) {
  glm::dmat4 transform(1);
  if (const Field* by = table.find("translate")) {
    transform = glm::translate(transform, readVector(*by));
  }
  if (const Field* by = table.find("rotate")) {
    const glm::dvec3 angles = glm::radians(readVector(*by));
    for (int axis = 2; axis >= 0; --axis) {
      transform = glm::rotate(transform, angles[axis], glm::dmat3(1)[axis]);
    }
  }
  if (const Field* by = table.find("scale")) {
    const auto factors = by->spread(3);
    transform =
        glm::scale(transform, {factors[0]->number(), factors[1]->number(), factors[2]->number()});
  }
  return transform;
}

}  // namespace warploom::scene
