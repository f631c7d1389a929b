// Preloaded into the sanitized build's processes. SystemC 2.3.4 gives ASan the wrong bounds when it
// switches stacks, after which every exception leads to false reports. These take the calls
// instead.
#include <stddef.h>

#pragma GCC visibility push(default)
void __sanitizer_start_switch_fiber(void** saved, const void* bottom, size_t bytes) {}
void __sanitizer_finish_switch_fiber(void* saved, const void** bottom, size_t* bytes) {}
#pragma GCC visibility pop
