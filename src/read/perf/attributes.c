#include "prowl/read/perf/attributes.h"

#include <inttypes.h>

enum { FLAG_INHERIT = 1, FLAG_FREQUENCY = 10, FLAG_SAMPLE_ID_ALL = 18, FLAG_CONTEXT_SWITCH = 26 };

// The flags are bit-fields, which a big-endian machine fills from the top of each byte.
static bool has_flag(struct span flags, int flag, bool swapped) {
    bool big_endian = swapped != (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__);
    return (unsigned char)flags.data[flag / 8] >> (big_endian ? 7 - flag % 8 : flag % 8) & 1;
}

bool perf_attributes_add(struct perf_attributes *attributes, struct cursor *bytes) {
    struct perf_attribute attribute = {.type = cursor_u32(bytes)};
    uint32_t size = cursor_u32(bytes);
    size = MAX(size, PERF_ATTR_SIZE_VER0); // the first version left it zero
    struct cursor fields = cursor_over(bytes, cursor_bytes(bytes, size - 2 * sizeof(uint32_t)));
    if (bytes->failed)
        return false;
    attribute.config = cursor_u64(&fields);
    attribute.period = cursor_u64(&fields);
    attribute.sample_type = cursor_u64(&fields);
    attribute.read_format = cursor_u64(&fields);
    struct span flags = cursor_bytes(&fields, sizeof(uint64_t));
    cursor_array(&fields, 3, sizeof(uint64_t)); // wake-ups and breakpoints
    attribute.branch_type = cursor_u64(&fields);
    attribute.user_registers = cursor_u64(&fields);
    attribute.is_inherited = has_flag(flags, FLAG_INHERIT, bytes->swapped);
    attribute.has_trailer = has_flag(flags, FLAG_SAMPLE_ID_ALL, bytes->swapped);
    attribute.records_switches = has_flag(flags, FLAG_CONTEXT_SWITCH, bytes->swapped);
    if (has_flag(flags, FLAG_FREQUENCY, bytes->swapped))
        attribute.period = 0;
    VEC_PUSH(&attributes->list, attribute);
    return true;
}

void perf_attributes_add_ids(struct perf_attributes *attributes, uint64_t attribute, struct cursor ids) {
    while (attribute < attributes->list.count && ids.rest.length >= sizeof(uint64_t))
        if (id_map_intern(&attributes->ids, cursor_u64(&ids)) == attributes->owners.count)
            VEC_PUSH(&attributes->owners, (uint32_t)attribute);
}

uint32_t perf_attributes_with_id(const struct perf_attributes *attributes, uint64_t id) {
    uint32_t known = id_map_find(&attributes->ids, id);
    return known == NO_ID ? NO_ID : attributes->owners.items[known];
}

void perf_attributes_name(struct perf_attributes *attributes, uint32_t attribute, struct span name) {
    if (attribute >= attributes->list.count)
        return;
    text_clear(&attributes->list.items[attribute].name);
    text_add_span(&attributes->list.items[attribute].name, name);
}

void perf_attributes_free(struct perf_attributes *attributes) {
    VEC_EACH (struct perf_attribute, attribute, &attributes->list)
        text_free(&attribute->name);
    VEC_FREE(&attributes->list);
    id_map_free(&attributes->ids);
    VEC_FREE(&attributes->owners);
}

void perf_attribute_describe(const struct perf_attribute *attribute, struct text *name) {
    static const char *const hardware[] = {
        "cycles",        "instructions", "cache-references",        "cache-misses",           "branches",
        "branch-misses", "bus-cycles",   "stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles"};
    static const char *const software[] = {
        "cpu-clock",    "task-clock",   "page-faults",      "context-switches", "cpu-migrations",
        "minor-faults", "major-faults", "alignment-faults", "emulation-faults", "dummy"};
    uint32_t counter = (uint32_t)attribute->config; // the upper half picks a kind of core
    if (attribute->type == PERF_TYPE_HARDWARE && counter < COUNT_OF(hardware))
        text_add(name, hardware[counter]);
    else if (attribute->type == PERF_TYPE_SOFTWARE && attribute->config < COUNT_OF(software))
        text_add(name, software[attribute->config]);
    else if (attribute->type == PERF_TYPE_TRACEPOINT)
        text_addf(name, "tracepoint-%" PRIu64, attribute->config);
    else if (attribute->type == PERF_TYPE_RAW)
        text_addf(name, "r%" PRIx64, attribute->config);
    else
        text_addf(name, "event-%" PRIu32 "-%" PRIx64, attribute->type, attribute->config);
}
