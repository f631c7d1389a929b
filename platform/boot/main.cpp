#include "io/error.hpp"
#include "platform/boot/session.hpp"
#include "platform/simulation/messages.hpp"
#include "tlm/isa/lanes/float_environment.hpp"

int main(int argc, char** argv) {
  using namespace warploom;
  constexpr int kOwnFailure = 2;
  const isa::ScopedFloatEnvironment environment;
  try {
    const auto options = boot::BootOptions::fromArguments({argv + (argc > 0), argv + argc});
    return boot::Session(options, report::onFirstInstance(report::optionsFromEnvironment())).run();
  } catch (const sc_core::sc_report& report) {
    tellError(report.get_msg());
    return kOwnFailure;
  } catch (const std::exception& error) {
    tellError(io::messageOf(error));
    return kOwnFailure;
  }
}
