# shellcheck shell=bash
# Lint, synthesis and the long verification of rtl/sv. docs/rtl.md has the method.
RTL_TOP=warploom_sp_array
SYNTHESIS_DIR=build/synthesis
SYNTHESIS_DEPTHS=(1 2 3 4 5 6 7 8 12)

# synthesise LANES DEPTH SYNTH_OPTIONS: prints the netlist's statistics and longest paths.
# A warning, a latch, a loop or an undriven wire fails it.
synthesise() (
  cd rtl/sv || exit
  yosys -q -e '.*' -p "
    read_verilog -sv -noautowire $(paste -sd ' ' sources.f)
    chparam -set LANES $1 -set DEPTH $2 $RTL_TOP
    synth -top $RTL_TOP $3
    check -assert
    select -assert-none t:*DLATCH* t:*_SR_*
    tee -a /dev/stdout stat
    tee -a /dev/stdout ltp -noff"
)

check_rtl() {
  local shape
  for shape in 8:6 1:1 3:8 2:64 64:2; do
    verilator --lint-only -Wall -F rtl/sv/sources.f --top-module "$RTL_TOP" \
      "-GLANES=${shape%:*}" "-GDEPTH=${shape#*:}" || return
  done
  synthesise 8 6 -noabc >/dev/null
}

run_synthesis() {
  local depth
  mkdir -p "$SYNTHESIS_DIR"
  say "synthesising an array of one lane; the reports go to $SYNTHESIS_DIR"
  printf '| Depth | Cells | Of which flip-flops | Longest path, in gates |\n|---|---|---|---|\n'
  for depth in "${SYNTHESIS_DEPTHS[@]}"; do
    synthesise 1 "$depth" -flatten >"$SYNTHESIS_DIR/depth$depth.txt"
    awk -v depth="$depth" '
      /Number of cells/ { cells = $NF }
      $1 ~ /^\$_.*DFF/ { flops += $2 }
      /^Longest topological path/ { gsub(/[^0-9]/, "", $NF); path = $NF }
      END { printf "| %d | %d | %d | %d |\n", depth, cells, flops, path }
    ' "$SYNTHESIS_DIR/depth$depth.txt"
  done
}

run_verification() {
  configure -DWARPLOOM_TESTS=ON
  cmake --build build --parallel "$JOBS" --target rtl_soak >&2
  build/tests/bin/rtl_soak --gtest_brief=1
}
