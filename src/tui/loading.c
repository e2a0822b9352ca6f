#include "prowl/tui/loading.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/selection_actions.h"

struct load_job {
    struct job job;
    struct explorer *explorer;
    struct load_wishes wishes;
    struct loaded *loaded;
    struct diagnostics errors;
};

struct cost_job {
    struct job job;
    struct explorer *explorer;
    struct loaded *loaded;
    struct choices choices;
    struct code_paths code_paths;
    bool first;
    const struct result *result;
    struct query query;
    struct diagnostics errors;
};

static void fail(struct explorer *explorer, struct diagnostics *errors) {
    struct text cause = {0};
    if (explorer->result && errors->list.count) {
        diagnostic_describe(VEC_LAST(&errors->list), &cause);
        explorer_say(explorer, PAINT_ERROR, "not reloaded: %s", cause.data);
    } else if (!explorer->result) {
        diagnostics_merge(&explorer->errors, errors, 0);
        explorer->effects.quit = true;
    }
    text_free(&cause);
}

static void load(struct job *job) {
    struct load_job *work = (struct load_job *)job;
    const struct explorer_request *request = work->explorer->request;
    work->loaded = request->load(request->context, &work->wishes, &work->errors);
}

static void finish_loading(struct job *job) {
    struct load_job *work = (struct load_job *)job;
    struct explorer *explorer = work->explorer;
    explorer->duties[DUTY_LOADING] = NULL;
    if (job->progress.cancelled) {
        loaded_release(work->loaded);
    } else if (!work->loaded) {
        fail(explorer, &work->errors);
    } else {
        diagnostics_add_copies(&work->loaded->diagnostics, &explorer->config_problems);
        loaded_release(explorer->loaded);
        explorer->loaded = work->loaded;
        explorer->outdated = true;
    }
    diagnostics_free(&work->errors);
    code_paths_free(&work->wishes.code_paths);
    string_vec_free(&work->wishes.left_out);
    free(work);
}

void explorer_load(struct explorer *explorer) {
    const struct explorer_request *request = explorer->request;
    if (explorer->duties[DUTY_LOADING])
        return;
    bool watches = (explorer->settings.watch || request->watch) && request->fingerprint;
    explorer->loaded_print = watches ? request->fingerprint(request->context, &explorer->written) : 0;
    struct load_job *work = NEW(struct load_job);
    *work = (struct load_job){{load, .finish = finish_loading},
                              explorer,
                              .wishes.code_paths = code_paths_copy(&explorer->code_paths)};
    VEC_EACH (char *const, path, &explorer->written)
        VEC_PUSH(&work->wishes.left_out, alloc_string(*path));
    job_start(explorer->jobs, explorer->duties[DUTY_LOADING] = &work->job);
}

void reload_files(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    if (explorer->request->fingerprint)
        explorer_load(explorer);
    else
        explorer_say(explorer, PAINT_ERROR, "a pipe can't be read again");
}

void explorer_watch(struct explorer *explorer) {
    const struct explorer_request *request = explorer->request;
    if (!explorer->settings.watch || !request->fingerprint || explorer->duties[DUTY_LOADING] ||
        explorer->duties[DUTY_WRITING])
        return;
    uint64_t print = request->fingerprint(request->context, &explorer->written);
    if (!explorer->loaded_print)
        explorer->loaded_print = print;
    if (print != explorer->loaded_print && print == explorer->seen_print)
        explorer_load(explorer);
    explorer->seen_print = print;
}

void explorer_mention_diagnostics(struct explorer *explorer) {
    struct diagnostics all = result_diagnostics(explorer->result);
    const struct diagnostic *gravest = NULL;
    // The config file's notes come last, and are about events that this profile lacks.
    size_t own = explorer->result->loaded->diagnostics.list.count - explorer->config_problems.list.count;
    for (size_t i = 0; i < all.list.count; i++)
        if (gravest ? all.list.items[i].severity > gravest->severity
                    : i < own || all.list.items[i].severity > SEVERITY_NOTE)
            gravest = &all.list.items[i];
    text_clear(&explorer->message);
    if (gravest) {
        // The folder would push the message itself off the line.
        struct diagnostic brief = *gravest;
        brief.file += span_basename(span_of(brief.file)).data - brief.file;
        diagnostic_describe(&brief, &explorer->message);
        explorer->message_look = gravest->severity == SEVERITY_NOTE ? PAINT_PLAIN : PAINT_WARNING;
    }
    diagnostics_free(&all);
}

static void take_result(struct explorer *explorer, const struct result *result) {
    const struct result *old = explorer->result;
    bool reloaded = old && old->loaded != result->loaded;
    if (reloaded)
        explorer_renumber(explorer, result);
    explorer->result = result_retain(result);
    result_release(old);
    explorer_announce(explorer, CHANGE_COSTS, NULL);
    if (old && !explorer->function_chosen)
        explorer_unselect(explorer);
    explorer_check_function(explorer);
    if (!reloaded)
        return;
    explorer_mention_diagnostics(explorer);
    if (result->misfit.length)
        explorer_say(explorer, PAINT_WARNING, "reloaded, but %s", result->misfit.data);
    else if (!diagnostics_have(&result->loaded->diagnostics, SEVERITY_WARNING))
        explorer_say(explorer, PAINT_PLAIN, "reloaded");
}

static void cost(struct job *job) {
    struct cost_job *work = (struct cost_job *)job;
    const struct explorer_request *request = work->explorer->request;
    work->result = result_new(work->loaded, &work->choices, &work->code_paths);
    if (work->first)
        request->check(request->context, work->result, &work->query, &work->errors);
}

static void finish_costing(struct job *job) {
    struct cost_job *work = (struct cost_job *)job;
    struct explorer *explorer = work->explorer;
    if (explorer->duties[DUTY_COSTING] == job)
        explorer->duties[DUTY_COSTING] = NULL;
    if (!job->progress.cancelled && work->errors.list.count) {
        fail(explorer, &work->errors);
    } else if (!job->progress.cancelled && work->result->failed) {
        explorer_say(explorer, PAINT_ERROR, "%s", work->result->misfit.data);
        loaded_release(explorer->loaded);
        explorer->loaded = loaded_retain(explorer->result->loaded);
        explorer_revert(explorer);
    } else if (!job->progress.cancelled) {
        if (work->first) {
            explorer->query.function = work->query.function;
            explorer->function_chosen = work->query.function != NO_ID;
        }
        take_result(explorer, work->result);
    }
    result_release(work->result);
    loaded_release(work->loaded);
    choices_free(&work->choices);
    code_paths_free(&work->code_paths);
    diagnostics_free(&work->errors);
    free(work);
}

void explorer_start_costing(struct explorer *explorer) {
    const struct job *running = explorer->duties[DUTY_COSTING];
    if (!explorer->outdated || (running && !running->progress.cancelled))
        return;
    explorer->outdated = false;
    struct cost_job *work = NEW(struct cost_job);
    *work = (struct cost_job){{cost, .finish = finish_costing},
                              explorer,
                              loaded_retain(explorer->loaded),
                              choices_copy(&explorer->choices),
                              code_paths_copy(&explorer->code_paths),
                              .first = !explorer->result,
                              .query = QUERY_DEFAULT};
    job_start(explorer->jobs, explorer->duties[DUTY_COSTING] = &work->job);
}
