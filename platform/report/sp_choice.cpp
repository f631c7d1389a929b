#include "platform/report/sp_choice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <optional>
#include <string_view>

#include "io/numbers.hpp"

namespace warploom::report {
namespace {

constexpr std::string_view kListPrefix = "rtl:";

void addRange(std::string_view range, unsigned smCount, std::set<unsigned>& sms) {
  const std::size_t dash = range.find('-');
  const std::optional<unsigned> first = io::wholeNumberIn<unsigned>(range.substr(0, dash));
  const std::optional<unsigned> last =
      dash == std::string_view::npos ? first : io::wholeNumberIn<unsigned>(range.substr(dash + 1));
  if (!first || !last || *first > *last) {
    throw ConfigError(fmt::format(
        "--sp: '{}' is neither an SM's number nor a rising range; a list looks like rtl:0,3-5",
        range));
  }
  if (*last >= smCount) {
    throw ConfigError(
        fmt::format("--sp: there is no SM {}; this GPU's are 0 to {}", *last, smCount - 1));
  }
  for (unsigned sm = *first; sm <= *last; ++sm) sms.insert(sm);
}

}  // namespace

std::set<unsigned> parseRtlSms(const std::string& typed, const Config& config, Mode mode) {
  const std::string text = boost::to_lower_copy(typed, std::locale::classic());
  if (text == "native") return {};
  if (text != "rtl" && !text.starts_with(kListPrefix)) {
    throw ConfigError(
        fmt::format("--sp is '{}'; it must be native, rtl, or SMs as in rtl:0,3-5", typed));
  }
  if (mode != Mode::Timed)
    throw ConfigError("--sp rtl needs --mode timed: fast mode has no clock to drive the RTL");

  const std::string list =
      text == "rtl" ? fmt::format("0-{}", config.smCount() - 1) : text.substr(kListPrefix.size());
  std::set<unsigned> sms;
  for (std::size_t start = 0; start <= list.size();) {
    const std::size_t end = std::min(list.find(',', start), list.size());
    addRange(std::string_view(list).substr(start, end - start), config.smCount(), sms);
    start = end + 1;
  }
  return sms;
}

std::string listOf(const std::set<unsigned>& sms) {
  std::string list;
  for (const unsigned sm : sms) {
    if (!sms.contains(sm - 1)) {
      list += fmt::format("{}{}", list.empty() ? "" : ",", sm);
    } else if (!sms.contains(sm + 1)) {
      list += fmt::format("-{}", sm);
    }
  }
  return list;
}

}  // namespace warploom::report
