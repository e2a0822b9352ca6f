#include "prowl/read/live/preamble.h"

#include "prowl/read/live/proc.h"
#include "prowl/read/perf/address_space.h"
#include "prowl/read/perf/kernel.h"
#include "prowl/read/perf/mapped_file.h"

#include <limits.h>
#include <sys/mman.h>
#include <sys/utsname.h>

enum { WORD = sizeof(uint64_t), MOST_STRING_BYTES = PATH_MAX - WORD };
// A file's header is followed by the attribute, and by where its ids are.
enum { ENTRY_BYTES = PERF_ATTR_SIZE_VER5 + 2 * WORD, DATA_OFFSET = FILE_HEADER_BYTES + ENTRY_BYTES };

static void put(byte_vec *out, const void *bytes, size_t size) {
    VEC_APPEND(out, bytes, size);
}

static void put_u32(byte_vec *out, uint32_t value) {
    put(out, &value, sizeof value);
}

static void put_u64(byte_vec *out, uint64_t value) {
    put(out, &value, sizeof value);
}

static size_t padded_size(struct span string) {
    return (MIN(string.length, MOST_STRING_BYTES) / WORD + 1) * WORD;
}

static void put_string(byte_vec *out, struct span string) {
    size_t end = out->count + padded_size(string);
    put(out, string.data, MIN(string.length, MOST_STRING_BYTES));
    VEC_RESIZE(out, end);
}

static size_t begin_record(byte_vec *out, uint32_t type, unsigned misc) {
    size_t start = out->count;
    put(out, &(struct perf_event_header){type, (uint16_t)misc, 0}, sizeof(struct perf_event_header));
    return start;
}

static void end_record(byte_vec *out, size_t start) {
    VEC_RESIZE(out, (out->count + WORD - 1) / WORD * WORD);
    uint16_t size = (uint16_t)(out->count - start);
    memcpy(out->items + start + offsetof(struct perf_event_header, size), &size, sizeof size);
}

// The kernel's records end in a thread, a time and a CPU. Time 0 is before the recording.
static void end_kernel_record(byte_vec *out, size_t start) {
    VEC_RESIZE(out, out->count + 3 * (size_t)WORD);
    end_record(out, start);
}

static void add_string_feature(byte_vec *out, enum feature feature, struct span string) {
    size_t start = begin_record(out, RECORD_FEATURE, 0);
    put_u64(out, feature);
    if (feature == FEATURE_COMMAND)
        put_u32(out, 1);
    put_u32(out, (uint32_t)padded_size(string));
    put_string(out, string);
    end_record(out, start);
}

// An older perf refuses a longer attribute than it knows, and no later field is set.
static void put_attribute(byte_vec *out, struct perf_event_attr attribute) {
    attribute.size = PERF_ATTR_SIZE_VER5;
    put(out, &attribute, attribute.size);
}

void preamble_add_file_header(byte_vec *out, const struct perf_event_attr *attribute, uint64_t size) {
    const uint64_t header[FILE_HEADER_BYTES / WORD] = {PERF_MAGIC,        FILE_HEADER_BYTES, ENTRY_BYTES,
                                                       FILE_HEADER_BYTES, ENTRY_BYTES,       DATA_OFFSET,
                                                       size - DATA_OFFSET};
    put(out, header, sizeof header);
    put_attribute(out, *attribute);
    VEC_RESIZE(out, DATA_OFFSET);
}

void preamble_add_header(byte_vec *out, const struct perf_event_attr *attribute, struct span command) {
    put_u64(out, PERF_MAGIC);
    put_u64(out, PIPE_HEADER_BYTES);
    size_t start = begin_record(out, RECORD_ATTRIBUTE, 0);
    put_attribute(out, *attribute);
    end_record(out, start);
    while (out->count < DATA_OFFSET)
        end_record(out, begin_record(out, RECORD_FINISHED_ROUND, 0));
    struct utsname machine = {0};
    uname(&machine);
    add_string_feature(out, FEATURE_HOST, span_of(machine.nodename));
    add_string_feature(out, FEATURE_RELEASE, span_of(machine.release));
    add_string_feature(out, FEATURE_ARCHITECTURE, span_of(machine.machine));
    add_string_feature(out, FEATURE_COMMAND, command);
}

struct sampled_thread {
    uint32_t pid, tid;
};

struct listed_mapping {
    uint32_t pid;
    unsigned misc;
    uint64_t start, end, offset;
    struct span path;
    struct text build_id; // raw
};

// Frees the build id.
static void add_mapping(byte_vec *out, struct listed_mapping *mapping) {
    char identity[4 + BUILD_ID_BYTES] = {(char)MIN(mapping->build_id.length, BUILD_ID_BYTES)};
    memcpy(identity + 4, text_string(&mapping->build_id), (size_t)identity[0]);
    text_free(&mapping->build_id);
    size_t start =
        begin_record(out, PERF_RECORD_MMAP2, mapping->misc | (identity[0] ? MISC_MAP_HAS_BUILD_ID : 0));
    put_u32(out, mapping->pid);
    put_u32(out, mapping->pid);
    put_u64(out, mapping->start);
    put_u64(out, mapping->end - mapping->start);
    put_u64(out, mapping->offset);
    put(out, identity, sizeof identity);
    put_u32(out, mapping->misc & PERF_RECORD_MISC_MMAP_DATA ? PROT_READ : PROT_READ | PROT_EXEC);
    put_u32(out, MAP_PRIVATE);
    put_string(out, mapping->path);
    end_kernel_record(out, start);
}

