// Choices as they apply to one profile: what of it counts, in which events.
#ifndef PROWL_MODEL_SELECTION_H
#define PROWL_MODEL_SELECTION_H

#include "prowl/base/pattern.h"
#include "prowl/model/label_rules.h"
#include "prowl/model/ratios.h"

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
    const struct profile *profile;
    struct events events; // the profile's under the same ids, then the user's
    uint32_t event;
    uint32_t second_event; // NO_ID for none
    ratio_vec ratios;      // shown beside the first
    bool scale_base;       // to the current total

    VEC(bool) active; // by part, the baseline's included
    struct window window;
    VEC(struct filter) filters; // oldest first; a stack must pass them all
    struct label_filter labels;
    bool cycles; // collapse the recursive cycles of call graphs
    bool hide_kernel, hide_allocators;
    bool show_inlined;    // else inlined functions count for their hosts
    bool fold_recursion;  // of stacks: f;f;f becomes f
    bool merge_templates; // one function for all instantiations
    bool fold_interrupts; // one for all the entries of interrupts under a sampled instruction
    bool merge_twins;     // one for a QML binding or handler and the JavaScript compiled for it
};

enum verdict {
    RULE_FITS,
    RULE_UNSUITED, // it is right in itself, but names an event that this profile lacks
    RULE_WRONG,
};

// Applies every rule as far as it can be. False, with the cause, if one doesn't fit; `error` may be NULL.
bool selection_init(struct selection *selection, const struct profile *profile, const struct choices *choices,
                    struct text *error);
void selection_free(struct selection *selection);

// Adds a rule if it fits the profile; else says why not.
enum verdict choices_try(struct choices *choices, const struct profile *profile, enum rule_kind kind,
                         const char *text, struct text *error);

enum profile_side { PROFILE_OWN, PROFILE_BASELINE };

// Whether a side has recorded the event, or all that a derived one is made of.
bool side_has_event(const struct profile *profile, enum profile_side side, const struct event *event);
// Whether both sides have it, if there is a baseline.
bool event_is_comparable(const struct profile *profile, const struct event *event);

const char *filter_kind_name(enum filter_kind kind);
// A number and one of ns, us, ms and s. Leaves `time` alone if the text is empty.
bool parse_time(struct span text, int64_t *time, struct text *error);

#endif
