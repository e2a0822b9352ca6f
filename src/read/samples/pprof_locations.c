#include "prowl/read/samples/pprof_locations.h"

#include "prowl/base/pattern.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/read/symbolizer.h"

// One byte names a location, and that may hold many inlined frames. Real files stay below ten.
enum { MOST_FRAMES_PER_BYTE = 100 };
enum { LONGEST_BUILD_ID = 64 };

// A table whose rows have ids of the file's choosing.
struct rows {
    struct id_map ids;
    VEC(const void *) messages;
};

// Its frames are `count` items of `frames`. None if it refers to something missing.
struct location {
    size_t first, count;
    size_t dropped; // its innermost frames, up to the outermost one that drop_frames names
};

struct pprof_locations {
    const struct pprof_file *file;
    struct reader *reader;
    struct rows mappings, functions;
    struct id_map ids;
    VEC(struct location) list;
    id_vec frames;
    size_t frames_left;
    size_t pruned_stacks;
};

static void add_row(struct reader *reader, struct rows *rows, uint64_t id, const void *message) {
    if (id_map_intern(&rows->ids, id) == rows->messages.count)
        VEC_PUSH(&rows->messages, message);
    else
        reader_warn(reader, 0, "a mapping or function is defined twice; the first was used");
}

static const void *find_row(const struct rows *rows, uint64_t id) {
    uint32_t row = id_map_find(&rows->ids, id);
    return row >= rows->messages.count ? NULL : rows->messages.items[row];
}

static void rows_free(struct rows *rows) {
    id_map_free(&rows->ids);
    VEC_FREE(&rows->messages);
}

static bool place_on_line(const struct pprof_locations *locations, const Pprof__Line *line, string_id object,
                          struct frame *frame) {
    const Pprof__Function *function = find_row(&locations->functions, line->function);
    string_id name, file;
    if (!function ||
        !pprof_string(locations->file, function->name ? function->name : function->system_name, &name) ||
        !pprof_string(locations->file, function->file, &file))
        return false;
    frame->function = sampling_function(locations->reader->profile, name, object, file);
    frame->file = file;
    frame->line = known_line((int64_t)line->number);
    return true;
}

// The offset in the mapping's file, or 0.
static uint64_t offset_of(const Pprof__Location *location, const Pprof__Mapping *mapping) {
    bool is_mapped =
        mapping && mapping->file && location->address >= mapping->start && location->address < mapping->limit;
    return is_mapped ? location->address - mapping->start + mapping->offset : 0;
}

// The symbolizer's id for a location that has an address but no name, else NO_ID. pprof's addresses are
// inside their call, not after it.
static uint32_t want_name(const struct pprof_locations *locations, struct symbolizer *symbolizer,
                          const Pprof__Location *location) {
    const Pprof__Mapping *mapping = find_row(&locations->mappings, location->mapping);
    uint64_t offset = location->n_lines ? 0 : offset_of(location, mapping);
    if (!offset || !pprof_text(locations->file, mapping->file).length)
        return NO_ID;
    struct span hex = pprof_text(locations->file, mapping->build_id);
    char id[LONGEST_BUILD_ID];
    size_t length = sampling_is_build_id(hex) ? MIN(hex.length / 2, sizeof id) : 0;
    for (size_t i = 0; i < length; i++)
        id[i] = (char)(hex_digit(hex.data[2 * i]) * 16 + hex_digit(hex.data[2 * i + 1]));
    uint32_t object =
        symbolizer_object(symbolizer, pprof_text(locations->file, mapping->file), (struct span){id, length});
    return symbolizer_add(symbolizer, object, offset, false);
}

// Appends to `frames`. False if the location refers to something missing.
static bool add_frames(struct pprof_locations *locations, const Pprof__Location *location) {
    struct profile *profile = locations->reader->profile;
    const Pprof__Mapping *mapping = find_row(&locations->mappings, location->mapping);
    string_id object = 0;
    // Some writers name a mapping and list none. A cut file lacks the strings of those it lists.
    if (mapping && !pprof_string(locations->file, mapping->file, &object))
        return false;
    struct frame frame = {.address = object ? offset_of(location, mapping) : 0};
    if (!location->n_lines) {
        frame.function = sampling_function(profile, 0, object, 0);
        VEC_PUSH(&locations->frames, stacks_frame(&profile->stacks, frame));
    }
    for (; frame.inner_scopes < location->n_lines; frame.inner_scopes++) {
        if (!place_on_line(locations, location->lines[frame.inner_scopes], object, &frame))
            return false;
        VEC_PUSH(&locations->frames, stacks_frame(&profile->stacks, frame));
    }
    return true;
}

static void add_mapping(struct pprof_locations *locations, const Pprof__Mapping *mapping) {
    add_row(locations->reader, &locations->mappings, mapping->id, mapping);
    string_id object;
    struct span id = pprof_text(locations->file, mapping->build_id);
    if (pprof_string(locations->file, mapping->file, &object) && object && sampling_is_build_id(id))
        profile_add_build(locations->reader->profile, object, id);
}

static void add_location(struct pprof_locations *locations, const Pprof__Location *location,
                         struct frame_run named) {
    if (id_map_intern(&locations->ids, location->id) < locations->list.count) {
        reader_warn(locations->reader, 0, "a location is defined twice; the first was used");
        return;
    }
    size_t first = locations->frames.count;
    if (named.count)
        VEC_APPEND(&locations->frames, named.frames, named.count);
    else if (!add_frames(locations, location))
        locations->frames.count = first;
    VEC_PUSH(&locations->list, (struct location){first, locations->frames.count - first, 0});
}

