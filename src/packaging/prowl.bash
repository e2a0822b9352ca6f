# shellcheck shell=bash
# Bash completion. Options and views are read from --help, so they always match the installed prowl.

_prowl() {
    local current=${COMP_WORDS[COMP_CWORD]} option=${COMP_WORDS[COMP_CWORD - 1]} words=
    # Bash splits --report=tree into three words.
    if [[ $current == = ]]; then
        current=
    elif [[ $option == = ]]; then
        option=${COMP_WORDS[COMP_CWORD - 2]}
    elif [[ $option == --report ]]; then
        option= # its value needs the equals sign
    fi
    case $option in
    --report) words=$("$1" --help | sed -n '/^Views/,/^$/s/^  \([a-z-]*\).*/\1/p') ;;
    --format) words='text tsv json' ;;
    -s | --sort) words='self inclusive calls name location' ;;
    --unwind) words='fp dwarf' ;;
    --group) words='object file class cycle' ;;
    *) [[ $current == -* ]] && words=$("$1" --help | sed -n 's/^  \(-., \|    \)\(--[a-z-]*\).*/\2/p') ;;
    esac
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current")
}

complete -o default -F _prowl prowl
