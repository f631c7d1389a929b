#include "platform/scene/stage.hpp"

#include <algorithm>
#include <glm/gtc/type_ptr.hpp>

#include "platform/scene/camera.hpp"
#include "platform/scene/geometry.hpp"

namespace warploom::scene {
namespace {

constexpr glm::dvec3 kOverTheShoulder{-0.45, 0.65, 0.75};

// What the user set stands.
template <typename Value>
void supply(Draw& draw, const char* name, const Value& value) {
  const double* first = glm::value_ptr(value);
  draw.uniforms.try_emplace(name, first, first + sizeof(value) / sizeof(double));
}

void sortBackToFront(Stage& stage, const glm::dmat4& view) {
  std::map<std::size_t, glm::dvec3> centres;
  const auto nearness = [&](const Object& object) {
    const auto [entry, isNew] = centres.try_emplace(object.draw.mesh);
    if (isNew) entry->second = boxOf(stage.scene.meshes[object.draw.mesh]).centre();
    return (view * object.transform * glm::dvec4(entry->second, 1)).z;
  };
  for (auto first = stage.objects.begin(); first != stage.objects.end();) {
    std::multimap<double, Object> run;
    for (auto each = first; each != stage.objects.end() && each->isSorted; ++each) {
      const double key = nearness(*each);
      run.emplace(key, std::move(*each));
    }
    if (run.empty()) ++first;
    for (auto& [key, object] : run) *first++ = std::move(object);
  }
}

}  // namespace

Scene finish(Stage stage) {
  const auto [view, projection] = aim(stage);
  sortBackToFront(stage, view);

  Scene& scene = stage.scene;
  const glm::dmat3 turn(view);
  const glm::dvec3 toLight =
      glm::normalize(stage.light.direction.value_or(glm::transpose(turn) * kOverTheShoulder));
  for (Object& object : stage.objects) {
    Draw& draw = object.draw;
    const glm::dmat4& model = object.transform;
    // A mirror image winds the other way.
    if (isMirror(model)) draw.state.flags ^= WL_FRONT_IS_CLOCKWISE;
    supply(draw, "model", model);
    supply(draw, "view", view);
    supply(draw, "projection", projection);
    supply(draw, "modelView", view * model);
    supply(draw, "viewProjection", projection * view);
    supply(draw, "modelViewProjection", projection * view * model);
    supply(draw, "normalMatrix", turn * normalMatrix(model));
    supply(draw, "worldNormalMatrix", normalMatrix(model));
    supply(draw, "cameraPosition", glm::transpose(turn) * -glm::dvec3(view[3]));
    supply(draw, "lightDirection", turn * toLight);
    supply(draw, "worldLightDirection", toLight);
    supply(draw, "lightColour", stage.light.colour);
    supply(draw, "ambientColour", stage.light.ambient);
    supply(draw, "viewportSize", glm::dvec2(scene.width, scene.height));
    scene.draws.push_back(std::move(draw));
  }
  return std::move(scene);
}

}  // namespace warploom::scene
