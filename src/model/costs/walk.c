#include "prowl/model/costs/walk.h"

#include "prowl/base/jobs.h"
#include "prowl/model/heap_log.h"
#include "prowl/model/ranges.h"

enum { RANGES_BETWEEN_CHECKS = 1 << 16 };

struct walk walk_of(const struct costs *costs) {
    return (struct walk){costs->profile,     costs->event,  costs->parts.items,
                         costs->parts.count, costs->window, .labels = costs->labels};
}

struct walk walk_of_part(const struct costs *costs, const uint32_t *part) {
    struct walk walk = walk_of(costs);
    walk.parts = part;
    walk.part_count = 1;
    return walk;
}

static void enter_log(struct walk *walk, const struct heap_log *log, const struct series *series) {
    int64_t *counts = heap_log_count(log, heap_log_range(log, walk->window));
    VEC_RESIZE(&walk->replayed, series->samples.count);
    for (size_t kind = 0; kind < series->samples.count; kind++) {
        walk->replayed.items[kind] = series->samples.items[kind];
        walk->replayed.items[kind].weight =
            heap_log_weigh(log, counts, kind, series->tally, &walk->overflowed);
    }
    free(counts);
    walk->next = walk->replayed.items;
    walk->end = walk->next + walk->replayed.count;
}

static void enter_series(struct walk *walk, const struct part *part, const struct series *series) {
    struct window window = part->timed ? walk->window : WINDOW_ALL;
    size_t end = window.to == INT64_MAX ? series->samples.count : series_first_from(series, window.to);
    walk->factor = event_factor(walk->event, series->event);
    if (!walk->factor || !end || walk->kind == WALK_RANGES)
        return;
    if (series->tally && !window_is_all(window)) {
        enter_log(walk, part->heap_log, series);
        return;
    }
    walk->next = series->samples.items + MIN(series_first_from(series, window.from), end);
    walk->end = series->samples.items + end;
}

// An empty level lies under the last.
static void enter_track(struct walk *walk, const struct part *part, const struct track *track) {
    walk->track = track;
    walk->factor = event_factor(walk->event, part->range_event);
    walk->depth = walk->levels.count = 0;
    VEC_RESIZE(&walk->levels, track->lanes.count + 1);
    for (size_t lane = 0; lane < track->lanes.count; lane++) {
        const slice_vec *slices = &track->lanes.items[lane];
        struct index_range range = lane_range(slices, walk->window);
        if (range.first < range.end)
            walk->levels.items[lane] =
                (struct walk_level){slices->items + range.first, .end = slices->items + range.end};
    }
}

static void judge_range(const struct walk *walk, struct walk_level *level) {
    if (walk->labels)
        level->fails = label_filter_fails(
            walk->labels, level > walk->levels.items ? level[-1].fails : walk->labels->required,
            slice_labels(walk->track, level->next));
}

static bool next_range(struct walk *walk) {
    struct walk_level *levels = walk->levels.items, *level = &levels[walk->depth];
    if (walk->range) {
        level->next++;
        level->inside = 0;
        level -= level > levels;
    }
    if (level->next == level->end || (++walk->ranges_seen % RANGES_BETWEEN_CHECKS == 0 && job_cancelled()))
        return false;
    judge_range(walk, level);
    while (level[1].next != level[1].end &&
           range_is_inside(&walk->profile->stacks, level[1].next, level->next))
        judge_range(walk, ++level);
    walk->fails = level->fails;
    struct window time = slice_clip(level->next, walk->window);
    if (level > levels)
        level[-1].inside += time.to - time.from;
    walk->depth = (size_t)(level - levels);
    walk->range = level->next;
    walk->node = walk->range->label;
    walk->self = checked_multiply(time.to - time.from - level->inside, walk->factor, &walk->overflowed);
    return true;
}

bool walk_refill(struct walk *walk) {
    while (walk->next == walk->end) {
        if (walk->track && next_range(walk))
            return true;
        walk->track = NULL;
        walk->range = NULL;
        walk->sample = NULL;
        if (!walk->part_count || job_cancelled()) {
            VEC_FREE(&walk->levels);
            VEC_FREE(&walk->replayed);
            return false;
        }
        const struct part *part = &walk->profile->parts.items[*walk->parts];
        size_t source = walk->source++, track = source - part->series.count;
        if (source < part->series.count) {
            enter_series(walk, part, &part->series.items[source]);
        } else if (track < part->thread_tracks.count && walk->kind != WALK_SAMPLES &&
                   ranges_count(part, walk->event)) {
            enter_track(walk, part, &walk->profile->tracks.items[part->thread_tracks.items[track]]);
        } else {
            walk->parts++;
            walk->part_count--;
            walk->source = 0;
        }
    }
    return true;
}

int64_t walk_total(struct walk walk, bool *overflow) {
    int64_t total = 0;
    while (walk_next(&walk))
        checked_add(&total, walk.self, overflow);
    *overflow |= walk.overflowed;
    return total;
}

struct track *track_with_labels(const struct costs *costs, const struct track *track) {
    const struct label_filter *labels = costs->labels;
    if (!labels || (!track->labelled && track->kind != TRACK_THREAD))
        return NULL;
    struct track *kept = NEW(struct track);
    *kept =
        (struct track){track->name, track->kind, track->part, track->recording, .labelled = track->labelled};
    if (track->kind == TRACK_THREAD) {
        struct walk walk = {costs->profile, costs->event, .window = WINDOW_ALL, labels};
        for (enter_track(&walk, &costs->profile->parts.items[track->part], track); walk_next(&walk);)
            track_add(kept, walk.depth, *walk.range);
        return kept;
    }
    for (size_t lane = 0; lane < track->lanes.count; lane++) {
        VEC_EACH (const struct slice, slice, &track->lanes.items[lane]) {
            if (label_filter_fails(labels, labels->required, slice_labels(track, slice)))
                continue;
            track_add(kept, lane, *slice);
            if (track->messages.count)
                VEC_PUSH(&kept->messages, track->messages.items[slice - track->lanes.items[0].items]);
        }
    }
    return kept;
}
