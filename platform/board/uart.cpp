#include "platform/board/uart.hpp"

#include <array>

namespace warploom::board {
namespace {

enum Offset : unsigned { kData, kIer, kIirFcr, kLcr, kMcr, kLsr, kMsr, kScratch };

enum Enable : unsigned { kOnInput = 1, kOnEmpty = 2, kOnLineStatus = 4, kOnModemStatus = 8 };
enum Cause : unsigned {
  kModemChanged = 0x0,
  kNone = 0x1,
  kEmptied = 0x2,
  kInput = 0x4,
  kLineError = 0x6,
  kInputTimeout = 0xc,
};
enum LineStatus : unsigned { kDataReady = 0x01, kOverrun = 0x02, kTransmitterIdle = 0x60 };
enum ModemInput : unsigned { kCts = 0x10, kDsr = 0x20, kRing = 0x40, kCarrier = 0x80 };

constexpr unsigned kFifosOn = 0x01, kClearReceiver = 0x02;  // FCR
constexpr unsigned kFifosShown = 0xc0;                      // IIR
constexpr unsigned kDivisorLatch = 0x80;                    // LCR
constexpr unsigned kLoopback = 0x10;                        // MCR
constexpr std::size_t kFifoBytes = 16;
constexpr std::array<std::size_t, 4> kTriggerLevels{1, 4, 8, 14};

}  // namespace

Uart::Uart(const sc_core::sc_module_name& name) : Peripheral(name) {
  declare(kData, orDivisor({.read = [this] { return received_.empty() ? 0 : received_.front(); },
                            .write = std::bind_front(&Uart::transmit, this),
                            .afterRead =
                                [this] {
                                  if (!received_.empty()) received_.pop_front();
                                }},
                           divisorLow_));
  declare(kIer, orDivisor({.read = [this] { return enables_; },
                           .write = std::bind_front(&Uart::enableInterrupts, this)},
                          divisorHigh_));
  declare(kIirFcr, {.bytes = 1,
                    .read = [this] { return cause() | (fifoControl_ != 0 ? kFifosShown : 0); },
                    .write = std::bind_front(&Uart::controlFifos, this),
                    .afterRead = [this] { emptied_ = emptied_ && cause() != kEmptied; }});
  declare(kLcr, plain(1, lineControl_, 0xff));
  declare(kMcr, {.bytes = 1,
                 .read = [this] { return modemControl_; },
                 .write = std::bind_front(&Uart::controlModem, this)});
  declare(kLsr, {.bytes = 1,
                 .read = [this] { return lineStatus(); },
                 .afterRead =
                     [this] {
                       overrun_ = false;
                       polled_ = true;
                     }});
  declare(kMsr, {.bytes = 1,
                 .read = [this] { return modemInputs() | modemChanges_; },
                 .afterRead = [this] { modemChanges_ = 0; }});
  declare(kScratch, plain(1, scratch_, 0xff));
}

std::size_t Uart::room() const {
  const bool listens = (polled_ || interruptsOnInput()) && (modemControl_ & kLoopback) == 0;
  return listens ? capacity() - received_.size() : 0;
}

bool Uart::interruptsOnInput() const {
  return (enables_ & kOnInput) != 0;
}

void Uart::receive(std::string_view bytes) {
  for (const char byte : bytes) {
    if (received_.size() < capacity()) {
      received_.push_back(byte);
      continue;
    }
    overrun_ = true;
    if (fifoControl_ == 0) received_.front() = byte;  // a FIFO loses the new byte instead
  }
  afterAccess();
}

void Uart::afterAccess() {
  interrupt.set(cause() != kNone);
}

// The divisor latch lies over the first two registers.
Peripheral::Register Uart::orDivisor(const Register& usual, std::uint64_t& divisor) {
  const auto isLatch = [this] { return (lineControl_ & kDivisorLatch) != 0; };
  return {.bytes = 1,
          .read = [=, &divisor] { return isLatch() ? divisor : usual.read(); },
          .write =
              [=, &divisor](std::uint64_t value) {
                if (isLatch()) {
                  divisor = value;
                } else {
                  usual.write(value);
                }
              },
          .afterRead =
              [=] {
                if (!isLatch() && usual.afterRead) usual.afterRead();
              }};
}

void Uart::transmit(std::uint64_t byte) {
  const auto character = static_cast<char>(byte);
  emptied_ = true;
  if ((modemControl_ & kLoopback) != 0) {
    receive({&character, 1});
  } else {
    transmitted(character);
  }
}

void Uart::enableInterrupts(std::uint64_t enables) {
  if ((enables & ~enables_ & kOnEmpty) != 0) emptied_ = true;
  enables_ = enables & 0x0f;
}

void Uart::controlFifos(std::uint64_t control) {
  if ((control & kFifosOn) == 0) control = 0;
  if (((control ^ fifoControl_) & kFifosOn) != 0 || (control & kClearReceiver) != 0) {
    received_.clear();
  }
  fifoControl_ = control;
}

// Of the ring indicator, only the end counts as a change.
void Uart::controlModem(std::uint64_t control) {
  const std::uint64_t before = modemInputs();
  modemControl_ = control & 0x1f;
  modemChanges_ |= ((before ^ modemInputs()) & ~(modemInputs() & kRing)) >> 4;
}

std::uint64_t Uart::cause() const {
  if ((enables_ & kOnLineStatus) != 0 && overrun_) return kLineError;
  if (interruptsOnInput() && !received_.empty()) {
    return received_.size() >= kTriggerLevels[fifoControl_ >> 6] ? kInput : kInputTimeout;
  }
  if ((enables_ & kOnEmpty) != 0 && emptied_) return kEmptied;
  if ((enables_ & kOnModemStatus) != 0 && modemChanges_ != 0) return kModemChanged;
  return kNone;
}

std::uint64_t Uart::lineStatus() const {
  return kTransmitterIdle | (received_.empty() ? 0U : kDataReady) | (overrun_ ? kOverrun : 0U);
}

// In loopback, DTR, RTS, OUT1 and OUT2 come back as DSR, CTS, RI and DCD.
std::uint64_t Uart::modemInputs() const {
  if ((modemControl_ & kLoopback) == 0) return kCts | kDsr | kCarrier;
  return (modemControl_ & 1) << 5 | (modemControl_ & 2) << 3 | (modemControl_ & 0xc) << 4;
}

std::size_t Uart::capacity() const {
  return fifoControl_ != 0 ? kFifoBytes : 1;
}

}  // namespace warploom::board
