// Java Flight Recorder's files, from the JDK or async-profiler: a row of chunks, read one at a time. Only the
// records of the table below are decoded, so the environment and the properties never reach the profile.
#include "prowl/base/checked.h"
#include "prowl/read/runtimes/formats.h"
#include "prowl/read/runtimes/jfr_names.h"
#include "prowl/read/sequel.h"

#include <inttypes.h>

#define SIGNATURE "FLR\0"
#define SECOND INT64_C(1000000000)
enum { HEADER_BYTES = 68 };

// The events come first, the one that opens by default before the others.
enum measure {
    SAMPLES,
    CPU,
    WALL,
    NATIVE,
    ALLOCATED,
    LOCK,
    WAIT,
    PARK,
    SLEEP,
    LIVE,
    MALLOC,
    NATIVE_LOCK,
    EVENT_COUNT,
    HEAP_USED = EVENT_COUNT,
    LOST,
};

static const struct {
    const char *name, *unit, *description;
} events[EVENT_COUNT] = {
    [SAMPLES] = {"samples", "", "Execution samples"},
    [CPU] = {"cpu", "ns", "CPU time"},
    [WALL] = {"wall", "", "Samples of threads, running or not"},
    [NATIVE] = {"native", "", "Samples in native methods, busy or not"},
    [ALLOCATED] = {"allocated", "bytes", "Allocated on the heap, from samples"},
    [LOCK] = {"lock", "ns", "Blocked at synchronized code"},
    [WAIT] = {"wait", "ns", "In Object.wait"},
    [PARK] = {"park", "ns", "Parked at a Lock, a queue or a Future"},
    [SLEEP] = {"sleep", "ns", "In Thread.sleep"},
    [LIVE] = {"live", "bytes", "Sampled objects that were alive at the end"},
    [MALLOC] = {"malloc", "bytes", "Allocated by native code"},
    [NATIVE_LOCK] = {"native_lock", "ns", "Blocked at a lock in native code"},
};

struct record_kind {
    const char *type;
    enum measure measure;
    enum jfr_role weight; // JFR_UNUSED for 1
};

// The first three are samples of the same allocations.
enum { ALLOCATION_SAMPLE, IN_NEW_TLAB, OUTSIDE_TLAB };

static const struct record_kind kinds[] = {
    [ALLOCATION_SAMPLE] = {"jdk.ObjectAllocationSample", ALLOCATED, JFR_AMOUNT},
    [IN_NEW_TLAB] = {"jdk.ObjectAllocationInNewTLAB", ALLOCATED, JFR_AMOUNT},
    [OUTSIDE_TLAB] = {"jdk.ObjectAllocationOutsideTLAB", ALLOCATED, JFR_OBJECT_SIZE},
    {"jdk.ExecutionSample", SAMPLES, JFR_UNUSED},
    {"jdk.CPUTimeSample", CPU, JFR_DURATION},
    {"jdk.CPUTimeSamplesLost", LOST, JFR_AMOUNT},
    {"jdk.NativeMethodSample", NATIVE, JFR_UNUSED},
    {"jdk.JavaMonitorEnter", LOCK, JFR_DURATION},
    {"jdk.JavaMonitorWait", WAIT, JFR_DURATION},
    {"jdk.ThreadPark", PARK, JFR_DURATION},
    {"jdk.ThreadSleep", SLEEP, JFR_DURATION},
    {"jdk.GCHeapSummary", HEAP_USED, JFR_AMOUNT},
    {"profiler.WallClockSample", WALL, JFR_AMOUNT},
    {"profiler.LiveObject", LIVE, JFR_OBJECT_SIZE},
    {"profiler.Malloc", MALLOC, JFR_AMOUNT},
    {"profiler.NativeLock", NATIVE_LOCK, JFR_DURATION},
};

struct header {
    unsigned major, minor;
    uint64_t size, metadata_offset;
    int64_t start, duration, start_ticks, ticks_per_second;
    bool is_unfinished, packs_numbers;
};

struct jfr {
    struct jfr_names names;
    struct reader *reader;
    struct header header; // of the last chunk
    uint64_t offset;      // of that chunk in its file
    byte_vec bytes;
    bool has_event[EVENT_COUNT], has_allocation_samples, has_both_allocations;
    uint32_t heap_track;
    int64_t lost;
};

