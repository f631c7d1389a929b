// The user's files. Failures throw SceneError.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace warploom::scene {

// It must be a plain file that can be read: a pipe or a device might never end.
std::uintmax_t sizeOfFile(const std::filesystem::path& path);
// These two add the file to `files`, unless it is there.
void noteFile(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);
std::string readFile(const std::filesystem::path& path, std::vector<std::filesystem::path>& files);

// Without a byte-order mark or carriage returns.
std::string plainText(std::string text);
std::string lowerCase(std::string text);

// A URI's "%20" becomes a space, and so on.
std::string withoutPercents(std::string uri);

}  // namespace warploom::scene
