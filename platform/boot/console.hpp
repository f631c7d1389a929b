#pragma once

namespace warploom::board {
class Uart;
}

namespace warploom::boot {

// Joins a UART to standard input and output. Call it between stretches of simulation.
class Console {
 public:
  explicit Console(board::Uart& uart);

  // Shows what was sent, and hands over any input that is ready. Throws std::system_error.
  void exchange();
  // Blocks until there is input. False, at once, if none can come or it would raise no interrupt.
  bool awaitInput();

 private:
  bool takeInput(int timeoutMilliseconds);

  board::Uart& uart_;
  bool hasInputEnded_ = false;
};

}  // namespace warploom::boot
