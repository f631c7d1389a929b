// The toolchain's front door: PTX text in, machine code for one chip out.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "tlm/config/config.hpp"
#include "toolchain/kernel.hpp"

namespace warploom::toolchain {

enum class Segment : std::uint8_t { Globals, Constants };

struct Variable {
  std::string name;
  Segment segment = Segment::Globals;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

// The loader adds the address of `target` to the 64-bit value at `offset`.
struct Relocation {
  std::uint64_t offset = 0;
  Segment target = Segment::Globals;
};

// To be loaded at a multiple of 256 bytes.
struct SegmentImage {
  std::uint64_t bytes = 0;
  std::vector<std::uint8_t> initial;  // the rest is zero
  std::vector<Relocation> relocations;
};

class PtxModule {
 public:
  // Throws CompileError on bad syntax; `origin` names the text in messages.
  PtxModule(std::string_view ptx, std::string origin);
  PtxModule(PtxModule&&) noexcept;
  PtxModule& operator=(PtxModule&&) noexcept;
  ~PtxModule();

  [[nodiscard]] std::vector<std::string> kernelNames() const;
  [[nodiscard]] const std::vector<Variable>& variables() const;
  [[nodiscard]] const SegmentImage& image(Segment segment) const;

  // Throws CompileError for what this kernel alone gets wrong. A `registerCap` of 0 leaves the
  // chip's limit and the kernel's own bounds.
  [[nodiscard]] Kernel compile(std::string_view kernel, const Config& config,
                               unsigned registerCap = 0) const;

 private:
  struct Contents;
  std::unique_ptr<Contents> contents_;
};

}  // namespace warploom::toolchain
