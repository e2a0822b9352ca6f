#include "prowl/read/json/v8_profile.h"

#include "prowl/base/checked.h"
#include "prowl/read/extent.h"

#include <inttypes.h>

enum { MICROSECONDS = 3, SECONDS = 9 };

// A node whose members are being read. In the layout with `head`, its children lie inside it.
struct open_node {
    uint32_t id;
    struct function function;
    struct tree_node node;
    size_t first_child;
    bool in_children;
};

struct node_reader {
    struct v8_profile *profile;
    struct json *json;
    VEC(struct open_node) open;
    id_vec children; // of the open nodes
};

string_id script_path(struct profile *profile, struct span url) {
    if (!span_skip(&url, "file://"))
        return profile_intern(profile, url);
    if (span_starts_with(url, "localhost/"))
        span_skip(&url, "localhost");
    struct text path = {0};
    text_add_unescaped(&path, url);
    string_id id = profile_intern(profile, text_span(&path));
    text_free(&path);
    return id;
}

// NO_ID if it is not a number.
static uint32_t read_node_id(struct v8_profile *profile, struct json *json) {
    int64_t id;
    return json_number(json, 0, &id) ? frame_tree_node(&profile->tree, id) : NO_ID;
}

static void read_function_member(struct json *json, struct span key, struct function *function, int first) {
    struct profile *profile = json->reader->profile;
    if (span_is(key, "functionName"))
        function->name = profile_intern(profile, json_text(json));
    else if (span_is(key, "url"))
        function->file = script_path(profile, json_text(json));
    else if (span_is(key, "lineNumber"))
        function->line = json_position(json, first);
    else if (span_is(key, "columnNumber"))
        function->column = json_position(json, first);
    else
        json_skip(json);
}

static void read_line_ticks(struct json *json, struct tree_node *node) {
    int64_t line = 0, ticks = 0, before = node->lines.count ? VEC_LAST(&node->lines)->ticks_so_far : 0;
    for (struct span key; json_next_key(json, &key);) {
        if (span_is(key, "line"))
            json_number(json, 0, &line);
        else if (span_is(key, "ticks") || span_is(key, "hitCount"))
            json_number(json, 0, &ticks);
        else
            json_skip(json);
    }
    if (ticks > 0)
        VEC_PUSH(&node->lines, (struct line_ticks){known_line(line), saturated_sum(before, ticks)});
}

static void read_node_member(struct node_reader *nodes, struct open_node *open, struct span key) {
    struct json *json = nodes->json;
    if (span_is(key, "id")) {
        open->id = read_node_id(nodes->profile, json);
    } else if (span_is(key, "parent")) {
        open->node.parent = read_node_id(nodes->profile, json);
    } else if (span_is(key, "children")) {
        open->in_children = json_enter(json, JSON_ARRAY);
    } else if (span_is(key, nodes->profile->is_heap ? "selfSize" : "hitCount")) {
        if (!json_number(json, 0, &open->node.hits) && !json->stopped)
            reader_warn(json->reader, json->line, "a node's count is not a usable number; taken as 0");
    } else if (span_is(key, "positionTicks") || span_is(key, "lineTicks")) {
        for (bool listed = json_enter(json, JSON_ARRAY); listed && json_next_item(json);)
            if (json_enter(json, JSON_OBJECT))
                read_line_ticks(json, &open->node);
    } else if (span_is(key, "callFrame")) {
        for (bool entered = json_enter(json, JSON_OBJECT); entered && json_next_key(json, &key);)
            read_function_member(json, key, &open->function, 0);
    } else {
        read_function_member(json, key, &open->function, 1);
    }
}

static string_id anonymous_name(struct profile *profile, struct function function, bool by_place) {
    if (!function.file || !by_place)
        return profile_intern(profile, SPAN("(anonymous)"));
    struct text name = {0};
    text_addf(&name, "(anonymous %s:%" PRIu32 ")",
              span_basename(strings_span(&profile->strings, function.file)).data, function.line);
    string_id id = profile_intern(profile, text_span(&name));
    text_free(&name);
    return id;
}

static void set_frame(struct profile *profile, struct open_node *open, bool names_by_place) {
    struct function function = open->function;
    struct span name = strings_span(&profile->strings, function.name);
    if (!name.length || span_is(name, "(anonymous function)"))
        function.name = anonymous_name(profile, function, names_by_place);
    if (!function.file && span_is(name, "(idle)"))
        function.kind = FUNCTION_IDLE;
    open->node.is_root = !function.file && span_is(name, "(root)");
    open->node.frame = profile_function_frame(profile, profile_function(profile, function));
}

static void close_node(struct node_reader *nodes) {
    struct reader *reader = nodes->json->reader;
    struct frame_tree *tree = &nodes->profile->tree;
    struct open_node closed = nodes->open.items[--nodes->open.count];
    if (nodes->json->stopped && !closed.function.name) {
        VEC_FREE(&closed.node.lines);
        return;
    }
    // The oldest profiles have hit counts alone, and no need of ids.
    if (closed.id == NO_ID)
        closed.id = frame_tree_node(tree, INT64_MIN + (int64_t)tree->nodes.count);
    set_frame(reader->profile, &closed, nodes->profile->names_by_place);
    if (!frame_tree_define(tree, closed.id, closed.node))
        reader_warn(reader, nodes->json->line, "a node has the id of an earlier one; kept the earlier");
    while (nodes->children.count > closed.first_child) {
        uint32_t child = nodes->children.items[--nodes->children.count];
        if (child != NO_ID)
            tree->nodes.items[child].parent = closed.id;
    }
    VEC_PUSH(&nodes->children, closed.id);
}

