#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace warploom {

// The syntax of one waveform format. First come the declarations, then instants in rising order.
class WaveWriter {
 public:
  virtual ~WaveWriter() = default;

  virtual void enterScope(const std::string& name) = 0;
  virtual void leaveScope() = 0;
  // Returns what value() knows it by.
  virtual std::uint32_t declare(const std::string& name, unsigned width) = 0;
  virtual void endDeclarations() = 0;

  virtual void beginInstant(std::uint64_t time) = 0;
  // One of 0, 1 and x for each bit, the highest first.
  virtual void value(std::uint32_t handle, std::string_view bits) = 0;
  // Around the values of all signals, when recording starts or stops.
  virtual void beginSnapshot(bool recording) = 0;
  virtual void endSnapshot() = 0;

  [[nodiscard]] virtual std::uint64_t bytes() const = 0;
  // Nothing more can be written, and close() will say why.
  [[nodiscard]] virtual bool hasFailed() const = 0;
  virtual void close() = 0;
};

// Times count units of 10^`exponent` seconds. These and close() throw std::system_error.
std::unique_ptr<WaveWriter> makeVcdWriter(const std::string& path, int exponent);
std::unique_ptr<WaveWriter> makeFstWriter(const std::string& path, int exponent,
                                          std::uint64_t limitBytes);

}  // namespace warploom
