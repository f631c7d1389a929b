#pragma once

#include <tlm>

namespace warploom {

// Performs and answers an access whose first byte lies at `memory`; null for an address error.
void performOnMemory(tlm::tlm_generic_payload& access, unsigned char* memory);

}  // namespace warploom