static void open_node(struct node_reader *nodes) {
    if (json_enter(nodes->json, JSON_OBJECT))
        VEC_PUSH(&nodes->open, (struct open_node){NO_ID, .node = TREE_NODE_UNDEFINED,
                                                  .first_child = nodes->children.count});
}

// Consumes a node, and those inside it.
static void read_node(struct v8_profile *profile, struct json *json) {
    struct node_reader nodes = {.profile = profile, .json = json};
    for (open_node(&nodes); nodes.open.count;) {
        struct open_node *open = VEC_LAST(&nodes.open);
        struct span key;
        if (!open->in_children && json_next_key(json, &key))
            read_node_member(&nodes, open, key);
        else if (!open->in_children)
            close_node(&nodes);
        else if (!json_next_item(json))
            open->in_children = false;
        else if (json_peek(json) == JSON_OBJECT)
            open_node(&nodes);
        else
            VEC_PUSH(&nodes.children, read_node_id(profile, json));
    }
    VEC_FREE(&nodes.open);
    VEC_FREE(&nodes.children);
}

static void read_samples(struct v8_profile *profile, struct json *json) {
    for (bool listed = json_enter_list(json, "samples"); listed && json_next_item(json);) {
        uint32_t node = read_node_id(profile, json);
        if (!json->stopped)
            VEC_PUSH(&profile->samples, node);
    }
}

static void read_numbers(struct json *json, int shift, number_vec *numbers) {
    for (bool listed = json_enter(json, JSON_ARRAY); listed && json_next_item(json);) {
        int64_t number = 0;
        bool usable = json_number(json, shift, &number);
        if (json->stopped)
            return;
        if (!usable)
            reader_warn(json->reader, json->line,
                        "a sample's time or line is not a usable number; taken as 0");
        VEC_PUSH(numbers, number);
    }
}

static void read_start(struct v8_profile *profile, struct json *json) {
    struct span text = json_text(json), again = text;
    span_take_scaled(&text, MICROSECONDS, &profile->start);
    span_take_scaled(&again, SECONDS, &profile->start_if_seconds);
}

void v8_profile_read_member(struct v8_profile *profile, struct json *json, struct span key) {
    if (span_is(key, "nodes"))
        for (bool listed = json_enter(json, JSON_ARRAY); listed && json_next_item(json);)
            read_node(profile, json);
    else if (span_is(key, "head"))
        read_node(profile, json);
    else if (span_is(key, "samples") && !profile->is_heap)
        read_samples(profile, json);
    else if (span_is(key, "timeDeltas"))
        read_numbers(json, MICROSECONDS, &profile->deltas);
    else if (span_is(key, "timestamps"))
        read_numbers(json, MICROSECONDS, &profile->timestamps);
    else if (span_is(key, "lines"))
        read_numbers(json, 0, &profile->lines);
    else if (span_is(key, "startTime"))
        read_start(profile, json);
    else if (span_is(key, "cpuProfile") || span_is(key, "profile") || span_is(key, "result"))
        json_enter(json, JSON_OBJECT);
    else
        json_skip(json);
}

void v8_profile_read_members(struct v8_profile *profile, struct json *json) {
    struct span key;
    for (size_t depth = json->depth; json->depth >= depth && !json->stopped;)
        if (json_next_key(json, &key))
            v8_profile_read_member(profile, json, key);
}

void v8_profile_list_samples(const struct v8_profile *profile, struct reader *reader, int64_t *clock,
                             tree_samples *samples) {
    const number_vec *times = profile->timestamps.count ? &profile->timestamps : &profile->deltas;
    if (times->count != profile->samples.count)
        reader_warn(reader, 0, "has %zu samples but times for %zu; samples without one take no time",
                    profile->samples.count, times->count);
    for (size_t i = 0; i < profile->samples.count; i++) {
        int64_t latest = samples->count ? VEC_LAST(samples)->time : *clock;
        if (i < times->count)
            *clock = times == &profile->deltas ? saturated_sum(*clock, times->items[i]) : times->items[i];
        if (!time_is_within_limit(*clock) || !time_is_within_limit(latest)) {
            reader_refuse(reader, 0, "its samples' times reach past a century");
            return;
        }
        uint32_t line = i < profile->lines.count ? known_line(profile->lines.items[i]) : 0;
        VEC_PUSH(samples, (struct tree_sample){MAX(latest, *clock), 1, profile->samples.items[i], line});
    }
}

void v8_profile_free(struct v8_profile *profile) {
    frame_tree_free(&profile->tree);
    VEC_FREE(&profile->samples);
    VEC_FREE(&profile->deltas);
    VEC_FREE(&profile->timestamps);
    VEC_FREE(&profile->lines);
    *profile = (struct v8_profile){0};
}
