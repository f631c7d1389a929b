#include "platform/check/race_rules.hpp"

#include <fmt/core.h>

#include "platform/report/text.hpp"

namespace warploom::check {
namespace {

using isa::Atomic;
using isa::Opcode;
using Action = RaceDetector::Action;
using Strength = RaceDetector::Strength;

bool counts(Atomic atomic) {
  return atomic == Atomic::Add || atomic == Atomic::Inc || atomic == Atomic::Dec ||
         atomic == Atomic::Min || atomic == Atomic::Max;
}

RaceDetector::Access accessOf(const Step& step) {
  const Role role = step.note().role;
  RaceDetector::Access access{.warp = step.warp.indexInBlock, .pc = step.decoded.pc};
  if (!step.isAccess() && !step.decoded.isArithmetic()) return access;
  if (step.instruction.modifiers.isVolatile) access.strength = Strength::Volatile;
  if (step.instruction.opcode == Opcode::St) {
    access.action = Action::Write;
  } else if (step.instruction.opcode == Opcode::Atom) {
    access.action = Action::Update;
    access.strength = Strength::Atomic;
    access.acquires = !step.decoded.writes.empty();
    access.counts = counts(step.instruction.modifiers.atomic);
  } else if (role == Role::Poll || role == Role::Preload) {
    access.strength = Strength::Atomic;
    access.acquires = role == Role::Poll;
  }
  return access;
}

const char* nameOf(Action action) {
  return action == Action::Read ? "read" : action == Action::Write ? "write" : "atomic";
}

}  // namespace

RaceRules::RaceRules(const Step& step, RaceDetector& detector, InFlight& inFlight,
                     const Atlas& atlas, Findings& findings)
    : step_(step),
      detector_(detector),
      inFlight_(inFlight),
      atlas_(atlas),
      findings_(findings),
      access_(accessOf(step)),
      mayCollide_(access_.action == Action::Write && access_.strength == Strength::Volatile &&
                  step.note().role != Role::Contest) {}

void RaceRules::addAs(Action action, const Piece& piece, std::uint32_t value) {
  access_.action = action;
  access_.value = value;
  if (!comesEarly(piece)) addToDetector(piece);
}

// To the detector it is an access at the time of its issue, which what came before must precede.
void RaceRules::addAsynchronously(const Piece& word, const InFlight::Use& use) {
  access_.action = use.writes ? Action::Write : Action::Read;
  access_.value = use.origin;
  access_.lane = word.lane;
  const InFlight::Use* rival = inFlight_.findRival(access_, word.address, detector_);
  if (rival != nullptr && rival->writes && use.writes && rival->origin == use.origin)
    rival = nullptr;
  if (!reportEarly(word, rival)) addToDetector(word);
  inFlight_.addShared(word.address.value, use);
}

void RaceRules::addFactor(const Piece& word, const InFlight::Handle& operation) {
  if (!comesEarly(word)) {
    if (const auto rival = detector_.findWriter(access_, word.address.value))
      report(word, *rival, "with no barrier between them");
  }
  inFlight_.addShared(word.address.value, {operation});
}

bool RaceRules::reportEarly(const Piece& piece, const InFlight::Use* rival) {
  if (rival == nullptr) return false;
  const InFlight::Operation& operation = *rival->operation;
  findings_.add(Mistake::EarlyAccess, {step_.kernel, access_.pc, operation.pc}, [&] {
    const Surroundings around{atlas_, step_.kernel, step_.launch()};
    return Findings::Report{
        fmt::format("early {} of the {} of a {}", nameOf(access_.action),
                    rival->writes ? "destination" : "source", operation.name),
        fmt::format(
            "{}\n{} of {} at {}\nwhich {}, at {}, may still be {}: {}",
            whoAndWhere(step_, step_.threadOf(piece.lane), access_.pc), nameOf(access_.action),
            report::counted(piece.bytes, "byte", "bytes"),
            around.describe(piece.address, piece.bytes),
            threadName(step_.launch().block, operation.warp * step_.warp.lanes + rival->lane),
            step_.kernel.lineAt(operation.pc), rival->writes ? "writing" : "reading",
            operation.witnesses.empty()
                ? "nothing has waited for that"
                : "another thread has waited for that, but no barrier followed")};
  });
  return true;
}

// Lockstep does not order the lanes of one store.
void RaceRules::findCollision(const Piece& piece) {
  for (const unsigned lane : isa::BitsOf(step_.mask & isa::firstLanes(piece.lane))) {
    if (step_.source(0, lane) != step_.source(0, piece.lane)) continue;
    if (((step_.source(1, lane, piece.word) ^ access_.value) & bitsOfBytes(piece.bytes)) == 0)
      continue;
    RaceDetector::Access rival = access_;
    rival.lane = lane;
    return report(piece, rival, "of another value in the same instruction");
  }
}

void RaceRules::report(const Piece& piece, const RaceDetector::Access& rival, const char* reason) {
  findings_.add(Mistake::Race, {step_.kernel, access_.pc, rival.pc}, [&] {
    const auto plainName = [](Action action) { return action == Action::Read ? "read" : "write"; };
    const Surroundings around{atlas_, step_.kernel, step_.launch()};
    return Findings::Report{
        fmt::format("shared-memory race ({} after {})", plainName(access_.action),
                    plainName(rival.action)),
        fmt::format("{}\n{} of {} at {}\nfollows the {} by {}, at {}, {}",
                    whoAndWhere(step_, step_.threadOf(piece.lane), access_.pc),
                    nameOf(access_.action), report::counted(piece.bytes, "byte", "bytes"),
                    around.describe(piece.address, piece.bytes), nameOf(rival.action),
                    threadName(step_.launch().block, rival.warp * step_.warp.lanes + rival.lane),
                    step_.kernel.lineAt(rival.pc), reason)};
  });
}

}  // namespace warploom::check
