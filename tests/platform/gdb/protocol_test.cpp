#include <gmock/gmock.h>

#include <random>

#include "platform/gdb/hex.hpp"
#include "platform/gdb/session.hpp"
#include "tests/platform/gdb/fake_cpu.hpp"

namespace warploom::gdb {
namespace {

using riscv::WatchKind;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using Kind = Message::Kind;
using Outcome = Session::Outcome;
using Reason = riscv::Stop::Reason;

std::vector<Message> messagesIn(std::string_view bytes) {
  MessageReader reader;
  std::vector<Message> messages;
  for (const char byte : bytes) {
    if (auto message = reader.take(byte)) messages.push_back(*message);
  }
  return messages;
}

TEST(Framing, SumsAndEscapes) {
  EXPECT_EQ(frame(""), "$#00");
  EXPECT_EQ(frame("OK"), "$OK#9a");    // 0x4f + 0x4b
  EXPECT_EQ(frame("#"), "$}\x03#80");  // 0x7d + 0x03
  std::string everyByte;
  for (int byte = 0; byte < 256; ++byte) everyByte += static_cast<char>(byte);
  EXPECT_THAT(messagesIn(frame(everyByte)), ElementsAre(Message{Kind::Packet, everyByte}));
}

TEST(Framing, FindsMessagesAmongNoise) {
  EXPECT_THAT(
      messagesIn("+xy\x03-$unfinished$OK#9A$OK#9b$OK#zz$}#7d"),
      ElementsAre(Message{Kind::Interrupt}, Message{Kind::Resend}, Message{Kind::Packet, "OK"},
                  Message{Kind::Corrupt}, Message{Kind::Corrupt}, Message{Kind::Malformed}));
}

TEST(Framing, RefusesOnlyWhatIsLongerThanItAnnounces) {
  const std::string longest(kLargestPayload, 'a');
  EXPECT_THAT(messagesIn(frame(longest + 'a') + frame(longest)),
              ElementsAre(Message{Kind::Malformed}, Message{Kind::Packet, longest}));
}

class Packets : public testing::Test {
 protected:
  std::string ask(std::string_view packet) { return commands.answer(packet).replies.at(0); }

