#include "prowl/view/result.h"

#include "prowl/base/alloc.h"
#include "prowl/base/checked.h"
#include "prowl/model/costs/compute.h"
#include "prowl/model/reshape.h"
#include "prowl/view/code/cache.h"

#include <pthread.h>

struct result_indexes {
    atomic_uint references;
    pthread_mutex_t dag_lock, places_lock;
    struct call_dag *dags[SIDE_COUNT];
    struct place_index *places[SIDE_COUNT];
};

struct loaded *loaded_new(struct profile *profile, struct diagnostics *diagnostics) {
    struct loaded *loaded = NEW(struct loaded);
    *loaded = (struct loaded){profile, *diagnostics, .code = code_cache_new(profile), .references = 1};
    *diagnostics = (struct diagnostics){0};
    short_paths_init(&loaded->short_paths, profile);
    return loaded;
}

struct loaded *loaded_retain(struct loaded *loaded) {
    loaded->references++;
    return loaded;
}

void loaded_release(struct loaded *loaded) {
    while (loaded && !--loaded->references) {
        struct loaded *source = loaded->source;
        code_cache_free(loaded->code);
        short_paths_free(&loaded->short_paths);
        diagnostics_free(&loaded->diagnostics);
        (source ? reshaped_free : profile_free)(loaded->profile);
        free(loaded);
        loaded = source;
    }
}

static struct loaded *retain_in_shape(struct loaded *loaded, const struct choices *choices) {
    if (loaded->shape == reshape_hash(choices))
        return loaded_retain(loaded);
    struct loaded *source = loaded_retain(loaded_source(loaded));
    struct profile *profile = reshape(source->profile, choices);
    if (!profile)
        return source;
    struct diagnostics diagnostics = {0};
    diagnostics_add_copies(&diagnostics, &source->diagnostics);
    struct loaded *reshaped = loaded_new(profile, &diagnostics);
    reshaped->source = source;
    reshaped->shape = reshape_hash(choices);
    return reshaped;
}

const struct result *result_new(struct loaded *loaded, const struct choices *choices,
                                const struct code_paths *paths) {
    struct result *result = NEW(struct result);
    loaded = retain_in_shape(loaded, choices);
    *result = (struct result){loaded, loaded->profile, choices_copy(choices), code_paths_copy(paths),
                              .indexes = NEW(struct result_indexes)};
    *result->indexes = (struct result_indexes){1, .dag_lock = PTHREAD_MUTEX_INITIALIZER,
                                               .places_lock = PTHREAD_MUTEX_INITIALIZER};
    const struct selection *selection = &result->selection;
    selection_init(&result->selection, result->profile, choices, &result->misfit);
    result->costs[SIDE_CURRENT] = costs_compute(selection, selection->event, PROFILE_OWN);
    if (profile_has_baseline(result->profile))
        result->costs[SIDE_BASE] = costs_compute(selection, selection->event, PROFILE_BASELINE);
    if (selection->second_event != NO_ID)
        result->costs[SIDE_SECOND] = costs_compute(selection, selection->second_event, PROFILE_OWN);
    struct costs **next = &result->costs[SIDE_RATIOS];
    VEC_EACH (const struct ratio, ratio, &selection->ratios) {
        *next++ = costs_compute_sum(selection, &ratio->dividend, PROFILE_OWN);
        *next++ = costs_compute_sum(selection, &ratio->divisor, PROFILE_OWN);
    }
    VEC_EACH (const struct filter, filter, &selection->filters)
        result->failed |= pattern_failed(filter->pattern, &result->misfit);
    return result;
}

const struct result *result_with(const struct result *result, const struct rule *rules, size_t count) {
    struct choices choices = choices_copy(&result->choices);
    for (size_t i = 0; i < count; i++)
        choices_add(&choices, rules[i].kind, rules[i].text);
    const struct result *changed = result_new(result->loaded, &choices, &result->code_paths);
    choices_free(&choices);
    return changed;
}

const struct result *result_retain(const struct result *result) {
    result->indexes->references++;
    return result;
}

void result_release(const struct result *result) {
    if (!result || --result->indexes->references)
        return;
    struct result *last = (struct result *)result;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        call_dag_free(last->indexes->dags[side]);
        place_index_free(last->indexes->places[side]);
        costs_free(last->costs[side]);
    }
    free(last->indexes);
    text_free(&last->misfit);
    selection_free(&last->selection);
    code_paths_free(&last->code_paths);
    choices_free(&last->choices);
    loaded_release(last->loaded);
    free(last);
}

void warn_of_overflow(struct diagnostics *warnings) {
    if (warnings)
        diagnostics_add(
            warnings, SEVERITY_WARNING, "", 0,
            "a sum is too large for 64 bits; figures at the limit, and those made from them, are wrong");
}

