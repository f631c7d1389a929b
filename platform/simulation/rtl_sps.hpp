#pragma once

#include <memory>
#include <optional>

#include "platform/report/run_record.hpp"

namespace warploom {
class SpMaker;
namespace rtl {
class Cosimulation;
}
}  // namespace warploom

namespace warploom {

// The SPs that --sp asks to be RTL, if any.
class RtlSps {
 public:
  // Verilates the RTL if need be. Throws ConfigError.
  explicit RtlSps(const report::RunOptions& options);
  ~RtlSps();
  RtlSps(const RtlSps&) = delete;
  RtlSps& operator=(const RtlSps&) = delete;

  // Null if all SPs are native.
  SpMaker* maker();
  [[nodiscard]] std::optional<report::RtlRecord> record() const;

 private:
  std::unique_ptr<rtl::Cosimulation> cosimulation_;
};

}  // namespace warploom
