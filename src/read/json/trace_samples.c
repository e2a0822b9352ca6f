#include "prowl/read/json/trace_samples.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

// The last chunk is written by another thread than the rest, so it may stand before them.
struct chunk {
    int64_t time;
    struct v8_profile part; // its nodes have moved to the profile's tree
};

struct chunked_profile {
    bool opened;
    int64_t start, thread; // an index into the threads
    struct frame_tree tree;
    VEC(struct chunk) chunks;
};

struct frame_sample {
    int64_t thread;
    struct tree_sample sample;
    string_id event; // that `weight` is in; 0 for none
    int64_t weight;
};

static int64_t thread_index(struct trace_samples *samples, const struct trace_event *event) {
    struct trace_thread *thread = trace_threads_find(samples->threads, event->fields.pid, event->fields.tid);
    return thread - samples->threads->list.items;
}

// An id may serve again once its profile is over.
static struct chunked_profile *profile_of(struct trace_samples *samples, const struct trace_event *event,
                                          bool opens) {
    uint64_t identity = hash_mix(hash_span(text_span(&event->id)), (uint64_t)event->fields.pid);
    uint32_t id = id_map_intern(&samples->identities, identity);
    bool is_new = id == samples->latest_profiles.count;
    VEC_RESIZE(&samples->latest_profiles, samples->identities.count);
    uint32_t *latest = &samples->latest_profiles.items[id];
    if (is_new || (opens && samples->profiles.items[*latest].opened)) {
        *latest = (uint32_t)samples->profiles.count;
        VEC_PUSH(&samples->profiles, (struct chunked_profile){.thread = thread_index(samples, event)});
    }
    return &samples->profiles.items[*latest];
}

bool trace_samples_take(struct trace_samples *samples, struct trace_event *event) {
    const struct trace_fields *fields = &event->fields;
    if (fields->phase == 'P' && fields->has_frame) {
        trace_samples_add_sample(samples, event);
        return true;
    }
    struct span name = strings_span(&samples->trace->reader->profile->strings, fields->name);
    bool is_whole = fields->has_profile && span_is(name, "CpuProfile");
    bool opens = is_whole || span_is(name, "Profile");
    if (!opens && !fields->has_profile)
        return span_is(name, "ProfileChunk");
    struct chunked_profile *profile = profile_of(samples, event, opens);
    if (opens) {
        profile->opened = true;
        profile->start = is_whole && event->profile.start ? event->profile.start : fields->time;
        profile->thread = thread_index(samples, event);
    }
    frame_tree_merge(&profile->tree, &event->profile.tree, &event->profile.samples);
    VEC_PUSH(&profile->chunks, (struct chunk){fields->time, event->profile});
    event->profile = (struct v8_profile){0};
    return true;
}

void trace_samples_add_sample(struct trace_samples *samples, const struct trace_event *event) {
    const struct trace_fields *fields = &event->fields;
    if (!trace_event_extend(event, samples->trace, 0))
        return;
    // With a name, the weight is so much of that event; without, so many samples.
    bool has_weight = fields->weight >= 0;
    struct tree_sample sample = {fields->time, has_weight && !fields->name ? fields->weight : 1,
                                 .node = frame_tree_node(&samples->frames, fields->frame)};
    VEC_PUSH(&samples->frame_samples, (struct frame_sample){thread_index(samples, event), sample,
                                                            has_weight ? fields->name : 0, fields->weight});
}

// Hermes writes NAME(URL:LINE:COLUMN).
static void split_name(struct profile *profile, struct span text, struct function *function) {
    struct span place = text, name = span_take_until(&place, '(');
    bool has_place = span_drop_suffix(&place, ")");
    for (int numbers = 0; numbers < 2 && has_place; numbers++) {
        const char *colon = span_find_last(place, ':');
        int64_t number;
        has_place = colon && span_to_integer(span_after(place, colon), &number);
        place.length = has_place ? (size_t)(colon - place.data) : 0;
    }
    name = has_place ? name : text;
    function->name = profile_intern(profile, name.length ? name : SPAN("(anonymous)"));
    function->file = has_place ? script_path(profile, place) : 0;
}

static uint32_t frame_named(struct trace_samples *samples, struct span id) {
    struct profile *profile = samples->trace->reader->profile;
    return id.length ? frame_tree_node(&samples->frames, trace_event_id(profile, id)) : NO_ID;
}