  test::FakeCpu cpu;
  Commands commands{cpu, [](std::string_view command) { return std::string(command) + "!"; }};
};

TEST_F(Packets, RegistersAreLittleEndian) {
  cpu.x[1] = 0x11223344;
  cpu.counter = 0x80000002;
  const std::string all = "0000000044332211" + std::string(30 * 8, '0') + "02000080";
  EXPECT_EQ(ask("g"), all);
  EXPECT_EQ(ask("P1=78563412"), "OK");
  EXPECT_EQ(ask("P20=04000000"), "OK");
  EXPECT_EQ(cpu.x[1], 0x12345678U);
  EXPECT_EQ(cpu.counter, 4U);
  EXPECT_EQ(ask("G" + all), "OK");
  EXPECT_EQ(ask("p1"), "44332211");
  EXPECT_EQ(ask("p20"), "02000080");
}

TEST_F(Packets, CsrsStartAtRegister65) {
  EXPECT_EQ(ask("P381=efbeadde"), "OK");
  EXPECT_EQ(cpu.mscratch, 0xdeadbeefU);
  EXPECT_EQ(ask("p381"), "efbeadde");
  for (const char* packet : {"p21", "p382", "pffffffff", "P21=00000000", "P382=00000000"}) {
    EXPECT_EQ(ask(packet), "E0e") << packet;
  }
}

TEST_F(Packets, MemoryIsReadAsFarAsItGoes) {
  EXPECT_EQ(ask("M1000,2:abcd"), "OK");
  EXPECT_EQ(ask("X1006,2::,"), "OK");
  EXPECT_EQ(ask("X0,0:"), "OK");
  EXPECT_EQ(ask("m1000,ffffffff"), "abcd000000003a2c");
  EXPECT_EQ(ask("m2001,6"), "d1d2d3d4d5d6");
  EXPECT_EQ(ask("m2006,8"), "d6d7");
  EXPECT_EQ(ask("m0,4"), "E0e");
  EXPECT_EQ(ask("M1007,2:0000"), "E0e");
}

TEST_F(Packets, BreakpointsAreIdempotentAndOfTwoTypes) {
  for (const char* packet : {"Z0,10,2", "Z0,10,2", "Z1,10,2", "z0,10,2", "z0,10,2"}) {
    EXPECT_EQ(ask(packet), "OK");
    EXPECT_THAT(cpu.breakpoints, ElementsAre(0x10)) << packet;
  }
  EXPECT_EQ(ask("z1,10,2"), "OK");
  EXPECT_THAT(cpu.breakpoints, IsEmpty());
}

TEST_F(Packets, WatchpointsKeepTheirKinds) {
  for (const char* packet : {"Z2,10,4", "Z2,10,4", "Z3,10,4", "Z4,20,1", "Z4,30,8", "z4,20,1"}) {
    EXPECT_EQ(ask(packet), "OK");
  }
  EXPECT_THAT(cpu.watchpoints, ElementsAre(riscv::Watchpoint{WatchKind::Write, 0x10, 4},
                                           riscv::Watchpoint{WatchKind::Read, 0x10, 4},
                                           riscv::Watchpoint{WatchKind::Access, 0x30, 8}));
  EXPECT_THAT(commands.report({Reason::Watchpoint, WatchKind::Read, 0x12}),
              ElementsAre("T05rwatch:12;"));
  EXPECT_EQ(ask("?"), "T05rwatch:12;");
}

TEST_F(Packets, ResumingMayNameAnAddress) {
  EXPECT_EQ(commands.answer("c40").then, Answer::Then::Continue);
  EXPECT_EQ(commands.answer("C06").then, Answer::Then::Continue);
  EXPECT_EQ(cpu.counter, 0x40U);
  EXPECT_EQ(commands.answer("S06;80").then, Answer::Then::Step);
  EXPECT_EQ(cpu.counter, 0x80U);
}

TEST_F(Packets, TheDescriptionComesInPieces) {
  const std::string whole = ask("qXfer:features:read:target.xml:0,3fff");
  EXPECT_THAT(whole, testing::StartsWith("l<?xml"));
  EXPECT_THAT(whole, HasSubstr(R"(name="mscratch" bitsize="32" regnum="897")"));
  EXPECT_EQ(ask("qXfer:features:read:target.xml:2,3"), "mxml");
  EXPECT_EQ(ask("qXfer:features:read:other.xml:0,3"), "E00");
}

TEST_F(Packets, MonitorTextIsConsoleOutput) {
  EXPECT_THAT(commands.answer("qRcmd,6869").replies, ElementsAre("O686921", "OK"));
  EXPECT_EQ(commands.answer("qRcmd," + toHex(std::string(3000, 'a'))).replies.size(), 3U + 1);
}

TEST_F(Packets, MalformedOnesGetAnErrorAndChangeNothing) {
  for (const char* packet : {"m",
                             "m1000",
                             "m1000,",
                             "m1000,0",
                             "m-1,4",
                             "m100000000,4",
                             "M1000,2:ab",
                             "M1000,1:zz",
                             "M1000,1:a",
                             "X1000,9:a",
                             "Mffffffff,2:0101",
                             "G00",
                             "p",
                             "P1",
                             "P1=01",
                             "Z0",
                             "Z0,10",
                             "Z2,10,0",
                             "Z2,ffffffff,2",
                             "cxyz",
                             "C",
                             "S05;g",
                             "qRcmd,6",
                             "qXfer:features:read:target.xml:ffffff,1"}) {
    EXPECT_EQ(ask(packet), "E16") << packet;
  }
  for (const char* unknown : {"", "vCont?", "Z5,0,0", "qNothing", "!"}) EXPECT_EQ(ask(unknown), "");
  EXPECT_THAT(cpu.ram, testing::Each(0));
  EXPECT_THAT(cpu.x, testing::Each(0));
  EXPECT_THAT(cpu.watchpoints, IsEmpty());
}

TEST_F(Packets, RandomOnesAreAnsweredOrResume) {
  constexpr std::string_view kLetters = "gGpPmMXZzcCsSqQ";
  constexpr std::string_view kRest = "0011248ff,,:=;-\xff";
  std::mt19937 random(1);
  for (int round = 0; round < 20000; ++round) {
    std::string packet{kLetters[random() % kLetters.size()]};
    for (unsigned left = random() % 14; left != 0; --left) packet += kRest[random() % kRest.size()];
    const Answer answer = commands.answer(packet);
    ASSERT_EQ(answer.replies.size(), answer.then == Answer::Then::Stay ? 1U : 0U) << packet;
  }
}

class Conversation : public testing::Test {
 protected:
  Outcome serve(std::string_view bytes, Reason reason = Reason::Request) {
    sent.clear();
    session.receive(bytes);
    return session.serve({reason});
  }

  test::FakeCpu cpu;
  std::string sent;
  Session session{cpu, {}, [this](std::string_view bytes) { sent += bytes; }};
};

TEST_F(Conversation, AcknowledgesAndResendsUntilAskedNotTo) {
  EXPECT_EQ(serve("$?#00$?#3f-$}#7d" + frame("QStartNoAckMode") + "$?#00-$D#44"),
            Outcome::Detached);
  EXPECT_EQ(sent, "-+$T05#b9$T05#b9+$E16#ac+$OK#9a$E16#ac$OK#9a");
}

TEST_F(Conversation, ReportsStopsAndTheExitOnlyAfterResuming) {
  EXPECT_EQ(serve("$s#73"), Outcome::Step);
  EXPECT_EQ(sent, "+");
  EXPECT_EQ(serve("$c#63", Reason::Step), Outcome::Continue);
  session.reportExit(42);
  session.reportExit(42);
  EXPECT_EQ(sent, "$T05#b9+$W2a#ea");
}

TEST_F(Conversation, ControlCStopsARunningCpu) {
  serve("$c#63");
  EXPECT_EQ(serve("\x03$k#6b"), Outcome::Killed);
  EXPECT_EQ(cpu.stopRequests, 1);
  EXPECT_EQ(sent, "$T02#b6+");
}

TEST_F(Conversation, ControlCThatCrossesAStopCountsOnce) {
  serve("$s#73");
  EXPECT_EQ(serve("\x03$s#73$c#63", Reason::Step), Outcome::Continue);
  EXPECT_EQ(sent, "$T05#b9+$T02#b6+");
  EXPECT_EQ(serve("", Reason::Request), Outcome::Continue);
  EXPECT_EQ(sent, "");
}

TEST_F(Conversation, HangingUpStopsARunningCpuToFreeIt) {
  serve("$c#63");
  session.hangUp();
  EXPECT_EQ(cpu.stopRequests, 1);
  EXPECT_EQ(serve(""), Outcome::Dropped);
}

}  // namespace
}  // namespace warploom::gdb
