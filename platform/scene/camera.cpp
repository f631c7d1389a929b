#include "platform/scene/camera.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <glm/ext/matrix_clip_space.hpp>
#include <glm/ext/matrix_transform.hpp>

#include "platform/scene/geometry.hpp"

namespace warploom::scene {
namespace {

constexpr double kFilled = 0.9;         // of the frame's width or height
constexpr double kMaxDepthRatio = 1e3;  // keeps 24 bits of depth useful
constexpr std::uint64_t kMaxVisits = 20'000'000;

// Visits every vertex as `turn` sees it, or if they are too many, the corners of each mesh's box.
template <typename Visit>
void forEachPoint(const Stage& stage, const glm::dmat4& turn, const Visit& visit) {
  std::uint64_t total = 0;
  for (const Object& each : stage.objects) total += stage.scene.meshes[each.draw.mesh].vertexCount;
  std::map<std::size_t, Box> boxes;
  for (const Object& object : stage.objects) {
    const Mesh& mesh = stage.scene.meshes[object.draw.mesh];
    const Attribute* positions = mesh.find("position");
    if (!positions) continue;
    const glm::dmat4 matrix = turn * object.transform;
    const auto place = [&](const glm::dvec3& point) { visit(matrix * glm::dvec4(point, 1)); };
    if (total <= kMaxVisits) {
      for (std::uint32_t i = 0; i < mesh.vertexCount; ++i) place(vectorAt(*positions, i));
      continue;
    }
    const auto [entry, isNew] = boxes.try_emplace(object.draw.mesh);
    if (isNew) entry->second = boxOf(mesh);
    for (unsigned i = 0; i < 8; ++i) place(entry->second.corner(i));
  }
}

// The nearest place, looking along -z, from which all the points lie within these slopes.
glm::dvec3 framingPlace(const Stage& stage, const glm::dmat4& turn, const glm::dvec2& slope,
                        const Box& box) {
  glm::dvec2 high(-HUGE_VAL);
  glm::dvec2 low(HUGE_VAL);
  forEachPoint(stage, turn, [&](const glm::dvec3& point) {
    high = glm::max(high, glm::dvec2(point) + point.z * slope);
    low = glm::min(low, glm::dvec2(point) - point.z * slope);
  });
  const glm::dvec2 z = (high - low) / (2.0 * slope);
  return {(high + low) / 2.0, std::max({z.x, z.y, box.high.z + box.radius() / 4})};
}

}  // namespace

Viewpoint aim(const Stage& stage) {
  const Camera& camera = stage.camera;
  const glm::dmat4 turn = glm::lookAt(glm::dvec3(0), camera.direction, camera.up);
  const double aspect = static_cast<double>(stage.scene.width) / stage.scene.height;
  const double angle = glm::radians(camera.fieldOfView);

  Box box;
  forEachPoint(stage, turn, [&](const glm::dvec3& point) { box.add(point); });
  const bool hasExtent = box.radius() > 0;
  if (!hasExtent) box = {box.centre() - 1.0, box.centre() + 1.0};

  glm::dvec3 eye = box.centre() + glm::dvec3(0, 0, 3 * box.radius());
  if (camera.position) {
    eye = turn * glm::dvec4(*camera.position, 1);
  } else if (hasExtent && !camera.height) {
    eye = framingPlace(stage, turn, glm::dvec2(aspect, 1) * std::tan(angle / 2) * kFilled, box);
  }

  // With room to spare, for shaders that move vertices.
  const double farthest = std::max({eye.z - box.low.z, box.radius(), camera.near.value_or(0)});
  const double far = camera.far.value_or(2 * farthest);
  const double nearest = std::min(eye.z - box.high.z, far);
  const double near = camera.near.value_or(std::max(nearest / 2, far / kMaxDepthRatio));
  if (!(near < far) || !std::isfinite(far)) {
    throw SceneError(
        fmt::format("{}: the camera cannot see from {} to {}", camera.origin, near, far));
  }

  const double top = camera.height.value_or(0) / 2;
  return {glm::translate(glm::dmat4(1), -eye) * turn,
          camera.height ? glm::ortho(-top * aspect, top * aspect, -top, top, near, far)
                        : glm::perspective(angle, aspect, near, far)};
}

}  // namespace warploom::scene
