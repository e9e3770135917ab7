# shellcheck shell=bash
# Bash completion. Commands and options are read from the program's own help.

# shellcheck disable=SC2034,SC2154 # the variables are bash-completion's
_stallview() {
    local cur prev words cword
    _init_completion -s || return

    local program=${1/#\~\//$HOME/} commands command=() i
    commands=$("$program" --help 2>/dev/null | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\).*/\1/p')
    if ((cword > 1)) && [[ $'\n'$commands$'\n' == *$'\n'"${words[1]}"$'\n'* ]]; then
        command=("${words[1]}")
    fi

    if [[ ${command[*]} == record ]]; then
        for ((i = 2; i < COMP_CWORD; i++)); do
            if [[ ${COMP_WORDS[i]} == -- ]]; then
                _command_offset $((i + 1))
                return
            fi
        done
    fi

    # One option a line, with its description.
    local options
    options=$("$program" "${command[@]}" --help 2>/dev/null | sed '1,/^Options:/d; /^$/,$d' | sed -z 's/\n    */ /g')

    local offered=
    if [[ $prev == -* && $'\n'$options =~ $'\n'\ \ (-[a-z],\ )?"$prev"(,\ --[a-z-]+)?\ \<([^\>]+)\>\ +([^$'\n']*) ]]; then
        local value=${BASH_REMATCH[3]} description=${BASH_REMATCH[4]// (default)/}
        local choices='([a-z]+(, [a-z]+)*,? or [a-z]+)[.;]'
        if [[ $value == FILE ]]; then
            _filedir
        elif [[ $value == DIR ]]; then
            _filedir -d
        elif [[ $value == *'|'* ]]; then
            offered=${value//|/ }
        elif [[ ${#value} -gt 2 && $description =~ (^|: )$choices ]]; then
            offered=${BASH_REMATCH[2]//,/}
            offered=${offered/ or / }
        fi
    elif [[ $cur == -* ]]; then
        offered=$(sed -n 's/^  \(-[a-z], \)\?\(--[a-z-]*\).*/\2/p' <<<"$options")
    else
        ((cword > 1)) || offered=$commands
        _filedir
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$offered" -- "$cur")
} && complete -F _stallview stallview
