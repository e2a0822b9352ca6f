#include "prowl/view/timeline/slice_list.h"

#include "prowl/base/jobs.h"

enum { SLICES_BETWEEN_CHECKS = 1 << 16 };

struct slice_list *slice_list_new(const struct result *result, enum timeline_content content) {
    struct slice_list *list = NEW(struct slice_list);
    list->timeline = timeline_new(result->costs[SIDE_CURRENT], content);
    return list;
}

void slice_list_free(void *list) {
    struct slice_list *freed = list;
    timeline_free(freed->timeline);
    VEC_FREE(&freed->slices);
    free(freed);
}

// What is left of a lane.
struct lane_rest {
    int64_t start;
    uint32_t lane, index, end;
};

static bool comes_before(const struct lane_rest *a, const struct lane_rest *b) {
    return a->start != b->start ? a->start < b->start : a->lane < b->lane;
}

static void sift_down(struct lane_rest *heap, size_t count, size_t at) {
    struct lane_rest moved = heap[at];
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && comes_before(&heap[child + 1], &heap[child]);
        if (!comes_before(&heap[child], &moved))
            break;
        heap[at] = heap[child];
    }
    heap[at] = moved;
}

// Each lane is in order already, so they are merged.
void slice_list_add_track(struct slice_list *list, uint32_t track, struct window window) {
    const struct track *listed = timeline_track(list->timeline, track);
    const slice_vec *lanes = listed->lanes.items;
    struct lane_rest *heap = NEW_ARRAY(struct lane_rest, listed->lanes.count);
    size_t count = 0;
    for (uint32_t lane = 0; lane < listed->lanes.count; lane++) {
        struct index_range range = lane_range(&lanes[lane], window);
        if (range.first < range.end)
            heap[count++] = (struct lane_rest){lanes[lane].items[range.first].start, lane,
                                               (uint32_t)range.first, (uint32_t)range.end};
    }
    for (size_t at = count / 2; at-- > 0;)
        sift_down(heap, count, at);
    while (count && (list->slices.count % SLICES_BETWEEN_CHECKS || !job_cancelled())) {
        VEC_PUSH(&list->slices, (struct listed_slice){track, heap->lane, heap->index});
        if (++heap->index < heap->end)
            heap->start = lanes[heap->lane].items[heap->index].start;
        else
            *heap = heap[--count];
        sift_down(heap, count, 0);
    }
    free(heap);
}

void slice_list_keep(struct slice_list *list,
                     bool (*passes)(const void *context, const struct timeline *timeline,
                                    struct slice_ref ref),
                     const void *context) {
    size_t kept = 0;
    for (size_t i = 0; i < list->slices.count; i++)
        if (passes(context, list->timeline, slice_list_at(list, i)))
            list->slices.items[kept++] = list->slices.items[i];
    list->slices.count = kept;
}

void slice_list_describe(struct table *table, size_t item, struct row *row) {
    const struct slice_list *list = table->data;
    struct slice_ref ref = slice_list_at(list, item);
    const struct track *track = timeline_track(list->timeline, ref.track);
    const struct slice *slice = timeline_slice(list->timeline, ref);
    row->function = slice_function(table->result->costs[SIDE_CURRENT], track, slice);
    row->part = track->part;
    row->track = track->name;
    row->timed = true;
    row->time = slice_clip(slice, table->result->selection.window);
}

struct table *slice_list_table(const struct result *result, struct slice_list *list,
                               const struct table_source *source, const struct column *columns,
                               size_t column_count) {
    struct table *table = table_new(result, source, list, list->slices.count);
    table_add_columns(table, columns, column_count);
    return table;
}
