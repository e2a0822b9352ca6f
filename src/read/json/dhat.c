// The output of Valgrind's DHAT and of Rust's dhat crate: counts for each stack, and then the frames' names.
#include "prowl/read/heap/valgrind_frame.h"
#include "prowl/read/json/formats.h"
#include "prowl/read/samples/sampling.h"

static const struct count {
    const char *key, *event, *unit;
    const char *ad_hoc_event; // in the mode where the program itself says what it counts
} counts[] = {
    {"gb", "peak", "bytes", NULL},         {"eb", "leaked", "bytes", NULL},
    {"tb", "allocated", "bytes", "units"}, {"tbk", "allocations", "", "events"},
    {"rb", "read", "bytes", NULL},         {"wb", "written", "bytes", NULL},
};

// DHAT's word for a stack.
struct program_point {
    int64_t values[COUNT_OF(counts)];
    size_t frames_end;
};

struct dhat {
    struct sampling sampling;
    struct json *json;
    bool is_copy, is_ad_hoc;
    int64_t pid;
    bool has[COUNT_OF(counts)];
    VEC(struct program_point) points;
    id_vec frames; // of each point in turn, innermost first; indexes into `scopes`
    VEC(struct named_scope) scopes;
};

static void read_point_member(struct dhat *dhat, struct program_point *point, struct span key) {
    struct json *json = dhat->json;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        if (span_is(key, counts[i].key)) {
            dhat->has[i] = true;
            if (!json_number(json, 0, &point->values[i]) && !json->stopped)
                reader_warn(json->reader, json->line, "a count is not a usable number; taken as 0");
            return;
        }
    }
    if (!span_is(key, "fs"))
        json_skip(json);
    else
        for (bool listed = json_enter(json, JSON_ARRAY); listed && json_next_item(json);)
            VEC_PUSH(&dhat->frames, json_position(json, 0) - 1);
}

static void read_point(struct dhat *dhat) {
    struct program_point point = {0};
    if (!json_enter(dhat->json, JSON_OBJECT) && !dhat->json->stopped) {
        reader_warn(dhat->json->reader, dhat->json->line, "a program point is not an object; skipped it");
        return;
    }
    for (struct span key; json_next_key(dhat->json, &key);)
        read_point_member(dhat, &point, key);
    point.frames_end = dhat->frames.count;
    if (!dhat->json->stopped)
        VEC_PUSH(&dhat->points, point);
}

static void read_scope(struct dhat *dhat) {
    struct profile *profile = dhat->json->reader->profile;
    struct span text = json_text(dhat->json);
    struct valgrind_frame frame;
    if (!valgrind_frame_parse(text, &frame))
        frame.name = text;
    if (!dhat->json->stopped)
        VEC_PUSH(&dhat->scopes, (struct named_scope){profile_intern(profile, frame.name),
                                                     profile_intern(profile, frame.object),
                                                     profile_intern(profile, frame.file), frame.line});
}

static void read_member(struct dhat *dhat, struct span key) {
    struct json *json = dhat->json;
    struct profile *profile = json->reader->profile;
    if (span_is(key, "dhatFileVersion")) {
        struct span version = json_text(json);
        if (!span_is(version, "2") && !json->stopped)
            reader_refuse(
                json->reader, json->line,
                "is a DHAT file of version \"%.*s\"; prowl reads version 2, which Valgrind writes since 3.17",
                SPAN_QUOTE(version));
    } else if (span_is(key, "mode")) {
        struct span mode = json_text(json);
        dhat->is_copy = span_is(mode, "copy");
        dhat->is_ad_hoc = span_ends_with(mode, "ad-hoc");
    } else if (span_is(key, "cmd")) {
        profile_recording(profile)->command = profile_intern(profile, json_text(json));
    } else if (span_is(key, "pid")) {
        json_number(json, 0, &dhat->pid);
    } else if (span_is(key, "pps")) {
        for (bool listed = json_enter_list(json, "pps"); listed && json_next_item(json);)
            read_point(dhat);
    } else if (span_is(key, "ftbl")) {
        for (bool listed = json_enter_list(json, "ftbl"); listed && json_next_item(json);)
            read_scope(dhat);
    } else {
        json_skip(json);
    }
}

