// OBJ and MTL text, as assimp needs it.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace warploom::scene {

bool isWavefront(const std::filesystem::path& file);

// Without indentation, for which assimp drops a line unsaid, or comments after numbers, which it
// refuses.
std::string plainWavefront(std::string_view text);

}  // namespace warploom::scene
