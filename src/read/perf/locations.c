#include "prowl/read/perf/locations.h"

void perf_locations_init(struct perf_locations *locations, const struct perf_setup *setup) {
    *locations = (struct perf_locations){0};
    perf_objects_init(&locations->objects, setup);
    perf_locations_intern(locations, 0, 0, false);
}

uint32_t perf_locations_add(struct perf_locations *locations, struct location location, uint64_t hash) {
    uint32_t id = (uint32_t)locations->list.count;
    hash_index_add(&locations->index, hash, id);
    VEC_PUSH(&locations->list, location);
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

void perf_locations_resolve(struct perf_locations *locations) {
    struct perf_objects *objects = &locations->objects;
    if (locations->resolved_count == locations->list.count)
        return;
    struct id_map updated = {0};
    for (size_t id = locations->resolved_count; id < locations->list.count; id++) {
        struct location *location = &locations->list.items[id];
        struct jit_map *jit = objects->list.items[location->object].jit;
        if (jit && id_map_find(&updated, location->object) == NO_ID) {
            id_map_add(&updated, location->object);
            jit_map_update(jit, symbolizer_finder(objects->symbolizer));
        }
        uint32_t file = perf_objects_file(objects, location->object);
        location->is_symbolized = file != NO_ID;
        location->resolved =
            file != NO_ID
                ? symbolizer_add(objects->symbolizer, file, location->offset, location->returns)
                : perf_objects_frame(objects, location->object, location->offset, location->returns);
    }
    id_map_free(&updated);
    symbolizer_resolve(objects->symbolizer);
    for (; locations->resolved_count < locations->list.count; locations->resolved_count++) {
        struct location *location = &locations->list.items[locations->resolved_count];
        struct frame_run run = perf_locations_frames(locations, (uint32_t)locations->resolved_count);
        if (run.count == 1) { // spares a look-up each time
            location->resolved = run.frames[0];
            location->is_symbolized = false;
        }
    }
}

void perf_locations_free(struct perf_locations *locations) {
    perf_objects_free(&locations->objects);
    VEC_FREE(&locations->list);
    hash_index_free(&locations->index);
    VEC_FREE(&locations->rules);
}
