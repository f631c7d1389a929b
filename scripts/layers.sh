#!/usr/bin/env bash
# Usage: layers.sh ROOT
# Includes run one way between the parts. Prints each one that does not, and then fails.
set -euo pipefail
cd "$1"

PARTS='io|firmware|tlm|rtl|traces|toolchain|platform|tests'
status=0

# includes FOLDER PATTERN: the includes under the folder whose argument starts with the pattern.
includes() {
  [[ ! -d $1 ]] || grep -rnE "^\s*#\s*include\s*($2)" "$1" || true
}

complain() {
  local line
  while IFS= read -r line; do
    printf '%s: %s\n' "$line" "$1"
    status=1
  done
}

# only FOLDER ALLOWED: of the project's headers, it may include those that start with ALLOWED.
only() {
  complain "$1 may include only ${2//|/, }" \
    < <(includes "$1" "[\"<]($PARTS)/" | grep -vE "include\s*[\"<]($2)")
}

only io 'io/'
only firmware 'firmware/'
only tlm 'tlm/|io/|firmware/include/'
only tlm/policy 'tlm/policy/'
only tlm/config 'tlm/config/|tlm/isa/|tlm/policy/|io/'
FORMATS='firmware/include/warploom/texture.h|firmware/include/warploom/graphics.h'
only tlm/isa "tlm/isa/|tlm/config/|$FORMATS"
only toolchain "toolchain/|tlm/isa/|tlm/config/|$FORMATS"
only rtl 'rtl/|tlm/|io/'
only traces 'traces/|tlm/|io/|firmware/include/'
only platform 'platform/|rtl/|traces/|toolchain/|tlm/|firmware/|io/'

complain 'the model must not know the driver' < <(includes tlm '.*/driver\.h')
for folder in io firmware tlm/config tlm/isa tlm/policy toolchain platform/cli platform/policies; do
  complain "$folder must not need SystemC" < <(includes "$folder" '<(systemc|tlm)(\.h)?>|<tlm_utils/')
done
# The CUDA headers are installed apart from the repository, and find each other by relative paths.
for folder in ${PARTS//|/ }; do
  complain "includes start from the repository's root" \
    < <(includes "$folder" '["<]\.\./' | grep -v '^toolchain/cuda/')
done
exit "$status"
