#include <gmock/gmock.h>

#include <systemc>

[[gnu::visibility("default")]] int sc_main(int argc, char* argv[]) {
  using sc_core::sc_report_handler;
  testing::InitGoogleMock(&argc, argv);
  // A SystemC warning fails the test that provoked it.
  sc_report_handler::set_actions(sc_core::SC_WARNING, sc_core::SC_THROW);
  return RUN_ALL_TESTS();
}
