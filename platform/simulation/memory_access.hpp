#pragma once

#include <cstdint>
#include <tlm>

namespace warploom {

// Performs and answers an access whose first byte lies at `memory`; null for an address error.
void performOnMemory(tlm::tlm_generic_payload& access, unsigned char* memory);

// By debug transport, so with no side effect; 0 if the target refuses.
std::uint32_t peekWord(tlm::tlm_target_socket<>& target, std::uint64_t address);

}  // namespace warploom
