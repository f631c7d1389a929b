#include "platform/gdb/connection.hpp"

#include <fmt/core.h>

#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/write.hpp>
#include <thread>

namespace warploom::gdb {

namespace asio = boost::asio;
using asio::ip::tcp;
using boost::system::error_code;

// Asio lets threads share a socket for blocking sends, receives and shutdowns.
struct Connection::Sockets {
  asio::io_context context;
  tcp::acceptor acceptor{context};
  tcp::socket peer{context};
  std::uint16_t port = 0;
  std::jthread reader;
};

Connection::Connection(std::uint16_t port) : sockets_(std::make_unique<Sockets>()) {
  try {
    sockets_->acceptor = {sockets_->context, tcp::endpoint(asio::ip::address_v4::loopback(), port)};
    sockets_->port = sockets_->acceptor.local_endpoint().port();
  } catch (const boost::system::system_error& error) {
    throw std::runtime_error(
        fmt::format("cannot listen for gdb on 127.0.0.1:{}: {}; --gdb 0 picks a free port", port,
                    error.code().message()));
  }
}

Connection::~Connection() {
  error_code error;
  // NOLINTNEXTLINE(bugprone-unused-return-value): it fails only if there is no reader to wake
  sockets_->peer.shutdown(tcp::socket::shutdown_both, error);
}

std::uint16_t Connection::port() const {
  return sockets_->port;
}

void Connection::accept(std::function<void(std::string_view)> received,
                        std::function<void()> closed) {
  tcp::socket& peer = sockets_->peer;
  sockets_->acceptor.accept(peer);
  sockets_->acceptor.close();
  peer.set_option(tcp::no_delay(true));
  sockets_->reader =
      std::jthread([&peer, onBytes = std::move(received), onEnd = std::move(closed)] {
        std::array<char, 4096> bytes{};
        for (error_code error; !error || error == asio::error::interrupted;) {
          onBytes({bytes.data(), peer.receive(asio::buffer(bytes), 0, error)});
        }
        onEnd();
      });
}

void Connection::send(std::string_view bytes) {
  error_code error;
  asio::write(sockets_->peer, asio::buffer(bytes), error);
}

}  // namespace warploom::gdb
