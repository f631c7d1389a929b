// Copies that involve another device's video memory. Instances have no way to each other, so the
// host does the work, and waits for it.
#include <vector>

#include "platform/cuda/error.hpp"
#include "platform/cuda/transfers.hpp"

namespace warploom::cuda {

Transfers* Transfers::peerWithVideoMemoryAt(std::uint64_t address) const {
  Transfers* peer = neighbourAt(address);
  return peer != nullptr && peer->memory_.placeOf(address, 1) == Place::Video ? peer : nullptr;
}

void Transfers::copyWithPeers(Rows to, Rows from, Extent extent, cudaStream_t stream) {
  const auto ownerOf = [&](const Rows& rows) {
    Transfers* peer = peerWithVideoMemoryAt(rows.address);
    return peer != nullptr || memory_.placeOf(rows.address, 1) != Place::Video ? peer : this;
  };
  const auto copyOn = [&](Transfers& owner, Rows target, Rows source) {
    cudaStream_t const own = &owner == this ? stream : nullptr;
    try {
      owner.copy(target, source, extent, cudaMemcpyDefault, own);
      owner.device_.wait(owner.streams_.endOf(own));
    } catch (Error& error) {
      error.device = owner.device_.index();
      throw;
    }
  };
  device_.wait(streams_.startOfNext(stream));
  Transfers* const writer = ownerOf(to);
  Transfers* const reader = ownerOf(from);
  if (writer == nullptr || reader == nullptr || writer == reader)
    return copyOn(writer != nullptr ? *writer : *reader, to, from);

  static_cast<void>(reader->locate("source", from, extent));
  std::vector<std::uint8_t> bytes(extent.volume());
  const Rows staged = packedRows(bytes.data(), extent);
  copyOn(*reader, staged, from);
  copyOn(*writer, to, staged);
}

}  // namespace warploom::cuda