static bool recognise(struct span head) {
    return head.length >= 4 && span_equals((struct span){head.data, 4}, SPAN(SIGNATURE));
}

static bool parse_header(struct span bytes, struct header *header) {
    struct cursor cursor = {bytes, .swapped = __BYTE_ORDER__ != __ORDER_BIG_ENDIAN__};
    cursor_bytes(&cursor, 4);
    header->major = cursor_u16(&cursor);
    header->minor = cursor_u16(&cursor);
    header->size = cursor_u64(&cursor);
    cursor_u64(&cursor);
    header->metadata_offset = cursor_u64(&cursor);
    header->start = (int64_t)cursor_u64(&cursor);
    header->duration = (int64_t)cursor_u64(&cursor);
    header->start_ticks = (int64_t)cursor_u64(&cursor);
    header->ticks_per_second = (int64_t)cursor_u64(&cursor);
    uint32_t flags = cursor_u32(&cursor);
    header->is_unfinished = flags >> 24 || !header->metadata_offset;
    header->packs_numbers = flags & 1;
    return recognise(bytes) && !cursor.failed;
}

// Records

// Rounds towards zero, and saturates.
static int64_t nanoseconds_of(const struct header *header, int64_t ticks) {
    int64_t rate = header->ticks_per_second;
    if (rate == SECOND)
        return ticks;
    return saturated_sum(checked_multiply(ticks / rate, SECOND, &(bool){false}),
                         ticks % rate * SECOND / rate);
}

static void add_heap_point(struct jfr *jfr, int64_t time, int64_t bytes) {
    struct profile *profile = jfr->reader->profile;
    if (jfr->heap_track == NO_ID)
        jfr->heap_track = profile_add_track(profile, TRACK_COUNTER, SPAN("Heap used"), NO_ID);
    struct track *track = &profile->tracks.items[jfr->heap_track];
    track->unit = COUNTER_BYTES;
    VEC_PUSH(&track->points, (struct counter_point){time, (double)bytes});
}

// Until `name_events`, a series has its measure in place of an event.
static bool add_record(struct jfr *jfr, const struct record_kind *kind, const struct jfr_object *record) {
    const struct header *header = &jfr->header;
    int64_t ticks = saturated_difference(record->values[JFR_TIME], header->start_ticks),
            time = saturated_sum(header->start, nanoseconds_of(header, ticks)),
            weight = kind->weight ? record->values[kind->weight] : 1;
    if (kind->weight == JFR_DURATION)
        weight = nanoseconds_of(header, weight);
    else if (!weight && kind->measure == ALLOCATED)
        weight = record->values[JFR_OBJECT_SIZE];
    if (!time_is_within_limit(time) || weight < 0 || weight == INT64_MAX)
        return false;
    extent_include(&jfr->names.sampling.extent, time);
    if (kind->measure == HEAP_USED) {
        add_heap_point(jfr, time, weight);
    } else if (kind->measure == LOST) {
        jfr->lost = saturated_sum(jfr->lost, weight);
    } else {
        uint32_t part = jfr_part(&jfr->names, record), node = jfr_stack(&jfr->names, record);
        if (part != NO_ID)
            profile_add_sample(jfr->reader->profile, part, kind->measure,
                               (struct sample){time, weight, node, jfr_labels(&jfr->names, record)});
        jfr->has_event[kind->measure] = true;
    }
    return true;
}

// By type: its row of `kinds`, or NO_ID.
static uint32_t *find_kinds(struct jfr *jfr, const struct id_map *recorded) {
    const struct jfr_chunk *chunk = &jfr->names.chunk;
    uint32_t *rows = alloc_ids(chunk->types.count);
    for (uint32_t row = 0; row < COUNT_OF(kinds); row++) {
        const struct jfr_type *type = jfr_find_type(chunk, kinds[row].type);
        if (!type || id_map_find(recorded, chunk->type_ids.keys[type - chunk->types.items]) == NO_ID)
            continue;
        if (jfr->has_allocation_samples && (row == IN_NEW_TLAB || row == OUTSIDE_TLAB))
            jfr->has_both_allocations = true;
        else
            rows[type - chunk->types.items] = row;
        jfr->has_allocation_samples |= row == ALLOCATION_SAMPLE;
    }
    return rows;
}

