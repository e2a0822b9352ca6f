#include "prowl/model/stacks.h"

#include "prowl/base/fatal.h"
#include "prowl/base/limits.h"
#include "prowl/base/sort.h"

void stacks_init(struct stacks *stacks) {
    *stacks = (struct stacks){0};
    VEC_PUSH(&stacks->nodes, (struct stack_node){NO_ID, NO_ID, STACK_ROOT});
    VEC_PUSH(&stacks->paths, (struct call_path){NO_ID, NO_ID});
}

uint32_t stacks_frame(struct stacks *stacks, struct frame frame) {
    uint64_t hash = hash_mix(hash_mix(id_pair(frame.function, frame.line), frame.address << 20),
                             frame.address + id_pair(frame.inner_scopes, frame.file));
    struct hash_probe probe = hash_index_probe(&stacks->frame_index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;) {
        const struct frame *known = &stacks->frames.items[id];
        if (known->function == frame.function && known->file == frame.file && known->line == frame.line &&
            known->address == frame.address && known->inner_scopes == frame.inner_scopes)
            return id;
    }
    uint32_t id = (uint32_t)stacks->frames.count;
    hash_index_add(&stacks->frame_index, hash, id);
    VEC_PUSH(&stacks->frames, frame);
    return id;
}

static bool is_path(const struct stacks *stacks, uint32_t id, struct call_path path) {
    return stacks->paths.items[id].parent == path.parent && stacks->paths.items[id].function == path.function;
}

static uint64_t hash_path(struct call_path path) {
    return hash_mix(0, id_pair(path.parent, path.function));
}

// Like a node, a path that comes right after its parent stays out of the index.
static uint32_t find_path(struct stacks *stacks, struct call_path path) {
    uint32_t next = path.parent + 1;
    if (next == stacks->paths.count)
        return NO_ID;
    if (is_path(stacks, next, path))
        return next;
    for (uint32_t *id = &stacks->indexed_paths; *id < stacks->paths.count; ++*id)
        if (stacks->paths.items[*id].parent + 1 != *id)
            hash_index_add(&stacks->path_index, hash_path(stacks->paths.items[*id]), *id);
    struct hash_probe probe = hash_index_probe(&stacks->path_index, hash_path(path));
    uint32_t id;
    while ((id = hash_probe_next(&probe)) != NO_ID && !is_path(stacks, id, path))
        continue;
    return id;
}

static uint32_t add_node(struct stacks *stacks, uint32_t parent, uint32_t frame_id) {
    if (stacks->nodes.count >= LIMIT_IDS)
        fatal("the profile has more than %u distinct stacks", LIMIT_IDS);
    const struct frame *frame = &stacks->frames.items[frame_id];
    struct call_path path = {stacks->nodes.items[parent].path, frame->function};
    // Until a frame has a place, or waits for one outside the index, a new node has a new path.
    stacks->has_places |= frame->file || frame->line || frame->address || frame->inner_scopes ||
                          stacks->frames.count != stacks->frame_index.count;
    uint32_t path_id = stacks->has_places ? find_path(stacks, path) : NO_ID;
    if (path_id == NO_ID) {
        path_id = (uint32_t)stacks->paths.count;
        VEC_PUSH(&stacks->paths, path);
    }
    VEC_PUSH(&stacks->nodes, (struct stack_node){parent, frame_id, path_id});
    return (uint32_t)stacks->nodes.count - 1;
}

// A new stack adds its nodes in a row, so most nodes come right after their parent. Those are found there,
// and stay out of the index.
uint32_t stacks_push(struct stacks *stacks, uint32_t parent, uint32_t frame) {
    uint32_t next = parent + 1;
    if (next == stacks->nodes.count)
        return add_node(stacks, parent, frame);
    if (stacks->nodes.items[next].parent == parent && stacks->nodes.items[next].frame == frame)
        return next;
    uint64_t hash = hash_mix(0, id_pair(parent, frame));
    struct hash_probe probe = hash_index_probe(&stacks->node_index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
        if (stacks->nodes.items[id].parent == parent && stacks->nodes.items[id].frame == frame)
            return id;
    uint32_t id = add_node(stacks, parent, frame);
    hash_index_add(&stacks->node_index, hash, id);
    return id;
}

void stacks_drop_indexes(struct stacks *stacks) {
    hash_index_free(&stacks->frame_index);
    hash_index_free(&stacks->node_index);
    hash_index_free(&stacks->path_index);
}

void stacks_free(struct stacks *stacks) {
    stacks_drop_indexes(stacks);
    VEC_FREE(&stacks->frames);
    VEC_FREE(&stacks->nodes);
    VEC_FREE(&stacks->paths);
}

size_t series_first_from(const struct series *series, int64_t time) {
    return VEC_FIRST_FROM(&series->samples, 0, struct sample, time, time);
}
