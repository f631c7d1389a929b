/* The board's 128 MiB of RAM, for picolibc's linker script and start-up code. Code and constants
 * take the place of its flash. Variables follow, then the heap, and the stack is at the top. */
__flash = 0x80000000;
__flash_size = 32M;
__ram = 0x82000000;
__ram_size = 96M;
__stack_size = 1M;

EXTERN(boardInstallTraps _exit kill stdout)
INCLUDE picolibc.ld
