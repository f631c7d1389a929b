// Builds the page tables in video memory, through the window. A table exists only while a buffer
// needs it, so a large page never finds one in its way.
#include "firmware/driver/internal.h"

enum { kBurstEntries = 64 };

uint32_t wlReveal(WlDevice* device, uint64_t physical) {
  const uint32_t window = (uint32_t)(physical / WL_WINDOW_BYTES);
  if (window != device->window) wlWriteRegister(device, WL_REG_WINDOW, window);
  device->window = window;
  return WL_WINDOW_OFFSET + (uint32_t)(physical % WL_WINDOW_BYTES);
}

static uint64_t readEntry(WlDevice* device, uint64_t location) {
  uint32_t words[2] = {0, 0};
  device->platform.read(device->platform.context, wlReveal(device, location), words, 2);
  return (uint64_t)words[1] << 32 | words[0];
}

// Writes entry, entry + step and so on, within one table.
static void writeEntries(WlDevice* device, uint64_t location, uint64_t count, uint64_t entry,
                         uint64_t step) {
  uint32_t words[2 * kBurstEntries];
  while (count != 0) {
    const size_t burst = (size_t)wlMin(count, kBurstEntries);
    for (size_t i = 0; i < burst; ++i, entry += step) {
      words[2 * i] = (uint32_t)entry;
      words[2 * i + 1] = (uint32_t)(entry >> 32);
    }
    device->platform.write(device->platform.context, wlReveal(device, location), words, 2 * burst);
    location += burst * sizeof entry;
    count -= burst;
  }
}

// Enough to map twice the video memory in small pages, and some to spare on a small chip.
uint64_t wlTableFloor(const WlDevice* device) {
  const uint64_t memory = device->capabilities.memoryBytes;
  return memory - memory / 256 - 256 * (uint64_t)WL_PAGE_TABLE_BYTES;
}

uint64_t wlRootTable(const WlDevice* device) {
  return device->capabilities.memoryBytes - WL_PAGE_TABLE_BYTES;
}

// An empty table, or 0. A spare one is empty but for its first entry, which links to the next.
static uint64_t takeTable(WlDevice* device) {
  const uint64_t spare = device->spareTable;
  if (spare != 0) {
    device->spareTable = readEntry(device, spare);
    writeEntries(device, spare, 1, 0, 0);
    return spare;
  }
  if (device->lowestTable == wlTableFloor(device)) return 0;
  device->lowestTable -= WL_PAGE_TABLE_BYTES;
  writeEntries(device, device->lowestTable, WL_PAGE_TABLE_ENTRIES, 0, 0);
  return device->lowestTable;
}

static void giveTable(WlDevice* device, uint64_t table) {
  writeEntries(device, table, 1, device->spareTable, 0);
  device->spareTable = table;
}

void wlClearTables(WlDevice* device) {
  device->lowestTable = device->capabilities.memoryBytes;
  device->spareTable = 0;
  takeTable(device);
}

static uint64_t physicalOf(const WlBuffer* buffer, uint64_t address) {
  return buffer->physical + (address - buffer->address);
}

// How many of the entries at `level`, from that of `address` on, map pages of the buffer.
static uint64_t pagesAt(const WlBuffer* buffer, unsigned level, uint64_t address, uint64_t end) {
  if (level == WL_SMALL_PAGE_LEVEL) return (end - address) / WL_SMALL_PAGE_BYTES;
  const bool aligned = (address | physicalOf(buffer, address)) % WL_LARGE_PAGE_BYTES == 0;
  return level == WL_LARGE_PAGE_LEVEL && aligned ? (end - address) / WL_LARGE_PAGE_BYTES : 0;
}

// In both walks, [address, end) lies within what `table` covers.
static bool map(WlDevice* device, const WlBuffer* buffer, uint64_t table, unsigned level,
                uint64_t address, uint64_t end) {
  const uint64_t span = wl_pte_span(level);
  const uint64_t flags = WL_PTE_WRITABLE | (buffer->inHostMemory ? WL_PTE_HOST : 0);
  while (address < end) {
    const uint64_t location = wl_pte_location(table, level, address);
    const uint64_t pages = pagesAt(buffer, level, address, end);
    if (pages != 0) {
      writeEntries(device, location, pages, wl_pte_for_page(physicalOf(buffer, address), flags),
                   span);
      address += pages * span;
      continue;
    }
    uint64_t child = readEntry(device, location) & WL_PTE_ADDRESS;
    if (child == 0) {
      child = takeTable(device);
      if (child == 0) return false;
      writeEntries(device, location, 1, wl_pte_for_table(child), 0);
    }
    const uint64_t next = wlMin(end, (address | (span - 1)) + 1);
    if (!map(device, buffer, child, level - 1, address, next)) return false;
    address = next;
  }
  return true;
}

static void unmap(WlDevice* device, const WlBuffer* buffer, uint64_t table, unsigned level,
                  uint64_t address, uint64_t end) {
  const uint64_t span = wl_pte_span(level);
  while (address < end) {
    const uint64_t location = wl_pte_location(table, level, address);
    const uint64_t pages = pagesAt(buffer, level, address, end);
    if (pages != 0) {
      writeEntries(device, location, pages, 0, 0);
      address += pages * span;
      continue;
    }
    const uint64_t child = readEntry(device, location) & WL_PTE_ADDRESS;
    const uint64_t next = wlMin(end, (address | (span - 1)) + 1);
    if (child != 0) {
      unmap(device, buffer, child, level - 1, address, next);
      if (!wlIsRangeInUse(device, address & ~(span - 1), span)) {
        writeEntries(device, location, 1, 0, 0);
        giveTable(device, child);
      }
    }
    address = next;
  }
}

bool wlMapPages(WlDevice* device, const WlBuffer* buffer) {
  const bool mapped = map(device, buffer, wlRootTable(device), WL_PAGE_TABLE_ROOT_LEVEL,
                          buffer->address, buffer->address + buffer->bytes);
  if (!mapped) wlUnmapPages(device, buffer);
  return mapped;
}

void wlUnmapPages(WlDevice* device, const WlBuffer* buffer) {
  unmap(device, buffer, wlRootTable(device), WL_PAGE_TABLE_ROOT_LEVEL, buffer->address,
        buffer->address + buffer->bytes);
}
