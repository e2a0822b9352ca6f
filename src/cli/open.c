#include "prowl/cli/open.h"

static void list_events(struct text *out, const struct profile *profile, enum profile_side side) {
    size_t start = out->length;
    VEC_EACH (const struct event, event, &profile->events.list)
        if (side_has_event(profile, side, event))
            text_addf(out, " %s", event->name);
    text_add(out, out->length == start ? " none" : "");
}

static int check(const struct result *result, const struct options *options, struct query *query,
                 struct text *error) {
    if (!event_is_comparable(result->profile, result_event(result))) {
        text_fail(error, "there is no event in common to compare: the profile has");
        list_events(error, result->profile, PROFILE_OWN);
        text_add(error, "; the baseline has");
        list_events(error, result->profile, PROFILE_BASELINE);
        return STATUS_BAD_INPUT;
    }
    text_add(error, text_string(&result->misfit));
    if (options->function && !error->length)
        query->function = result_find_function(result, options->function, error);
    return error->length ? STATUS_USAGE : STATUS_DONE;
}

int check_result(const struct result *result, const struct options *options, struct query *query,
                 struct diagnostics *errors) {
    struct text error = {0};
    int status = check(result, options, query, &error);
    if (status != STATUS_DONE)
        diagnostics_add(errors, SEVERITY_ERROR, "", 0, "%s", text_string(&error));
    text_free(&error);
    return status;
}

struct loaded *open_files(const struct load_request *request, struct diagnostics *errors) {
    struct profile *profile = load_profile(request, errors, job_progress());
    return profile ? loaded_new(profile, errors) : NULL;
}