static uint64_t offset_in_file(const struct jfr *jfr, const char *at) {
    return jfr->offset + HEADER_BYTES + (uint64_t)(at - jfr->names.chunk.bytes.data);
}

static void read_records(struct jfr *jfr, const struct id_map *recorded) {
    const struct jfr_chunk *chunk = &jfr->names.chunk;
    uint32_t *rows = find_kinds(jfr, recorded);
    jfr_make_stacks(&jfr->names);
    // Records of one kind have the same fields, so none of these needs clearing.
    struct jfr_object objects[COUNT_OF(kinds)] = {0};
    struct jfr_record record;
    for (struct span rest = chunk->bytes; !jfr->reader->refused && jfr_take_record(&rest, &record);) {
        uint32_t type = id_map_find(&chunk->type_ids, record.type_id);
        if (record.type_id <= JFR_CHECKPOINT || type == NO_ID || rows[type] == NO_ID)
            continue;
        struct jfr_object *object = &objects[rows[type]];
        object->type = &chunk->types.items[type];
        jfr_take_object(chunk, &record.fields, object);
        if (record.fields.failed || !add_record(jfr, &kinds[rows[type]], object)) {
            reader_warn(jfr->reader, 0, "the record before byte %" PRIu64 " is damaged; it was skipped",
                        offset_in_file(jfr, rest.data));
            sampling_skip(&jfr->names.sampling, 1, NO_ID, 0);
        }
    }
    free(rows);
}

// Chunks

// Types and constants may follow the records that use them, so a first pass finds those.
struct survey {
    struct cursor metadata; // the last, which repeats the others
    VEC(struct cursor) checkpoints;
    struct id_map recorded; // the ids of the types that have records
    size_t whole_bytes;     // of records
    size_t flushed_bytes;   // of records whose constants are all there
};

static struct survey survey_chunk(struct span bytes) {
    struct survey survey = {.metadata.rest = SPAN("")};
    struct jfr_record record;
    for (struct span rest = bytes; jfr_take_record(&rest, &record);) {
        survey.whole_bytes = bytes.length - rest.length;
        id_map_intern(&survey.recorded, record.type_id);
        if (record.type_id == JFR_METADATA)
            survey.metadata = record.fields;
        if (record.type_id != JFR_CHECKPOINT)
            continue;
        VEC_PUSH(&survey.checkpoints, record.fields);
        if (survey.metadata.rest.length && jfr_ends_flush(record.fields))
            survey.flushed_bytes = survey.whole_bytes;
    }
    return survey;
}

static void read_chunk(struct jfr *jfr, struct span bytes) {
    struct survey survey = survey_chunk(bytes);
    struct jfr_chunk *chunk = &jfr->names.chunk;
    *chunk = (struct jfr_chunk){.bytes = bytes};
    uint64_t stated = jfr->header.size - HEADER_BYTES;
    if (survey.whole_bytes < stated) {
        reader_warn(jfr->reader, 0,
                    "is cut or damaged at byte %" PRIu64
                    "; events get their names only once a second, so %.0f%% of that chunk could be kept",
                    offset_in_file(jfr, bytes.data + survey.whole_bytes),
                    100.0 * (double)survey.flushed_bytes / (double)stated);
        chunk->bytes.length = survey.flushed_bytes;
    }
    bool is_sound = !chunk->bytes.length || jfr_read_types(chunk, survey.metadata);
    VEC_EACH (const struct cursor, checkpoint, &survey.checkpoints)
        if (is_sound && checkpoint->rest.data < span_end(chunk->bytes))
            is_sound = jfr_read_constants(chunk, *checkpoint);
    if (is_sound)
        read_records(jfr, &survey.recorded);
    else
        reader_warn(jfr->reader, 0,
                    "the types or constants of the chunk at byte %" PRIu64 " are damaged; it was left out",
                    jfr->offset);
    jfr_chunk_free(chunk);
    VEC_FREE(&survey.checkpoints);
    id_map_free(&survey.recorded);
}

static struct span read_bytes(struct jfr *jfr, uint64_t most) {
    input_read_up_to(jfr->reader->input, &jfr->bytes, (size_t)MIN(most, SIZE_MAX));
    return (struct span){jfr->bytes.items, jfr->bytes.count};
}

