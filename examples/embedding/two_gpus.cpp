// A G80 and a GT200 in one simulation, each squaring numbers for a driver of its own.
#include <warploom/loader.h>

#include <fstream>
#include <iostream>
#include <iterator>
#include <numeric>
#include <vector>

#include "card.hpp"

namespace {

constexpr uint32_t kBlocks = 64;
constexpr uint32_t kThreads = 256;
constexpr uint64_t kModuleAddress = 0x1000'0000;
constexpr uint64_t kNumbersAddress = 0x2000'0000;

void check(WlStatus status, const char* step) {
  if (status != WL_OK) SC_REPORT_ERROR("driver", step);
}

std::vector<uint8_t> readImage(const std::string& preset) {
  std::ifstream file(IMAGE_FOLDER "/" + preset + ".wlk", std::ios::binary);
  return {std::istreambuf_iterator<char>(file), {}};
}

class Computer : public sc_core::sc_module {
 public:
  bool succeeded = false;

  Computer(const sc_core::sc_module_name& name, const std::string& preset)
      : sc_module(name), card_("card", preset), image_(readImage(preset)) {
    card_.gpu.kernelStarted().attach([this](const auto&) { began_ = sc_core::sc_time_stamp(); });
    card_.gpu.kernelFinished().attach(
        [this](const auto&, const auto&) { took_ = sc_core::sc_time_stamp() - began_; });
    SC_THREAD(run);
  }

 private:
  SC_HAS_PROCESS(Computer);

  void run() {
    const WlPlatform platform = card_.platform();
    WlDevice* device = device_.get();
    check(wlOpen(device, &platform), "open");

    std::vector<uint32_t> numbers(kBlocks * kThreads);
    std::iota(numbers.begin(), numbers.end(), 0);
    const size_t bytes = numbers.size() * sizeof numbers[0];
    check(wlAllocate(device, &buffer_, kNumbersAddress, bytes), "allocate");
    check(wlUpload(device, kNumbersAddress, numbers.data(), bytes), "upload");
    launchSquare();
    check(wlDownload(device, numbers.data(), kNumbersAddress, bytes), "download");

    uint32_t right = 0;
    for (uint32_t i = 0; i < numbers.size(); ++i) right += numbers[i] == i * i ? 1 : 0;
    succeeded = right == numbers.size();
    std::cout << name() << ": " << right << " right squares from " << device->capabilities.smCount
              << " SMs in " << took_.to_seconds() * 1e6 << " us\n";
  }

  void launchSquare() {
    const WlImage image{image_.data(), image_.data() + image_.size()};
    check(wlLoadModule(device_.get(), &module_, &image, kModuleAddress), "load");
    const WlArgument argument = WL_ARGUMENT(kNumbersAddress);
    const WlCall call{"square", {kBlocks, 1, 1}, {kThreads, 1, 1}, 0, &argument, 1};
    WlLaunch launch;
    check(wlPrepareLaunch(&module_, &call, &launch), "prepare");
    check(wlLaunch(device_.get(), &launch.packet, launch.parameters), "launch");
  }

  Card card_;
  std::vector<uint8_t> image_;
  std::unique_ptr<WlDevice> device_ = std::make_unique<WlDevice>();
  WlModule module_{};
  WlBuffer buffer_{};
  sc_core::sc_time began_;
  sc_core::sc_time took_;
};

}  // namespace

int sc_main(int /*argc*/, char** /*argv*/) {
  Computer g80("g80", "g80");
  Computer gt200("gt200", "gt200");
  sc_core::sc_start();
  return g80.succeeded && gt200.succeeded ? 0 : 1;
}
