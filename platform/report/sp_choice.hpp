#pragma once

#include <filesystem>
#include <set>
#include <string>

#include "tlm/base/mode.hpp"
#include "tlm/config/config.hpp"

namespace warploom::report {

struct SpChoice {
  std::set<unsigned> rtlSms;        // empty: all are native
  std::filesystem::path rtlFolder;  // empty: the RTL that the build installed
};

// From the argument of --sp: native, rtl or, for example, rtl:0,3-5. Throws ConfigError.
std::set<unsigned> parseRtlSms(const std::string& text, const Config& config, Mode mode);

// For example "0,3-5".
std::string listOf(const std::set<unsigned>& sms);

}  // namespace warploom::report
