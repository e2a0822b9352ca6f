#include "prowl/read/trace/frame_tree.h"

#include "prowl/base/checked.h"

uint32_t frame_tree_node(struct frame_tree *tree, int64_t id) {
    uint32_t node = id_map_intern(&tree->ids, (uint64_t)id);
    if (node == tree->nodes.count)
        VEC_PUSH(&tree->nodes, TREE_NODE_UNDEFINED);
    return node;
}

bool frame_tree_define(struct frame_tree *tree, uint32_t node, struct tree_node definition) {
    struct tree_node *known = &tree->nodes.items[node];
    if (known->frame != NO_ID) {
        VEC_FREE(&definition.lines);
        return false;
    }
    definition.parent = definition.parent != NO_ID ? definition.parent : known->parent;
    *known = definition;
    return true;
}

static uint32_t counterpart(struct frame_tree *into, const struct frame_tree *from, uint32_t node) {
    return node == NO_ID ? NO_ID : frame_tree_node(into, (int64_t)from->ids.keys[node]);
}

void frame_tree_merge(struct frame_tree *into, struct frame_tree *from, id_vec *nodes) {
    for (uint32_t id = 0; id < from->nodes.count; id++) {
        struct tree_node moved = from->nodes.items[id];
        moved.parent = counterpart(into, from, moved.parent);
        frame_tree_define(into, counterpart(into, from, id), moved);
    }
    VEC_EACH (uint32_t, node, nodes)
        *node = counterpart(into, from, *node);
    from->nodes.count = 0;
    frame_tree_free(from);
}

static bool is_defined(const struct frame_tree *tree, uint32_t node) {
    return node != NO_ID && tree->nodes.items[node].frame != NO_ID;
}

// Climbs to the nearest node whose stack is known, then works out those on the way back down.
static void resolve(struct frame_tree *tree, struct reader *reader, uint32_t at) {
    struct tree_node *nodes = tree->nodes.items;
    id_vec way = {0};
    for (; is_defined(tree, at) && !nodes[at].visited; at = nodes[at].parent) {
        nodes[at].visited = true;
        nodes[at].stack = NO_ID;
        VEC_PUSH(&way, at);
    }
    struct tree_node outer = {.stack = STACK_ROOT};
    if (is_defined(tree, at) && nodes[at].stack != NO_ID)
        outer = nodes[at];
    else if (at != NO_ID)
        reader_warn(reader, 0, "a node's parent is missing or its own descendant; the stack starts there");
    while (way.count) {
        struct tree_node *node = &nodes[way.items[--way.count]];
        node->depth = outer.depth + !node->is_root;
        node->stack =
            node->is_root ? outer.stack : stacks_push(&reader->profile->stacks, outer.stack, node->frame);
        outer = *node;
    }
    reader_allows_depth(reader, outer.depth, 0);
    VEC_FREE(&way);
}

static uint32_t unknown_stack(struct profile *profile) {
    struct function unknown = {.name = profile_intern(profile, SPAN("[unknown]"))};
    return stacks_push(&profile->stacks, STACK_ROOT,
                       profile_function_frame(profile, profile_function(profile, unknown)));
}

uint32_t frame_tree_stack(struct frame_tree *tree, struct reader *reader, uint32_t node) {
    if (!is_defined(tree, node)) {
        reader_warn(reader, 0, "a sample names a node that is not in the file; shown as [unknown]");
        return unknown_stack(reader->profile);
    }
    const struct tree_node *leaf = &tree->nodes.items[node];
    if (!leaf->visited)
        resolve(tree, reader, node);
    return leaf->is_root ? stacks_push(&reader->profile->stacks, leaf->stack, leaf->frame) : leaf->stack;
}

// One event's samples on their way into a part.
struct adder {
    struct frame_tree *tree;
    struct profile *profile;
    uint32_t part, event;
    const struct tree_sample *samples;
    const uint32_t *stacks; // beside `samples`
    size_t count;
    bool by_gap;
};

static int64_t weight_of(const struct adder *adder, size_t index) {
    const struct tree_sample *samples = adder->samples;
    return adder->by_gap ? samples[MIN(index + 1, adder->count - 1)].time - samples[index].time
                         : samples[index].count;
}

