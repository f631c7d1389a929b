// Asks lib/warploom-shaders, so that the command line needs neither glslang nor the scene loader.
// These throw Error, after the tool has said what is wrong.
#pragma once

#include <string>
#include <vector>

#include "platform/compiler/shader_files.hpp"
#include "tlm/config/config.hpp"

namespace warploom::compiler {

// C that defines a WlShaderImage of this name.
std::string sourceOfShaderImage(const std::string& name, const ShaderFiles& files,
                                const Config& config);

// Of one scene, or of files of GLSL.
std::string listingOfShaders(const std::vector<std::string>& files, const Config& config,
                             bool showsLines);

}  // namespace warploom::compiler
