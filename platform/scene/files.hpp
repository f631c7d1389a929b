// The user's files. Failures throw SceneError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warploom::scene {

// These add the file to `files`, unless it is there. It must be a plain file, as a sweep reads it
// again.
void noteFile(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);
std::string readFile(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);
std::string readText(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);

std::string lowerCase(std::string text);

// A URI's "%20" becomes a space, and so on.
std::string withoutPercents(std::string uri);

}  // namespace warploom::scene
