#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string_view>

namespace warploom::gdb {

// A TCP port on 127.0.0.1 that takes one peer.
class Connection {
 public:
  // Port 0 picks a free one. Throws std::runtime_error if it cannot listen.
  explicit Connection(std::uint16_t port);
  ~Connection();

  [[nodiscard]] std::uint16_t port() const;

  // Waits for the peer, and stops listening. From then on a thread of its own makes these calls.
  void accept(std::function<void(std::string_view bytes)> received, std::function<void()> closed);

  // What cannot be sent is lost: the reading thread reports a peer that has gone.
  void send(std::string_view bytes);

 private:
  struct Sockets;
  std::unique_ptr<Sockets> sockets_;
};

}  // namespace warploom::gdb
