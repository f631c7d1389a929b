#pragma once

#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>

namespace warploom::toolchain::ptx {

// A fault in the PTX text. PtxModule adds the text's name and makes it a CompileError.
class SourceError : public std::runtime_error {
 public:
  SourceError(unsigned line, const std::string& cause) : std::runtime_error(cause), line_(line) {}

  // "saxpy.ptx:12: " and the cause.
  [[nodiscard]] std::string messageIn(const std::string& origin) const {
    return origin + ':' + std::to_string(line_) + ": " + what();
  }

 private:
  unsigned line_;
};

// The parts, joined, are the cause.
[[noreturn]] inline void fail(unsigned line, std::initializer_list<std::string_view> parts) {
  std::string cause;
  for (const std::string_view part : parts) cause += part;
  throw SourceError(line, cause);
}

// `subject` comes with its verb: "braces are".
inline void requireDepth(unsigned line, std::string_view subject, unsigned depth, unsigned limit) {
  if (depth > limit) fail(line, {subject, " nested more than ", std::to_string(limit), " deep"});
}

}  // namespace warploom::toolchain::ptx
