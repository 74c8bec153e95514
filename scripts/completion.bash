# Bash completion for staticprof. It takes the commands, options and choices from --help.

# The first column of the lists whose headings match $1.
_staticprof_list() {
    sed -n "/^$1:/,/^\$/s/^  \([a-z0-9-]*\) .*/\1/p"
}

# The values of the option $1: a list of its own, as --format has "Formats:", or its "a, b or c".
_staticprof_choices() {
    local name=${1#--} help=$2
    _staticprof_list "${name^}s" <<<"$help"
    sed -nE "s/ \([^)]*\)//g; s/,? (or|and) /, /; s/^  $1 [A-Z]+ +(.*: )?//p" <<<"$help" |
        grep -xE '[a-z0-9-]+(, ?[a-z0-9-]+)*' | tr , ' '
}

_staticprof() {
    local program=${1/#\~\//$HOME/} word=$2 previous=$3 help words
    # Bash splits --by=line at the sign.
    [[ $word == = ]] && word=
    [[ $previous == = ]] && previous=${COMP_WORDS[COMP_CWORD - 2]}

    if [[ $COMP_CWORD == 1 || ${COMP_WORDS[1]} == help ]]; then
        words="$("$program" --help 2>/dev/null | _staticprof_list Commands) --help --version"
    else
        help=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null)
        if [[ $word == -* ]]; then
            words=$(sed -nE 's/^  (-., )?(--[a-z0-9-]+).*/\2/p' <<<"$help")
        elif [[ $previous =~ ^--[a-z-]+$ ]]; then
            words=$(_staticprof_choices "$previous" "$help")
        elif [[ $COMP_CWORD == 2 ]]; then
            words=$(_staticprof_list Steps <<<"$help")
        fi
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

# With no word to offer, Bash offers files.
complete -o default -F _staticprof staticprof
