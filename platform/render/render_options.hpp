// What `warploom render` tells the renderer's executable, besides the RunOptions in its
// environment.
#pragma once

#include <span>
#include <stdexcept>
#include <string>
#include <vector>

namespace warploom::render {

struct RenderOptions {
  std::string scene;
  std::string output = "frame.png";
  std::string size{};                     // as "1024x768"; empty: the scene's
  unsigned samples = 0;                   // 0: the scene's
  std::vector<std::string> parameters{};  // each NAME=VALUE
  // For a sweep: draw nothing, and print the files that the scene reads, each ended by a NUL.
  bool listsFiles = false;

  [[nodiscard]] std::vector<std::string> toArguments() const {
    std::vector<std::string> arguments{scene, output, size, std::to_string(samples),
                                       listsFiles ? "list" : "draw"};
    arguments.insert(arguments.end(), parameters.begin(), parameters.end());
    return arguments;
  }

  static RenderOptions fromArguments(std::span<char* const> arguments) {
    const std::size_t fixed = RenderOptions().toArguments().size();
    if (arguments.size() < fixed)
      throw std::runtime_error("this program is for 'warploom render' to start");
    const std::span rest = arguments.subspan(fixed);
    return {.scene = arguments[0],
            .output = arguments[1],
            .size = arguments[2],
            .samples = static_cast<unsigned>(std::stoul(arguments[3])),
            .parameters = {rest.begin(), rest.end()},
            .listsFiles = std::string(arguments[4]) == "list"};
  }
};

}  // namespace warploom::render
