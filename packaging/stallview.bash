# shellcheck shell=bash
# Bash completion. The program lists its own commands and options; app/completion.h has the form.

# shellcheck disable=SC2034,SC2154 # the variables are bash-completion's
_stallview() {
    local cur prev words cword
    _init_completion -s || return

    local program=${1/#\~\//$HOME/} command=() i
    ((cword > 1)) && command=("${words[1]}")

    if [[ ${command[*]} == record ]]; then
        for ((i = 2; i < COMP_CWORD; i++)); do
            if [[ ${COMP_WORDS[i]} == -- ]]; then
                _command_offset $((i + 1))
                return
            fi
        done
    fi

    local name value choices commands='' options='' wanted='' offered=''
    while read -r name value choices; do
        case $name in
        --*) options+=" $name" ;;
        [!-]*) commands+=" $name" ;;
        esac
        [[ $name == "$prev" ]] && wanted=$value offered=$choices
    done < <("$program" --list-completions "${command[@]}" 2>/dev/null)

    if [[ $wanted == FILE || $wanted == BEFORE ]]; then
        _filedir
    elif [[ $wanted == DIR || $wanted == FOLDER ]]; then
        _filedir -d
    elif [[ -z $wanted && $cur == -* ]]; then
        offered=$options
    elif [[ -z $wanted ]]; then
        ((cword > 1)) || offered=$commands
        _filedir
    fi
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -W "$offered" -- "$cur")
} && complete -F _stallview stallview