// Whether a frame is of the tool's own stand-in for malloc or memcpy.
static bool is_replacement(const struct profile *profile, const struct named_scope *scope) {
    struct span name = strings_span(&profile->strings, scope->name);
    return span_starts_with(span_basename(strings_span(&profile->strings, scope->object)), "vgpreload_") ||
           span_starts_with(span_basename(strings_span(&profile->strings, scope->file)), "vg_replace_") ||
           span_starts_with(name, "<dhat::Alloc as ") || span_starts_with(name, "__rg_") ||
           span_starts_with(name, "__rust_alloc") || span_starts_with(name, "__rust_realloc") ||
           span_starts_with(name, "__rustc::");
}

static void add_points(struct dhat *dhat, const uint32_t *events, uint32_t part) {
    struct reader *reader = dhat->sampling.reader;
    uint32_t unknown = (uint32_t)dhat->scopes.count;
    VEC_PUSH(&dhat->scopes, (struct named_scope){0});
    uint32_t *frames = sampling_scope_frames(reader->profile, dhat->scopes.items, dhat->scopes.count);
    bool *replaces = NEW_ARRAY(bool, dhat->scopes.count);
    for (size_t i = 0; i < dhat->scopes.count; i++)
        replaces[i] = is_replacement(reader->profile, &dhat->scopes.items[i]);
    id_vec stack = {0};
    size_t next = 0;
    VEC_EACH (const struct program_point, point, &dhat->points) {
        for (stack.count = 0; next < point->frames_end; next++) {
            uint32_t scope = MIN(dhat->frames.items[next], unknown);
            if (scope == unknown)
                reader_warn(reader, 0, "a stack names a frame that is not in the file; shown as [unknown]");
            if (stack.count || !replaces[scope])
                VEC_PUSH(&stack, frames[scope]);
        }
        if (!reader_allows_depth(reader, stack.count, 0))
            break;
        struct sample sample = {.node = sampling_stack(&dhat->sampling, stack.items, stack.count)};
        for (size_t i = 0; i < COUNT_OF(counts); i++) {
            sample.weight = point->values[i];
            if (events[i] != NO_ID && (sample.weight || point == dhat->points.items))
                profile_add_sample(reader->profile, part, events[i], sample);
        }
    }
    VEC_FREE(&stack);
    free(replaces);
    free(frames);
}

void dhat_read(struct json *json) {
    struct reader *reader = json->reader;
    struct dhat dhat = {{.reader = reader}, json, .pid = -1};
    json_enter(json, JSON_OBJECT);
    for (struct span key; !reader->refused && json_next_key(json, &key);)
        read_member(&dhat, key);
    uint32_t events[COUNT_OF(counts)], first = NO_ID;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        const char *name = dhat.is_ad_hoc ? counts[i].ad_hoc_event : counts[i].event;
        events[i] = dhat.has[i] && name
                        ? reader_event(reader, span_of(name), dhat.is_ad_hoc ? "" : counts[i].unit)
                        : NO_ID;
        first = first == NO_ID ? events[i] : first;
    }
    if (dhat.is_copy)
        reader_note(reader, "is of DHAT's copy mode, so `allocated` is the bytes that were copied, and "
                            "`allocations` the copies");
    uint32_t part = first != NO_ID ? sampling_thread(&dhat.sampling, -1, dhat.pid, SPAN("")) : NO_ID;
    if (part != NO_ID)
        add_points(&dhat, events, part);
    // Or every C++ program would get a hint at missing symbols, for the pool in libstdc++.
    dhat.sampling.has_stacks = false;
    sampling_finish(&dhat.sampling, first);
    VEC_FREE(&dhat.points);
    VEC_FREE(&dhat.frames);
    VEC_FREE(&dhat.scopes);
}

static bool recognise(struct span head) {
    return json_dialect_of(head) == DIALECT_DHAT;
}

const struct format dhat_format = {"DHAT", .recognise = recognise, .read = json_read_documents};
