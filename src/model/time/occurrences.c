#include "prowl/model/time/occurrences.h"

enum presence { ABSENT, OUTERMOST_CALL, INSIDE };

// By stack node.
static uint8_t *find_presence(const struct costs *costs, uint32_t function) {
    const struct stacks *stacks = &costs->profile->stacks;
    uint8_t *presence = NEW_ARRAY(uint8_t, stacks->nodes.count);
    for (uint32_t node = 1; node < stacks->nodes.count; node++) {
        if (presence[stacks->nodes.items[node].parent] != ABSENT)
            presence[node] = INSIDE;
        else if (costs_shown_as(costs, stacks_function(stacks, node)) == function)
            presence[node] = OUTERMOST_CALL;
    }
    return presence;
}

static void keep_list(struct occurrences *occurrences, struct occurrence_list list) {
    if (list.indexes.count)
        VEC_PUSH(&occurrences->lists, list);
}

static void search_lane(struct occurrences *occurrences, const slice_vec *lane, const uint8_t *presence) {
    struct occurrence_list list = {.lane = lane};
    for (size_t i = 0; i < lane->count; i++)
        if (presence[lane->items[i].label] == OUTERMOST_CALL)
            VEC_PUSH(&list.indexes, (uint32_t)i);
    keep_list(occurrences, list);
}

static void search_series(struct occurrences *occurrences, const struct series *series,
                          const uint8_t *presence) {
    struct occurrence_list list = {.series = series};
    for (size_t i = 0; i < series->samples.count; i++)
        if (presence[series->samples.items[i].node] != ABSENT)
            VEC_PUSH(&list.indexes, (uint32_t)i);
    keep_list(occurrences, list);
}

struct occurrences occurrences_find(const struct costs *costs, uint32_t function) {
    const struct profile *profile = costs->profile;
    struct occurrences occurrences = {0};
    uint8_t *presence = find_presence(costs, function);
    VEC_EACH (const uint32_t, id, &costs->parts) {
        const struct part *part = &profile->parts.items[*id];
        VEC_EACH (const uint32_t, track, &part->thread_tracks)
            VEC_EACH (const slice_vec, lane, &profile->tracks.items[*track].lanes)
                search_lane(&occurrences, lane, presence);
        if (!part->timed || part->range_event != NO_ID)
            continue;
        VEC_EACH (const struct series, series, &part->series)
            if (event_factor(costs->event, series->event))
                search_series(&occurrences, series, presence);
    }
    free(presence);
    return occurrences;
}

// The first and the last nanosecond of an occurrence.
static struct window extent_of(const struct occurrence_list *list, size_t position) {
    uint32_t index = list->indexes.items[position];
    if (list->series) {
        int64_t time = list->series->samples.items[index].time;
        return (struct window){time, time};
    }
    const struct slice *slice = &list->lane->items[index];
    return (struct window){slice->start, MAX(slice->start, slice->end - 1)};
}

static size_t first_reaching(const struct occurrence_list *list, size_t low, int64_t time) {
    for (size_t high = list->indexes.count; low < high;) {
        size_t middle = low + (high - low) / 2;
        if (extent_of(list, middle).to < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static void mark_list(const struct occurrence_list *list, struct time_scale scale, bool *columns) {
    size_t position = 0;
    for (int column = 0; column < scale.columns;) {
        position = first_reaching(list, position, scale_time(scale, column));
        if (position == list->indexes.count)
            return;
        struct window extent = extent_of(list, position++);
        int last = MIN(scale_column(scale, extent.to), scale.columns - 1);
        for (column = MAX(column, scale_column(scale, extent.from)); column <= last; column++)
            columns[column] = true;
    }
}

void occurrences_mark(const struct occurrences *occurrences, struct time_scale scale, bool *columns) {
    VEC_EACH (const struct occurrence_list, list, &occurrences->lists)
        mark_list(list, scale, columns);
}

void occurrences_free(struct occurrences *occurrences) {
    VEC_EACH (struct occurrence_list, list, &occurrences->lists)
        VEC_FREE(&list->indexes);
    VEC_FREE(&occurrences->lists);
}
