#include "prowl/model/selection.h"

void selection_init(struct selection *selection, const struct profile *profile) {
    *selection = (struct selection){.window = WINDOW_ALL, .cycles = true};
    for (size_t part = 0; part < profile->parts.count; part++)
        VEC_PUSH(&selection->active, true);
}

bool selection_drop_filter(struct selection *selection) {
    if (!selection->filters.count)
        return false;
    pattern_free(selection->filters.items[--selection->filters.count].pattern);
    return true;
}

void selection_free(struct selection *selection) {
    while (selection_drop_filter(selection))
        continue;
    VEC_FREE(&selection->filters);
    VEC_FREE(&selection->active);
}

const char *filter_kind_name(enum filter_kind kind) {
    static const char *const names[] = {"focus", "ignore", "hide"};
    return names[kind];
}
