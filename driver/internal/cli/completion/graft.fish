# Completion of graft for fish. Load it with: graft completion fish | source
function __graft_offers
    set -l words (commandline -opc)
    set -l word (commandline -ct)
    set -l program (string replace -r '^~/' -- "$HOME/" $words[1])
    set -l offers ($program completion fish -- $words[2..] "$word" 2>/dev/null)
    if set -q offers[1]
        printf '%s\n' $offers
    else
        __fish_complete_path "$word"
    end
end
complete -c graft -f -a '(__graft_offers)'
