#include "platform/boot/console.hpp"

#include <poll.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <string>
#include <system_error>

#include "platform/board/uart.hpp"

namespace warploom::boot {

Console::Console(board::Uart& uart) : uart_(uart) {
  uart.transmitted.attach([](char byte) { std::putchar(byte); });
}

void Console::exchange() {
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot write to standard output");
  }
  takeInput(0);
}

bool Console::awaitInput() {
  while (!hasInputEnded_ && uart_.interruptsOnInput() && uart_.room() != 0) {
    if (takeInput(-1)) return true;
  }
  return false;
}

// It reads no more than the UART has room for, so nothing is ever lost.
bool Console::takeInput(int timeoutMilliseconds) {
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN, .revents = 0};
  if (hasInputEnded_ || uart_.room() == 0 || poll(&input, 1, timeoutMilliseconds) <= 0) {
    return false;
  }
  std::string bytes(uart_.room(), '\0');
  const ssize_t count = read(STDIN_FILENO, bytes.data(), bytes.size());
  if (count <= 0) {
    hasInputEnded_ = count == 0 || (errno != EINTR && errno != EAGAIN);
    return false;
  }
  bytes.resize(count);
  uart_.receive(bytes);
  return true;
}

}  // namespace warploom::boot
