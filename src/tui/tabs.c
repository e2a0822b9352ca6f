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

struct home tab_home(const struct pane_type *type) {
    unsigned at = 0;
    while (tabs[at / SLOT_COUNT].panes[at % SLOT_COUNT] != type)
        at++;
    return (struct home){at / SLOT_COUNT, at % SLOT_COUNT};
}
