#pragma once

#include <boost/intrusive/list_hook.hpp>
#include <memory>

#include "tlm/memory/dram_channel.hpp"

namespace warploom {

// An access in a controller's queue. The hook is the scheduler's to use.
struct DramRequest
    : DramAccess,
      boost::intrusive::list_base_hook<boost::intrusive::link_mode<boost::intrusive::normal_link>> {
  std::uint64_t arrival = 0;  // its place in the order of arrival
};

// The policy that holds a channel's waiting requests and picks the next command.
class DramScheduler {
 public:
  struct Choice {
    DramRequest* request = nullptr;
    DramCommand command;  // at cycle kNever if nothing waits
  };

  virtual ~DramScheduler() = default;

  virtual void add(DramRequest& request) = 0;
  // Its Read or Write has been issued.
  virtual void remove(DramRequest& request) = 0;
  // The first command from `now` on. It stands until the queue or the channel changes.
  [[nodiscard]] virtual Choice choose(const DramChannel& channel, Cycle now) const = 0;
};

// The one that dram.scheduler names.
std::unique_ptr<DramScheduler> makeDramScheduler(const Config::Dram& config);

}  // namespace warploom
