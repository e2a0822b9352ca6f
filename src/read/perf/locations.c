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

void perf_locations_resolve(struct perf_locations *locations) {
    struct perf_objects *objects = &locations->objects;
    if (locations->resolved_count == locations->list.count)
        return;
    locations->opened_count = locations->resolved_count; // a JIT compiler may have listed more since
    perf_locations_open_files(locations);
    for (size_t id = locations->resolved_count; id < locations->list.count; id++) {
        struct location *location = &locations->list.items[id];
        uint32_t file = perf_objects_file(objects, location->object);
        location->is_symbolized = file != NO_ID;
        location->resolved =
            file != NO_ID
                ? symbolizer_add(objects->symbolizer, file, location->offset, location->returns)
                : perf_objects_frame(objects, location->object, location->offset, location->returns);
    }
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
