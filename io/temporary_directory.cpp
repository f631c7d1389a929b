#include "io/temporary_directory.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "io/error.hpp"

namespace warploom::io {

std::filesystem::path folderForTemporaries() {
  const char* chosen = std::getenv("TMPDIR");
  return chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
}

TemporaryDirectory::TemporaryDirectory() {
  const std::filesystem::path parent = folderForTemporaries();
  std::string name = std::filesystem::absolute(parent) / "warploom-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) {
    throw Error("cannot make a temporary directory in " + parent.string() + ": " +
                std::strerror(errno));
  }
  path_ = name;
}

TemporaryDirectory::~TemporaryDirectory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace warploom::io
