#pragma once

#include <toml++/toml.h>

#include <string_view>

namespace warploom::io {

// Throws Error, with `origin` and the line.
toml::table parseToml(std::string_view text, std::string_view origin);

}  // namespace warploom::io
