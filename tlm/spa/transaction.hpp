// Moving the lanes' data into a memory request, and out of its response.
#pragma once

#include "tlm/base/memory_protocol.hpp"
#include "tlm/spa/coalescer.hpp"

namespace warploom {

void writeRequest(const isa::Access& access, const Segment& segment, MemoryRequest& request);
void readResponse(const isa::Access& access, const Segment& segment, const MemoryRequest& response);

// How many of the segment's bytes some lane asked for.
unsigned usefulBytes(const isa::Access& access, const Segment& segment);

}  // namespace warploom
