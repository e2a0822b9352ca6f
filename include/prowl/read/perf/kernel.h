// Names addresses in the kernel that was recorded and in its modules, and never from another build.
#ifndef PROWL_READ_PERF_KERNEL_H
#define PROWL_READ_PERF_KERNEL_H

#include "prowl/base/parallel.h"
#include "prowl/read/perf/kallsyms.h"
#include "prowl/read/perf/setup.h"

#define KERNEL_OBJECT "[kernel.kallsyms]"

// Start one as `{.setup = setup}`. No list is read until a name is needed.
struct perf_kernel {
    const struct perf_setup *setup;
    struct text build_id;    // raw
    struct text anchor_name; // a symbol, mostly "_text",
    uint64_t anchor;         // and where it was while recording; 0 if that was kept secret
    bool is_expected, is_loaded, is_running;
    struct helper reading;
    struct kallsyms kallsyms;
};

// Says that a name will be needed. The running kernel takes a tenth of a second to list them.
void perf_kernel_expect(struct perf_kernel *kernel);
// Empty if there is none.
const char *perf_kernel_name(struct perf_kernel *kernel, uint64_t address);
// What to add to an offset in a module for `named_ranges_find` in `kallsyms`; 0 if its names are unknown.
uint64_t perf_kernel_module_start(struct perf_kernel *kernel, struct span path, struct span build_id);
void perf_kernel_free(struct perf_kernel *kernel);

#endif
