#include "prowl/read/perf/kernel.h"

#include "prowl/symbols/regular_file.h"

static bool is_running_build(struct span module_path, struct span build_id) {
    struct text running = {0};
    kernel_build_id(module_path, &running);
    bool same = span_equals(text_span(&running), build_id);
    text_free(&running);
    return same;
}

static bool read_list(struct perf_kernel *kernel, const char *path) {
    return is_regular_file(path) &&
           kallsyms_read(&kernel->kallsyms, fopen(path, "re"), text_span(&kernel->anchor_name));
}

// `perf record --kcore` keeps a list in the recording's directory, and every `perf record` one in its cache.
static bool read_copy(struct perf_kernel *kernel) {
    struct span name = span_of(kernel->setup->reader->name);
    struct text path = {0};
    text_addf(&path, "%.*skcore_dir/kallsyms", (int)(name.length - span_basename(name).length), name.data);
    bool found = span_is(span_basename(name), "data") && read_list(kernel, path.data);
    const char *cache = getenv("PERF_BUILDID_DIR"), *home = getenv("HOME");
    if (!found && kernel->build_id.length && (cache || home)) {
        text_clear(&path);
        text_addf(&path, "%s%s/" KERNEL_OBJECT "/", cache ? cache : home, cache ? "" : "/.debug");
        for (size_t i = 0; i < kernel->build_id.length; i++)
            text_addf(&path, "%02x", (unsigned char)kernel->build_id.data[i]);
        text_add(&path, "/kallsyms");
        found = read_list(kernel, path.data);
    }
    text_free(&path);
    return found;
}

static void read_running(void *context) {
    struct perf_kernel *kernel = context;
    kernel->is_running = read_list(kernel, "/proc/kallsyms");
}

// Without a build id, the kernel must have the same release on the same host, or else the same place.
void perf_kernel_expect(struct perf_kernel *kernel) {
    const struct perf_setup *setup = kernel->setup;
    if (!kernel->is_expected && !setup->kallsyms.length && kernel->anchor && setup->reader->paths &&
        (kernel->build_id.length ? is_running_build(SPAN(""), text_span(&kernel->build_id))
                                 : !perf_setup_is_foreign(setup)))
        parallel_start(&kernel->reading, (struct task){read_running, kernel}, SIZE_MAX);
    kernel->is_expected = true;
}

static void load(struct perf_kernel *kernel) {
    if (kernel->is_loaded)
        return;
    kernel->is_loaded = true;
    perf_kernel_expect(kernel);
    parallel_finish(&kernel->reading);
    kernel->is_running &=
        kernel->build_id.length || kernel->setup->release || kernel->kallsyms.anchor == kernel->anchor;
    if (kernel->is_running)
        return;
    kallsyms_free(&kernel->kallsyms);
    kernel->kallsyms = (struct kallsyms){0};
    const struct text *own = &kernel->setup->kallsyms;
    if (own->length) {
        kallsyms_read(&kernel->kallsyms, fmemopen(own->data, own->length, "r"), SPAN(""));
        kernel->anchor = kernel->kallsyms.anchor = 1; // it is of the same boot
    } else if (kernel->anchor && kernel->setup->reader->paths) {
        read_copy(kernel);
    }
}

const char *perf_kernel_name(struct perf_kernel *kernel, uint64_t address) {
    load(kernel);
    if (!kernel->kallsyms.anchor)
        return "";
    return named_ranges_find(&kernel->kallsyms.names, address - kernel->anchor + kernel->kallsyms.anchor);
}

uint64_t perf_kernel_module_start(struct perf_kernel *kernel, struct span path, struct span build_id) {
    load(kernel);
    if (kernel->is_running && build_id.length && !is_running_build(path, build_id))
        return 0;
    return kallsyms_module_start(&kernel->kallsyms, path);
}

void perf_kernel_free(struct perf_kernel *kernel) {
    parallel_finish(&kernel->reading);
    text_free(&kernel->build_id);
    text_free(&kernel->anchor_name);
    kallsyms_free(&kernel->kallsyms);
}
