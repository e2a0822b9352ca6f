#include "prowl/model/reshape.h"

#include "prowl/base/jobs.h"
#include "prowl/model/counterparts.h"
#include "prowl/model/label_rules.h"
#include "prowl/model/ranges.h"

struct reshaper {
    const struct profile *from;
    struct profile *to;
    id_vec split_keys;
    bool merges_lines;
    struct text name;
    id_vec path; // scratch

    // What has been made for one side of a comparison.
    uint32_t *frames;          // by recorded frame; NO_ID until it is needed
    uint32_t *roots;           // by set of labels: the node under which its samples go
    struct id_map known_nodes; // by root and recorded node
    id_vec nodes;              // beside it
};

uint64_t reshape_hash(const struct choices *choices) {
    uint64_t hash = 0;
    VEC_EACH (const struct rule, rule, &choices->rules)
        if (rule->kind == RULE_SPLIT || rule->kind == RULE_MERGE_LINES)
            hash = hash_mix(hash + rule->kind, hash_span(span_of(rule->text)));
    return hash;
}

bool reshape_is_possible(const struct profile *profile) {
    VEC_EACH (const struct part, part, &profile->parts)
        if (part->graph)
            return false;
    return true;
}

// As py-spy writes a frame: "work (app/main.py:12)", or without a line that it doesn't know.
static bool take_place(struct span *name, struct span *file, uint32_t *line) {
    const char *open = span_ends_with(*name, ")") ? span_find(*name, " (") : NULL;
    if (!open || open == name->data)
        return false;
    *file = span_between(open + 2, span_end(*name) - 1);
    const char *colon = span_find_last(*file, ':');
    int64_t number = 0;
    if (colon && span_to_integer(span_after(*file, colon), &number))
        *file = span_between(file->data, colon);
    else if (!span_ends_with(*file, ".py"))
        return false;
    *name = span_between(name->data, open);
    *line = known_line(number);
    return true;
}

// A format that gives columns too tells functions apart by their declarations.
static bool stands_for_line(const struct profile *profile, const struct function *function) {
    struct span name = strings_span(&profile->strings, function->name), file;
    uint32_t line;
    return !function->column && (function->line || take_place(&name, &file, &line));
}

static void move_line_to_frame(struct profile *profile, struct function *function, struct frame *frame) {
    struct span name = strings_span(&profile->strings, function->name), file;
    uint32_t line = function->line;
    if (take_place(&name, &file, &line)) {
        function->name = profile_intern(profile, name);
        function->file = function->file ? function->file : profile_intern(profile, file);
    }
    function->line = 0;
    if (!frame->line) {
        frame->file = function->file;
        frame->line = line;
    }
}

// `suffix` is added to the function's name.
static uint32_t make_frame(struct reshaper *reshaper, uint32_t recorded, struct span suffix) {
    struct frame frame = reshaper->from->stacks.frames.items[recorded];
    struct function function = reshaper->from->functions.items[frame.function];
    bool merges = reshaper->merges_lines && stands_for_line(reshaper->from, &function);
    function.name = suffix.length ? function.name : function_recorded_name(&function);
    function.mangled = 0;
    if (merges)
        move_line_to_frame(reshaper->to, &function, &frame);
    if (suffix.length) {
        struct text name = {0};
        text_add(&name, profile_string(reshaper->to, function.name));
        text_add_span(&name, suffix);
        function.name = profile_intern(reshaper->to, text_span(&name));
        text_free(&name);
    }
    frame.function = profile_function(reshaper->to, function);
    return stacks_frame(&reshaper->to->stacks, frame);
}

static uint32_t plain_frame(struct reshaper *reshaper, uint32_t recorded) {
    if (reshaper->frames[recorded] == NO_ID)
        reshaper->frames[recorded] = make_frame(reshaper, recorded, SPAN(""));
    return reshaper->frames[recorded];
}

static uint32_t root_for(struct reshaper *reshaper, uint32_t set) {
    if (reshaper->roots[set] != NO_ID)
        return reshaper->roots[set];
    struct profile *to = reshaper->to;
    uint32_t root = STACK_ROOT;
    VEC_EACH (const uint32_t, key, &reshaper->split_keys) {
        string_id value = label_set_value(&to->labels, set, *key);
        if (value == NO_ID)
            continue;
        text_clear(&reshaper->name);
        text_addf(&reshaper->name, "%s %s", profile_string(to, *key), profile_string(to, value));
        struct function function = {.name = profile_intern(to, text_span(&reshaper->name))};
        root = stacks_push(&to->stacks, root, profile_function_frame(to, profile_function(to, function)));
    }
    return reshaper->roots[set] = root;
}

