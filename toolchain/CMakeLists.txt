warploom_library(toolchain
  SOURCES
    analysis/definitions.cpp
    analysis/dominators.cpp
    analysis/liveness.cpp
    analysis/loops.cpp
    analysis/ranges.cpp
    back_end.cpp
    codegen/allocate.cpp
    codegen/bundles.cpp
    codegen/dependences.cpp
    codegen/emit.cpp
    codegen/occupancy_map.cpp
    codegen/predication.cpp
    codegen/reconvergence.cpp
    codegen/schedule.cpp
    codegen/spill.cpp
    codegen/ssa_destruction.cpp
    ir/builder.cpp
    ir/printer.cpp
    passes/addresses.cpp
    passes/combine.cpp
    passes/control_flow.cpp
    passes/dead_code.cpp
    passes/evaluate.cpp
    passes/hoist.cpp
    passes/identities.cpp
    passes/multiply.cpp
    passes/normalise.cpp
    passes/operands.cpp
    passes/simplifier.cpp
    passes/ssa_construction.cpp
  PUBLIC warploom_isa warploom_config
  PRIVATE Boost::headers fmt::fmt)

add_subdirectory(expand)
add_subdirectory(ptx)
add_subdirectory(cuda)
