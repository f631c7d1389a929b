#pragma once

#include <memory>
#include <queue>

#include "tlm/base/clocked.hpp"
#include "tlm/base/pool.hpp"
#include "tlm/base/probe.hpp"
#include "tlm/config/config.hpp"
#include "tlm/spa/issue_queue.hpp"
#include "tlm/spa/operation_protocol.hpp"

namespace warploom {

// The SM's side of the sockets to its units. It knows how long each is occupied, and keeps late
// answers until the edge on which they count.
class Dispatcher {
 public:
  struct Units;

  class Port : public tlm::tlm_initiator_socket<32, OperationProtocol>,
               private tlm::tlm_bw_transport_if<OperationProtocol> {
   public:
    alignas(64) Probe<WarpOperation> sent;

    // `resource` is what the unit's occupation is booked on, for each of `users`; kResources for
    // none.
    Port(const char* name, Dispatcher& dispatcher, Resource resource, Counter busyCause,
         std::span<Units> users);

    [[nodiscard]] Resource resource() const { return resource_; }
    [[nodiscard]] Cycle freeAt() const;
    [[nodiscard]] bool isShared() const { return users_.size() > 1; }

   private:
    friend Dispatcher;

    tlm::tlm_sync_enum nb_transport_bw(WarpOperation& operation, tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}

    // With `sent`, these fill one of the host's cache lines.
    tlm::tlm_fw_transport_if<OperationProtocol>* target_ = nullptr;  // once it has been used
    std::span<Units> users_;
    Cycle expectedEnd_ = 0;
    Resource resource_;
    Counter busyCause_;

    Dispatcher& dispatcher_;
    const WarpOperation* open_ = nullptr;
    Cycle heldLonger_ = 0;  // after END_REQ
  };

  // The arithmetic units, as one scheduler sees them. `integer` may be `sp`.
  struct Units {
    Port *sp = nullptr, *integer = nullptr, *sfu = nullptr, *dp = nullptr, *tensor = nullptr;
    bool haveChanged = false;     // for the scheduler to clear
    Probe<Occupations> occupied;  // after every change
    Occupations occupations{};    // of the SM's other units too
  };

  Dispatcher(Clocked& sm, const Config::Sm& config);

  [[nodiscard]] std::span<Units> units() { return units_; }
  [[nodiscard]] std::span<const Units> units() const { return units_; }
  // The schedulers take the warp slots in turn.
  [[nodiscard]] unsigned schedulerOf(unsigned slot) const { return schedulers_[slot]; }
  Units& unitsOf(const isa::Warp& warp) { return units_[schedulerOf(warp.slot)]; }

  WarpOperation& newOperation(WarpOperation::Purpose purpose, isa::Warp& warp,
                              const isa::Decoded* decoded, Cycle now);
  void recycle(WarpOperation& operation) {
    operation.issuedAt = kNever;
    pool_.give(operation);
  }

  // The cycle of the result, or kNever if nextAnswer() will bring the operation back.
  Cycle send(Port& port, WarpOperation& operation);
  // Has nextAnswer() bring the operation back in a later cycle that is known already.
  void answerAt(WarpOperation& operation, Cycle at) { post({at, nullptr, &operation}); }
  // nextAnswer() brings the operation back, however the unit answers.
  void sendInBackground(Port& port, WarpOperation& operation);
  // Holds the unit for longer than the operation just sent would, and blames all of it on `cause`.
  void extend(Port& port, Cycle cycles, Counter cause);
  // Holds a unit without sending it anything.
  void occupy(Port& port, Cycle until, Counter cause);
  // How often a unit that schedulers share has been taken.
  [[nodiscard]] std::uint64_t sharedBookings() const { return sharedBookings_; }

  [[nodiscard]] Cycle nextEventAt() const { return events_.empty() ? kNever : events_.top().at; }
  // An operation whose answer is due, if there is one.
  WarpOperation* nextAnswer(Cycle now);
  [[nodiscard]] bool isIdle() const { return pool_.inUse() == 0; }
  // Whether every operation that was issued by then is over.
  [[nodiscard]] bool isPast(Cycle issue) const;

  // The Background operations of the warp in that slot that are not over.
  unsigned& backgroundOf(unsigned slot) { return background_[slot]; }
  [[nodiscard]] bool hasBackgroundWork() const { return background_ != decltype(background_){}; }

 private:
  struct Event {
    Cycle at;
    Port* freed;              // END_REQ
    WarpOperation* answered;  // or BEGIN_RESP
    std::uint64_t order = 0;  // so that one unit's events never reorder another's

    bool operator>(const Event& other) const {
      return at != other.at ? at > other.at : order > other.order;
    }
  };

  void addPorts(Port* Units::* port, const std::string& unit, Resource resource, Counter busyCause,
                bool isShared);
  void book(Port& port, Occupation occupation, Cycle expectedEnd);
  void post(Event event);

  Clocked& sm_;
  bool multipliesOnSfu_;
  std::vector<Units> units_;
  std::vector<std::unique_ptr<Port>> arithmeticPorts_;
  std::array<std::uint8_t, isa::kMaxWarps> schedulers_{};
  std::array<unsigned, isa::kMaxWarps> background_{};
  Pool<WarpOperation> pool_;
  std::uint64_t posted_ = 0;
  std::uint64_t sharedBookings_ = 0;
  std::priority_queue<Event, std::vector<Event>, std::greater<>> events_;

 public:
  // All schedulers share these.
  Port lsu, shared, constants, instructions, textures, bulk;
};

// "sp" if there is one, and otherwise "sp_0" and so on.
std::string nameOfUnit(const std::string& unit, std::size_t index, std::size_t count);

inline Cycle Dispatcher::Port::freeAt() const {
  return users_.front().occupations[resource_].until;
}

}  // namespace warploom
