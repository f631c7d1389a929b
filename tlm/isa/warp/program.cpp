#include "tlm/isa/warp/program.hpp"

#include <algorithm>

#include "tlm/isa/encoding.hpp"

namespace warploom::isa {

void Program::select(const Launch& launch) {
  const std::size_t length = std::min(launch.codeWords, kNoPc - 1);
  const Decoder::Kernel kernel{launch.codeAddress, launch.registersPerThread,
                               launch.parameters.size()};
  if (!words_.empty() && kernel == kernel_ && length == decoded_.size()) return;
  kernel_ = kernel;
  words_.assign(length + kFetchWords, 0);
  decoded_.assign(length, nullptr);
}

void Program::describeFetch(Pc pc, FetchBuffer& buffer, Access& access) const {
  access.space = OperandKind::Global;
  access.opcode = Opcode::Ld;
  access.type = Type::U64;
  access.layout = Layout::UnitStride;
  access.lanes = kFetchWords;
  access.mask = firstLanes(kFetchWords);
  access.result = buffer.data();
  const std::uint64_t first = kernel_.address + std::uint64_t{pc - pc % kFetchWords} * kWordBytes;
  for (unsigned word = 0; word < kFetchWords; ++word)
    access.address[word] = first + word * kWordBytes;
}

void Program::supply(Pc pc, const FetchBuffer& buffer) {
  for (unsigned word = 0; word < kFetchWords; ++word) {
    words_[pc - pc % kFetchWords + word] =
        std::uint64_t{buffer[kFetchWords + word]} << 32 | buffer[word];
  }
}

Pc Program::lastWordOf(Pc pc) const {
  return std::min<Pc>(pc + lengthOf(words_[pc]), decoded_.size()) - 1;
}

const Decoded* Program::decode(Pc pc) {
  const Decoded* decoded =
      decoder_->decode(kernel_, pc, std::span(words_).subspan(pc, lastWordOf(pc) + 1 - pc));
  if (decoded == nullptr) return nullptr;
  const Operand& first = decoded->instruction.src[0];
  if (first.kind == OperandKind::Target && !contains(first.value)) return nullptr;
  return decoded_[pc] = decoded;
}

}  // namespace warploom::isa
