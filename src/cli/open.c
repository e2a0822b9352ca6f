#include "prowl/cli/open.h"

#include "prowl/sections.h"
#include "prowl/view/query_words.h"

static bool choose_filters(struct result *result, enum filter_kind kind, const string_vec *patterns,
                           struct text *error) {
    VEC_EACH (char *const, pattern, patterns)
        if (!choose_filter(result, kind, *pattern, error))
            return false;
    return true;
}

static bool choose_events(struct result *result, const struct options *options, struct text *error) {
    VEC_EACH (char *const, definition, &options->definitions)
        if (!choose_definition(result, *definition, error))
            return false;
    return (!options->event || choose_event(result, options->event, error)) &&
           (!options->second_event || choose_second_event(result, options->second_event, error));
}

// With both --parts and --thread, a part must be in both.
static bool choose_active(struct result *result, const struct options *options, struct text *error) {
    if (options->parts && !choose_parts(result, options->parts, error))
        return false;
    if (!options->threads)
        return true;
    size_t count = result->selection.active.count;
    bool *active = result->selection.active.items, *by_row = NEW_ARRAY(bool, count);
    for (size_t part = 0; part < count; part++)
        by_row[part] = active[part];
    bool valid = choose_threads(result, options->threads, error);
    for (size_t part = 0; part < count; part++)
        active[part] &= by_row[part];
    free(by_row);
    return valid;
}

static bool choose_selection(struct result *result, const struct options *options, struct text *error) {
    result->selection.cycles = !options->no_cycles;
    result->selection.hide_kernel = options->hide_kernel;
    result->selection.fold_recursion = options->fold_recursion;
    result->selection.merge_templates = options->merge_templates;
    result->scale_base = options->scale_base;
    return choose_active(result, options, error) &&
           (!options->range || choose_range(result, options->range, error)) &&
           choose_filters(result, FILTER_FOCUS, &options->focus, error) &&
           choose_filters(result, FILTER_IGNORE, &options->ignore, error) &&
           choose_filters(result, FILTER_HIDE, &options->hide, error);
}

static bool is_shared(const struct profile *profile, uint32_t event) {
    return side_has_event(profile, PROFILE_OWN, event) && side_has_event(profile, PROFILE_BASELINE, event);
}

static void list_events(struct text *out, const struct profile *profile, enum profile_side side) {
    size_t start = out->length;
    for (uint32_t event = 0; event < profile->events.list.count; event++)
        if (side_has_event(profile, side, event))
            text_addf(out, " %s", profile->events.list.items[event].name);
    text_add(out, out->length == start ? " none" : "");
}

// Moves on from the default event if the baseline lacks it.
static bool choose_shared_event(struct result *result, struct text *error) {
    const struct profile *profile = result->profile;
    for (uint32_t event = 0; event < profile->events.list.count && !is_shared(profile, result->event);
         event++)
        result->event = event;
    if (is_shared(profile, result->event))
        return true;
    text_fail(error, "there is no event in common to compare: the profile has");
    list_events(error, profile, PROFILE_OWN);
    text_add(error, "; the baseline has");
    list_events(error, profile, PROFILE_BASELINE);
    return false;
}

static int apply_options(struct opened *opened, const struct options *options, struct text *error) {
    PROWL_SECTION("compute costs");
    struct result *result = opened->result;
    if (options->load.baselines.count && !choose_shared_event(result, error))
        return STATUS_BAD_INPUT;
    if (!choose_events(result, options, error) || !choose_selection(result, options, error))
        return STATUS_USAGE;
    result_update(result);
    if (options->function && !choose_function(result, &opened->query, options->function, error))
        return STATUS_USAGE;
    return STATUS_DONE;
}

struct opened open_profile(struct options *options, struct diagnostics *diagnostics,
                           struct progress *progress) {
    struct opened opened = {.query = options->query, .status = STATUS_BAD_INPUT};
    struct profile *profile = load_profile(&options->load, diagnostics, progress);
    if (!profile)
        return opened;
    opened.result = result_new(profile, diagnostics, &options->code_paths);
    struct text error = {0};
    opened.status = apply_options(&opened, options, &error);
    if (opened.status != STATUS_DONE) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, "", 0, "%s", text_string(&error));
        result_free(opened.result);
        opened.result = NULL;
    }
    text_free(&error);
    return opened;
}
