#pragma once

#include "platform/scene/file/field.hpp"
#include "platform/scene/scene.hpp"

namespace warploom::scene {

// A scene file's root table, in which each "$name" has become that parameter's value. `settings`
// are NAME=VALUE. The file and the parameters are noted in `scene`.
Field readDocument(const std::filesystem::path& path, const std::vector<std::string>& settings,
                   Scene& scene);

}  // namespace warploom::scene
