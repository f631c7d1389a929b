// What lies where in the GPU's address space. The runtime keeps it up to date.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <string_view>

#include "platform/check/kernel_view.hpp"

namespace warploom::check {

struct Allocation {
  enum class Kind : std::uint8_t {
    Video,    // holds nothing until a copy, a fill or a kernel writes it
    Heap,     // likewise, from a kernel's malloc
    Host,     // the host may write it unseen
    Runtime,  // not the program's
  };

  std::uint64_t address = 0;
  std::uint64_t bytes = 0;
  Kind kind = Kind::Video;
  std::string_view call{};  // that made it; a literal
  unsigned number = 0;      // among those of the program's host code, from 1
  bool isFreed = false;

  [[nodiscard]] bool startsUnset() const { return kind == Kind::Video || kind == Kind::Heap; }
};

class Atlas {
 public:
  void addKernel(std::uint64_t address, const toolchain::Kernel& kernel);
  // It stays valid. An unknown kernel is named after its address.
  const KernelView& kernelAt(std::uint64_t address);

  // Where the user wrote each of the frame's draws, if anywhere.
  void setDrawOrigins(std::vector<std::string> origins) { drawOrigins_ = std::move(origins); }
  [[nodiscard]] std::string nameOfDraw(unsigned draw) const;

  // It takes the place of whatever it overlaps.
  void add(Allocation allocation);
  // A freed allocation is remembered until its addresses are used again.
  void markFreed(std::uint64_t address);
  void markAllFreed();

  [[nodiscard]] const Allocation* holding(std::uint64_t address) const;
  // Of the program's allocations, one that holds the address or lies at most `reach` bytes away.
  [[nodiscard]] const Allocation* nearest(std::uint64_t address, std::uint64_t reach) const;

 private:
  std::deque<KernelView> kernels_;
  std::map<std::uint64_t, const KernelView*> loaded_;
  std::map<std::uint64_t, Allocation> allocations_;
  std::vector<std::string> drawOrigins_;
  unsigned numbered_ = 0;
};

}  // namespace warploom::check
