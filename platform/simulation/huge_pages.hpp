#pragma once

namespace warploom {

// To be called before a chip is built, whose state would overflow the host's TLB. It extends the
// process's heap by enough for that many SMs, and asks for huge pages there. Only speed depends on
// it.
void prepareHeapFor(unsigned sms);

}  // namespace warploom
