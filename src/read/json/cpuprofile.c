// V8's .cpuprofile: a call tree, and the node and time of each sample.
#include "prowl/base/checked.h"
#include "prowl/base/limits.h"
#include "prowl/read/json/formats.h"
#include "prowl/read/json/json.h"

#include <inttypes.h>

enum { MICROSECONDS = 3 };

struct node {
    uint32_t parent; // NO_ID for none
    uint32_t frame;  // NO_ID for "(root)"
    uint32_t stack;  // NO_ID until it is worked out
    uint32_t depth;
    bool defined, visited;
};

struct cpuprofile {
    struct reader *reader;
    struct json *json;
    struct id_map ids;
    VEC(struct node) nodes; // beside `ids`
    id_vec samples;         // nodes; NO_ID for what is not an id
    VEC(int64_t) deltas;
    id_vec scratch;
};

// Consumes an id, and gives its node, which may be defined later. NO_ID if it is not a number.
static uint32_t read_node_id(struct cpuprofile *file) {
    int64_t id;
    if (!json_number(file->json, 0, &id))
        return NO_ID;
    uint32_t node = id_map_intern(&file->ids, (uint64_t)id);
    if (node == file->nodes.count)
        VEC_PUSH(&file->nodes, (struct node){.parent = NO_ID, .frame = NO_ID, .stack = NO_ID});
    return node;
}

static void read_node_ids(struct cpuprofile *file, id_vec *nodes) {
    if (json_enter(file->json, JSON_ARRAY))
        while (json_next_item(file->json))
            VEC_PUSH(nodes, read_node_id(file));
}

// V8 counts lines and columns from 0, and writes -1 for none.
static uint32_t read_position(struct json *json) {
    int64_t position = -1;
    json_number(json, 0, &position);
    return position >= 0 && position < UINT32_MAX ? (uint32_t)position + 1 : 0;
}

static string_id anonymous_name(struct profile *profile, struct function function) {
    struct text name = {0};
    if (function.file)
        text_addf(&name, "(anonymous %s:%" PRIu32 ")",
                  span_basename(strings_span(&profile->strings, function.file)).data, function.line);
    string_id id = profile_intern(profile, function.file ? text_span(&name) : SPAN("(anonymous)"));
    text_free(&name);
    return id;
}

static struct function read_call_frame(struct json *json) {
    struct profile *profile = json->reader->profile;
    struct function function = {0};
    struct span key;
    if (!json_enter(json, JSON_OBJECT))
        return function;
    while (json_next_key(json, &key)) {
        if (span_is(key, "functionName")) {
            function.name = profile_intern(profile, json_text(json));
        } else if (span_is(key, "url")) {
            struct span url = json_text(json);
            span_skip(&url, "file://");
            function.file = profile_intern(profile, url);
        } else if (span_is(key, "lineNumber")) {
            function.line = read_position(json);
        } else if (span_is(key, "columnNumber")) {
            function.column = read_position(json);
        } else {
            json_skip(json);
        }
    }
    return function;
}

static uint32_t frame_of(struct profile *profile, struct function function) {
    if (!function.name)
        function.name = anonymous_name(profile, function);
    if (!function.file && span_is(strings_span(&profile->strings, function.name), "(root)"))
        return NO_ID;
    return profile_function_frame(profile, profile_function(profile, function));
}

static void read_node(struct cpuprofile *file) {
    struct json *json = file->json;
    uint64_t line = json->line;
    uint32_t id = NO_ID, parent = NO_ID;
    struct function function = {0};
    id_vec *children = &file->scratch;
    children->count = 0;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "id"))
            id = read_node_id(file);
        else if (span_is(key, "parent"))
            parent = read_node_id(file);
        else if (span_is(key, "children"))
            read_node_ids(file, children);
        else if (span_is(key, "callFrame"))
            function = read_call_frame(json);
        else
            json_skip(json);
    }
    if (json->stopped)
        return;
    if (id == NO_ID || file->nodes.items[id].defined) {
        reader_warn(file->reader, line, "a node has no id of its own; skipped it");
        return;
    }
    struct node *node = &file->nodes.items[id];
    node->defined = true;
    node->frame = frame_of(file->reader->profile, function);
    node->parent = parent != NO_ID ? parent : node->parent;
    VEC_EACH (const uint32_t, child, children)
        if (*child != NO_ID)
            file->nodes.items[*child].parent = id;
}

static void read_nodes(struct cpuprofile *file) {
    if (json_enter(file->json, JSON_ARRAY))
        while (json_next_item(file->json))
            if (json_enter(file->json, JSON_OBJECT))
                read_node(file);
}

