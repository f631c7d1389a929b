#include "platform/compiler/temporary_directory.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <string>

#include "platform/compiler/compiler.hpp"

namespace warploom::compiler {

TemporaryDirectory::TemporaryDirectory() {
  const char* chosen = std::getenv("TMPDIR");
  const std::filesystem::path parent = chosen != nullptr && *chosen != '\0' ? chosen : "/tmp";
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

}  // namespace warploom::compiler
