#include "prowl/read/perf/fields.h"

enum { WORD = sizeof(uint64_t) };

#define TRAILER_FIELDS                                                                                       \
    (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU |         \
     PERF_SAMPLE_IDENTIFIER)

static size_t bytes_of(uint64_t fields) {
    return (size_t)__builtin_popcountll(fields) * WORD;
}

static uint64_t take_if(struct cursor *body, uint64_t is_there) {
    return is_there ? cursor_u64(body) : 0;
}

static void skip_to_last(struct cursor *body, size_t bytes) {
    cursor_bytes(body, body->rest.length - MIN(bytes, body->rest.length));
}

// All attributes of a recording have the id in the same place, so the first one tells where.
static uint32_t find_attribute(const struct perf_attributes *attributes, const struct perf_record *record) {
    if (attributes->list.count == 1)
        return 0;
    uint64_t type = attributes->list.items[0].sample_type;
    struct cursor body = record->body;
    if (record->type != PERF_RECORD_SAMPLE) {
        uint64_t after = type & PERF_SAMPLE_IDENTIFIER ? 0 : type & (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU);
        skip_to_last(&body, bytes_of(after) + WORD);
    } else if (!(type & PERF_SAMPLE_IDENTIFIER)) {
        cursor_bytes(
            &body, bytes_of(type & (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)));
    }
    if (!(type & (PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_ID)))
        return record->type == PERF_RECORD_SAMPLE ? NO_ID : 0;
    uint64_t id = cursor_u64(&body);
    uint32_t attribute = perf_attributes_with_id(attributes, id);
    return attribute == NO_ID && (!id || record->type != PERF_RECORD_SAMPLE) ? 0 : attribute;
}

ALWAYS_INLINE void take_stamp(struct cursor *body, uint64_t type, struct perf_stamp *stamp) {
    if (type & PERF_SAMPLE_TID) {
        stamp->pid = (int32_t)cursor_u32(body);
        stamp->tid = (int32_t)cursor_u32(body);
    }
    stamp->time = take_if(body, type & PERF_SAMPLE_TIME);
    take_if(body, type & PERF_SAMPLE_ADDR);
    take_if(body, type & PERF_SAMPLE_ID);
    take_if(body, type & PERF_SAMPLE_STREAM_ID);
    if (type & PERF_SAMPLE_CPU) {
        stamp->cpu = (int32_t)cursor_u32(body);
        cursor_u32(body);
    }
}

struct perf_stamp perf_stamp_parse(const struct perf_attributes *attributes,
                                   const struct perf_record *record) {
    struct perf_stamp stamp = {find_attribute(attributes, record), -1, -1, -1, 0};
    const struct perf_attribute *attribute =
        &attributes->list.items[stamp.attribute == NO_ID ? 0 : stamp.attribute];
    struct cursor body = record->body;
    uint64_t type = attribute->sample_type;
    if (record->type == PERF_RECORD_SAMPLE) {
        take_if(&body, type & PERF_SAMPLE_IDENTIFIER);
        take_if(&body, type & PERF_SAMPLE_IP);
    } else {
        type = attribute->has_trailer ? type & TRAILER_FIELDS : 0;
        skip_to_last(&body, bytes_of(type));
    }
    take_stamp(&body, type, &stamp);
    return stamp;
}

static void take_counts(struct cursor *body, uint64_t format, struct perf_sample *sample) {
    size_t times = bytes_of(format & (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING));
    uint64_t count = 1;
    if (format & PERF_FORMAT_GROUP) {
        count = cursor_u64(body);
        cursor_bytes(body, times);
        times = 0;
    }
    sample->count_id_offset = WORD + times;
    sample->count_bytes = WORD + times + bytes_of(format & (PERF_FORMAT_ID | READ_FORMAT_LOST));
    struct span counts = cursor_array(body, count, sample->count_bytes);
    if (format & PERF_FORMAT_ID)
        sample->counts = counts;
}

static void take_branches(struct cursor *body, uint64_t branch_type, struct perf_sample *sample) {
    uint64_t count = cursor_u64(body);
    take_if(body, branch_type & BRANCHES_HAVE_INDEX);
    struct span branches = cursor_array(body, count, BRANCH_BYTES);
    if (branch_type & BRANCHES_HAVE_COUNTERS)
        cursor_array(body, count, WORD);
    if (branch_type & PERF_SAMPLE_BRANCH_CALL_STACK)
        sample->calls = branches;
}

static void take_user_state(struct cursor *body, const struct perf_attribute *attribute,
                            struct perf_sample *sample) {
    sample->register_abi = take_if(body, attribute->sample_type & PERF_SAMPLE_REGS_USER);
    if (sample->register_abi) {
        sample->register_mask = attribute->user_registers;
        sample->registers = cursor_bytes(body, bytes_of(sample->register_mask));
    }
    sample->stack = cursor_bytes(body, take_if(body, attribute->sample_type & PERF_SAMPLE_STACK_USER));
    uint64_t valid = take_if(body, sample->stack.length);
    sample->stack.length = (size_t)MIN(valid, sample->stack.length);
}

bool perf_sample_parse(const struct perf_attributes *attributes, const struct perf_record *record,
                       struct perf_sample *sample) {
    struct cursor body = record->body;
    *sample = (struct perf_sample){.stamp = {find_attribute(attributes, record), -1, -1, -1, 0},
                                   .mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK,
                                   .swapped = body.swapped};
    if (sample->stamp.attribute == NO_ID)
        return false;
    const struct perf_attribute *attribute = &attributes->list.items[sample->stamp.attribute];
    uint64_t type = attribute->sample_type;
    take_if(&body, type & PERF_SAMPLE_IDENTIFIER);
    sample->ip = take_if(&body, type & PERF_SAMPLE_IP);
    take_stamp(&body, type, &sample->stamp);
    sample->period = type & PERF_SAMPLE_PERIOD ? cursor_u64(&body) : attribute->period;
    if (type & PERF_SAMPLE_READ)
        take_counts(&body, attribute->read_format, sample);
    if (type & PERF_SAMPLE_CALLCHAIN)
        sample->chain = cursor_array(&body, cursor_u64(&body), WORD);
    if (type & PERF_SAMPLE_RAW)
        sample->raw = cursor_bytes(&body, cursor_u32(&body));
    if (type & PERF_SAMPLE_BRANCH_STACK)
        take_branches(&body, attribute->branch_type, sample);
    take_user_state(&body, attribute, sample);
    return !body.failed;
}

bool perf_sample_unwrap(struct perf_sample *sample) {
    struct cursor raw = {.rest = sample->raw, .swapped = sample->swapped};
    *sample = (struct perf_sample){.stamp = sample->stamp, .swapped = sample->swapped};
    sample->stamp.pid = (int32_t)cursor_u32(&raw);
    sample->stamp.tid = (int32_t)cursor_u32(&raw);
    sample->period = cursor_u64(&raw);
    sample->chain = cursor_array(&raw, cursor_u64(&raw), WORD);
    return !raw.failed;
}
