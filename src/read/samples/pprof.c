// pprof's protocol buffer. Its tables refer to each other in any order, so it is read whole.
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/read/samples/wire.h"

#include "pprof.pb-c.h"

#include <errno.h>

enum { FIELD_TYPES = 1, FIELD_STRINGS = 6, LAST_LIKELY_FIELD = 31 };

#define LARGEST_FILE_BYTES ((size_t)1 << 30)
// One byte names a location, and that may hold many inlined frames. Real files stay below ten.
enum { MOST_FRAMES_PER_BYTE = 100 };

// A table whose rows have ids of the file's choosing.
struct rows {
    struct id_map ids;
    VEC(const void *) messages;
};

// Its frames are `count` items of `location_frames`. None if it refers to something missing.
struct location {
    size_t first, count;
};

struct pprof {
    struct sampling sampling;
    const Pprof__Profile *file;
    id_vec strings; // the profile's id for each of the file's
    id_vec events;  // by sample type
    struct rows mappings, functions;
    struct id_map location_ids;
    VEC(struct location) locations;
    id_vec location_frames, stack;
    size_t frames_left;
};

static bool is_sample_type(struct span message) {
    struct wire_field field;
    bool named = false;
    while (message.length) {
        if (wire_take_field(&message, &field) != WIRE_FIELD || field.delimited || field.number > 3)
            return false;
        named |= field.number == 1;
    }
    return named;
}

static bool fits_profile(const struct wire_field *field) {
    if (field->number == FIELD_TYPES)
        return is_sample_type(field->content);
    if (field->number <= FIELD_STRINGS)
        return field->delimited;
    return field->number <= LAST_LIKELY_FIELD;
}

// The fields at the start of a file that are whole and could be a profile's.
struct outline {
    struct span whole;
    size_t count;
    bool has_type;
    bool damaged; // what follows them is not merely cut
};

static struct outline outline_of(struct span bytes) {
    struct outline outline = {.whole = {bytes.data, 0}};
    struct wire_field field;
    enum wire_step step;
    while ((step = wire_take_field(&bytes, &field)) == WIRE_FIELD && fits_profile(&field)) {
        outline.whole = span_between(outline.whole.data, bytes.data);
        outline.has_type |= field.number == FIELD_TYPES;
        outline.count++;
    }
    outline.damaged = step != WIRE_CUT;
    return outline;
}

static bool recognise(struct span head) {
    struct outline outline = outline_of(head);
    if (outline.has_type) // too odd a sequence for chance
        return outline.count > 1;
    // Some writers put the types last, beyond the head.
    return !outline.damaged && head.length >= INPUT_HEAD_BYTES && outline.whole.length > head.length / 2 &&
           memchr(head.data, '\0', outline.whole.length);
}

static void intern_strings(struct pprof *pprof) {
    for (size_t i = 0; i < pprof->file->n_strings; i++) {
        ProtobufCBinaryData bytes = pprof->file->strings[i];
        VEC_PUSH(&pprof->strings, profile_intern(pprof->sampling.reader->profile,
                                                 (struct span){(const char *)bytes.data, bytes.len}));
    }
}

static bool find_string(const struct pprof *pprof, uint64_t index, string_id *string) {
    if (index >= pprof->strings.count)
        return false;
    *string = pprof->strings.items[index];
    return true;
}