static void read_deltas(struct cpuprofile *file) {
    struct json *json = file->json;
    if (!json_enter(json, JSON_ARRAY))
        return;
    while (json_next_item(json)) {
        int64_t delta = 0;
        if (!json_number(json, MICROSECONDS, &delta) && !json->stopped)
            reader_warn(file->reader, json->line, "a time delta is not a usable number; taken as 0");
        VEC_PUSH(&file->deltas, delta);
    }
}

static void read_members(struct cpuprofile *file) {
    struct span key;
    json_enter(file->json, JSON_OBJECT);
    while (json_next_key(file->json, &key)) {
        if (span_is(key, "nodes"))
            read_nodes(file);
        else if (span_is(key, "samples"))
            read_node_ids(file, &file->samples);
        else if (span_is(key, "timeDeltas"))
            read_deltas(file);
        else
            json_skip(file->json);
    }
}

// Climbs to the nearest node whose stack is known, then works out those on the way back down.
static uint32_t stack_of(struct cpuprofile *file, uint32_t leaf) {
    struct node *nodes = file->nodes.items;
    id_vec *way = &file->scratch;
    uint32_t at = leaf;
    for (way->count = 0; at != NO_ID && nodes[at].defined && !nodes[at].visited; at = nodes[at].parent) {
        nodes[at].visited = true;
        VEC_PUSH(way, at);
    }
    struct node outer = {.stack = STACK_ROOT};
    if (at != NO_ID && nodes[at].stack != NO_ID)
        outer = nodes[at];
    else if (at != NO_ID)
        reader_warn(file->reader, 0,
                    "a node's parent is missing or its own descendant; the stack starts there");
    while (way->count) {
        struct node *node = &nodes[way->items[--way->count]];
        bool is_root = node->frame == NO_ID;
        node->depth = outer.depth + !is_root;
        node->stack =
            is_root ? outer.stack : stacks_push(&file->reader->profile->stacks, outer.stack, node->frame);
        outer = *node;
    }
    reader_allows_depth(file->reader, outer.depth, 0);
    return outer.stack;
}

// Turns the deltas into times from the start, one for each sample, that never fall.
static void accumulate_times(struct cpuprofile *file) {
    if (file->deltas.count != file->samples.count)
        reader_warn(file->reader, 0, "has %zu samples but %zu time deltas; samples without one take no time",
                    file->samples.count, file->deltas.count);
    VEC_RESIZE(&file->deltas, file->samples.count);
    int64_t sum = 0, latest = 0;
    bool overflow = false;
    VEC_EACH (int64_t, time, &file->deltas) {
        checked_add(&sum, *time, &overflow);
        *time = latest = MAX(latest, sum);
    }
    if (overflow || latest > LIMIT_TIME)
        reader_refuse(file->reader, 0, "its time deltas add up to more than a century");
}

static void add_samples(struct cpuprofile *file) {
    struct reader *reader = file->reader;
    struct profile *profile = reader->profile;
    bool timed = file->deltas.count > 0;
    accumulate_times(file);
    uint32_t time = timed ? reader_event(reader, SPAN("time"), "ns") : NO_ID;
    uint32_t count = reader_event(reader, SPAN("samples"), ""), part = reader_part(reader);
    const int64_t *times = file->deltas.items;
    size_t last = file->samples.count - 1;
    for (size_t i = 0; i <= last && !reader->refused; i++) {
        uint32_t node = file->samples.items[i];
        if (node == NO_ID || !file->nodes.items[node].defined) {
            reader_warn(reader, 0, "a sample names a node that is not in the file; skipped it");
            continue;
        }
        uint32_t stack = stack_of(file, node);
        profile_add_sample(profile, part, count, (struct sample){times[i], 1, .node = stack});
        if (timed)
            profile_add_sample(profile, part, time,
                               (struct sample){times[i], times[MIN(i + 1, last)] - times[i], .node = stack});
    }
    if (reader->refused)
        return;
    profile_suggest_event(profile, timed ? time : count);
    if (timed)
        profile_set_clock(profile, 0, times[last]);
}

static void read_cpuprofile(struct reader *reader) {
    struct json json;
    json_start(&json, reader, SPAN(""));
    struct cpuprofile file = {.reader = reader, .json = &json};
    read_members(&file);
    json_check_end(&json);
    json_free(&json);
    if (file.samples.count && !reader->refused)
        add_samples(&file);
    id_map_free(&file.ids);
    VEC_FREE(&file.nodes);
    VEC_FREE(&file.samples);
    VEC_FREE(&file.deltas);
    VEC_FREE(&file.scratch);
}

static bool recognise(struct span head) {
    return json_dialect_of(head) == DIALECT_CPUPROFILE;
}

const struct format cpuprofile_format = {"V8 cpuprofile", .recognise = recognise, .read = read_cpuprofile};
