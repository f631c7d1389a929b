// Builds page tables by hand, and has the GPU copy through them: from RAM to video memory and back.
#include <string.h>

#include "firmware/include/warploom/page_table.h"
#include "firmware/programs/by_hand.h"
#include "firmware/programs/check.h"

enum { PAGE = WL_SMALL_PAGE_BYTES, PAGE_WORDS = PAGE / 4 };
enum { FIRST_PAGE = 0x10000, SECOND_PAGE = 0x11000 };            // physical, in video memory
enum { VIDEO_ADDRESS = 0x10000000, HOST_ADDRESS = 0x10001000 };  // virtual

static BoardGpu gpu;
static Ring ring;
static uint32_t sent[PAGE_WORDS];
static _Alignas(PAGE) uint32_t returned[PAGE_WORDS];

// The two virtual addresses are neighbours, so one table at each level serves both.
static uint64_t tableAt(unsigned level) {
  return (uint64_t)level * WL_PAGE_TABLE_BYTES;
}

static void setEntry(unsigned level, uint64_t address, uint64_t entry) {
  const uint64_t location = wl_pte_location(tableAt(level), level, address);
  poke(&gpu, location + 4, entry >> 32);
  poke(&gpu, location, (uint32_t)entry);  // last, as it holds VALID
  printf("  level %u: the entry at 0x%04" PRIx64 " is 0x%08" PRIx64 "\n", level, location, entry);
}

static void buildTables(void) {
  for (unsigned level = 0; level <= WL_PAGE_TABLE_ROOT_LEVEL; ++level) {
    clearTable(&gpu, tableAt(level));
  }
  for (unsigned level = WL_PAGE_TABLE_ROOT_LEVEL; level > 0; --level) {
    setEntry(level, VIDEO_ADDRESS, wl_pte_for_table(tableAt(level - 1)));
  }
  setEntry(0, VIDEO_ADDRESS, wl_pte_for_page(FIRST_PAGE, WL_PTE_WRITABLE));
  setEntry(0, HOST_ADDRESS, wl_pte_for_page((uintptr_t)returned, WL_PTE_WRITABLE | WL_PTE_HOST));
}

static void copy(WlCopyPacket packet) {
  submit(&ring, WL_PACKET_COPY, &packet, sizeof packet);
  POLL_UNTIL(gpuRead(&gpu, WL_REG_RING_GET) == ring.put);
}

static void checkVideoPage(uint64_t physical) {
  for (int i = 0; i < PAGE_WORDS; ++i) CHECK(peek(&gpu, physical + 4 * i) == sent[i]);
  printf("  the window shows the data at physical 0x%" PRIx64 "\n", physical);
}

int main(void) {
  CHECK(boardFindGpu(&gpu));  // This enables bus mastering, without which there is no DMA.
  for (int i = 0; i < PAGE_WORDS; ++i) sent[i] = 0xc0de0000 + i;

  puts("mapping a page of video memory and a page of RAM");
  buildTables();
  startRing(&ring, &gpu, tableAt(WL_PAGE_TABLE_ROOT_LEVEL));

  puts("copying from a bus address to video memory");
  copy((WlCopyPacket){
      .to = VIDEO_ADDRESS, .from = (uintptr_t)sent, .bytes = PAGE, .fromSpace = WL_SPACE_BUS});
  checkVideoPage(FIRST_PAGE);

  puts("copying from there to the mapped page of RAM");
  copy((WlCopyPacket){.to = HOST_ADDRESS, .from = VIDEO_ADDRESS, .bytes = PAGE});
  CHECK(memcmp(returned, sent, PAGE) == 0);

  puts("moving the mapping, invalidating the TLBs, and copying again");
  setEntry(0, VIDEO_ADDRESS, wl_pte_for_page(SECOND_PAGE, WL_PTE_WRITABLE));
  const WlInvalidatePacket invalidate = {WL_INVALIDATE_TLBS};
  submit(&ring, WL_PACKET_INVALIDATE, &invalidate, sizeof invalidate);
  copy((WlCopyPacket){.to = VIDEO_ADDRESS, .from = HOST_ADDRESS, .bytes = PAGE});
  checkVideoPage(SECOND_PAGE);
  return pass();
}
