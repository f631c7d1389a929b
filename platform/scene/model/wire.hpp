// Carries a model through a pipe, between two processes of one program.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <type_traits>

#include "platform/scene/model/model.hpp"

namespace warploom::scene {

class Wire {
 public:
  enum class Direction : std::uint8_t { Send, Receive };

  // It owns its end of the pipe.
  Wire(int pipe, Direction direction) : pipe_(pipe), direction_(direction) {}
  ~Wire() { close(pipe_); }
  Wire(const Wire&) = delete;
  Wire& operator=(const Wire&) = delete;

  template <typename... Values>
  void operator()(Values&... values) {
    (carry(values), ...);
  }

  [[nodiscard]] bool isBroken() const { return isBroken_; }

 private:
  void carry(Model& m) { (*this)(m.parts, m.instances, m.pictures, m.files, m.warnings); }
  void carry(Part& p) { (*this)(p.mesh, p.material); }
  void carry(Mesh& m) { (*this)(m.name, m.topology, m.vertexCount, m.attributes, m.indices); }
  void carry(Attribute& a) { (*this)(a.name, a.components, a.values); }
  void carry(Picture& p) { (*this)(p.name, p.image.width, p.image.height, p.image.bytes); }

  void carry(std::filesystem::path& path) {
    std::string text = path;
    carry(text);
    path = text;
  }

  template <typename Value>
  void carry(Value& value) {
    if constexpr (std::is_trivially_copyable_v<Value>) {
      carryBytes(&value, sizeof(value));
    } else {
      using Element = typename Value::value_type;
      std::size_t size = value.size();
      carry(size);
      if (isBroken_) return;
      value.resize(size);
      if constexpr (std::is_trivially_copyable_v<Element>) {
        carryBytes(value.data(), size * sizeof(Element));
      } else {
        for (Element& element : value) carry(element);
      }
    }
  }

  void carryBytes(void* data, std::size_t size) {
    auto* next = static_cast<char*>(data);
    while (size > 0 && !isBroken_) {
      const ssize_t done =
          direction_ == Direction::Send ? write(pipe_, next, size) : read(pipe_, next, size);
      if (done > 0) {
        next += done;
        size -= done;
      } else {
        isBroken_ = done == 0 || errno != EINTR;
      }
    }
  }

  int pipe_;
  Direction direction_;
  bool isBroken_ = false;
};

}  // namespace warploom::scene
