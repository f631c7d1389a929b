// The bytes of a whole conversation. Each line is also sent as a packet, as checksums would stop
// most.
#include <sstream>

#include "platform/gdb/session.hpp"
#include "tests/fuzz/target.hpp"
#include "tests/platform/gdb/fake_cpu.hpp"

namespace warploom::test {
namespace {

bool take(std::string_view input) {
  FakeCpu cpu;
  std::string replies;
  gdb::Session session(
      cpu, [](std::string_view command) { return std::string(command); },
      [&](std::string_view bytes) { replies += bytes; });
  std::istringstream lines{std::string(input)};
  for (std::string line; std::getline(lines, line);) session.receive(gdb::frame(line));
  session.receive(input);
  session.hangUp();
  using Outcome = gdb::Session::Outcome;
  for (Outcome outcome = Outcome::Step; outcome == Outcome::Step || outcome == Outcome::Continue;)
    outcome = session.serve({});
  return replies.find("$OK#") != std::string::npos;
}

Inputs seeds() {
  return {"qSupported:swbreak+\nQStartNoAckMode\n?\nqXfer:features:read:target.xml:0,fff\nHg0\ng\n",
          "P20=04000000\np381\nm1000,8\nM1000,2:abcd\nX1000,2:ab\nm2000,4\nqRcmd,6869\n",
          "Z0,1000,2\nZ2,1004,4\nz2,1004,4\nvCont?\nvCont;s:1;c\nc1000\nS05\nD\n",
          "$Hc-1#09+\x03-$vKill;1#6e"};
}

}  // namespace

constinit const Target kGdb{"gdb", take, seeds};

}  // namespace warploom::test
