/* What surrounds a random program. It prints every trap, the registers now and then, and at the end
 * the data; the exit status comes from the sum in x4. x3 points into the middle of the data. */
#define EXIT 0x100000
#define MSIP 0x2000000
#define MTIMECMP 0x2004000
#define UART 0x10000000

.option norelax

.macro each_register operation
  .irp n, 1,2,5,6,7,8,9,10,11,12,13,14,15,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31
    \operation x\n, 4 * \n + 1024(x3)
  .endr
.endm

/* Each is raised while interrupts are off, so that it is taken at a known instruction. */
.macro take_interrupt
  wfi
  csrsi mstatus, 8
  csrci mstatus, 8
.endm
.macro software_interrupt x
  li \x, MSIP
  li x1, 1
  sw x1, (\x)
  take_interrupt
.endm
.macro timer_interrupt x
  li \x, MTIMECMP
  sw zero, 4(\x)
  take_interrupt
.endm

/* Runs an instruction, replaces it, and runs it again. */
.macro rewrite x, bits
  li x2, 2
1:
  .4byte 0x00000013
  la \x, 1b
  li x1, \bits
  sw x1, (\x)
  fence.i
  addi x2, x2, -1
  bnez x2, 1b
.endm

.text
.globl _start
_start:
  la x3, data + 2048
  la t0, vectors
  csrw mtvec, t0
  call quieten
  li t0, 0x88
  csrw mie, t0
  tail body

quieten:
  li t0, MSIP
  sw zero, (t0)
  li t0, MTIMECMP
  li t1, -1
  sw t1, 4(t0)
  sw zero, (t0)
  ret

.balign 64
vectors:
.option push
.option norvc
  j handler
  .rept 11
    addi x4, x4, 3
  .endr
.option pop
handler:
  each_register sw
  .irp name, mcause, mepc, mtval
    csrr a0, \name
    call print_word
  .endr
  csrr a0, mstatus
  andi a0, a0, 0x88
  call print_word
  call end_line
  call quieten
  csrr t0, mcause
  bltz t0, 2f
  lw t1, 4 + 1024(x3)  /* a jump to nowhere returns */
  addi t0, t0, -1
  beqz t0, 1f
  csrr t1, mepc
  lbu t0, (t1)
  addi t1, t1, 2
  not t0, t0
  andi t0, t0, 3
  bnez t0, 1f
  addi t1, t1, 2
1:
  csrw mepc, t1
2:
  each_register lw
  mret

report:
  each_register sw
  sw x4, 16 + 1024(x3)
  addi a1, x3, 1024
  addi a2, a1, 128
  call print_words
  each_register lw
  ret

finish:
  la a1, data
  li a2, 4100
  add a2, a2, a1
  call print_words
  andi t1, x4, 63
  slli t1, t1, 16
  li t0, 0x3333
  or t1, t1, t0
  li t0, EXIT
  sw t1, (t0)
  j .

/* From a1 up to a2. */
print_words:
  mv a3, ra
1:
  lw a0, (a1)
  call print_word
  addi a1, a1, 4
  bltu a1, a2, 1b
  mv ra, a3
end_line:
  li t0, UART
  li t1, '\n'
  sb t1, (t0)
  ret

print_word:
  li t0, UART
  li t2, 8
1:
  srli t1, a0, 28
  slli a0, a0, 4
  sltiu t3, t1, 10
  bnez t3, 2f
  addi t1, t1, 'a' - '0' - 10
2:
  addi t1, t1, '0'
  sb t1, (t0)
  addi t2, t2, -1
  bnez t2, 1b
  li t1, ' '
  sb t1, (t0)
  ret

#include "body.s"