static uint32_t stack_under(struct reshaper *reshaper, uint32_t root, uint32_t recorded) {
    const struct stack_node *nodes = reshaper->from->stacks.nodes.items;
    uint32_t known = NO_ID;
    for (; recorded != STACK_ROOT; recorded = nodes[recorded].parent) {
        known = id_map_find(&reshaper->known_nodes, id_pair(root, recorded));
        if (known != NO_ID)
            break;
        VEC_PUSH(&reshaper->path, recorded);
    }
    uint32_t node = known == NO_ID ? root : reshaper->nodes.items[known];
    while (reshaper->path.count) {
        recorded = reshaper->path.items[--reshaper->path.count];
        node = stacks_push(&reshaper->to->stacks, node, plain_frame(reshaper, nodes[recorded].frame));
        id_map_add(&reshaper->known_nodes, id_pair(root, recorded));
        VEC_PUSH(&reshaper->nodes, node);
    }
    return node;
}

static void reshape_series(struct reshaper *reshaper, struct series *series) {
    for (size_t i = 0; i < series->samples.count && !job_cancelled(); i++) {
        struct sample *sample = &series->samples.items[i];
        if (sample->node != STACK_ROOT)
            sample->node = stack_under(reshaper, root_for(reshaper, sample->labels), sample->node);
    }
}

static uint32_t frame_of_range(struct reshaper *reshaper, const struct track *track,
                               const struct slice *range) {
    text_clear(&reshaper->name);
    VEC_EACH (const uint32_t, key, &reshaper->split_keys) {
        string_id value = label_set_value(&reshaper->from->labels, slice_labels(track, range), *key);
        if (value != NO_ID && value) {
            text_add_char(&reshaper->name, ' ');
            text_add(&reshaper->name, profile_string(reshaper->from, value));
        }
    }
    uint32_t frame = reshaper->from->stacks.nodes.items[range->label].frame;
    return reshaper->name.length ? make_frame(reshaper, frame, text_span(&reshaper->name))
                                 : plain_frame(reshaper, frame);
}

// The lane above has its new stacks already.
static void reshape_lane(struct reshaper *reshaper, const struct track *recorded, struct track *track,
                         size_t depth) {
    const slice_vec *above = depth ? &recorded->lanes.items[depth - 1] : NULL;
    size_t parent = 0;
    for (size_t i = 0; i < track->lanes.items[depth].count && !job_cancelled(); i++) {
        struct slice *range = &track->lanes.items[depth].items[i];
        while (above && parent + 1 < above->count &&
               !range_is_inside(&reshaper->from->stacks, range, &above->items[parent]))
            parent++;
        uint32_t outer = above ? track->lanes.items[depth - 1].items[parent].label : STACK_ROOT;
        range->label = stacks_push(&reshaper->to->stacks, outer, frame_of_range(reshaper, track, range));
    }
}

// Makes a vector that shares another's items the owner of a copy.
#define VEC_UNSHARE(vec)                                                                                     \
    ((vec)->capacity = 0, (vec)->items = vec_append(NULL, &(size_t){0}, &(vec)->capacity, (vec)->items,      \
                                                    (vec)->count, sizeof *(vec)->items))

static void reshape_part(struct reshaper *reshaper, struct part *part) {
    VEC_UNSHARE(&part->series);
    VEC_EACH (struct series, series, &part->series) {
        VEC_UNSHARE(&series->samples);
        reshape_series(reshaper, series);
    }
    VEC_EACH (const uint32_t, id, &part->thread_tracks) {
        struct track *track = &reshaper->to->tracks.items[*id];
        VEC_UNSHARE(&track->lanes);
        for (size_t depth = 0; depth < track->lanes.count; depth++) {
            VEC_UNSHARE(&track->lanes.items[depth]);
            reshape_lane(reshaper, &reshaper->from->tracks.items[*id], track, depth);
        }
    }
}

// The baseline starts afresh, so that the profile learns which functions it has too.
static void reshape_side(struct reshaper *reshaper, size_t first_part, size_t end) {
    reshaper->frames = alloc_ids(reshaper->from->stacks.frames.count);
    reshaper->roots = alloc_ids(label_sets_count(&reshaper->from->labels));
    for (size_t part = first_part; part < end; part++)
        reshape_part(reshaper, &reshaper->to->parts.items[part]);
    free(reshaper->frames);
    free(reshaper->roots);
    id_map_free(&reshaper->known_nodes);
    VEC_FREE(&reshaper->nodes);
}

