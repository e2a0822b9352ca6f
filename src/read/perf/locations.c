#include "prowl/read/perf/locations.h"

#include "prowl/base/sort.h"

void perf_locations_init(struct perf_locations *locations, const struct perf_setup *setup) {
    *locations = (struct perf_locations){0};
    perf_objects_init(&locations->objects, setup);
    perf_locations_intern(locations, (struct location){0});
    VEC_PUSH(&locations->named.starts, 0);
}

static uint64_t hash_of(struct location location) {
    return hash_mix((uint64_t)location.object << 40, location.offset);
}

void perf_locations_expect(const struct perf_locations *locations, struct location location) {
    hash_index_prefetch(&locations->indexes[location.returns], hash_of(location));
}

uint32_t perf_locations_intern(struct perf_locations *locations, struct location location) {
    struct hash_index *index = &locations->indexes[location.returns];
    uint64_t hash = hash_of(location);
    struct hash_probe probe = hash_index_probe(index, hash);
    for (uint32_t id; (id = hash_probe_next(&probe)) != NO_ID;)
        if (locations->list.items[id].offset == location.offset &&
            locations->list.items[id].object == location.object)
            return id;
    uint32_t id = (uint32_t)locations->list.count;
    hash_index_add(index, hash, id);
    VEC_PUSH(&locations->list, location);
    if (locations->objects.list.items[location.object].kind == OBJECT_KIND_KERNEL)
        perf_kernel_expect(&locations->objects.kernel);
    return id;
}

const struct unwind_rule *perf_locations_rule(struct perf_locations *locations, uint32_t id) {
    if (id >= locations->rules.count)
        VEC_RESIZE(&locations->rules, locations->list.count);
    struct location_rule *cached = &locations->rules.items[id];
    if (!cached->is_known) {
        const struct location *location = &locations->list.items[id];
        uint32_t file = perf_objects_file(&locations->objects, location->object);
        if (file != NO_ID)
            cached->rule = unwind_rule_at(symbolizer_open(locations->objects.symbolizer, file),
                                          location->offset - location->returns);
        cached->is_known = true;
    }
    return cached->rule;
}

void perf_locations_open_files(struct perf_locations *locations) {
    struct perf_objects *objects = &locations->objects;
    struct id_map seen = {0};
    for (; locations->opened_count < locations->list.count; locations->opened_count++)
        id_map_intern(&seen, locations->list.items[locations->opened_count].object);
    for (size_t i = 0; i < seen.count; i++) {
        uint32_t object = (uint32_t)seen.keys[i], file = perf_objects_file(objects, object);
        if (file != NO_ID)
            symbolizer_open(objects->symbolizer, file);
        else if (objects->list.items[object].jit)
            jit_map_update(objects->list.items[object].jit, symbolizer_finder(objects->symbolizer));
    }
    id_map_free(&seen);
}

struct placed_location {
    int64_t offset;
    size_t index;
};

// Neighbours share their symbol and their lines, so in this order those are in the processor's cache.
static struct placed_location *sort_by_offset(const struct location *locations, size_t count) {
    struct placed_location *sorted = NEW_ARRAY(struct placed_location, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = (struct placed_location){(int64_t)locations[i].offset, i};
    sort_by_key(sorted, count, sizeof *sorted, offsetof(struct placed_location, offset));
    return sorted;
}

void perf_locations_resolve(struct perf_locations *locations) {
    struct perf_objects *objects = &locations->objects;
    struct location_frames *named = &locations->named;
    size_t first = named->starts.count - 1, count = locations->list.count - first;
    if (!count)
        return;
    locations->opened_count = first; // a JIT compiler may have listed more since
    perf_locations_open_files(locations);
    const struct location *added = locations->list.items + first;
    uint32_t *symbolized = alloc_ids(count);
    struct placed_location *sorted = sort_by_offset(added, count);
    for (size_t at = 0; at < count; at++) {
        size_t i = sorted[at].index;
        uint32_t file = perf_objects_file(objects, added[i].object);
        if (file != NO_ID)
            symbolized[i] = symbolizer_add(objects->symbolizer, file, added[i].offset, added[i].returns);
    }
    free(sorted);
    symbolizer_resolve(objects->symbolizer);
    for (size_t i = 0; i < count; i++) {
        if (symbolized[i] == NO_ID)
            VEC_PUSH(&named->frames,
                     perf_objects_frame(objects, added[i].object, added[i].offset, added[i].returns));
        else
            for (struct frame_run run = symbolizer_frames(objects->symbolizer, symbolized[i]); run.count--;)
                VEC_PUSH(&named->frames, run.frames[run.count]);
        VEC_PUSH(&named->starts, (uint32_t)named->frames.count);
    }
    free(symbolized);
}

void perf_locations_free(struct perf_locations *locations) {
    perf_objects_free(&locations->objects);
    VEC_FREE(&locations->list);
    hash_index_free(&locations->indexes[false]);
    hash_index_free(&locations->indexes[true]);
    VEC_FREE(&locations->rules);
    VEC_FREE(&locations->named.starts);
    VEC_FREE(&locations->named.frames);
}