static struct tree_node read_frame(struct trace_samples *samples, struct json *json) {
    struct profile *profile = json->reader->profile;
    struct tree_node node = TREE_NODE_UNDEFINED;
    struct function function = {0};
    uint32_t line = 0;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "name"))
            split_name(profile, json_text(json), &function);
        else if (span_is(key, "parent"))
            node.parent = frame_named(samples, json_text(json));
        else if (span_is(key, "category"))
            node.is_root = span_is(json_text(json), "root");
        else if (span_is(key, "funcLine"))
            function.line = json_position(json, 1);
        else if (span_is(key, "funcColumn"))
            function.column = json_position(json, 1);
        else if (span_is(key, "line"))
            line = json_position(json, 1);
        else
            json_skip(json);
    }
    if (!function.name)
        split_name(profile, SPAN(""), &function);
    // Hermes samples its root while no script runs.
    function.kind = node.is_root ? FUNCTION_IDLE : FUNCTION_PLAIN;
    samples->is_hermes |= node.is_root;
    struct frame frame = {profile_function(profile, function), function.file,
                          .line = line ? line : function.line};
    node.frame = stacks_frame(&profile->stacks, frame);
    return node;
}

void trace_samples_read_frames(struct trace_samples *samples, struct json *json) {
    struct span key;
    for (bool entered = json_enter(json, JSON_OBJECT); entered && json_next_key(json, &key);) {
        uint32_t node = frame_named(samples, key);
        if (node == NO_ID)
            json_skip(json);
        else if (json_enter(json, JSON_OBJECT))
            frame_tree_define(&samples->frames, node, read_frame(samples, json));
    }
}

static void add_to_thread(struct trace_samples *samples, int64_t thread, struct frame_tree *tree,
                          const tree_samples *list, bool is_script) {
    struct reader *reader = samples->trace->reader;
    if (!list->count || reader->refused)
        return;
    extent_include(&samples->trace->extent, list->items[0].time);
    extent_include(&samples->trace->extent, VEC_LAST(list)->time);
    uint32_t part =
        trace_thread_part(samples->threads, &samples->threads->list.items[thread], samples->trace);
    frame_tree_add_samples(tree, reader, part, list->items, list->count,
                           is_script ? reader_event(reader, SPAN("js"), "ns") : NO_ID);
}

static void finish_profile(struct trace_samples *samples, struct chunked_profile *profile) {
    struct reader *reader = samples->trace->reader;
    VEC_SORT_BY(&profile->chunks, struct chunk, time);
    int64_t clock = profile->start;
    if (!profile->opened) {
        reader_warn(reader, 0, "a JavaScript profile lacks its start; its thread and times are guessed");
        clock = profile->chunks.items[0].time;
        VEC_EACH (const int64_t, delta, &profile->chunks.items[0].part.deltas)
            clock = saturated_difference(clock, *delta);
    }
    tree_samples list = {0};
    VEC_EACH (struct chunk, chunk, &profile->chunks) {
        v8_profile_list_samples(&chunk->part, reader, &clock, &list);
        v8_profile_free(&chunk->part);
    }
    add_to_thread(samples, profile->thread, &profile->tree, &list, true);
    VEC_FREE(&list);
    VEC_FREE(&profile->chunks);
    frame_tree_free(&profile->tree);
}

static void add_weight(struct trace_samples *samples, const struct frame_sample *weighted) {
    struct reader *reader = samples->trace->reader;
    struct span name = strings_span(&reader->profile->strings, weighted->event);
    uint32_t event = reader_event(reader, name, "");
    uint32_t part =
        trace_thread_part(samples->threads, &samples->threads->list.items[weighted->thread], samples->trace);
    if (reader->refused || span_is(name, "samples"))
        return;
    reader->profile->events.list.items[event].own_stacks = true;
    uint32_t stack = frame_tree_stack(&samples->frames, reader, weighted->sample.node);
    profile_add_sample(reader->profile, part, event,
                       (struct sample){weighted->sample.time, weighted->weight, .node = stack});
}

void trace_samples_finish(struct trace_samples *samples) {
    VEC_EACH (struct chunked_profile, profile, &samples->profiles)
        finish_profile(samples, profile);
    VEC_SORT_BY(&samples->frame_samples, struct frame_sample, sample.time);
    VEC_SORT_BY(&samples->frame_samples, struct frame_sample, thread);
    tree_samples list = {0};
    VEC_EACH (const struct frame_sample, sample, &samples->frame_samples) {
        VEC_PUSH(&list, sample->sample);
        if (sample->event)
            add_weight(samples, sample);
        if (sample == VEC_LAST(&samples->frame_samples) || sample[1].thread != sample->thread) {
            add_to_thread(samples, sample->thread, &samples->frames, &list, samples->is_hermes);
            list.count = 0;
        }
    }
    VEC_FREE(&list);
    VEC_FREE(&samples->profiles);
    id_map_free(&samples->identities);
    VEC_FREE(&samples->latest_profiles);
    frame_tree_free(&samples->frames);
    VEC_FREE(&samples->frame_samples);
}