// What it doesn't borrow is listed here and in `reshaped_free`.
static struct profile *without_functions(const struct profile *recorded) {
    struct profile *profile = NEW(struct profile);
    *profile = *recorded;
    profile->strings = (struct strings){0};
    for (string_id id = 1; id < strings_count(&recorded->strings); id++)
        profile_intern(profile, strings_span(&recorded->strings, id));
    profile->functions.count = FUNCTION_HIDDEN + 1;
    VEC_UNSHARE(&profile->functions);
    profile->first_of_name = (id_vec){0};
    profile->function_index = (struct hash_index){0};
    stacks_init(&profile->stacks);
    VEC_UNSHARE(&profile->parts);
    VEC_UNSHARE(&profile->tracks);
    memset(&profile->in_baseline, 0, sizeof profile->in_baseline);
    profile->counterpart = NULL;
    return profile;
}

void reshaped_free(struct profile *profile) {
    VEC_EACH (struct part, part, &profile->parts) {
        VEC_EACH (struct series, series, &part->series)
            VEC_FREE(&series->samples);
        VEC_FREE(&part->series);
        VEC_EACH (const uint32_t, id, &part->thread_tracks) {
            VEC_EACH (slice_vec, lane, &profile->tracks.items[*id].lanes)
                VEC_FREE(lane);
            VEC_FREE(&profile->tracks.items[*id].lanes);
        }
    }
    strings_free(&profile->strings);
    VEC_FREE(&profile->functions);
    VEC_FREE(&profile->first_of_name);
    hash_index_free(&profile->function_index);
    stacks_free(&profile->stacks);
    VEC_FREE(&profile->parts);
    VEC_FREE(&profile->tracks);
    VEC_FREE(&profile->in_baseline);
    free(profile->counterpart);
    free(profile);
}

static struct profile *build(struct reshaper *reshaper) {
    struct profile *profile = reshaper->to = without_functions(reshaper->from);
    reshape_side(reshaper, 0, profile->own_part_count);
    if (profile_has_baseline(profile)) {
        VEC_RESIZE(&profile->in_baseline, profile->functions.count);
        reshape_side(reshaper, profile->own_part_count, profile->parts.count);
        profile->counterpart = counterparts_match(profile);
    }
    stacks_drop_indexes(&profile->stacks);
    if (!job_cancelled())
        return profile;
    reshaped_free(profile);
    return NULL;
}

struct profile *reshape(const struct profile *recorded, const struct choices *choices) {
    if (!reshape_hash(choices) || !reshape_is_possible(recorded))
        return NULL;
    struct reshaper reshaper = {.from = recorded};
    VEC_EACH (const struct rule, rule, &choices->rules) {
        string_id key = rule->kind == RULE_SPLIT ? strings_find(&recorded->strings, span_of(rule->text)) : 0;
        if (key && key != NO_ID && !id_vec_contains(&reshaper.split_keys, key))
            VEC_PUSH(&reshaper.split_keys, key);
    }
    if (choices_find(choices, RULE_MERGE_LINES))
        VEC_EACH (const struct function, function, &recorded->functions)
            reshaper.merges_lines |= stands_for_line(recorded, function);
    struct profile *profile = reshaper.split_keys.count || reshaper.merges_lines ? build(&reshaper) : NULL;
    VEC_FREE(&reshaper.split_keys);
    VEC_FREE(&reshaper.path);
    text_free(&reshaper.name);
    return profile;
}

void choices_add_advised(struct choices *choices, const struct profile *profile) {
    struct text unwanted = {0};
    for (size_t i = 0; i < profile->recordings.count && reshape_is_possible(profile); i++) {
        const struct recording *recording = &profile->recordings.items[i];
        struct span name = strings_span(&profile->strings, recording->split_key);
        string_id key;
        if (name.length && !choices_find(choices, RULE_SPLIT) &&
            label_key_find(profile, name, &key, &unwanted))
            choices_add(choices, RULE_SPLIT, name.data);
        if (recording->lines_are_frames)
            choices_add(choices, RULE_MERGE_LINES, "");
    }
    if (profile->events.list.items[profile->default_event].of_heap)
        choices_add(choices, RULE_HIDE_ALLOCATORS, "");
    text_free(&unwanted);
}
