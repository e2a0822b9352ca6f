// What of the profile counts.
#ifndef PROWL_MODEL_SELECTION_H
#define PROWL_MODEL_SELECTION_H

#include "prowl/base/pattern.h"
#include "prowl/model/profile.h"

enum filter_kind {
    FILTER_FOCUS,  // keep the stacks that hold a function whose name matches
    FILTER_IGNORE, // drop them
    FILTER_HIDE,   // leave out functions whose name, file or object matches
};

struct filter {
    enum filter_kind kind;
    struct pattern *pattern;
};

struct selection {
    VEC(bool) active; // by part, the baseline's included
    struct window window;
    VEC(struct filter) filters; // oldest first; a stack must pass them all
    bool cycles;                // collapse the recursive cycles of call graphs
    bool hide_kernel;
    bool fold_recursion;  // of stacks: f;f;f becomes f
    bool merge_templates; // one function for all instantiations
};

// Everything, with cycles on.
void selection_init(struct selection *selection, const struct profile *profile);
void selection_copy(struct selection *copy, const struct selection *selection);
// Both must be of the same profile.
bool selections_equal(const struct selection *a, const struct selection *b);
void selection_free(struct selection *selection);

// Removes the newest filter. False if there is none.
bool selection_drop_filter(struct selection *selection);

const char *filter_kind_name(enum filter_kind kind);

#endif
