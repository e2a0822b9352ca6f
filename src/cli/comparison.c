#include "prowl/cli/comparison.h"

#include "prowl/cli/options.h"

static bool matches_a_function(const struct costs *costs, const struct filter *filter) {
    const struct profile *profile = costs->profile;
    for (uint32_t id = FUNCTION_HIDDEN + 1; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        if (pattern_matches(filter->pattern, costs_function_name(costs, id)) ||
            (filter->kind == FILTER_HIDE &&
             (pattern_matches(filter->pattern, profile_string(profile, function->file)) ||
              pattern_matches(filter->pattern, profile_string(profile, function->object)))))
            return true;
    }
    return false;
}

static bool filters_match(const struct result *result, struct text *cause) {
    VEC_EACH (const struct filter, filter, &result->selection.filters)
        if (!matches_a_function(result->costs[SIDE_CURRENT], filter))
            return text_fail(cause, "--%s '%s' matches no function; correct it or drop it",
                             filter_kind_name(filter->kind), pattern_source(filter->pattern));
    const struct text *warning = &result->selection.labels.warning;
    return !warning->length || text_fail(cause, "%s", warning->data);
}

// How many samples were taken depends on the rate, and says little if the sides counted different things.
static bool event_means_the_same(const struct result *result, struct text *cause) {
    const struct event *shown = result_event(result), *unshared = NULL;
    if (strcmp(shown->name, "samples") != 0 || choices_find(&result->choices, RULE_EVENT))
        return true;
    VEC_EACH (const struct event, event, &result->profile->events.list)
        if (!unshared && !event_is_comparable(result->profile, event))
            unshared = event;
    return !unshared ||
           text_fail(
               cause,
               "only the %s has %s, which leaves `samples`, a count that depends on the rate; record both "
               "sides alike, or give --event samples",
               side_has_event(result->profile, PROFILE_OWN, unshared) ? "new profile" : "baseline",
               unshared->name);
}

static bool has_cost(const struct costs *costs) {
    for (size_t id = 0; id < costs->profile->functions.count; id++)
        if (costs->functions[id].self)
            return true;
    return false;
}

int comparison_fault(const struct result *result, struct text *cause) {
    if (!result->costs[SIDE_BASE]) {
        text_fail(cause, "the baseline is empty");
        return STATUS_BAD_INPUT;
    }
    if (!filters_match(result, cause))
        return STATUS_USAGE;
    if (!event_means_the_same(result, cause))
        return STATUS_BAD_INPUT;
    if (has_cost(result->costs[SIDE_CURRENT]))
        return STATUS_DONE;
    const struct selection *selection = &result->selection;
    bool narrowed = selection->filters.count || selection->labels.keys.count ||
                    !window_is_all(selection->window) ||
                    result->costs[SIDE_CURRENT]->parts.count < result->profile->own_part_count;
    text_fail(cause,
              narrowed ? "nothing that is selected in the new profile has any %s"
                       : "the new profile is empty: it has no %s",
              result_event(result)->name);
    return STATUS_BAD_INPUT;
}

bool comparison_doubt(const struct result *result, struct text *cause) {
    size_t own = result->costs[SIDE_CURRENT]->parts.count, base = result->costs[SIDE_BASE]->parts.count;
    struct diagnostics said = result_diagnostics(result);
    VEC_EACH (const struct diagnostic, diagnostic, &said.list) {
        if (diagnostic->severity != SEVERITY_NOTE && !cause->length) {
            text_add(cause, "costs may be missing or wrong (");
            diagnostic_describe(diagnostic, cause);
            text_add(cause, ")");
        }
    }
    diagnostics_free(&said);
    if (!cause->length && own < result->profile->own_part_count && own < base)
        text_addf(cause, "parts are picked only in the new profile, so %zu of its own stand against %zu", own,
                  base);
    text_add(cause, cause->length ? "; --force lets it pass all the same" : "");
    return cause->length > 0;
}
