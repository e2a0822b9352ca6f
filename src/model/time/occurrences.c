#include "prowl/model/time/occurrences.h"

#include "prowl/base/sort.h"
#include "prowl/model/costs/inclusive.h"
#include "prowl/model/costs/walk.h"
#include "prowl/model/heap_log.h"

// A range takes the place of those inside it.
static void add_extent(extent_vec *list, const struct walk *walk) {
    struct window extent =
        walk->range ? (struct window){walk->range->start, MAX(walk->range->start, walk->range->end - 1)}
                    : (struct window){walk->sample->time, walk->sample->time};
    for (; list->count && VEC_LAST(list)->from >= extent.from; list->count--)
        extent.to = MAX(extent.to, VEC_LAST(list)->to);
    VEC_PUSH(list, extent);
}

static void add_held(struct occurrences *occurrences, const struct costs *costs, const struct part *part,
                     const bool *holds) {
    // A heap's last series is always one of its log, with a sample for each kind.
    const struct series *kinds = VEC_LAST(&part->series);
    bool *counted = NEW_ARRAY(bool, kinds->samples.count);
    for (size_t kind = 0; kind < kinds->samples.count; kind++)
        counted[kind] = holds[costs->profile->stacks.nodes.items[kinds->samples.items[kind].node].path];
    VEC_RESIZE(&occurrences->held, occurrences->held.count + 1);
    heap_log_levels(part->heap_log, counted, VEC_LAST(&occurrences->held));
    free(counted);
}

struct occurrences occurrences_find(const struct costs *costs, uint32_t function) {
    struct occurrences occurrences = {0};
    bool *holds = paths_holding(costs, function);
    VEC_EACH (const uint32_t, id, &costs->parts) {
        const struct part *part = &costs->profile->parts.items[*id];
        if (part->heap_log) {
            if (costs->event->of_heap || costs->event->formula)
                add_held(&occurrences, costs, part, holds);
            continue;
        }
        struct walk walk = walk_of_part(costs, id);
        walk.window = WINDOW_ALL;
        walk.kind = part->timed && !ranges_count(part, costs->event) ? WALK_SAMPLES : WALK_RANGES;
        for (size_t source = 0; walk_next(&walk);) {
            if (!holds[costs->profile->stacks.nodes.items[walk.node].path])
                continue;
            if (source != walk.source || !occurrences.lists.count)
                VEC_RESIZE(&occurrences.lists, occurrences.lists.count + 1);
            source = walk.source;
            add_extent(VEC_LAST(&occurrences.lists), &walk);
        }
    }
    free(holds);
    return occurrences;
}

static void mark_list(const extent_vec *list, struct time_scale scale, double *columns) {
    size_t position = 0;
    for (int column = 0; column < scale.columns;) {
        position = VEC_FIRST_FROM(list, position, struct window, to, scale_time(scale, column));
        if (position == list->count)
            return;
        struct window extent = list->items[position++];
        int last = MIN(scale_column(scale, extent.to), scale.columns - 1);
        for (column = MAX(column, scale_column(scale, extent.from)); column <= last; column++)
            columns[column] = 1;
    }
}

void occurrences_mark(const struct occurrences *occurrences, struct time_scale scale, double *columns) {
    VEC_EACH (const extent_vec, list, &occurrences->lists)
        mark_list(list, scale, columns);
    VEC_EACH (const struct track, counter, &occurrences->held) {
        struct column_content *contents = NEW_ARRAY(struct column_content, (size_t)scale.columns);
        struct range_index index = {0};
        counter_columns(counter, &index, scale, contents);
        for (int column = 0; column < scale.columns; column++)
            columns[column] += contents[column].amount;
        range_index_free(&index);
        free(contents);
    }
}

void occurrences_free(struct occurrences *occurrences) {
    VEC_EACH (extent_vec, list, &occurrences->lists)
        VEC_FREE(list);
    VEC_FREE(&occurrences->lists);
    VEC_EACH (struct track, counter, &occurrences->held)
        track_free(counter);
    VEC_FREE(&occurrences->held);
}
