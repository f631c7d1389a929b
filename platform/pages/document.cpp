#include "platform/pages/document.hpp"

#include <map>
#include <nlohmann/json.hpp>
#include <ostream>
#include <string>

#include "platform/report/counter_table.hpp"
#include "platform/report/frame_figures.hpp"

namespace warploom::pages {
namespace {

// kTemplate, kStyle, kChartLibrary, kCommonScript, kRunScript and kSweepScript.
#include "assets.inc"

constexpr int kSchema = 1;

std::string dump(const Json& value) {
  return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

// With no '<' left, nothing in it can end its script element.
std::string asScript(const Json& data) {
  std::string text;
  for (const char c : dump(data)) c == '<' ? text += "\\u003c" : text += c;
  return text;
}

std::string asText(std::string_view bytes) {
  std::string text;
  for (const char c : Json::parse(dump(bytes)).get<std::string>()) {  // now valid UTF-8
    switch (c) {
      case '<': text += "&lt;"; break;
      case '>': text += "&gt;"; break;
      case '&': text += "&amp;"; break;
      default: text += c;
    }
  }
  return text;
}

Json causes() {
  Json list = Json::array();
  for (const report::CounterInfo& info : report::issueSlotCauses())
    list.push_back({{"name", info.name}, {"label", info.label}, {"definition", info.definition}});
  return list;
}

}  // namespace

void writeDocument(std::ostream& out, PageKind kind, std::string_view title,
                   std::string_view headline, const Json& data) {
  Json all = data;
  all["schema"] = kSchema;
  all["causes"] = causes();
  for (const report::TrafficKind& traffic : report::trafficOf({}))
    all["trafficKinds"].push_back({{"name", traffic.name}, {"label", traffic.label}});
  const std::map<std::string_view, std::string> slots{
      {"title", asText(title)},
      {"headline", asText(headline)},
      {"style", kStyle},
      {"data", asScript(all)},
      {"library", kChartLibrary},
      {"script", std::string(kCommonScript) + (kind == PageKind::Run ? kRunScript : kSweepScript)}};

  // One pass, so that a user's text is never taken for a slot.
  std::string_view rest = kTemplate;
  for (std::size_t open = rest.find("{{"); open != rest.npos; open = rest.find("{{")) {
    const std::size_t close = rest.find("}}", open);
    out << rest.substr(0, open) << slots.at(rest.substr(open + 2, close - open - 2));
    rest.remove_prefix(close + 2);
  }
  out << rest;
}

}  // namespace warploom::pages
