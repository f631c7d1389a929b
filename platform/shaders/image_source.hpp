#pragma once

#include <string>

#include "toolchain/glsl/shaders.hpp"

namespace warploom::shaders {

// C that defines a WlShaderImage (firmware/include/warploom/shaders.h) of this name.
std::string imageSource(const std::string& name, const toolchain::LinkedShaders& shaders,
                        const Config& config);

}  // namespace warploom::shaders
