#compdef warploom
# `warploom complete LINE` prints what the last word may become, and succeeds if a file may too.
local answer
answer=$(${~words[1]} complete "${words[1,CURRENT]}" 2>/dev/null) && _files
local -a found=(${(f)answer})
compadd -S '' -- ${(M)found:#*=}
compadd -- ${found:#*=}
