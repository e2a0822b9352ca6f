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
    VEC_PUSH(&sums->sites, (struct summed_site){names, position, kind});
    VEC_RESIZE(&sums->values, sums->sites.count * (COLUMN_COSTS + sums->event_count));
    VEC_PUSH(&sums->added, false);
    return id;
}

static int64_t *values_of(const struct sums *sums, size_t site) {
    return sums->values.items + site * (COLUMN_COSTS + sums->event_count);
}

void sums_add(struct sums *sums, uint32_t site, const int64_t *values, size_t count) {
    bool is_self = sums->sites.items[site].kind == PACKED_SELF;
    int64_t *sum = values_of(sums, site) + (is_self ? COLUMN_COSTS : COLUMN_CALLS);
    sums->added.items[site] = true;
    for (size_t i = 0; i < count; i++) {
        if (UNLIKELY(values[i] < 0) && is_self)
            sums->marks.negative |= cost_mark_bit(i);
        checked_add(&sum[i], values[i], &sums->marks.overflowed);
        sums->nears_overflow |= sum[i] > INT64_MAX / 2;
    }
}

static void move_site(struct sums *into, struct sums *from, size_t id, const uint32_t *ids) {
    if (id == from->merged_as.count) {
        const struct summed_site *site = &from->sites.items[id];
        struct packed_names names = {ids[site->names.function], ids[site->names.file],
                                     site->kind == PACKED_CALL ? ids[site->names.target] : 0, 0};
        VEC_PUSH(&from->merged_as, sums_site(into, site->kind, names, site->position));
    }
    int64_t *values = values_of(from, id), *sum = values_of(into, from->merged_as.items[id]);
    for (size_t i = 0; i < COLUMN_COSTS + from->event_count; i++) {
        checked_add(&sum[i], values[i], &into->marks.overflowed);
        values[i] = 0;
    }
}

void sums_move(struct sums *into, struct sums *from, const uint32_t *ids) {
    cost_marks_add(&into->marks, from->marks);
    // Listing them first takes no branch that can't be predicted, so the cache misses of moving overlap.
    enum { AT_ONCE = 1024 };
    for (size_t first = 0; first < from->sites.count; first += AT_ONCE) {
        uint32_t listed[AT_ONCE] = {0};
        size_t count = 0, end = MIN(first + AT_ONCE, from->sites.count);
        bool *added = from->added.items;
        for (size_t id = first; id < end; id++) {
            listed[count] = (uint32_t)id;
            count += added[id];
        }
        memset(added + first, false, end - first);
        for (size_t i = 0; i < count; i++)
            move_site(into, from, listed[i], ids);
    }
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
        const int64_t *values = values_of(sums, id) + first;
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
    VEC_FREE(&sums->merged_as);
    hash_index_free(&sums->index);
    sums->marks = (struct cost_marks){0};
    sums->nears_overflow = false;
}
