#include "prowl/model/time/slice_search.h"

#include "prowl/base/jobs.h"

bool slice_search_matches(struct slice_search *search, const struct track *track, const struct slice *slice) {
    if (search->slow_frames)
        return frame_is_slow(slice);
    if (!search->pattern)
        return search->function != NO_ID &&
               costs_shown_as(search->costs, stacks_function(&search->costs->profile->stacks,
                                                             slice->label)) == search->function;
    const struct profile *profile = search->timeline->profile;
    struct pattern_cache *cache = &search->names;
    bool found = pattern_cache_matches(cache, search->pattern, &profile->strings,
                                       slice_name_id(profile, track, slice));
    uint32_t set = slice_labels(track, slice);
    for (size_t i = 0; !found && i < label_set_size(&profile->labels, set); i++)
        found = pattern_cache_matches(cache, search->pattern, &profile->strings,
                                      label_set_at(&profile->labels, set, i).value);
    // Where the user can see "key: value", that is what they type.
    if (!found && (set ? strchr(pattern_source(search->pattern), ':') != NULL : !track->labelled)) {
        text_clear(&search->detail);
        slice_add_detail(&search->detail, profile, track, slice);
        found = search->detail.length && pattern_matches(search->pattern, search->detail.data);
    }
    return found;
}

struct slice_position {
    int64_t start;
    struct slice_ref ref;
};

static int compare_positions(struct slice_position a, struct slice_position b) {
    if (a.start != b.start)
        return COMPARE(a.start, b.start);
    if (a.ref.track != b.ref.track)
        return COMPARE(a.ref.track, b.ref.track);
    return a.ref.lane != b.ref.lane ? COMPARE(a.ref.lane, b.ref.lane) : COMPARE(a.ref.index, b.ref.index);
}

// Moves `*nearest` to a match in one lane that lies between it and `from`. `direction` is 1 or -1.
static bool search_lane(struct slice_search *search, struct slice_ref ref, struct slice_position from,
                        int direction, struct slice_position *nearest) {
    const struct track *track = timeline_track(search->timeline, ref.track);
    const slice_vec *lane = &track->lanes.items[ref.lane];
    ref.index = lane_first_reaching(lane, from.start);
    if (direction < 0) {
        while (ref.index < lane->count && lane->items[ref.index].start <= from.start)
            ref.index++;
        ref.index--;
    }
    // Going back, the index wraps round past the lane's count.
    for (; ref.index < lane->count && !job_cancelled(); ref.index += (size_t)direction) {
        struct slice_position here = {lane->items[ref.index].start, ref};
        if (compare_positions(here, *nearest) == direction)
            break;
        if (compare_positions(here, from) == direction &&
            slice_search_matches(search, track, &lane->items[ref.index])) {
            *nearest = here;
            return true;
        }
    }
    return false;
}

static size_t lanes_searched(const struct slice_search *search, size_t track) {
    const struct track *searched = timeline_track(search->timeline, track);
    bool suits = search->pattern || searched->kind == (search->slow_frames ? TRACK_FRAMES : TRACK_THREAD);
    return suits && !(search->skipped && search->skipped[track]) ? searched->lanes.count : 0;
}

bool slice_search_next(struct slice_search *search, int64_t start, struct slice_ref *ref, bool backwards) {
    struct slice_position from = {start, *ref}, nearest = {.start = backwards ? INT64_MIN : INT64_MAX};
    bool found = false;
    for (struct slice_ref lane = {0}; lane.track < search->timeline->tracks.count; lane.track++)
        for (lane.lane = 0; lane.lane < lanes_searched(search, lane.track); lane.lane++)
            found |= search_lane(search, lane, from, backwards ? -1 : 1, &nearest);
    if (found)
        *ref = nearest.ref;
    return found;
}

bool slice_search_longest(struct slice_search *search, struct window window, struct slice_ref *ref) {
    int64_t longest = -1;
    for (struct slice_ref at = {0}; at.track < search->timeline->tracks.count; at.track++) {
        const struct track *track = timeline_track(search->timeline, at.track);
        for (at.lane = 0; at.lane < lanes_searched(search, at.track); at.lane++) {
            struct index_range range = lane_range(&track->lanes.items[at.lane], window);
            for (at.index = range.first; at.index < range.end && !job_cancelled(); at.index++) {
                const struct slice *slice = timeline_slice(search->timeline, at);
                struct window time = slice_clip(slice, window);
                if (time.to - time.from > longest && slice_search_matches(search, track, slice)) {
                    longest = time.to - time.from;
                    *ref = at;
                }
            }
        }
    }
    return longest >= 0;
}

void slice_search_free(struct slice_search *search) {
    pattern_cache_free(&search->names);
    text_free(&search->detail);
}
