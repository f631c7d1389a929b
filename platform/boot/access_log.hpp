#pragma once

#include <array>
#include <cstdio>
#include <memory>
#include <string>
#include <tlm>

#include "firmware/include/warploom/registers.h"
#include "io/output_file.hpp"
#include "platform/boot/doorbells.hpp"

namespace warploom {
struct RingPacket;
namespace board {
class Board;
}
}  // namespace warploom

namespace warploom::boot {

// A line for each access to the GPU and its configuration space, and for each packet.
class AccessLog {
 public:
  // "-" is standard error. The board must not run once the log is gone. Throws std::system_error,
  // as flush() and finish() do.
  AccessLog(board::Board& board, const std::string& path);

  void flush();
  void finish();

 private:
  void noteDoorbell(const tlm::tlm_generic_payload& access);
  void logAccess(const std::string& name, const tlm::tlm_generic_payload& access);
  void logPacket(const RingPacket& packet);
  void writeLine(std::uint32_t pc, const std::string& text);

  board::Board& board_;
  io::Replacement replacement_;
  std::unique_ptr<std::FILE, int (*)(std::FILE*)> file_;
  std::array<Doorbells, WL_MAX_CHANNELS> doorbells_;
};

}  // namespace warploom::boot
