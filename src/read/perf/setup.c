#include "prowl/read/perf/setup.h"

#include <inttypes.h>
#include <sys/utsname.h>

// Without a stated size, a shorter id is padded with zeros.
static struct span take_build_id(struct cursor *body, uint16_t misc) {
    enum { FIELD_BYTES = 24, STEP = 4 };
    struct span id = cursor_bytes(body, FIELD_BYTES);
    if (!id.length)
        return id;
    bool has_size = misc & MISC_BUILD_ID_HAS_SIZE;
    id.length = has_size ? MIN((unsigned char)id.data[BUILD_ID_BYTES], BUILD_ID_BYTES) : BUILD_ID_BYTES;
    while (!has_size && id.length && memcmp(span_end(id) - STEP, "\0\0\0\0", STEP) == 0)
        id.length -= STEP;
    return id;
}

static bool add_build_id(struct perf_setup *setup, uint16_t misc, struct cursor body) {
    cursor_u32(&body); // the machine
    string_id id = strings_intern(&setup->names, take_build_id(&body, misc));
    string_id path = strings_intern(&setup->names, cursor_string(&body));
    unsigned mode = misc & PERF_RECORD_MISC_CPUMODE_MASK;
    if (!id || mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
        return !body.failed;
    VEC_RESIZE(&setup->build_ids, strings_count(&setup->names));
    string_id *known = &setup->build_ids.items[path];
    if (*known && *known != id)
        reader_warn(setup->reader, 0,
                    "several builds of %.200s ran, and all were taken for the first; `perf record "
                    "--buildid-mmap` keeps them apart",
                    strings_get(&setup->names, path));
    else
        *known = id;
    return true;
}

static bool read_build_ids(struct perf_setup *setup, struct cursor bytes) {
    while (bytes.rest.length) {
        cursor_u32(&bytes);
        uint16_t misc = cursor_u16(&bytes);
        uint64_t size = cursor_u16(&bytes);
        struct span body = cursor_bytes(&bytes, size - sizeof(struct perf_event_header));
        if (!add_build_id(setup, misc, cursor_over(&bytes, body)))
            return false;
    }
    return true;
}

static bool read_command(struct perf_setup *setup, struct cursor bytes) {
    struct text command = {0};
    for (uint32_t left = cursor_u32(&bytes); left && !bytes.failed; left--) {
        text_add_span(&command, cursor_padded_string(&bytes));
        text_add_char(&command, ' ');
    }
    struct profile *profile = setup->reader->profile;
    profile_recording(profile)->command = profile_intern(profile, span_trim(text_span(&command)));
    text_free(&command);
    return !bytes.failed;
}

static bool read_event_names(struct perf_setup *setup, struct cursor bytes) {
    uint32_t count = cursor_u32(&bytes), attribute_bytes = cursor_u32(&bytes);
    for (uint32_t i = 0; i < count && !bytes.failed; i++) {
        cursor_bytes(&bytes, attribute_bytes);
        uint32_t id_count = cursor_u32(&bytes);
        struct span name = cursor_padded_string(&bytes);
        struct cursor ids = cursor_over(&bytes, cursor_array(&bytes, id_count, sizeof(uint64_t)));
        uint32_t attribute = id_count ? perf_attributes_with_id(&setup->attributes, cursor_u64(&ids)) : i;
        perf_attributes_name(&setup->attributes, attribute, name);
    }
    return !bytes.failed;
}

// Of simpleperf's keys, one has a line "NAME,TYPE,CONFIG" for each event.
static void read_meta_info(struct perf_setup *setup, struct cursor bytes) {
    setup->is_simpleperf = true;
    while (bytes.rest.length) {
        struct span key = cursor_string(&bytes), value = cursor_string(&bytes);
        for (uint32_t i = 0; span_is(key, "event_type_info") && value.length; i++) {
            struct span line = span_take_line(&value);
            perf_attributes_name(&setup->attributes, i, span_take_until(&line, ','));
        }
    }
}

static bool read_name(struct perf_setup *setup, struct cursor bytes, string_id *name) {
    *name = strings_intern(&setup->names, cursor_padded_string(&bytes));
    return !bytes.failed;
}

static bool read_feature(struct perf_setup *setup, uint64_t feature, struct cursor bytes) {
    switch (feature) {
    case FEATURE_TRACING_DATA:
        return tracepoints_read(&setup->tracepoints, bytes);
    case FEATURE_BUILD_IDS:
        return read_build_ids(setup, bytes);
    case FEATURE_HOST:
        return read_name(setup, bytes, &setup->host);
    case FEATURE_RELEASE:
        return read_name(setup, bytes, &setup->release);
    case FEATURE_ARCHITECTURE:
        return read_name(setup, bytes, &setup->architecture);
    case FEATURE_COMMAND:
        return read_command(setup, bytes);
    case FEATURE_EVENT_NAMES:
        return read_event_names(setup, bytes);
    case FEATURE_PACKED_SYMBOLS:
    case FEATURE_PROTOBUF_SYMBOLS:
        setup->is_simpleperf = true;
        return embedded_files_read(&setup->embedded, bytes, feature == FEATURE_PROTOBUF_SYMBOLS);
    case FEATURE_META_INFO:
        read_meta_info(setup, bytes);
        return true;
    default:
        return true;
    }
}

void perf_setup_add_feature(struct perf_setup *setup, uint64_t feature, struct cursor bytes) {
    if (bytes.rest.length && !read_feature(setup, feature, bytes))
        reader_warn(setup->reader, 0, "section %" PRIu64 " of the header is damaged, so names may be missing",
                    feature);
}

static const char *hardware_trace_name(uint32_t type) {
    static const char *const names[] = {"a hardware trace",   "an Intel PT trace",
                                        "an Intel BTS trace", "an Arm CoreSight trace",
                                        "an Arm SPE trace",   "an s390 CPUM-SF trace"};
    return names[type < COUNT_OF(names) ? type : 0];
}

static void update_event(struct perf_setup *setup, struct cursor body) {
    enum { UPDATE_NAME = 2 };
    uint64_t what = cursor_u64(&body);
    uint32_t attribute = perf_attributes_with_id(&setup->attributes, cursor_u64(&body));
    if (what == UPDATE_NAME)
        perf_attributes_name(&setup->attributes, attribute, cursor_string(&body));
}

static void add_event_ids(struct perf_setup *setup, struct cursor body) {
    for (uint64_t left = cursor_u64(&body); left && !body.failed; left--) {
        uint64_t attribute = cursor_u64(&body);
        perf_attributes_add_ids(&setup->attributes, attribute,
                                cursor_over(&body, cursor_bytes(&body, sizeof(uint64_t))));
    }
}

void perf_setup_add_record(struct perf_setup *setup, struct perf_record record) {
    struct cursor *body = &record.body;
    if (record.type == RECORD_ATTRIBUTE) {
        if (perf_attributes_add(&setup->attributes, body))
            perf_attributes_add_ids(&setup->attributes, setup->attributes.list.count - 1, *body);
    } else if (record.type == RECORD_FEATURE) {
        uint64_t feature = cursor_u64(body);
        perf_setup_add_feature(setup, feature, *body);
    } else if (record.type == RECORD_TRACING_DATA || record.type == RECORD_SIMPLEPERF_TRACING_DATA) {
        perf_setup_add_feature(setup, FEATURE_TRACING_DATA, *body);
    } else if (record.type == RECORD_BUILD_ID) {
        add_build_id(setup, record.misc, *body);
    } else if (record.type == RECORD_EVENT_UPDATE) {
        update_event(setup, *body);
    } else if (record.type == RECORD_EVENT_IDS) {
        add_event_ids(setup, *body);
    } else if (record.type == RECORD_KALLSYMS) {
        text_add_span(&setup->kallsyms, cursor_padded_string(body));
    } else if (record.type == RECORD_AUX_TRACE_INFO) {
        setup->hardware_trace = hardware_trace_name(cursor_u32(body));
    } else if (record.type == RECORD_STAT) {
        setup->has_counts = true;
    }
}

struct span perf_setup_build_id(const struct perf_setup *setup, struct span path) {
    string_id id = strings_find(&setup->names, path);
    return strings_span(&setup->names, id < setup->build_ids.count ? setup->build_ids.items[id] : 0);
}

const struct tracepoint *perf_setup_tracepoint(const struct perf_setup *setup,
                                               const struct perf_attribute *attribute) {
    return attribute->type == PERF_TYPE_TRACEPOINT ? tracepoints_find(&setup->tracepoints, attribute->config)
                                                   : NULL;
}

void perf_setup_event_name(const struct perf_setup *setup, uint32_t attribute, struct text *name) {
    const struct perf_attribute *event = &setup->attributes.list.items[attribute];
    const struct tracepoint *tracepoint = perf_setup_tracepoint(setup, event);
    if (event->name.length)
        text_add_span(name, text_span(&event->name));
    else if (tracepoint)
        text_add_span(name, tracepoint->name);
    else
        perf_attribute_describe(event, name);
}

bool perf_setup_is_foreign(const struct perf_setup *setup) {
    struct utsname here = {0};
    uname(&here);
    return (setup->host && !span_is(strings_span(&setup->names, setup->host), here.nodename)) ||
           (setup->release && !span_is(strings_span(&setup->names, setup->release), here.release));
}

void perf_setup_free(struct perf_setup *setup) {
    perf_attributes_free(&setup->attributes);
    tracepoints_free(&setup->tracepoints);
    strings_free(&setup->names);
    VEC_FREE(&setup->build_ids);
    embedded_files_free(&setup->embedded);
    text_free(&setup->kallsyms);
}
