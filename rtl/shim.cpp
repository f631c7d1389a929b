// Compiled together with the Verilated RTL into a loadable module; LANES is a macro. It is no part
// of any library: module_builder.cpp puts it ahead of the generated code and Verilator's own.
#include <algorithm>
#include <bit>
#include <cstdio>
#include <cstring>
#include <stdexcept>
#include <string>

// Standard output is the CUDA program's, and so is the decision to end the process.
#define VL_PRINTF(...) std::fprintf(stderr, __VA_ARGS__)
#define VL_USER_FATAL
#define VL_USER_FINISH
#define VL_USER_STOP

#include "Vsp.h"
#include "rtl/datapath.hpp"
#include "verilated_syms.h"

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* message) {
  const bool hasPlace = file != nullptr && *file != '\0';
  throw std::runtime_error((hasPlace ? file + (':' + std::to_string(line)) + ": " : "") + message);
}
void vl_finish(const char* file, int line, const char* scope) {
  vl_fatal(file, line, scope, "$finish");
}
void vl_stop(const char* file, int line, const char* scope) {
  vl_fatal(file, line, scope, "$stop, $error or a failed assertion");
}

namespace warploom::rtl {
namespace {

constexpr std::string_view kTopScope = "TOP.warploom_sp_array.";
constexpr unsigned kLanes = LANES;
constexpr std::uint64_t kAllLanes = ~std::uint64_t{0} >> (64 - kLanes);

static_assert(std::endian::native == std::endian::little, "ports are copied as bytes");

constexpr std::size_t bytesFor(unsigned bits) {
  return bits <= 64 ? std::bit_ceil((bits + 7) / 8) : (bits + 31) / 32 * 4;
}

template <unsigned Bits, class Port>
void drive(Port& port, const void* value) {
  static_assert(sizeof(Port) == bytesFor(Bits), "an input of the RTL has the wrong width");
  std::memcpy(&port, value, sizeof(Port));
}

template <unsigned Bits, class Port>
void sample(const Port& port, void* value) {
  static_assert(sizeof(Port) == bytesFor(Bits), "an output of the RTL has the wrong width");
  std::memcpy(value, &port, sizeof(Port));
}

std::array<std::uint32_t, 3 * kMaxLanes / 32> packPredicates(const DatapathInputs& inputs) {
  std::array<std::uint32_t, 3 * kMaxLanes / 32> words{};
  for (unsigned bit = 0; bit < 3 * kLanes; ++bit) {
    words[bit / 32] |= (inputs.p[bit / 3] >> bit % 3 & 1U) << bit % 32;
  }
  return words;
}

// An unpacked array gives a signal for each element.
void addRegister(std::vector<RtlSignal>& signals, const std::string& path,
                 const VerilatedVar& variable) {
  const unsigned width = variable.packed().elements();
  if (variable.udims() == 0) {
    signals.push_back({path, width, variable.datap()});
    return;
  }
  for (int index = variable.low(1); index <= variable.high(1); ++index) {
    signals.push_back({path + '[' + std::to_string(index) + ']', width,
                       variable.datapAdjustIndex(variable.datap(), 1, index)});
  }
}

class VerilatedDatapath final : public Datapath {
 public:
  // Verilator's destructors look for their context in a variable of the thread.
  ~VerilatedDatapath() override { Verilated::threadContextp(&context_); }

  void cycle(const DatapathInputs& inputs, DatapathOutputs& outputs) override {
    Verilated::threadContextp(&context_);
    driveInputs(inputs);
    model_.clk_i = 0;
    model_.eval();
    sampleOutputs(outputs);
    model_.clk_i = 1;
    model_.eval();
  }

  [[nodiscard]] std::vector<RtlSignal> signals() const override {
    std::vector<RtlSignal> signals = ports();
    for (const auto& [name, scope] : *context_.scopeNameMap()) {
      const std::string prefix = std::string(name) + '.';
      if (scope->varsp() == nullptr || !prefix.starts_with(kTopScope)) continue;
      for (const auto& [leaf, variable] : *scope->varsp()) {
        if (variable.vltype() < VLVT_UINT8 || variable.vltype() > VLVT_WDATA) continue;
        addRegister(signals, prefix.substr(kTopScope.size()) + leaf, variable);
      }
    }
    std::ranges::sort(signals, {}, &RtlSignal::path);
    return signals;
  }

 private:
  // Left alone, Verilator starts a worker for each processor of the host.
  struct OneThread : VerilatedContext {
    OneThread() { threads(1); }
  };

  void driveInputs(const DatapathInputs& inputs) {
    const std::uint64_t mask = inputs.mask & kAllLanes;
    model_.rst_ni = !inputs.reset;
    model_.in_valid_i = inputs.inValid;
    model_.out_ready_i = inputs.outReady;
    drive<32>(model_.op_i, &inputs.op);
    drive<16>(model_.tag_i, &inputs.tag);
    drive<kLanes>(model_.mask_i, &mask);
    drive<32 * kLanes>(model_.a_i, inputs.a.data());
    drive<32 * kLanes>(model_.b_i, inputs.b.data());
    drive<32 * kLanes>(model_.c_i, inputs.c.data());
    drive<3 * kLanes>(model_.p_i, packPredicates(inputs).data());
  }

  void sampleOutputs(DatapathOutputs& outputs) const {
    outputs.inReady = model_.in_ready_o != 0;
    outputs.outValid = model_.out_valid_o != 0;
    outputs.mask = outputs.p = 0;
    sample<16>(model_.tag_o, &outputs.tag);
    sample<kLanes>(model_.mask_o, &outputs.mask);
    sample<32 * kLanes>(model_.result_o, outputs.result.data());
    sample<kLanes>(model_.p_o, &outputs.p);
  }

  [[nodiscard]] std::vector<RtlSignal> ports() const {
    return {{"clk_i", 1, &model_.clk_i},
            {"rst_ni", 1, &model_.rst_ni},
            {"in_valid_i", 1, &model_.in_valid_i},
            {"in_ready_o", 1, &model_.in_ready_o},
            {"op_i", 32, &model_.op_i},
            {"tag_i", 16, &model_.tag_i},
            {"mask_i", kLanes, &model_.mask_i},
            {"a_i", 32 * kLanes, &model_.a_i},
            {"b_i", 32 * kLanes, &model_.b_i},
            {"c_i", 32 * kLanes, &model_.c_i},
            {"p_i", 3 * kLanes, &model_.p_i},
            {"out_valid_o", 1, &model_.out_valid_o},
            {"out_ready_i", 1, &model_.out_ready_i},
            {"tag_o", 16, &model_.tag_o},
            {"mask_o", kLanes, &model_.mask_o},
            {"result_o", 32 * kLanes, &model_.result_o},
            {"p_o", kLanes, &model_.p_o}};
  }

  mutable OneThread context_;  // scopeNameMap() is not const
  Vsp model_{&context_, "TOP"};
};

}  // namespace
}  // namespace warploom::rtl

extern "C" [[gnu::visibility("default")]] warploom::rtl::Datapath* warploomMakeDatapath() {
  return new warploom::rtl::VerilatedDatapath;
}
