#include "prowl/tui/timeline/timeline_pane.h"

static struct track_view *track_view_of(const struct pane *pane) {
    return &((struct timeline_pane *)pane->state)->view;
}

struct slice_search *timeline_matches(struct pane *pane) {
    struct timeline_pane *state = pane->state;
    if (!pane->search)
        return NULL;
    if (strcmp(pattern_source(pane->search), text_string(&state->matched)) != 0) {
        slice_search_free(&state->matches);
        text_clear(&state->matched);
        text_add(&state->matched, pattern_source(pane->search));
    }
    state->matches.timeline = state->view.timeline;
    state->matches.skipped = state->view.hidden;
    state->matches.pattern = pane->search;
    return &state->matches;
}

static struct slice_search calls_of_function(const struct pane *pane) {
    return (struct slice_search){track_view_of(pane)->timeline, .costs = pane_costs(pane),
                                 .function = pane->query.function};
}

static bool go_to_longest(struct pane *pane, struct slice_search *search) {
    struct slice_ref ref;
    bool found = slice_search_longest(search, pane_costs(pane)->window, &ref);
    if (found)
        track_view_go_to_slice(track_view_of(pane), ref);
    return found;
}

bool timeline_go_to_function(struct pane *pane) {
    struct slice_search calls = calls_of_function(pane);
    return calls.function != NO_ID && go_to_longest(pane, &calls);
}

// Wraps around.
static bool go_to_next(struct track_view *view, struct slice_search *search, bool backwards) {
    struct slice_ref ref = view->cursor;
    int64_t start = track_view_slice(view) ? track_view_slice(view)->start : view->viewport.cursor;
    if (!slice_search_next(search, start, &ref, backwards) &&
        !slice_search_next(search, backwards ? INT64_MAX : INT64_MIN, &ref, backwards))
        return false;
    track_view_go_to_slice(view, ref);
    return true;
}

static bool go_to_track(struct track_view *view, const struct pattern *pattern, enum search_move move) {
    size_t count = track_view_track_count(view), step = move == SEARCH_PREVIOUS ? count - 1 : 1;
    for (size_t tried = 0; tried < count; tried++) {
        size_t track = (view->cursor.track + (tried + (move != SEARCH_HERE)) * step) % count;
        if (!view->hidden[track] && pattern_matches(pattern, view->timeline->tracks.items[track].name)) {
            track_view_go_to_row(view, view->tracks[track].first_row);
            return true;
        }
    }
    return false;
}

bool timeline_search(struct pane *pane, enum search_move move) {
    struct track_view *view = track_view_of(pane);
    struct slice_search *matches = timeline_matches(pane);
    if (move == SEARCH_HERE && matches && track_view_slice(view) &&
        slice_search_matches(matches, track_view_track(view), track_view_slice(view)))
        return true;
    return matches &&
           (go_to_next(view, matches, move == SEARCH_PREVIOUS) || go_to_track(view, pane->search, move));
}

typedef bool slice_link(const struct timeline *timeline, struct slice_ref *ref);

static bool follow_link(struct track_view *view, slice_link *link, int times) {
    struct slice_ref ref = view->cursor;
    int followed = 0;
    while (followed < times && track_view_slice(view) && link(view->timeline, &ref))
        followed++;
    if (followed)
        track_view_go_to_slice(view, ref);
    return followed;
}

static bool step_to_next(struct pane *pane, struct slice_search search, int count, bool backwards) {
    for (int i = 0; i < MIN(count, MOST_REPEATS); i++)
        if (!go_to_next(track_view_of(pane), &search, backwards))
            return false;
    return true;
}

// From another track, the frame around the cursor comes first.
static bool step_to_slow_frame(struct pane *pane, struct request request) {
    struct track_view *view = track_view_of(pane);
    struct slice_search frames = {view->timeline, .slow_frames = true};
    struct slice_ref ref;
    int64_t now = view->viewport.cursor;
    if (track_view_track(view)->kind != TRACK_FRAMES &&
        slice_search_longest(&frames, (struct window){now, now + 1}, &ref)) {
        track_view_go_to_slice(view, ref);
        request.count--;
    }
    return step_to_next(pane, frames, request.count, request.action == ACTION_PREVIOUS_SLOW_FRAME);
}

// It leads to another track, so going back undoes it.
static bool cross_over(struct pane *pane, slice_link *link) {
    struct row place = track_view_place(track_view_of(pane), pane_costs(pane));
    bool followed = follow_link(track_view_of(pane), link, 1);
    if (followed)
        VEC_PUSH(&pane->orders, (struct order){ORDER_DEPART, .row = place});
    return followed;
}

static const char *go_to_longest_match(struct pane *pane) {
    if (!pane->search)
        return "search first: this goes to the longest match";
    return go_to_longest(pane, timeline_matches(pane)) ? "" : "no slice in the time window matches";
}

// Returns why it failed, "" if it didn't, or NULL if the action is no jump.
static const char *jump(struct pane *pane, struct request request) {
    struct track_view *view = track_view_of(pane);
    switch (request.action) {
    case ACTION_NEXT_ITEM:
        return track_view_step(view, request.count) ? "" : "nothing later on this row";
    case ACTION_PREVIOUS_ITEM:
    case ACTION_PREVIOUS_SLICE:
        return track_view_step(view, -request.count) ? "" : "nothing earlier on this row";
    case ACTION_NEXT_COSTLY:
    case ACTION_PREVIOUS_COSTLY:
        return step_to_next(pane, calls_of_function(pane), request.count,
                            request.action == ACTION_PREVIOUS_COSTLY)
                   ? ""
                   : "the selected function has no call on these tracks";
    case ACTION_NEXT_SLOW_FRAME:
    case ACTION_PREVIOUS_SLOW_FRAME:
        return step_to_slow_frame(pane, request) ? "" : "this trace has no slow frame";
    case ACTION_PARENT_SLICE:
        return follow_link(view, slice_parent, request.count) ? "" : "no slice around this one";
    case ACTION_CHILD_SLICE:
        return follow_link(view, slice_longest_child, request.count) ? "" : "no slice inside this one";
    case ACTION_HOTTEST:
        return follow_link(view, slice_longest_child, INT32_MAX) ? "" : "no slice inside this one";
    case ACTION_LONGEST_CALL:
        return timeline_go_to_function(pane) ? "" : "the selected function has no call in the time window";
    case ACTION_LONGEST_MATCH:
        return go_to_longest_match(pane);
    case ACTION_OPEN:
        if (cross_over(pane, slice_counterpart))
            return "";
        // fall through
    case ACTION_TAKER:
        return cross_over(pane, slice_taker) ? "" : "no thread is known to have taken the CPU here";
    default:
        return NULL;
    }
}

bool timeline_jump(struct pane *pane, struct request request) {
    const char *failure = jump(pane, request);
    if (failure && failure[0])
        pane_message(pane, "%s", failure);
    return failure;
}
