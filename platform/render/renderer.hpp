#pragma once

#include "firmware/include/warploom/driver.h"
#include "platform/check/supervisor.hpp"
#include "platform/host/native_host.hpp"
#include "platform/render/frame_data.hpp"
#include "platform/simulation/rtl_sps.hpp"
#include "platform/tracing/observers.hpp"

namespace warploom::render {

// Draws one scene through the driver, with all that watches a run. Failures throw a message for the
// user.
class Renderer {
 public:
  Renderer(const scene::Scene& scene, const report::RunOptions& options);

  // `name` is the frame's in the reports. Returns the contents of a PNG file.
  std::string draw(const std::string& name);
  // After draw(), however that ended: the summary and the files. False if one could not be written.
  [[nodiscard]] bool finish() { return observers_.finish(); }

 private:
  void announce(const std::string& name);
  std::uint64_t allocate(WlBuffer& buffer, std::uint64_t bytes);
  [[nodiscard]] std::uint64_t scratchBytes();
  void supervise();
  void check(WlStatus status);
  [[nodiscard]] std::string describe(const WlFault& fault) const;

  const scene::Scene& scene_;
  const Config& config_;
  FrameData data_;
  RtlSps rtlSps_;
  NativeHost host_;
  check::Supervisor supervisor_;
  Observers observers_;
  WlBuffer inputs_{}, image_{}, scratch_{};
  std::uint64_t freeAddress_;
  std::string refusal_;  // of a draw; the registers do not say why
};

}  // namespace warploom::render
