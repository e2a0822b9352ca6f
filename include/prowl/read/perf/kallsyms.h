// The names of the kernel's code and of its modules, from /proc/kallsyms or a copy of it. The list may be
// from another boot of the same build, which placed the kernel and each module elsewhere.
#ifndef PROWL_READ_PERF_KALLSYMS_H
#define PROWL_READ_PERF_KALLSYMS_H

#include "prowl/base/strings.h"
#include "prowl/base/text.h"
#include "prowl/read/perf/named_ranges.h"

#include <stdio.h>

// "ADDRESS TYPE NAME [MODULE]"
struct kallsyms_line {
    uint64_t address; // 0 for a reader who may not know
    char type;
    struct span name, module;
};

bool kallsyms_line_parse(struct span text, struct kallsyms_line *line);

// A zeroed list is empty.
struct kallsyms {
    struct named_ranges names;
    uint64_t anchor; // the address of the symbol asked for; 0 if it is not listed
    struct strings modules;
    VEC(uint64_t) module_starts; // by id in `modules`
};

// Adds the lines of a file, which it closes. False if that is NULL, or has no address.
bool kallsyms_read(struct kallsyms *kallsyms, FILE *file, struct span anchor);
// Where the list has the module whose file is at `path`, or that is named "[NAME]". 0 if nowhere.
uint64_t kallsyms_module_start(const struct kallsyms *kallsyms, struct span path);
void kallsyms_free(struct kallsyms *kallsyms);

// Appends the raw build id of the running kernel, or of the module at `module_path` unless that is empty.
// Nothing if it is unknown.
void kernel_build_id(struct span module_path, struct text *id);

#endif
