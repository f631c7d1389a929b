// Finds the GPU on the PCI bus, gives it addresses, and reads what it is.
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

static void listBus(void) {
  for (unsigned location = 0; location < PCI_LOCATIONS; ++location) {
    PciFunction each;
    if (!pciProbe(location, &each)) continue;
    printf("PCI 00:%02x.%u is %04x:%04x, class %06" PRIx32 "\n", each.device, each.function,
           each.vendorId, each.deviceId, each.classCode);
  }
}

static void listFeatures(uint32_t features) {
  printf("features:%s", features == 0 ? " none" : "");
#define PRINT_FEATURE(name, bit, meaning) \
  if (features & WL_FEATURE_##name) printf(" " #name);
  WL_FEATURES(PRINT_FEATURE)
  printf("\n");
}

int main(void) {
  listBus();
  BoardGpu gpu;
  CHECK(pciFind(WL_PCI_VENDOR_ID, WL_PCI_DEVICE_ID, &gpu.pci));
  CHECK(gpu.pci.classCode == WL_PCI_CLASS);

  // Until its BARs have addresses, the GPU answers only in configuration space.
  pciAssignBars(&gpu.pci);
  for (int i = WL_PCI_BAR_REGISTERS; i <= WL_PCI_BAR_WINDOW; ++i) {
    const PciBar* bar = &gpu.pci.bars[i];
    printf("BAR%d: %" PRIu32 " KiB at 0x%08" PRIxPTR "\n", i, bar->bytes / 1024, bar->address);
    CHECK(bar->bytes == WL_PCI_BAR_BYTES);
  }
  printf("interrupt: PLIC source %u\n", gpu.pci.interruptSource);

  CHECK(gpuRead(&gpu, WL_REG_ID) == WL_DEVICE_ID);
  CHECK(gpuRead(&gpu, WL_REG_VERSION) == WL_INTERFACE_VERSION);
  printf("%" PRIu32 " SMs, each with %" PRIu32 " warps of %" PRIu32 " threads\n",
         gpuRead(&gpu, WL_REG_SM_COUNT), gpuRead(&gpu, WL_REG_WARPS_PER_SM),
         gpuRead(&gpu, WL_REG_WARP_SIZE));
  printf("%" PRIu32 " MiB of video memory, %" PRIu32 " channels, instruction set %" PRIu32 "\n",
         gpuRead(&gpu, WL_REG_MEMORY_MEGABYTES), gpuRead(&gpu, WL_REG_CHANNEL_COUNT),
         gpuRead(&gpu, WL_REG_ISA_VERSION));
  listFeatures(gpuRead(&gpu, WL_REG_FEATURES));
  return pass();
}
