#compdef prowl
# Options and views are read from --help, so they always match the installed prowl.

local line action
local -a help specs views match mbegin mend
help=("${(@f)$(_call_program help $words[1] --help)}")

for line in $help; do
    [[ $line =~ '^  ([a-z][a-z-]*) ' ]] && views+=($match[1])
done

for line in $help; do
    [[ $line =~ '^  (-., |    )(--[a-z-]+)(\[=[A-Z]+\]| [^ ]+)? +(.*)' ]] || continue
    case $match[2] in
    --report) action="($views)" ;;
    --format) action='(text tsv json)' ;;
    --sort) action='(self inclusive calls name location)' ;;
    --group) action='(object file class cycle)' ;;
    --unwind) action='(fp dwarf)' ;;
    --pid) action=_pids ;;
    --source-dir | --symfs) action='_files -/' ;;
    --base | --output | --objdump | --config | --save) action=_files ;;
    *) action=' ' ;;
    esac
    case $match[3] in
    '') specs+=("*${match[2]}[$match[4]]") ;;
    '[='*) specs+=("*${match[2]}=-[$match[4]]::value:$action") ;;
    *) specs+=("*${match[2]}=[$match[4]]:value:$action") ;;
    esac
    [[ $match[1] == -* ]] && specs+=("*${match[1][1,2]}[$match[4]]${match[3]:+:value:$action}")
done

_arguments $specs '*:profile:_files'