static void add_kernel_image(byte_vec *out) {
    struct listed_mapping image = {.pid = UINT32_MAX, .misc = PERF_RECORD_MISC_KERNEL};
    FILE *file = fopen("/proc/kallsyms", "re");
    for (char text[PATH_MAX]; file && !image.end && fgets(text, sizeof text, file);) {
        struct kallsyms_line line;
        if (!kallsyms_line_parse(span_of(text), &line))
            continue;
        if (span_is(line.name, "_stext"))
            image.start = image.offset = line.address;
        else if (span_is(line.name, "_etext"))
            image.end = line.address;
    }
    if (file)
        fclose(file);
    image.path = SPAN(KERNEL_OBJECT "_stext");
    kernel_build_id(SPAN(""), &image.build_id);
    add_mapping(out, &image);
}

// "NAME SIZE USERS DEPENDENCIES STATE ADDRESS"
static void add_module(byte_vec *out, struct span line) {
    struct text name = {0};
    struct span word = span_take_word(&line);
    text_addf(&name, "[%.*s]", SPAN_QUOTE(word));
    struct listed_mapping module = {
        .pid = UINT32_MAX, .misc = PERF_RECORD_MISC_KERNEL, .path = text_span(&name)};
    int64_t size = 0;
    span_to_integer(span_take_word(&line), &size);
    while ((word = span_take_word(&line)).length)
        if (span_skip(&word, "0x"))
            span_take_hex(&word, &module.start);
    module.end = module.start + (uint64_t)size;
    if (module.start) {
        kernel_build_id(module.path, &module.build_id);
        add_mapping(out, &module);
    }
    text_free(&name);
}

void preamble_add_kernel(byte_vec *out) {
    add_kernel_image(out);
    FILE *file = fopen("/proc/modules", "re");
    if (!file)
        return;
    for (char line[PATH_MAX]; fgets(line, sizeof line, file);)
        add_module(out, span_of(line));
    fclose(file);
}

static void find_build_id(uint32_t tid, struct listed_mapping *mapping) {
    struct text found = {0};
    char *path = span_copy(mapping->path);
    if (mapped_file_find((int32_t)tid, mapping->start, mapping->end, path, &found))
        mapped_file_build_id(found.data, &mapping->build_id);
    free(path);
    text_free(&found);
}

static void add_listed_mapping(byte_vec *out, struct sampled_thread thread, struct span line,
                               bool wants_data) {
    struct maps_line listed;
    if (!maps_line_parse(line, &listed))
        return;
    struct listed_mapping mapping = {.pid = thread.pid,
                                     .misc = PERF_RECORD_MISC_USER,
                                     .start = listed.mapping.start,
                                     .end = listed.mapping.end,
                                     .offset = listed.mapping.offset,
                                     .path = listed.path};
    bool is_file = span_starts_with(mapping.path, "/");
    if (!listed.is_code && !(wants_data && is_file))
        return;
    if (!listed.is_code)
        mapping.misc |= PERF_RECORD_MISC_MMAP_DATA;
    else if (is_file)
        find_build_id(thread.tid, &mapping);
    else if (!mapping.path.length)
        mapping.path = SPAN("//anon");
    add_mapping(out, &mapping);
}

// False if it has none.
static bool add_mappings(byte_vec *out, struct sampled_thread thread, bool wants_data) {
    char line[2 * PATH_MAX];
    snprintf(line, sizeof line, "/proc/%u/maps", thread.tid);
    FILE *file = fopen(line, "re");
    if (!file)
        return false;
    size_t before = out->count;
    while (fgets(line, sizeof line, file))
        add_listed_mapping(out, thread, span_of(line), wants_data);
    fclose(file);
    return out->count > before;
}

static void add_process(byte_vec *out, uint32_t pid, bool wants_data) {
    struct text name = {0};
    id_vec tids = {0};
    proc_threads(pid, &tids);
    bool is_mapped = false; // a first thread that has ended shows no mappings
    VEC_EACH (const uint32_t, tid, &tids) {
        proc_status(*tid, "Name", &name);
        size_t start = begin_record(out, PERF_RECORD_COMM, 0);
        put_u32(out, pid);
        put_u32(out, *tid);
        put_string(out, text_span(&name));
        end_kernel_record(out, start);
        is_mapped = is_mapped || add_mappings(out, (struct sampled_thread){pid, *tid}, wants_data);
    }
    VEC_FREE(&tids);
    text_free(&name);
}

void preamble_add_processes(byte_vec *out, const id_vec *pids, bool wants_data) {
    VEC_EACH (const uint32_t, pid, pids)
        add_process(out, *pid, wants_data);
}
