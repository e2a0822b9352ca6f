#include "prowl/tui/tabs.h"

static const struct tab tabs[TAB_COUNT] = {
    [TAB_CALLS] = {"Calls", {&functions_pane, &callers_pane, &callees_pane, &source_pane}},
    [TAB_TREE] = {"Tree", {&functions_pane}},
    [TAB_FLAME] = {"Flame", {&functions_pane}},
    [TAB_TIMELINE] = {"Timeline", {&timeline_pane, [SLOT_BOTTOM] = &timeline_list_pane}, .hides_strip = true},
    [TAB_GRAPH] = {"Graph", {&functions_pane}},
    [TAB_SUMMARY] = {"Summary", {&summary_pane}},
};

const struct tab *tab_at(enum tab_id tab) {
    return &tabs[tab];
}

const struct pane_type *tab_strip(void) {
    return &strip_pane;
}
