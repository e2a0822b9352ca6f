#include "prowl/read/callgrind/sums.h"

uint32_t sums_add_site(struct sums *sums, struct summed_site site, uint64_t hash) {
    uint32_t id = (uint32_t)sums->sites.count;
    hash_index_add(&sums->index, hash, id);
    VEC_PUSH(&sums->sites, site);
    VEC_RESIZE(&sums->values, sums->sites.count * sums->width);
    return id;
}

void sums_merge(struct sums *into, const struct sums *from, const uint32_t *ids) {
    packed_marks_add(&into->marks, from->marks);
    for (size_t id = 0; id < from->sites.count; id++) {
        struct summed_site row = from->sites.items[id];
        row.names.function = ids[row.names.function];
        row.names.file = ids[row.names.file];
        row.names.target = row.kind == PACKED_CALL ? ids[row.names.target] : 0;
        sums_add(into, row.kind, row.names, row.position, from->values.items + id * from->width, from->width);
    }
}

void sums_write(const struct sums *sums, struct packed_writer *writer) {
    packed_marks_add(&writer->marks, sums->marks);
    for (size_t id = 0; id < sums->sites.count; id++) {
        const struct summed_site *row = &sums->sites.items[id];
        packed_write(writer, row->kind, row->names, row->position, sums->values.items + id * sums->width,
                     row->kind == PACKED_CALL ? sums->width : sums->width - 1);
    }
}

void sums_free(struct sums *sums) {
    VEC_FREE(&sums->sites);
    VEC_FREE(&sums->values);
    hash_index_free(&sums->index);
    sums->marks = (struct packed_marks){0};
}
