// Collects the device's explanations of a driver's mistakes, which otherwise fail a test.
#pragma once

#include <string>
#include <string_view>
#include <systemc>
#include <utility>
#include <vector>

namespace warploom::test {

class DriverWarnings {
 public:
  DriverWarnings() { sc_core::sc_report_handler::set_handler(handle); }

  // Those since the last call, each as "NAME: explanation".
  // NOLINTNEXTLINE(readability-convert-member-functions-to-static): only an object collects
  std::vector<std::string> take() { return std::exchange(seen(), {}); }

 private:
  static std::vector<std::string>& seen() {
    static std::vector<std::string> warnings;
    return warnings;
  }

  static void handle(const sc_core::sc_report& report, const sc_core::sc_actions& actions) {
    constexpr std::string_view kPrefix = "/warploom/driver/";
    const std::string type = report.get_msg_type();
    if (!type.starts_with(kPrefix) || report.get_severity() != sc_core::SC_WARNING) {
      return sc_core::sc_report_handler::default_handler(report, actions);
    }
    seen().push_back(type.substr(kPrefix.size()) + ": " + report.get_msg());
  }
};

}  // namespace warploom::test