static const char *unit_named(struct span name) {
    static const char *const units[][2] = {{"nanoseconds", "ns"},
                                           {"microseconds", "us"},
                                           {"milliseconds", "ms"},
                                           {"seconds", "s"},
                                           {"bytes", "bytes"}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (span_is(name, units[i][0]))
            return units[i][1];
    return "";
}

static uint32_t add_event(struct pprof *pprof, string_id name_id, string_id unit_id) {
    struct reader *reader = pprof->sampling.reader;
    struct span name = strings_span(&reader->profile->strings, name_id);
    const char *unit = unit_named(strings_span(&reader->profile->strings, unit_id));
    uint32_t event = reader_event(reader, name, unit);
    if (id_vec_contains(&pprof->events, event))
        reader_refuse(reader, 0, "has two sample types named \"%.*s\"", SPAN_QUOTE(name));
    VEC_PUSH(&pprof->events, event);
    return event;
}

// Returns the default event, unless the file is refused.
static uint32_t add_events(struct pprof *pprof) {
    struct reader *reader = pprof->sampling.reader;
    string_id preferred = 0, name, unit;
    find_string(pprof, pprof->file->default_type, &preferred);
    uint32_t chosen = NO_ID, last = NO_ID;
    for (size_t i = 0; i < pprof->file->n_types && !reader->refused; i++) {
        const Pprof__Type *type = pprof->file->types[i];
        if (!find_string(pprof, type->name, &name) || !find_string(pprof, type->unit, &unit) || !name)
            break;
        last = add_event(pprof, name, unit);
        if (name == preferred)
            chosen = last;
    }
    if (last == NO_ID || pprof->events.count < pprof->file->n_types)
        reader_refuse(reader, 0, "is a pprof profile without its table of names; it is cut or damaged");
    return chosen != NO_ID ? chosen : last;
}

static void add_row(struct pprof *pprof, struct rows *rows, uint64_t id, const void *message) {
    if (id_map_intern(&rows->ids, id) == rows->messages.count)
        VEC_PUSH(&rows->messages, message);
    else
        reader_warn(pprof->sampling.reader, 0, "a mapping or function is defined twice; the first was used");
}

static const void *find_row(const struct rows *rows, uint64_t id) {
    uint32_t row = id_map_find(&rows->ids, id);
    return row == NO_ID ? NULL : rows->messages.items[row];
}

static void rows_free(struct rows *rows) {
    id_map_free(&rows->ids);
    VEC_FREE(&rows->messages);
}

static bool place_on_line(struct pprof *pprof, const Pprof__Line *line, string_id object,
                          struct frame *frame) {
    struct profile *profile = pprof->sampling.reader->profile;
    const Pprof__Function *function = find_row(&pprof->functions, line->function);
    string_id name, file;
    if (!function || !find_string(pprof, function->name ? function->name : function->system_name, &name) ||
        !find_string(pprof, function->file, &file))
        return false;
    frame->function = sampling_function(profile, name, object, file);
    frame->file = file;
    frame->line = known_line((int64_t)line->number);
    return true;
}

// Appends to `location_frames`. False if the location refers to something missing.
static bool add_frames(struct pprof *pprof, const Pprof__Location *location) {
    struct profile *profile = pprof->sampling.reader->profile;
    const Pprof__Mapping *mapping = find_row(&pprof->mappings, location->mapping);
    string_id object = 0;
    // Some writers name a mapping and list none. A cut file lacks the strings of those it lists.
    if (mapping && !find_string(pprof, mapping->file, &object))
        return false;
    struct frame frame = {0};
    if (mapping && object && location->address >= mapping->start && location->address < mapping->limit)
        frame.address = location->address - mapping->start + mapping->offset;
    if (!location->n_lines) {
        frame.function = sampling_function(profile, 0, object, 0);
        VEC_PUSH(&pprof->location_frames, stacks_frame(&profile->stacks, frame));
    }
    for (size_t i = 0; i < location->n_lines; i++) {
        if (!place_on_line(pprof, location->lines[i], object, &frame))
            return false;
        VEC_PUSH(&pprof->location_frames, stacks_frame(&profile->stacks, frame));
    }
    return true;
}

static void index_tables(struct pprof *pprof) {
    const Pprof__Profile *file = pprof->file;
    for (size_t i = 0; i < file->n_mappings; i++)
        add_row(pprof, &pprof->mappings, file->mappings[i]->id, file->mappings[i]);
    for (size_t i = 0; i < file->n_functions; i++)
        add_row(pprof, &pprof->functions, file->functions[i]->id, file->functions[i]);
    for (size_t i = 0; i < file->n_locations; i++) {
        if (id_map_intern(&pprof->location_ids, file->locations[i]->id) < pprof->locations.count) {
            reader_warn(pprof->sampling.reader, 0, "a location is defined twice; the first was used");
            continue;
        }
        size_t first = pprof->location_frames.count;
        if (!add_frames(pprof, file->locations[i]))
            pprof->location_frames.count = first;
        VEC_PUSH(&pprof->locations, (struct location){first, pprof->location_frames.count - first});
    }
}

static bool collect_stack(struct pprof *pprof, const Pprof__Sample *sample) {
    pprof->stack.count = 0;
    for (size_t i = 0; i < sample->n_locations; i++) {
        uint32_t row = id_map_find(&pprof->location_ids, sample->locations[i]);
        if (row >= pprof->locations.count || !pprof->locations.items[row].count)
            return false;
        struct location location = pprof->locations.items[row];
        if (!reader_allows_depth(pprof->sampling.reader, pprof->stack.count + location.count, 0))
            return false;
        if (location.count > pprof->frames_left)
            return reader_refuse(pprof->sampling.reader, 0,
                                 "its stacks hold over %d frames for each byte, which is the limit",
                                 MOST_FRAMES_PER_BYTE);
        pprof->frames_left -= location.count;
        for (size_t j = 0; j < location.count; j++)
            VEC_PUSH(&pprof->stack, pprof->location_frames.items[location.first + j]);
    }
    return true;
}

static void add_samples(struct pprof *pprof) {
    struct sampling *sampling = &pprof->sampling;
    struct reader *reader = sampling->reader;
    uint32_t count_event = reader_event(reader, SPAN("samples"), "");
    bool file_counts = id_vec_contains(&pprof->events, count_event);
    uint32_t part = pprof->file->n_samples ? NO_ID : sampling_thread(sampling, -1, -1, SPAN(""));
    for (size_t i = 0; i < pprof->file->n_samples && !reader->refused; i++) {
        const Pprof__Sample *sample = pprof->file->samples[i];
        if (sample->n_values != pprof->events.count || !collect_stack(pprof, sample)) {
            if (!reader->refused)
                reader_warn(reader, 0,
                            "a sample lacks a value, location or name, so the file is cut or "
                            "damaged; the sample was skipped");
            continue;
        }
        if (part == NO_ID && (part = sampling_thread(sampling, -1, -1, SPAN(""))) == NO_ID)
            return;
        uint32_t node = sampling_stack(sampling, pprof->stack.items, pprof->stack.count);
        for (size_t type = 0; type < sample->n_values; type++)
            if (sample->values[type])
                profile_add_sample(reader->profile, part, pprof->events.items[type],
                                   (struct sample){.weight = sample->values[type], .node = node});
        if (!file_counts)
            profile_add_sample(reader->profile, part, count_event,
                               (struct sample){.weight = 1, .node = node});
    }
}

static void add_profile(struct reader *reader, const Pprof__Profile *file, size_t size) {
    struct pprof pprof = {
        .sampling = {.reader = reader}, .file = file, .frames_left = size * MOST_FRAMES_PER_BYTE};
    intern_strings(&pprof);
    uint32_t main_event = add_events(&pprof);
    if (!reader->refused) {
        index_tables(&pprof);
        add_samples(&pprof);
    }
    sampling_finish(&pprof.sampling, main_event);
    rows_free(&pprof.mappings);
    rows_free(&pprof.functions);
    id_map_free(&pprof.location_ids);
    VEC_FREE(&pprof.strings);
    VEC_FREE(&pprof.events);
    VEC_FREE(&pprof.locations);
    VEC_FREE(&pprof.location_frames);
    VEC_FREE(&pprof.stack);
}

static void decode(struct reader *reader, struct span bytes) {
    struct outline outline = outline_of(bytes);
    struct span whole = outline.whole;
    errno = 0;
    Pprof__Profile *file = pprof__profile__unpack(NULL, whole.length, (const uint8_t *)whole.data);
    if (!file)
        alloc_check_errno();
    if (!file || (file->n_strings && file->strings[0].len))
        reader_refuse(reader, 0, "is a damaged pprof profile");
    else
        add_profile(reader, file, whole.length);
    if (whole.length < bytes.length && !reader->refused)
        reader_warn(reader, 0, "is %s at byte %zu; what comes before was read",
                    outline.damaged ? "damaged" : "cut", whole.length);
    pprof__profile__free_unpacked(file, NULL);
}

static void read_pprof(struct reader *reader) {
    byte_vec bytes = {0};
    input_read_up_to(reader->input, &bytes, LARGEST_FILE_BYTES + 1);
    if (bytes.count > LARGEST_FILE_BYTES)
        reader_refuse(reader, 0, "is larger than %zu GiB, which is the limit for pprof",
                      LARGEST_FILE_BYTES >> 30);
    else
        decode(reader, (struct span){bytes.items, bytes.count});
    VEC_FREE(&bytes);
}

const struct format pprof_format = {"pprof", .recognise = recognise, .read = read_pprof};
