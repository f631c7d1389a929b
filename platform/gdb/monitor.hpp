#pragma once

#include <string>
#include <string_view>

#include "platform/gdb/channel_view.hpp"

namespace warploom {
class Gpu;
}

namespace warploom::gdb {

// The commands that gdb's `monitor` passes on. They look at the GPU, and change nothing.
class Monitor {
 public:
  // The GPU must not run once the monitor is gone.
  explicit Monitor(Gpu& gpu);
  Monitor(const Monitor&) = delete;
  Monitor& operator=(const Monitor&) = delete;

  std::string answer(std::string_view command);

 private:
  Gpu& gpu_;
  ChannelView channels_;
};

}  // namespace warploom::gdb
