# `warploom complete LINE` prints what the last word may become, and succeeds if a file may too.
function __warploom_words
    set -l words (commandline -opc)
    $words[1] complete (commandline -pc) 2>/dev/null
end
complete -c warploom -f -a '(__warploom_words)'
complete -c warploom -F -n '__warploom_words >/dev/null'
