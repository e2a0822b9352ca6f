#include "prowl/cli/open.h"

#include "prowl/sections.h"

static void list_events(struct text *out, const struct profile *profile, enum profile_side side) {
    size_t start = out->length;
    VEC_EACH (const struct event, event, &profile->events.list)
        if (side_has_event(profile, side, event))
            text_addf(out, " %s", event->name);
    text_add(out, out->length == start ? " none" : "");
}

static int check_result(struct opened *opened, const struct options *options, struct text *error) {
    const struct result *result = opened->result;
    if (!event_is_comparable(result->profile, result_event(result))) {
        text_fail(error, "there is no event in common to compare: the profile has");
        list_events(error, result->profile, PROFILE_OWN);
        text_add(error, "; the baseline has");
        list_events(error, result->profile, PROFILE_BASELINE);
        return STATUS_BAD_INPUT;
    }
    text_add(error, text_string(&result->misfit));
    if (options->function && !error->length)
        opened->query.function = result_find_function(result, options->function, error);
    return error->length ? STATUS_USAGE : STATUS_DONE;
}

struct opened open_profile(const struct options *options, struct diagnostics *diagnostics) {
    struct opened opened = {.query = options->query, .status = STATUS_BAD_INPUT};
    struct profile *profile = load_profile(&options->load, diagnostics, job_progress());
    if (!profile)
        return opened;
    PROWL_SECTION("compute costs");
    struct loaded *loaded = loaded_new(profile, diagnostics);
    opened.result = result_new(loaded, &options->choices, &options->code_paths);
    loaded_release(loaded);
    struct text error = {0};
    opened.status = check_result(&opened, options, &error);
    if (opened.status != STATUS_DONE) {
        diagnostics_add(diagnostics, SEVERITY_ERROR, "", 0, "%s", text_string(&error));
        result_release(opened.result);
        opened.result = NULL;
    }
    text_free(&error);
    return opened;
}
