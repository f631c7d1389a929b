// Preloaded into the sanitized build's processes. SystemC 2.3.4 gives ASan no bounds for the main
// stack, and says nothing when a thread ends, so that exceptions lead to false reports. This hides
// the switches from ASan, and does its clearing of a thread's stack when an exception unwinds it.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <stdint.h>

// Any other model links the loader ahead of ASan, in programs that load ASan only for the runtime.
__attribute__((tls_model("initial-exec"))) static _Thread_local uintptr_t threadBottom, threadBytes;

#pragma GCC visibility push(default)
__attribute__((weak)) void __asan_unpoison_memory_region(const volatile void* start, size_t bytes);

void __sanitizer_start_switch_fiber(void** saved, const void* bottom, size_t bytes) {
  threadBottom = (uintptr_t)bottom;
  threadBytes = bytes;
}

void __sanitizer_finish_switch_fiber(void* saved, const void** bottom, size_t* bytes) {}

void __asan_handle_no_return(void) {
  if ((uintptr_t)__builtin_frame_address(0) - threadBottom < threadBytes) {
    __asan_unpoison_memory_region((const void*)threadBottom, threadBytes);
  } else {
    ((void (*)(void))dlsym(RTLD_NEXT, __func__))();
  }
}
#pragma GCC visibility pop
