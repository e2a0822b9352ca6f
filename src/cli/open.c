#include "prowl/cli/open.h"

static void list_events(struct text *out, const struct profile *profile, enum profile_side side) {
    VEC_EACH (const struct event, event, &profile->events.list)
        if (side_has_event(profile, side, event))
            text_addf(out, " %s", event->name);
    text_add(out, out->length ? "" : " none");
}

static int check(const struct result *result, const struct options *options, struct query *query,
                 struct text *error) {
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

static bool can_be_compared(const struct profile *profile, struct diagnostics *errors) {
    VEC_EACH (const struct event, event, &profile->events.list)
        if (event_is_comparable(profile, event))
            return true;
    struct text own = {0}, base = {0};
    list_events(&own, profile, PROFILE_OWN);
    list_events(&base, profile, PROFILE_BASELINE);
    diagnostics_add(errors, SEVERITY_ERROR, "", 0,
                    "there is no event in common to compare: the profile has%s; the baseline has%s", own.data,
                    base.data);
    text_free(&own);
    text_free(&base);
    return false;
}

struct loaded *open_files(const struct load_request *request, struct diagnostics *errors) {
    struct profile *profile = load_profile(request, errors, job_progress());
    if (profile && !can_be_compared(profile, errors)) {
        profile_free(profile);
        return NULL;
    }
    return profile ? loaded_new(profile, errors) : NULL;
}
