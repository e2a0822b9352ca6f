# Options and views are read from --help, so they always match the installed prowl.

set -l help (prowl --help)

for line in $help
    string match -qr '^  (-(?<letter>.), |    )--(?<name>[a-z-]+)(\[=\S+|(?<value> \S+))? +(?<text>.*)' -- $line
    or continue
    set -l flags -l $name -d $text
    test -n "$letter"; and set -a flags -s $letter
    test -n "$value"; and set -a flags -r
    complete -c prowl $flags
end

complete -c prowl -l report -f -a (string replace -rf '^  ([a-z][a-z-]*) .*' '$1' -- $help | string join ' ')
complete -c prowl -l format -x -a 'text tsv json'
complete -c prowl -s s -l sort -x -a 'self inclusive calls name location'
complete -c prowl -l unwind -x -a 'fp dwarf'
complete -c prowl -s p -l pid -x -a '(__fish_complete_pids)'
complete -c prowl -l group -x -a 'object file class cycle'
