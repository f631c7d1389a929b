// GTKWave's FST, through its own library. That reports no failed write, and a file that it could
// not finish is unreadable; so we stop while there is still room, and check the result.
#include <fstapi.h>
#include <pthread.h>
#include <sys/resource.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <fstream>
#include <tuple>

#include "io/output_file.hpp"
#include "traces/wave_writer.hpp"

namespace warploom {
namespace {

namespace fs = std::filesystem;

// Changes are held in memory, and compressed a block at a time. These are their sizes before that.
constexpr std::uint64_t kSmallestBlock = 4 << 10;
constexpr std::uint64_t kLargestBlock = 16 << 20;
constexpr std::uint64_t kBytesPerEntry = 8;  // beside a change's bits or a signal's name

// The library would delete a device, and make a file in its place.
fs::path plainFileAt(const std::string& path) {
  if (std::error_code absent; fs::is_other(path, absent)) io::cannotWrite(path, ESPIPE);
  return path;
}

// Each section is a tag and a big-endian length. The last, the hierarchy, gets its tag when done.
bool isWhole(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  int tag = FST_BL_SKIP;
  while (file.peek() != EOF) {
    tag = file.get();
    std::uint64_t length = 0;
    for (std::size_t i = 0; i < sizeof length; ++i) length = length << 8 | (file.get() & 0xff);
    if (tag == FST_BL_SKIP || length <= sizeof length) return false;
    if (file.seekg(length - sizeof length - 1, std::ios::cur).get() == EOF) return false;
  }
  return tag == FST_BL_HIER_LZ4 || tag == FST_BL_HIER_LZ4DUO;
}

// Else a child that exits writes the library's buffers a second time.
void flushBeforeForks() {
  [[maybe_unused]] static const int once =
      pthread_atfork([] { std::fflush(nullptr); }, nullptr, nullptr);
}

class FstWriter final : public WaveWriter {
 public:
  FstWriter(const std::string& path, int exponent, std::uint64_t limitBytes)
      : replacement_(plainFileAt(path)),
        path_(fs::weakly_canonical(fs::absolute(replacement_.file()))),
        limitBytes_(limitBytes),
        fst_(fstWriterCreate(path_.c_str(), 1), fstWriterClose) {
    if (!fst_) replacement_.fail(errno);
    flushBeforeForks();
    fstWriterSetPackType(fst_.get(), FST_WR_PT_LZ4);
    fstWriterSetVersion(fst_.get(), "Warploom " WARPLOOM_VERSION);
    fstWriterSetDate(fst_.get(), "");  // the same run gives the same file
    fstWriterSetTimescale(fst_.get(), exponent);
  }

  void enterScope(const std::string& name) override {
    fstWriterSetScope(fst_.get(), FST_ST_VCD_MODULE, name.c_str(), nullptr);
    tableBytes_ += name.size() + kBytesPerEntry;
  }
  void leaveScope() override { fstWriterSetUpscope(fst_.get()); }

  std::uint32_t declare(const std::string& name, unsigned width) override {
    const std::string full = width > 1 ? name + " [" + std::to_string(width - 1) + ":0]" : name;
    tableBytes_ += full.size() + width + kBytesPerEntry;
    return fstWriterCreateVar(fst_.get(), FST_VT_VCD_WIRE, FST_VD_IMPLICIT, width, full.c_str(), 0);
  }

  void endDeclarations() override {
    planBlock();
    if (error_ == 0) return;
    // Closing maps the file of names, which ends in SIGBUS if the disk had no room for them. So
    // the writer is abandoned; the library ignores calls on none.
    std::ignore = fst_.release();
    std::remove((path_ + ".hier").c_str());
    std::remove(path_.c_str());
  }

  void beginInstant(std::uint64_t time) override {
    const bool endsBlock = heldBytes_ >= blockBytes_;
    if (endsBlock) fstWriterFlushContext(fst_.get());  // acts at the next time
    fstWriterEmitTimeChange(fst_.get(), time);
    heldBytes_ += kBytesPerEntry;
    if (endsBlock) planBlock();
  }

  void value(std::uint32_t handle, std::string_view bits) override {
    fstWriterEmitValueChange(fst_.get(), handle, bits.data());
    heldBytes_ += bits.size() + kBytesPerEntry;
  }

  void beginSnapshot(bool recording) override {
    if (hasValues_) fstWriterEmitDumpActive(fst_.get(), recording);
    hasValues_ = true;
  }
  void endSnapshot() override {}

  [[nodiscard]] std::uint64_t bytes() const override { return fileBytes_; }
  [[nodiscard]] bool hasFailed() const override { return error_ != 0; }

  void close() override {
    fst_.reset();
    if (error_ != 0) replacement_.fail(error_);
    if (!isWhole(path_)) replacement_.fail(EIO);
    replacement_.keep();
  }

 private:
  // Blocks shrink as the limit or the end of the disk draws near.
  void planBlock() {
    std::error_code unknown;
    const std::uint64_t size = fs::file_size(path_, unknown);
    if (!unknown) fileBytes_ = size;
    rlimit largestFile{};
    getrlimit(RLIMIT_FSIZE, &largestFile);
    const std::uint64_t allowed = roomBelow(largestFile.rlim_cur);
    const std::uint64_t free = fs::space(path_, unknown).available;
    const std::uint64_t room = std::min(allowed, free);
    if (room < 4 * (tableBytes_ + kSmallestBlock)) error_ = allowed < free ? EFBIG : ENOSPC;
    blockBytes_ =
        std::clamp(std::min(room / 4, roomBelow(limitBytes_)), kSmallestBlock, kLargestBlock);
    heldBytes_ = 0;
  }

  [[nodiscard]] std::uint64_t roomBelow(std::uint64_t size) const {
    return size - std::min(size, fileBytes_);
  }

  io::Replacement replacement_;
  std::string path_;
  std::uint64_t limitBytes_;
  std::unique_ptr<void, void (*)(void*)> fst_;
  std::uint64_t tableBytes_ = 0;  // of all names and values, which closing needs room for
  std::uint64_t fileBytes_ = 0;
  std::uint64_t blockBytes_ = 0;
  std::uint64_t heldBytes_ = 0;
  bool hasValues_ = false;
  int error_ = 0;
};

}  // namespace

std::unique_ptr<WaveWriter> makeFstWriter(const std::string& path, int exponent,
                                          std::uint64_t limitBytes) {
  return std::make_unique<FstWriter>(path, exponent, limitBytes);
}

}  // namespace warploom
