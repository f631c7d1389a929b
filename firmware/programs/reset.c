// Resets the GPU by its own register and then through PCI, and checks every reset value.
#include "firmware/board/gpu.h"
#include "firmware/programs/check.h"

enum { PCI_RESET_MICROSECONDS = 100000 };  // what the PCI specification allows a function

static BoardGpu gpu;

static void changeRegisters(void) {
  gpuWrite(&gpu, WL_REG_WINDOW, 3);
  gpuWrite(&gpu, WL_REG_PAGE_TABLE_LOW, 0x5000);
  gpuWrite(&gpu, WL_REG_RING_WORDS, 256);
  gpuWrite(&gpu, WL_REG_INTERRUPT_ENABLE, WL_INTERRUPTS_ALL);
  CHECK(gpuRead(&gpu, WL_REG_WINDOW) == 3);
  CHECK(gpuRead(&gpu, WL_REG_RING_WORDS) == 256);
}

static void checkResetValues(void) {
  int checked = 0;
#define CHECK_REGISTER(name, offset, access, reset, meaning) \
  if (WL_ACCESS_##access != WL_ACCESS_CHIP) {                \
    CHECK(gpuRead(&gpu, WL_REG_##name) == (reset));          \
    ++checked;                                               \
  }
  WL_REGISTERS(CHECK_REGISTER)
  printf("  %d registers have their reset values\n", checked);
}

int main(void) {
  CHECK(boardFindGpu(&gpu));

  puts("reset by the RESET register");
  changeRegisters();
  gpuWrite(&gpu, WL_REG_RESET, WL_RESET_ACTIVE);
  POLL_UNTIL(gpuRead(&gpu, WL_REG_RESET) == 0);
  checkResetValues();

  puts("function-level reset, through PCI");
  changeRegisters();
  pciWrite(&gpu.pci, WL_PCI_REG_AF_CONTROL, 1, WL_PCI_AF_CONTROL_RESET);
  boardSleep(PCI_RESET_MICROSECONDS);
  CHECK(pciRead(&gpu.pci, WL_PCI_REG_COMMAND, 2) == 0);
  CHECK(pciRead(&gpu.pci, WL_PCI_REG_BAR0, 4) == 0);
  puts("  configuration space was cleared too, so the BARs are assigned again");
  pciAssignBars(&gpu.pci);
  checkResetValues();
  return pass();
}