static void add_locations(struct pprof_locations *locations) {
    const Pprof__Profile *message = locations->file->message;
    struct symbolizer *symbolizer = symbolizer_new(locations->reader);
    uint32_t *wanted = alloc_ids(message->n_locations);
    for (size_t i = 0; i < message->n_locations; i++)
        wanted[i] = want_name(locations, symbolizer, message->locations[i]);
    symbolizer_resolve(symbolizer);
    for (size_t i = 0; i < message->n_locations; i++)
        add_location(locations, message->locations[i],
                     wanted[i] == NO_ID ? (struct frame_run){0} : symbolizer_frames(symbolizer, wanted[i]));
    free(wanted);
    symbolizer_free(symbolizer);
}

// As pprof matches it: without parameters, or the dot that PowerPC puts first.
static char *matched_name(struct span name) {
    span_skip(&name, ".");
    struct span rest = name;
    while (rest.length)
        if (span_skip(&rest, "(anonymous namespace)") || span_skip(&rest, "operator()"))
            continue;
        else if (rest.data[0] == '(')
            break;
        else
            rest = span_from(rest, 1);
    return span_copy(span_between(name.data, rest.data));
}

static struct pattern *compile(const struct pprof_file *file, uint64_t index, struct text *error) {
    struct text source = {0};
    text_addf(&source, "^(%s)$", pprof_text(file, index).data);
    struct pattern *pattern = pattern_new_perl(source.data, error);
    text_free(&source);
    return pattern;
}

static bool *find_dropped_functions(const struct profile *profile, const struct pattern *drop,
                                    const struct pattern *keep) {
    bool *dropped = NEW_ARRAY(bool, profile->functions.count);
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        char *name = matched_name(strings_span(&profile->strings, function->name));
        dropped[id] = function->kind != FUNCTION_UNRESOLVED && pattern_matches(drop, name) &&
                      !(keep && pattern_matches(keep, name));
        free(name);
    }
    return dropped;
}

static void mark_dropped(struct pprof_locations *locations) {
    const struct pprof_file *file = locations->file;
    const struct profile *profile = file->reader->profile;
    struct text error = {0};
    bool keeps = pprof_text(file, file->message->keep_frames).length;
    struct pattern *drop = compile(file, file->message->drop_frames, &error),
                   *keep = keeps ? compile(file, file->message->keep_frames, &error) : NULL;
    bool *dropped = error.length ? NULL : find_dropped_functions(profile, drop, keep);
    if (!dropped || pattern_failed(drop, &error) || pattern_failed(keep, &error))
        reader_warn(file->reader, 0, "its drop_frames was not applied: %s", error.data);
    else
        VEC_EACH (struct location, location, &locations->list)
            for (size_t i = 0; i < location->count; i++)
                if (dropped[profile->stacks.frames.items[locations->frames.items[location->first + i]]
                                .function])
                    location->dropped = i + 1;
    free(dropped);
    pattern_free(drop);
    pattern_free(keep);
    text_free(&error);
}

struct pprof_locations *pprof_locations_new(const struct pprof_file *file, size_t size) {
    const Pprof__Profile *message = file->message;
    struct pprof_locations *locations = NEW(struct pprof_locations);
    *locations = (struct pprof_locations){file, file->reader, .frames_left = size * MOST_FRAMES_PER_BYTE};
    for (size_t i = 0; i < message->n_mappings; i++)
        add_mapping(locations, message->mappings[i]);
    for (size_t i = 0; i < message->n_functions; i++)
        add_row(file->reader, &locations->functions, message->functions[i]->id, message->functions[i]);
    add_locations(locations);
    if (pprof_text(file, message->drop_frames).length)
        mark_dropped(locations);
    return locations;
}

// A stack ends before its outermost dropped frame. Those at its root stay, or nothing would be left.
bool pprof_locations_stack(struct pprof_locations *locations, const Pprof__Sample *sample, id_vec *frames) {
    frames->count = 0;
    bool past_root = false, pruned = false;
    for (size_t i = sample->n_locations; i-- > 0 && !pruned;) {
        uint32_t row = id_map_find(&locations->ids, sample->locations[i]);
        if (row >= locations->list.count || !locations->list.items[row].count)
            return false;
        struct location location = locations->list.items[row];
        if (!reader_allows_depth(locations->reader, frames->count + location.count, 0))
            return false;
        if (location.count > locations->frames_left)
            return reader_refuse(locations->reader, 0,
                                 "its stacks hold over %d frames for each byte, which is the limit",
                                 MOST_FRAMES_PER_BYTE);
        locations->frames_left -= location.count;
        past_root |= !location.dropped;
        pruned = past_root && location.dropped;
        size_t dropped = past_root || location.dropped < location.count ? location.dropped : 0;
        for (size_t j = location.count; j-- > dropped;)
            VEC_PUSH(frames, locations->frames.items[location.first + j]);
    }
    id_vec_reverse(frames, 0);
    locations->pruned_stacks += pruned;
    return true;
}

void pprof_locations_finish(struct pprof_locations *locations) {
    if (locations->pruned_stacks)
        reader_note(locations->reader,
                    "its drop_frames cuts %zu of the stacks short; as in pprof, their cost goes to the last "
                    "frame that stays",
                    locations->pruned_stacks);
    rows_free(&locations->mappings);
    rows_free(&locations->functions);
    id_map_free(&locations->ids);
    VEC_FREE(&locations->list);
    VEC_FREE(&locations->frames);
    free(locations);
}
