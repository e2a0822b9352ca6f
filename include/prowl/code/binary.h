// An executable or library: the lines of its addresses, and its instructions.
#ifndef PROWL_CODE_BINARY_H
#define PROWL_CODE_BINARY_H

#include "prowl/code/elf.h"
#include "prowl/code/tools.h"
#include "prowl/symbols/finder.h"

struct debug_line {
    const char *file; // NULL if unknown
    uint32_t line;
};

struct binary {
    char *path;          // NULL if it can't be used
    struct text problem; // why not; raw
    int64_t modified;
    struct elf elf;
    bool has_read_functions;

    struct id_map asked;          // addresses that addr2line was asked about
    VEC(struct debug_line) lines; // its answers
    struct id_map wanted;         // addresses to ask about next
    struct strings files;
    struct text line_problem; // why addr2line failed
};

// Never fails: a binary that can't be used has a `problem`.
struct binary *binary_load(struct finder *finder, const char *recorded);
void binary_free(struct binary *binary);

// The bounds of the function that holds an address of a usable binary. NULL if unknown, or too wide to list.
const struct address_range *binary_function_at(struct binary *binary, uint64_t address);

// Lines are slow to find, so they are looked up in batches: want some, resolve them, then read them.
void binary_want_line(struct binary *binary, uint64_t address);
void binary_resolve_lines(struct binary *binary, struct tools *tools);
// The innermost inlined line. It lasts as long as the binary.
struct debug_line binary_line(const struct binary *binary, uint64_t address);

#endif