// False if no chunk can follow.
static bool take_chunk(struct jfr *jfr) {
    struct reader *reader = jfr->reader;
    struct span bytes = read_bytes(jfr, HEADER_BYTES);
    struct header *header = &jfr->header;
    // The JVM writes on past the size that the header of an unfinished chunk gives.
    if (!bytes.length || (header->is_unfinished && !recognise(bytes)))
        return false;
    bool is_header = parse_header(bytes, header);
    if (is_header && (header->major != 2 || (!header->packs_numbers && !header->is_unfinished)))
        return reader_refuse(reader, 0,
                             "is a flight recording of version %u.%u%s, which prowl can't read; record with "
                             "OpenJDK 8u262 or later, or with async-profiler",
                             header->major, header->minor,
                             header->major == 2 ? " without packed integers" : "");
    if (is_header && !header->metadata_offset) {
        reader_warn(reader, 0,
                    "the chunk at byte %" PRIu64 " was never finished, so it has no names and was left out; "
                    "stop the recording first, or use `jcmd PID JFR.dump filename=app.jfr`",
                    jfr->offset);
        return false;
    }
    if (!is_header || header->size <= HEADER_BYTES || header->ticks_per_second < 1 ||
        header->ticks_per_second > INT64_MAX / SECOND) {
        reader_warn(reader, 0,
                    "is cut or damaged at byte %" PRIu64
                    ", where a chunk should start; the rest was left out",
                    jfr->offset);
        return false;
    }
    read_chunk(jfr, read_bytes(jfr, header->size - HEADER_BYTES));
    jfr->offset += header->size;
    if (header->is_unfinished)
        reader_warn(reader, 0, "the JVM is still recording, or was killed; its last second or so is missing");
    return !reader->refused;
}

// A JVM's repository has a file for each chunk, and each starts just when the one before it ends.
// Up to JDK 13 the file of the last stays empty until that is finished.
static bool continues(struct span head, const void *context) {
    const struct header *last = context;
    struct header next;
    return !head.length || (parse_header(head, &next) && last->duration &&
                            next.start == saturated_sum(last->start, last->duration));
}

// Only now is it known which events there are.
static void name_events(struct jfr *jfr) {
    struct profile *profile = jfr->reader->profile;
    uint32_t ids[EVENT_COUNT];
    bool has_earlier = false;
    for (size_t i = 0; i < EVENT_COUNT; i++) {
        ids[i] =
            jfr->has_event[i] ? reader_event(jfr->reader, span_of(events[i].name), events[i].unit) : NO_ID;
        if (ids[i] == NO_ID)
            continue;
        events_describe(&profile->events, ids[i], span_of(events[i].description));
        profile->events.list.items[ids[i]].snapshot |= i == LIVE;
        profile->events.list.items[ids[i]].aside |= has_earlier || i > NATIVE;
        profile_suggest_event(profile, ids[i]);
        has_earlier = true;
    }
    for (size_t part = profile->first.part; part < profile->parts.count; part++)
        VEC_EACH (struct series, series, &profile->parts.items[part].series)
            series->event = ids[series->event];
}

static void read_jfr(struct reader *reader) {
    struct jfr jfr = {.names.sampling.reader = reader, .reader = reader, .heap_track = NO_ID};
    do {
        for (jfr.offset = 0; take_chunk(&jfr);)
            continue;
        if (span_ends_with(span_of(reader->name), ".part") && !input_head(reader->input).length)
            reader_warn(reader, 0,
                        "is empty, as the JVM is still recording or was killed; the last chunk is missing");
    } while (!reader->refused && sequel_open(reader, continues, &jfr.header));
    VEC_FREE(&jfr.bytes);
    name_events(&jfr);
    const struct extent *extent = &jfr.names.sampling.extent;
    if (extent->known)
        profile_set_clock(reader->profile, extent->origin, extent->end);
    if (jfr.has_both_allocations)
        reader_note(reader, "allocations are counted from %s, and not again from the TLAB events",
                    kinds[ALLOCATION_SAMPLE].type);
    if (jfr.lost)
        reader_warn(reader, 0, "the JVM lost %" PRId64 " samples of CPU time, so `cpu` is too low", jfr.lost);
    jfr_names_finish(&jfr.names);
}

const struct format jfr_format = {"JFR", .recognise = recognise, .read = read_jfr};