static void add_at_line(const struct adder *adder, size_t index, uint32_t line, int64_t weight) {
    struct stacks *stacks = &adder->profile->stacks;
    struct sample sample = {adder->samples[index].time, weight, .node = adder->stacks[index]};
    struct stack_node leaf = stacks->nodes.items[sample.node];
    struct frame frame = stacks->frames.items[leaf.frame];
    // A built-in function is given its caller's line.
    if (line && frame.file) {
        frame.line = line;
        sample.node = stacks_push(stacks, leaf.parent, stacks_frame(stacks, frame));
    }
    profile_add_sample(adder->profile, adder->part, adder->event, sample);
}

// A node's lines divide the range from 0 to its `total` weight; the sample covers it from `offset` on.
static void share_among_lines(const struct adder *adder, size_t index, int64_t offset, int64_t total) {
    const struct tree_node *node = &adder->tree->nodes.items[adder->samples[index].node];
    const struct line_ticks *line = node->lines.items, *last = VEC_LAST(&node->lines);
    for (const struct line_ticks *high = last; line < high;) {
        const struct line_ticks *middle = line + (high - line) / 2;
        if (checked_share(total, middle->ticks_so_far, last->ticks_so_far) <= offset)
            line = middle + 1;
        else
            high = middle;
    }
    for (int64_t left = weight_of(adder, index);; line++) {
        int64_t room = checked_share(total, line->ticks_so_far, last->ticks_so_far) - offset;
        if (line == last || left <= room) {
            add_at_line(adder, index, line->line, left);
            return;
        }
        if (room > 0)
            add_at_line(adder, index, line->line, room);
        left -= room;
        offset += room;
    }
}

// A step that visits all of `count` indexes, each far from those just before.
static size_t scattering_step(size_t count) {
    for (size_t step = (size_t)((double)count * 0.618) + 1;; step++) {
        size_t a = step, b = count;
        for (size_t rest; b; a = b, b = rest)
            rest = a % b;
        if (a == 1)
            return step;
    }
}

static bool is_shared(const struct adder *adder, size_t index) {
    const struct tree_sample *sample = &adder->samples[index];
    return !sample->line && sample->node != NO_ID && adder->tree->nodes.items[sample->node].lines.count;
}

// Ticks have no times, so lines take their samples from all over the run, and a window gets some of each.
static void add_event(const struct adder *adder) {
    adder->profile->events.list.items[adder->event].own_stacks = true;
    int64_t *offsets = NEW_ARRAY(int64_t, adder->count);
    struct id_map nodes = {0};
    VEC(int64_t) totals = {0}; // beside `nodes`
    size_t step = scattering_step(adder->count);
    for (size_t visits = 0, i = 0; visits < adder->count; visits++, i = (i + step) % adder->count) {
        if (!is_shared(adder, i))
            continue;
        uint32_t node = id_map_intern(&nodes, adder->samples[i].node);
        VEC_RESIZE(&totals, nodes.count);
        offsets[i] = totals.items[node];
        totals.items[node] = saturated_sum(offsets[i], weight_of(adder, i));
    }
    for (size_t i = 0; i < adder->count; i++) {
        if (totals.items && is_shared(adder, i))
            share_among_lines(adder, i, offsets[i],
                              totals.items[id_map_find(&nodes, adder->samples[i].node)]);
        else
            add_at_line(adder, i, adder->samples[i].line, weight_of(adder, i));
    }
    id_map_free(&nodes);
    VEC_FREE(&totals);
    free(offsets);
}

void frame_tree_add_samples(struct frame_tree *tree, struct reader *reader, uint32_t part,
                            const struct tree_sample *samples, size_t count, uint32_t time_event) {
    uint32_t count_event = reader_event(reader, SPAN("samples"), "");
    if (!count || reader->refused)
        return;
    uint32_t *stacks = alloc_ids(count);
    for (size_t i = 0; i < count; i++)
        stacks[i] = frame_tree_stack(tree, reader, samples[i].node);
    struct adder adder = {tree, reader->profile, part, count_event, samples, stacks, count, .by_gap = false};
    add_event(&adder);
    adder.event = time_event;
    adder.by_gap = true;
    if (time_event != NO_ID)
        add_event(&adder);
    profile_suggest_event(reader->profile, time_event != NO_ID ? time_event : count_event);
    free(stacks);
}

void frame_tree_free(struct frame_tree *tree) {
    VEC_EACH (struct tree_node, node, &tree->nodes)
        VEC_FREE(&node->lines);
    VEC_FREE(&tree->nodes);
    id_map_free(&tree->ids);
}
