#!/usr/bin/env bash
# Usage: tidy.sh JOBS [PATTERN], from the repository's root and after a build.
# Runs clang-tidy on every source of the build, or those whose path matches the regular expression.
# A full pass is slow, so a clean result is remembered under a hash of what it depends on. Paths are
# hashed without the root: checkouts share results.
set -euo pipefail

ROOT=$(pwd -P)
CLEAN=${XDG_CACHE_HOME:-$HOME/.cache}/warploom/tidy
DEPENDENCIES=build/tidy-dependencies.txt

# The object's source and the project's headers that it includes, as the compiler listed them.
inputs_of() {
  awk -v object="$1:" '/^[^ ]/ { listed = ($1 == object); next } listed && NF { print substr($0, 5) }' \
    "$DEPENDENCIES" |
    (cd build && xargs -r -d '\n' realpath --relative-base="$ROOT") | grep -v '^/' | sort -u
}

# tidy_one FILE COMMAND
tidy_one() {
  set -o pipefail
  local file=${1#"$ROOT"/} command=$2 object inputs key findings
  object=${command##* -o }
  inputs=$(inputs_of "${object%% *}" | xargs -r -d '\n' sha256sum) || {
    echo "$file has not been built, so its headers are unknown"
    return 1
  }
  key=$(printf '%s\n' "$SETTINGS" "${command//"$ROOT"/}" "$inputs" | sha256sum)
  key=$CLEAN/${key%% *}
  if [[ ! -e $key ]]; then
    echo "clang-tidy $file"
    findings=$(clang-tidy-22 -p build --quiet "$file" 2>&1) || {
      printf '%s\n' "$findings"
      return 1
    }
  fi
  touch "$key"
}

mkdir -p "$CLEAN"
find "$CLEAN" -type f -mtime +30 -delete
ninja -C build -t deps >"$DEPENDENCIES"
SETTINGS=$(
  clang-tidy-22 --version | grep version
  find . -path './build*' -prune -o -name .clang-tidy -print0 | sort -z | xargs -0 sha256sum
)

export ROOT CLEAN DEPENDENCIES SETTINGS
export -f inputs_of tidy_one
jq --join-output --arg generated "$ROOT/build/" --arg pattern "${2:-}" \
  'unique_by(.file)[] | select(.file | (startswith($generated) | not) and test($pattern))
   | .file, "\u0000", .command, "\u0000"' build/compile_commands.json |
  xargs -0 -n 2 -P "$1" bash -c 'tidy_one "$@"' tidy
