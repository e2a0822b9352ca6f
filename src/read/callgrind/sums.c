#include "prowl/read/callgrind/sums.h"

uint32_t sums_site(struct sums *sums, enum packed_kind kind, struct packed_names names,
                   struct position position) {
    uint64_t hash = hash_mix(id_pair(names.function, names.target) * 31 + position.address,
                             (position.line + id_pair(names.file, 0)) * 8191);
    struct hash_probe probe = hash_index_probe(&sums->index, hash);
    uint32_t id;
    while ((id = hash_probe_next(&probe)) != NO_ID) {
        const struct summed_site *known = &sums->sites.items[id];
        if (packed_names_equal(known->names, names) && known->position.line == position.line &&
            known->position.address == position.address && known->kind == kind)
            return id;
    }
    id = (uint32_t)sums->sites.count;
    hash_index_add(&sums->index, hash, id);
    VEC_PUSH(&sums->sites, (struct summed_site){names, position, kind, NO_ID});
    VEC_RESIZE(&sums->values, sums->sites.count * (sums->event_count + 2));
    VEC_RESERVE(&sums->added, sums->sites.count + 1);
    return id;
}

void sums_add(struct sums *sums, uint32_t site, const int64_t *values, size_t count) {
    bool is_self = sums->sites.items[site].kind == PACKED_SELF;
    int64_t *sum = sums_at(sums, site) + (is_self ? COLUMN_COSTS : COLUMN_CALLS);
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(values[i] < 0) && is_self)
            sums->marks.negative |= cost_mark_bit(i);
        checked_add(&sum[i], values[i], &sums->marks.overflowed);
    }
}

void sums_move(struct sums *into, struct sums *from, const uint32_t *ids) {
    cost_marks_add(&into->marks, from->marks);
    VEC_EACH (const uint32_t, id, &from->added) {
        struct summed_site *site = &from->sites.items[*id];
        if (site->merged_as == NO_ID) {
            struct packed_names names = {ids[site->names.function], ids[site->names.file],
                                         site->kind == PACKED_CALL ? ids[site->names.target] : 0, 0};
            site->merged_as = sums_site(into, site->kind, names, site->position);
        }
        int64_t *values = from->values.items + *id * (from->event_count + 2),
                *sum = sums_at(into, site->merged_as);
        *values++ = false;
        for (size_t i = 0; i <= from->event_count; i++) {
            checked_add(&sum[i], values[i], &into->marks.overflowed);
            values[i] = 0;
        }
    }
    from->added.count = 0;
}

// The number that stands for `id` in a batch: the last one again, if that does.
static uint32_t number_for(id_vec *ids, uint32_t id, uint32_t last) {
    if (ids->count > last && ids->items[last] == id)
        return last;
    VEC_PUSH(ids, id);
    return (uint32_t)ids->count - 1;
}

void sums_add_to_graph(const struct sums *sums, struct profile *profile, struct graph *graph) {
    struct graph_writer writer = {.rows.width = sums->event_count + 1, .marks = sums->marks};
    struct packed_names names = {NO_ID, NO_ID, NO_ID, 0};
    id_vec ids = {0};
    for (size_t id = 0; id < sums->sites.count; id++) {
        const struct summed_site *site = &sums->sites.items[id];
        names.function = number_for(&ids, site->names.function, names.function);
        names.file = number_for(&ids, site->names.file, names.file);
        names.target = number_for(&ids, site->names.target, names.target);
        size_t first = site->kind == PACKED_CALL ? COLUMN_CALLS : COLUMN_COSTS,
               count = writer.rows.width - first;
        const int64_t *values = sums->values.items + id * (sums->event_count + 2) + 1 + first;
        graph_count(&writer, site->kind, names, values, count);
        packed_write(&writer.places, site->kind, names, site->position, values, count);
    }
    graph_add_batch(profile, graph, &writer, &ids);
    graph_writer_free(&writer);
    VEC_FREE(&ids);
}

void sums_free(struct sums *sums) {
    VEC_FREE(&sums->sites);
    VEC_FREE(&sums->values);
    VEC_FREE(&sums->added);
    hash_index_free(&sums->index);
    sums->marks = (struct cost_marks){0};
}
