#pragma once

#include "platform/scene/stage.hpp"

namespace warploom::scene {

// `settings` are NAME=VALUE, for its parameters. Throws SceneError.
Stage readSceneFile(const std::filesystem::path& path, const std::vector<std::string>& settings);

}  // namespace warploom::scene