struct diagnostics result_diagnostics(const struct result *result) {
    struct diagnostics all = {0};
    diagnostics_add_copies(&all, &result->loaded->diagnostics);
    bool overflowed = false;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        overflowed |= result->costs[side] && result->costs[side]->overflowed;
    warn_of_overflow(overflowed ? &all : NULL);
    for (enum side side = 0; result->costs[SIDE_BASE] && result_event(result)->aside && side <= SIDE_BASE;
         side++)
        if (!result->costs[side]->total)
            diagnostics_add(&all, SEVERITY_NOTE, "", 0,
                            "the %s has no %s: there was none, or it was not recorded",
                            side == SIDE_BASE ? "baseline" : "profile", result_event(result)->name);
    if (result->selection.labels.warning.length)
        diagnostics_add(&all, SEVERITY_WARNING, "", 0, "%s", result->selection.labels.warning.data);
    return all;
}

static bool is_costlier(const struct function_cost *a, const struct function_cost *b) {
    return a->inclusive != b->inclusive ? a->inclusive > b->inclusive : a->self > b->self;
}

static bool is_named(const char *own, const char *name, bool exact) {
    return exact ? strcmp(own, name) == 0 : strstr(own, name) != NULL;
}

static uint32_t find_function(const struct result *result, const char *name, bool exact) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    uint32_t best = NO_ID;
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        // An exact name is found even if it costs nothing in this selection.
        if (costs_shown_as(costs, id) != id || (!exact && !result_lists(result, id)))
            continue;
        const char *mangled = profile_string(result->profile, result->profile->functions.items[id].mangled);
        if ((is_named(costs_function_name(costs, id), name, exact) ||
             (*mangled && is_named(mangled, name, exact))) &&
            (best == NO_ID || is_costlier(&costs->functions[id], &costs->functions[best])))
            best = id;
    }
    return best;
}

uint32_t result_find_function(const struct result *result, const char *name, struct text *error) {
    uint32_t function = find_function(result, name, true);
    if (function == NO_ID)
        function = find_function(result, name, false);
    if (function == NO_ID)
        text_fail(error, "no function's name contains '%s'", name);
    return function;
}

uint32_t result_same_function(const struct result *result, const struct result *other, uint32_t function) {
    if (function == NO_ID || function == FUNCTION_HIDDEN || result->profile == other->profile)
        return function;
    const struct strings *before = &other->profile->strings, *after = &result->profile->strings;
    struct function identity = other->profile->functions.items[function];
    identity.name = strings_find(after, strings_span(before, function_recorded_name(&identity)));
    identity.mangled = 0;
    identity.file = strings_find(after, strings_span(before, identity.file));
    identity.object = strings_find(after, strings_span(before, identity.object));
    return profile_find_function(result->profile, identity);
}

uint32_t result_costliest(const struct result *result) {
    const struct costs *costs = result->costs[SIDE_CURRENT], *base = result->costs[SIDE_BASE];
    uint32_t costliest = NO_ID;
    int64_t most = 0;
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        int64_t cost = costs->functions[id].self;
        if (base || !costs->is_growth)
            cost = checked_magnitude(result_change(result, cost, base ? base->functions[id].self : 0));
        if (result_is_background(result, id))
            cost = INT64_MIN;
        if (result_lists(result, id) &&
            (costliest == NO_ID || cost > most ||
             (base && cost == most && costs->functions[id].self > costs->functions[costliest].self))) {
            costliest = id;
            most = cost;
        }
    }
    return costliest;
}

int64_t result_scaled_base(const struct result *result, int64_t cost) {
    const struct costs *base = result->costs[SIDE_BASE];
    if (!result->selection.scale_base || !base || !base->total)
        return cost;
    return checked_share(cost, result->costs[SIDE_CURRENT]->total, base->total);
}

int64_t result_change(const struct result *result, int64_t cost, int64_t base_cost) {
    bool overflow = false;
    checked_subtract(&cost, result_scaled_base(result, base_cost), &overflow);
    return cost;
}

struct paths result_paths(const struct result *result, enum side side) {
    struct result_indexes *indexes = result->indexes;
    const struct costs *costs = result->costs[side];
    pthread_mutex_lock(&indexes->dag_lock);
    if (costs && !indexes->dags[side] && call_dag_needed(costs))
        indexes->dags[side] = call_dag_new(costs);
    pthread_mutex_unlock(&indexes->dag_lock);
    return (struct paths){costs, indexes->dags[side]};
}

struct place_costs result_place_costs(const struct result *result, enum side side, uint32_t function) {
    struct result_indexes *indexes = result->indexes;
    pthread_mutex_lock(&indexes->places_lock);
    if (!indexes->places[side])
        indexes->places[side] = place_index_new(result->costs[side], result->selection.cycles);
    pthread_mutex_unlock(&indexes->places_lock);
    return place_costs_of(indexes->places[side], function);
}

struct call_tree *result_call_tree(const struct result *result, enum direction direction, uint32_t top) {
    const struct paths sides[] = {result_paths(result, SIDE_CURRENT), result_paths(result, SIDE_BASE)};
    return call_tree_new(sides, result->selection.scale_base, direction, top);
}
