#include "io/error.hpp"
#include "io/messages.hpp"
#include "platform/boot/session.hpp"
#include "tlm/isa/lanes/float_environment.hpp"

int main(int argc, char** argv) {
  using namespace warploom;
  constexpr int kOwnFailure = 2;
  const isa::ScopedFloatEnvironment environment;
  try {
    const auto options = boot::BootOptions::fromArguments({argv + (argc > 0), argv + argc});
    return boot::Session(options, report::onFirstInstance(report::optionsFromEnvironment())).run();
  } catch (const sc_core::sc_report& report) {
    io::tellError(report.get_msg());
    return kOwnFailure;
  } catch (const std::exception& error) {
    io::tellError(io::messageOf(error));
    return kOwnFailure;
  }
}
