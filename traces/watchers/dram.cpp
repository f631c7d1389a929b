#include <memory>

#include "tlm/memory/dram_controller.hpp"
#include "traces/watchers/queues.hpp"

namespace warploom {
namespace {

using Kind = DramCommand::Kind;

constexpr unsigned kRowBits = 32;

// After the first, in the order of DramCommand::Kind.
std::vector<std::string> commandWords() {
  return {"NOP", "ACT", "RD", "WR", "PRE", "PREA", "REF"};
}

// A sleeping controller catches up with its refreshes when it wakes, too late for a waveform. So
// this keeps a channel of its own, gives it the controller's commands, and refreshes it on time.
class ChannelSignals {
 public:
  ChannelSignals(Scene& scene, const ClockDomain& clock, const std::string& scope)
      : dump_(scene.dump),
        clock_(clock),
        burstCycles_(scene.gpu.config().dram.burstLength / 2),
        channel_(scene.gpu.config().dram),
        command_(dump_.enumeration(scope + ".command", commandWords())),
        id_(dump_.bits(scope + ".id", TransactionIds::kBits)),
        bank_(dump_.bits(scope + ".bank", 6)),
        data_(dump_.enumeration(scope + ".data_bus", {"idle", "RD", "WR"})),
        dataId_(dump_.bits(scope + ".data_id", TransactionIds::kBits)) {
    for (unsigned bank = 0; bank < scene.gpu.config().dram.banks; ++bank) {
      const std::string bankScope = numbered(scope + ".bank", bank);
      banks_.push_back({dump_.enumeration(bankScope + ".command", commandWords()),
                        dump_.bits(bankScope + ".row", kRowBits)});
    }
    channel_.commands.attach([this, &gpu = scene.gpu](const DramCommand& command) {
      const bool isForAllBanks =
          command.kind == Kind::PrechargeAll || command.kind == Kind::Refresh;
      if (isForAllBanks && gpu.mode() == Mode::Timed) showOnAllBanks(command);
    });
  }

  // One at a time, since the channel skips the middle of a run of them.
  void refreshUpTo(Cycle now) {
    while (channel_.refreshDueAt() <= now) channel_.refreshUpTo(channel_.refreshDueAt());
  }

  void issue(const DramCommand& command, std::uint32_t id) {
    dump_.catchUp();  // and with it the refreshes
    channel_.issue(command);
    dump_.set(banks_[command.bank].command, valueOf(command));
    dump_.set(banks_[command.bank].row, command.row);
    for (unsigned burst = 0; burst < std::max(command.bursts, 1U); ++burst) {
      const Cycle cycle = command.cycle + burst * burstCycles_;
      dump_.pulse(command_, valueOf(command), clock_.edge(cycle), clock_.edge(cycle + 1));
      dump_.set(id_, id, clock_.edge(cycle));
      dump_.set(bank_, command.bank, clock_.edge(cycle));
    }
    if (!command.movesData()) return;
    const Cycle end = channel_.dataEndOf(command);
    const sc_core::sc_time start = clock_.edge(end - command.bursts * burstCycles_);
    dump_.pulse(data_, command.kind == Kind::Read ? 1 : 2, start, clock_.edge(end));
    dump_.set(dataId_, id, start);
  }

 private:
  struct Bank {
    Signal command, row;
  };

  static unsigned valueOf(const DramCommand& command) {
    return 1 + static_cast<unsigned>(command.kind);
  }

  void showOnAllBanks(const DramCommand& command) {
    const sc_core::sc_time at = clock_.edge(command.cycle);
    dump_.pulse(command_, valueOf(command), at, clock_.edge(command.cycle + 1));
    for (const Bank& bank : banks_) dump_.set(bank.command, valueOf(command), at);
  }

  Dump& dump_;
  const ClockDomain& clock_;
  Cycle burstCycles_;
  DramChannel channel_;
  Signal command_, id_, bank_, data_, dataId_;
  std::vector<Bank> banks_;
};

void watchController(Scene& scene, const DramController& controller, const std::string& scope) {
  watchDramAccesses(scene, scope + ".from_partition", controller.socket.requests());
  const ClockDomain& clock = controller.clock();
  const auto signals = std::make_shared<ChannelSignals>(scene, clock, scope);
  controller.issued.attach(
      [signals, &scene](const DramCommand& command, const tlm::tlm_generic_payload& access) {
        const std::uint32_t id = scene.ids.of(access);
        signals->issue(command, id);
        if (scene.focus.follows(id)) scene.focus.trip->bank = command.bank;
      });
  scene.dump.onAdvance([signals, &clock] { signals->refreshUpTo(clock.now()); });
}

}  // namespace

void watchDram(Scene& scene) {
  scene.dump.clock("gpu.clock.memory", findFirst<DramController>(scene.gpu).clock());
  unsigned index = 0;
  for (const DramController* controller : findAll<DramController>(scene.gpu)) {
    watchController(scene, *controller, numbered("gpu.dram", index++));
  }
}

}  // namespace warploom
