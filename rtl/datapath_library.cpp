#include "rtl/datapath_library.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <stdexcept>

#include "io/output_file.hpp"
#include "rtl/module_builder.hpp"

namespace warploom::rtl {
namespace {

namespace fs = std::filesystem;

// The tools inherit it, so those of a run that was killed keep others out until they have ended.
class FileLock {
 public:
  explicit FileLock(const fs::path& path)
      : descriptor_(open(path.c_str(), O_RDWR | O_CREAT, 0666)) {
    if (descriptor_ < 0) io::cannotWrite(path, errno);
    while (flock(descriptor_, LOCK_EX) != 0 && errno == EINTR) continue;
  }
  ~FileLock() {
    flock(descriptor_, LOCK_UN);
    close(descriptor_);
  }
  FileLock(const FileLock&) = delete;
  FileLock& operator=(const FileLock&) = delete;

 private:
  int descriptor_;
};

// As the XDG Base Directory Specification has it.
fs::path cacheHome() {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  if (chosen != nullptr && *chosen == '/') return chosen;
  const char* home = std::getenv("HOME");
  if (home != nullptr && *home == '/') return fs::path(home) / ".cache";
  throw std::runtime_error("there is no cache folder: set XDG_CACHE_HOME or HOME");
}

fs::path cachedModule(const ModuleBuilder& builder, const std::string& what,
                      const DatapathLibrary::Announce& announce) {
  const fs::path folder = cacheHome() / "warploom/rtl";
  fs::path module = folder / builder.fileName(ModuleBuilder::toolVersions());
  std::error_code error;
  if (fs::exists(module, error)) return module;

  fs::create_directories(folder, error);
  if (error) {
    throw std::runtime_error("cannot make the cache folder " + folder.string() + ": " +
                             error.message() + "; XDG_CACHE_HOME chooses another");
  }
  if (announce) announce("Verilating " + what + "; the result is kept in " + folder.string());
  const FileLock lock(fs::path(module).replace_extension(".lock"));
  if (!fs::exists(module)) builder.build(module);
  return module;
}

fs::path findModule(const Installation& installation, DatapathShape shape,
                    const DatapathLibrary::Announce& announce) {
  const std::string what = installation.sources.string() +
                           " with LANES=" + std::to_string(shape.lanes) +
                           " and DEPTH=" + std::to_string(shape.depth);
  try {
    const ModuleBuilder builder(readRtl(installation.sources), readTree(installation.shim), shape);
    const fs::path prebuilt = installation.prebuilt / builder.fileName();
    return fs::exists(prebuilt) ? prebuilt : cachedModule(builder, what, announce);
  } catch (const std::runtime_error& error) {
    throw std::runtime_error("cannot Verilate " + what + ": " + error.what());
  }
}

}  // namespace

Installation::Installation(const fs::path& libraryFolder)
    : sources((libraryFolder / "../share/warploom/rtl").lexically_normal()),
      shim((libraryFolder / "../share/warploom/rtl_shim").lexically_normal()),
      prebuilt(libraryFolder / "warploom/rtl") {}

DatapathLibrary::DatapathLibrary(const Installation& installation, DatapathShape shape,
                                 const Announce& announce) {
  const fs::path module = findModule(installation, shape, announce);
  void* handle = dlopen(module.c_str(), RTLD_NOW | RTLD_LOCAL);
  void* symbol = handle != nullptr ? dlsym(handle, "warploomMakeDatapath") : nullptr;
  if (symbol == nullptr) {
    throw std::runtime_error(std::string("cannot load the Verilated RTL: ") + dlerror() +
                             "; delete the file to have it built again");
  }
  make_ = reinterpret_cast<decltype(make_)>(symbol);
}

}  // namespace warploom::rtl
