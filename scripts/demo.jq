# Why one matrix multiply is faster than the other, from the statistics of examples/matmul.cu.
def tenths: . * 10 | round / 10;
def percent: "\(. * 100 | round)%";

(.config.spa.tpcs * .config.spa.sms_per_tpc) as $sms
| [.kernels[]
   | select(.name == "matmul_plain" or .name == "matmul_tiled")
   | .counters as $c
   | . + {bytes: ($c.dram_read_bytes + $c.dram_write_bytes),
          waiting: (($c.cycles_memory + $c.cycles_lsu_busy) / (.cycles * $sms))}]
| max_by(.time_ns) as $slow
| min_by(.time_ns) as $fast
| "\($fast.name) is \($slow.time_ns / $fast.time_ns | tenths) times as fast as \($slow.name). "
  + "For the same product it issues \($fast.counters.global_loads) global loads instead of "
  + "\($slow.counters.global_loads), and uses \($fast.coalescing_efficiency | percent) of the "
  + "bytes that its transactions move instead of \($slow.coalescing_efficiency | percent). "
  + "So DRAM carries \($fast.bytes / 1e6 | tenths) MB instead of \($slow.bytes / 1e6 | tenths), "
  + "and the SMs lose \($fast.waiting | percent) of their issue slots to memory instead of "
  + "\($slow.waiting | percent)."
