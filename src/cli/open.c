#include "prowl/cli/open.h"

#include "prowl/sections.h"
#include "prowl/view/choices.h"

static bool choose_filters(struct analysis *analysis, enum filter_kind kind, const string_vec *patterns,
                           struct text *error) {
    VEC_EACH (char *const, pattern, patterns)
        if (!choose_filter(analysis, kind, *pattern, error))
            return false;
    return true;
}

static bool choose_events(struct analysis *analysis, const struct options *options, struct text *error) {
    VEC_EACH (char *const, definition, &options->definitions)
        if (!choose_definition(analysis, *definition, error))
            return false;
    return (!options->event || choose_event(analysis, options->event, error)) &&
           (!options->second_event || choose_second_event(analysis, options->second_event, error));
}

// With both --parts and --thread, a part must be in both.
static bool choose_active(struct analysis *analysis, const struct options *options, struct text *error) {
    if (options->parts && !choose_parts(analysis, options->parts, error))
        return false;
    if (!options->threads)
        return true;
    size_t count = analysis->selection.active.count;
    bool *active = analysis->selection.active.items, *by_row = NEW_ARRAY(bool, count);
    for (size_t part = 0; part < count; part++)
        by_row[part] = active[part];
    bool valid = choose_threads(analysis, options->threads, error);
    for (size_t part = 0; part < count; part++)
        active[part] &= by_row[part];
    free(by_row);
    return valid;
}

static bool choose_selection(struct analysis *analysis, const struct options *options, struct text *error) {
    analysis->selection.cycles = !options->no_cycles;
    analysis->selection.hide_kernel = options->hide_kernel;
    analysis->selection.fold_recursion = options->fold_recursion;
    analysis->selection.merge_templates = options->merge_templates;
    analysis->scale_base = options->scale_base;
    return choose_active(analysis, options, error) &&
           (!options->range || choose_range(analysis, options->range, error)) &&
           choose_filters(analysis, FILTER_FOCUS, &options->focus, error) &&
           choose_filters(analysis, FILTER_IGNORE, &options->ignore, error) &&
           choose_filters(analysis, FILTER_HIDE, &options->hide, error);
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
static bool choose_shared_event(struct analysis *analysis, struct text *error) {
    const struct profile *profile = analysis->profile;
    for (uint32_t event = 0; event < profile->events.list.count && !is_shared(profile, analysis->event);
         event++)
        analysis->event = event;
    if (is_shared(profile, analysis->event))
        return true;
    text_fail(error, "there is no event in common to compare: the profile has");
    list_events(error, profile, PROFILE_OWN);
    text_add(error, "; the baseline has");
    list_events(error, profile, PROFILE_BASELINE);
    return false;
}

static int apply_options(struct opened *opened, const struct options *options, struct text *error) {
    PROWL_SECTION("compute costs");
    struct analysis *analysis = opened->analysis;
    if (options->load.baselines.count && !choose_shared_event(analysis, error))
        return STATUS_BAD_INPUT;
    if (!choose_events(analysis, options, error) || !choose_selection(analysis, options, error))
        return STATUS_USAGE;
    analysis_update(analysis);
    if (options->function && !choose_function(analysis, &opened->query, options->function, error))
        return STATUS_USAGE;
    return STATUS_DONE;
}

struct opened open_profile(struct options *options, struct diagnostics *diagnostics,
                           struct progress *progress) {
    struct opened opened = {.query = options->query, .status = STATUS_BAD_INPUT};
    struct profile *profile = load_profile(&options->load, diagnostics, progress);
    if (!profile)
        return opened;
    opened.analysis = analysis_new(profile, diagnostics, &options->code_paths);
    struct text error = {0};
    opened.status = apply_options(&opened, options, &error);
    if (opened.status != STATUS_DONE) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, "", 0, "%s", text_string(&error));
        analysis_free(opened.analysis);
        opened.analysis = NULL;
    }
    text_free(&error);
    return opened;
}
