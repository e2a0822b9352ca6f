// The costs of one profile under one set of choices: all that views read. A result never changes and is
// counted by reference, so any thread may read it for as long as it holds one.
#ifndef PROWL_VIEW_RESULT_H
#define PROWL_VIEW_RESULT_H

#include "prowl/base/diagnostics.h"
#include "prowl/model/paths/call_tree.h"
#include "prowl/symbols/finder.h"
#include "prowl/view/short_paths.h"

#include <stdatomic.h>

// Which costs a number comes from.
enum side {
    SIDE_CURRENT,
    SIDE_BASE,   // the baseline's, in the same event
    SIDE_SECOND, // the second event's
    SIDE_RATIOS, // the dividend's and the divisor's, for each ratio in turn
    SIDE_COUNT = SIDE_RATIOS + 2 * MOST_RATIOS,
};

// A profile as it was loaded, and what all its results share. Counted by reference.
struct loaded {
    struct profile *profile;
    struct diagnostics diagnostics;
    struct short_paths short_paths;
    struct code_cache *code;
    atomic_uint references;
    struct loaded *source; // of a reshaped profile; else NULL
    uint64_t shape;        // its `reshape_hash`
};

// Takes over the profile and the diagnostics.
struct loaded *loaded_new(struct profile *profile, struct diagnostics *diagnostics);
struct loaded *loaded_retain(struct loaded *loaded);
// Takes NULL too.
void loaded_release(struct loaded *loaded);

// The profile as it was read.
static inline struct loaded *loaded_source(struct loaded *loaded) {
    return loaded->source ? loaded->source : loaded;
}

struct result {
    struct loaded *loaded;
    const struct profile *profile;
    struct choices choices;
    struct code_paths code_paths;
    struct selection selection;
    struct costs *costs[SIDE_COUNT]; // NULL for a side not in use
    struct text misfit;              // why a rule doesn't apply in full; mostly empty
    bool failed;                     // a filter gave up, so the figures are wrong; `misfit` says so
    struct result_indexes *indexes;  // each made by the first thread that needs it
};

// Copies the choices and the paths. In a cancelled job the figures are wrong. Choices that reshape give the
// result another `loaded`, with other function ids; pass that next time, and it is used again if it suits.
const struct result *result_new(struct loaded *loaded, const struct choices *choices,
                                const struct code_paths *paths);
// A new one, under further rules.
const struct result *result_with(const struct result *result, const struct rule *rules, size_t count);
const struct result *result_retain(const struct result *result);
// Takes NULL too.
void result_release(const struct result *result);

static inline const struct event *result_event(const struct result *result) {
    return &result->selection.events.list.items[result->selection.event];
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

// Whether it is nothing to open on: idle time, or what a language's runtime allocates for itself.
static inline bool result_is_background(const struct result *result, uint32_t function) {
    return result->profile->functions.items[function].kind == FUNCTION_IDLE ||
           (function == FUNCTION_HIDDEN && result->selection.hide_allocators);
}

// The function with the most self cost, or the largest change in it when comparing; NO_ID if there is none.
// The background comes last.
uint32_t result_costliest(const struct result *result);

// An exact name first, else the costliest that contains `name`. NO_ID, with the cause, if there is none.
uint32_t result_find_function(const struct result *result, const char *name, struct text *error);
// The function that has the identity which `function` has in `other`, perhaps of another load; or NO_ID.
uint32_t result_same_function(const struct result *result, const struct result *other, uint32_t function);

// The load's, and the warning below if it applies. To be freed.
struct diagnostics result_diagnostics(const struct result *result);
// Says that a sum has left the 64-bit range. Takes NULL too.
void warn_of_overflow(struct diagnostics *warnings);

// A baseline cost as it is shown: scaled, if that was asked for.
int64_t result_scaled_base(const struct result *result, int64_t cost);
// A cost less the baseline's as that is shown, saturating.
int64_t result_change(const struct result *result, int64_t cost, int64_t base_cost);

// Zeroed for a side that is not in use.
struct paths result_paths(const struct result *result, enum side side);
struct place_costs result_place_costs(const struct result *result, enum side side, uint32_t function);
// `call_tree_new` for the result, with its baseline if it has one.
struct call_tree *result_call_tree(const struct result *result, enum direction direction, uint32_t top);

#endif
