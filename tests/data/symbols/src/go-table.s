# One function with one inlined call, in the tables of Go 1.20.
    .text
text: .fill 16, 1, 0x90
    .section .gopclntab, "a"
header: .long 0xfffffff1; .byte 0, 0, 1, 8
    .quad 1, 1, text, names - header, units - header, files - header, steps - header, functions - header
names: .asciz "main.host"
inner: .asciz "main.inner"
units: .long 0
files: .asciz "main.go"
steps: .byte 0
file_steps: .byte 2, 16, 0
line_steps: .byte 14, 8, 5, 8, 0
inline_steps: .byte 0, 8, 2, 8, 0
functions: .long 0, 12, 16
    .long 0, 0, 0, 0, 0, file_steps - steps, line_steps - steps, 3, 0, 0; .byte 0, 0, 0, 4
    .long 0, 0, inline_steps - steps, -1, -1, -1, 0
tree: .long 0, inner - names, 0, 0
    .section .noptrdata, "aw"
    .quad header, names; .fill 20, 8, 0; .quad text; .fill 17, 8, 0; .quad tree
