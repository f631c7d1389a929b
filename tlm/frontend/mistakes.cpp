#include "tlm/frontend/mistakes.hpp"

#include <systemc>

namespace warploom {
namespace {

#define WL_TYPE(enumerator, name, mistake, outcome) "/warploom/driver/" name,
constexpr std::array kMessageTypes{WARPLOOM_MISTAKES(WL_TYPE)};
#undef WL_TYPE

}  // namespace

void Mistakes::report(Mistake mistake, std::string explanation) {
  const auto kind = static_cast<std::size_t>(mistake);
  if (reported_[kind] == kRepeats) return;
  if (++reported_[kind] == kRepeats) explanation += " (no more of this kind will be reported)";
  SC_REPORT_WARNING(kMessageTypes[kind], explanation.c_str());
}

}  // namespace warploom
