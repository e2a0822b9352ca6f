#include "prowl/tui/tabs.h"

#include "prowl/model/time/activity.h"
#include "prowl/tui/panes/panes.h"

static const struct tab tabs[TAB_COUNT] = {
    [TAB_CALLS] = {"Calls", .panes = {&functions_pane, &callers_pane, &callees_pane, &source_pane}},
    [TAB_TREE] = {"Tree", .panes = {&tree_pane}},
    [TAB_FLAME] = {"Flame", .panes = {&flame_pane}},
    [TAB_TIMELINE] = {"Timeline", .panes = {&timeline_pane, [SLOT_BOTTOM] = &timeline_list_pane},
                      .hides_strip = true},
    [TAB_GRAPH] = {"Graph", .panes = {&treemap_pane, &all_callers_pane, &all_callees_pane, &graph_pane},
                   .hides_strip = true, .focus = SLOT_BOTTOM},
    [TAB_SUMMARY] = {"Summary", .panes = {&summary_pane}},
};

const struct tab *tab_at(enum tab_id tab) {
    return &tabs[tab];
}

const struct pane_type *tab_strip(const struct profile *profile) {
    return profile_is_timed(profile) ? &time_strip_pane : &part_strip_pane;
}

// Tracepoints recorded without stacks all fall in one function without a symbol, which counts as none.
static bool has_only_tracks(const struct profile *profile) {
    for (size_t id = FUNCTION_HIDDEN + 1; id < profile->functions.count; id++)
        if (profile->functions.items[id].kind != FUNCTION_UNRESOLVED)
            return false;
    return profile->tracks.count;
}

// Wake-ups are recorded to explain waits, while switches alone may come beside samples.
static bool has_wakeups(const struct profile *profile) {
    VEC_EACH (const struct run, run, &profile->runs)
        if (run->waker.tid >= 0)
            return !profile_has_baseline(profile);
    return false;
}

enum tab_id tab_first(const struct profile *profile) {
    return has_only_tracks(profile) || has_wakeups(profile) ? TAB_TIMELINE : TAB_CALLS;
}

struct home tab_home(const struct pane_type *type) {
    unsigned at = 0;
    while (tabs[at / SLOT_COUNT].panes[at % SLOT_COUNT] != type)
        at++;
    return (struct home){at / SLOT_COUNT, at % SLOT_COUNT};
}
