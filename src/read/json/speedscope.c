// speedscope's own format: shared frames, and profiles that are sampled or evented.
#include "prowl/read/json/formats.h"
#include "prowl/read/json/speedscope_profile.h"
#include "prowl/read/json/v8_profile.h"

static uint32_t frame_of(struct profile *profile, struct function function) {
    if (!function.name)
        function.name = profile_intern(profile, SPAN("[unknown]"));
    if (!function.file && span_is(strings_span(&profile->strings, function.name), "(idle)"))
        function.kind = FUNCTION_IDLE;
    return profile_function_frame(profile, profile_function(profile, function));
}

static struct function read_function(struct json *json) {
    struct profile *profile = json->reader->profile;
    struct function function = {0};
    if (!json_enter(json, JSON_OBJECT))
        return function;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "name"))
            function.name = profile_intern(profile, json_text(json));
        else if (span_is(key, "file"))
            function.file = script_path(profile, json_text(json));
        else if (span_is(key, "line"))
            function.line = json_position(json, 1);
        else if (span_is(key, "col"))
            function.column = json_position(json, 1);
        else
            json_skip(json);
    }
    return function;
}

static void read_frames(struct json *json, id_vec *frames) {
    if (!json_enter(json, JSON_ARRAY))
        return;
    while (json_next_item(json)) {
        struct function function = read_function(json);
        if (!json->stopped)
            VEC_PUSH(frames, frame_of(json->reader->profile, function));
    }
}

static void read_shared(struct json *json, id_vec *frames) {
    if (!json_enter(json, JSON_OBJECT))
        return;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "frames"))
            read_frames(json, frames);
        else
            json_skip(json);
    }
}

static void read_profiles(struct drafts *drafts) {
    struct json *json = drafts->json;
    for (bool listed = json_enter_list(json, "profiles"); listed && json_next_item(json);) {
        if (json_enter(json, JSON_OBJECT))
            speedscope_read_profile(drafts);
        else if (!json->stopped)
            reader_warn(json->reader, json->line, "a profile is not an object; skipped it");
    }
}

// By draft: its stack node.
static uint32_t *resolve_drafts(struct reader *reader, const struct drafts *drafts, const id_vec *frames) {
    uint32_t *nodes = NEW_ARRAY(uint32_t, drafts->list.count + 1);
    nodes[0] = STACK_ROOT;
    for (size_t i = 0; i < drafts->list.count; i++) {
        struct draft draft = drafts->list.items[i];
        bool is_listed = draft.frame < frames->count;
        if (!is_listed && draft.frame != DRAFT_EMPTY)
            reader_warn(reader, 0, "a stack names a frame that is not in the file; shown as [unknown]");
        uint32_t frame =
            is_listed ? frames->items[draft.frame] : frame_of(reader->profile, (struct function){0});
        nodes[i + 1] = stacks_push(&reader->profile->stacks, nodes[draft.parent], frame);
    }
    return nodes;
}

static void finish_parts(struct reader *reader, const struct drafts *drafts, const id_vec *frames) {
    struct profile *profile = reader->profile;
    uint32_t *nodes = resolve_drafts(reader, drafts, frames);
    VEC(size_t) untimed = {0};
    for (size_t part = profile->first.part; part < profile->parts.count; part++) {
        VEC_EACH (struct series, series, &profile->parts.items[part].series)
            VEC_EACH (struct sample, sample, &series->samples)
                sample->node = nodes[sample->node];
        if (!profile->parts.items[part].timed)
            VEC_PUSH(&untimed, part);
    }
    // Setting the clock marks every part as timed, even one that counts bytes.
    profile_set_clock(profile, drafts->extent.origin, drafts->extent.end);
    VEC_EACH (const size_t, part, &untimed)
        profile->parts.items[*part].timed = false;
    VEC_FREE(&untimed);
    free(nodes);
}

void speedscope_read(struct json *json) {
    struct reader *reader = json->reader;
    struct drafts drafts = {.json = json};
    id_vec frames = {0};
    json_enter(json, JSON_OBJECT);
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "shared"))
            read_shared(json, &frames);
        else if (span_is(key, "profiles"))
            read_profiles(&drafts);
        else if (span_is(key, "exporter"))
            profile_recording(reader->profile)->lines_are_frames =
                span_starts_with(json_text(json), "py-spy");
        else
            json_skip(json);
    }
    if (!reader->refused)
        finish_parts(reader, &drafts, &frames);
    VEC_FREE(&frames);
    id_map_free(&drafts.index);
    VEC_FREE(&drafts.list);
}

static bool recognise(struct span head) {
    return json_dialect_of(head) == DIALECT_SPEEDSCOPE;
}

const struct format speedscope_format = {"speedscope", .recognise = recognise, .read = json_read_documents};
