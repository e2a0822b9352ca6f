// A profile with the user's choices and the costs that follow from them: all that views read.
#ifndef PROWL_VIEW_RESULT_H
#define PROWL_VIEW_RESULT_H

#include "prowl/base/diagnostics.h"
#include "prowl/code/finder.h"
#include "prowl/model/paths/call_tree.h"
#include "prowl/view/short_paths.h"

// Which costs a number comes from.
enum side {
    SIDE_CURRENT,
    SIDE_BASE,   // the baseline's, in the same event
    SIDE_SECOND, // the second event's
    SIDE_COUNT,
};

// What was found and read for the source and assembly views.
struct code_cache;

struct result {
    struct profile *profile;
    struct diagnostics diagnostics; // from loading, and anything found since
    struct short_paths short_paths;
    struct code_paths *code_paths;
    struct code_cache *code; // NULL until a view needs it

    // After changing any of these, call `result_update`, and build every table anew.
    struct selection selection;
    uint32_t event;
    uint32_t second_event; // NO_ID for none
    bool scale_base;       // to the current total

    struct costs *costs[SIDE_COUNT];  // NULL for a side not in use, and before the first update
    struct call_dag *dag[SIDE_COUNT]; // NULL until `result_paths` needs it
};

// Takes over the profile and the diagnostics. Everything is selected; no costs are computed yet.
struct result *result_new(struct profile *profile, struct diagnostics *diagnostics,
                          struct code_paths *code_paths);
void result_update(struct result *result);
void result_free(struct result *result);

static inline const struct event *result_event(const struct result *result) {
    return &result->profile->events.list.items[result->event];
}

// Whether the function has a row: a cost or a call, now or in the baseline.
static inline bool result_lists(const struct result *result, uint32_t function) {
    const struct costs *base = result->costs[SIDE_BASE];
    return result->costs[SIDE_CURRENT]->functions[function].present ||
           (base && base->functions[function].present);
}

// That of the function, or of its cycle if `cycle` is not 0. Each side numbers cycles in its own order.
static inline const struct function_cost *cost_of_row(const struct costs *costs, uint32_t function,
                                                      uint32_t cycle) {
    const struct function_cost *cost = &costs->functions[function];
    return cycle && cost->cycle ? &costs->cycles.items[cost->cycle - 1].cost : cost;
}

// The function with the most self cost, or the largest change in it when comparing; NO_ID if there is none.
uint32_t result_costliest(const struct result *result);

// Adds the warning that a sum has left the 64-bit range, once.
void result_warn_of_overflow(struct result *result);

// A baseline cost as it is shown: scaled, if that was asked for.
int64_t result_scaled_base(const struct result *result, int64_t cost);
// A cost less the baseline's as that is shown, saturating.
int64_t result_change(const struct result *result, int64_t cost, int64_t base_cost);

// Zeroed for a side that is not in use. Lasts until the result is next updated.
struct paths result_paths(struct result *result, enum side side);
// `call_tree_new` for the result, with its baseline if it has one.
struct call_tree *result_call_tree(struct result *result, enum direction direction, uint32_t top);

// Appends the window, filters and switches in force, such as "window 0.4 s..1.1 s  hide malloc"; raw.
void result_describe_selection(const struct result *result, struct text *out);

#endif
