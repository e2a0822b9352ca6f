#include "prowl/tui/costing.h"

#include "prowl/base/alloc.h"
#include "prowl/model/reshape.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/selection_actions.h"
#include "prowl/view/code/cache.h"
#include "prowl/view/shorten.h"

struct cost_job {
    struct job job;
    struct explorer *explorer;
    struct loaded *loaded, *earlier; // what it has grown from, or NULL
    struct choices choices;
    struct code_paths code_paths;
    bool checks;
    struct partial partial; // its `loaded` is NULL if the profile is whole
    enum arrival arrival;
    const struct result *result;
    struct query query;
    struct diagnostics errors;
};

void explorer_fail(struct explorer *explorer, const char *preface, struct diagnostics *errors) {
    struct text cause = {0};
    if (explorer->result && errors->list.count) {
        diagnostic_describe(VEC_LAST(&errors->list), &cause);
        explorer_say(explorer, PAINT_ERROR, "%s%s", preface, cause.data);
    } else if (!explorer->result) {
        diagnostics_merge(&explorer->errors, errors, 0);
        explorer->effects.quit = true;
    }
    text_free(&cause);
}

static void add_briefly(struct explorer *explorer, const char *message, size_t room) {
    struct text rest = {0};
    text_add(&rest, " (");
    keymap_describe(&explorer->settings.keymap, ACTION_WARNINGS, 1, &rest);
    text_add(&rest, " says more)");
    bool is_cut = strlen(message) > room && room > 2 * rest.length;
    shorten_text(&explorer->message, message, is_cut ? room - rest.length : SIZE_MAX, explorer->charset);
    text_add(&explorer->message, is_cut ? rest.data : "");
    text_free(&rest);
}

// A note is not worth a row of the first screen, so it keeps to the status line. A warning may wrap.
static void mention(struct explorer *explorer, struct diagnostic brief) {
    // The folder would push the message itself off the line.
    brief.file += span_basename(span_of(brief.file)).data - brief.file;
    text_clear(&explorer->message);
    bool is_note = brief.severity == SEVERITY_NOTE;
    size_t width = (size_t)MAX(explorer->canvas.width - 2, 1);
    struct text whole = {0};
    diagnostic_describe(&brief, &whole);
    add_briefly(explorer, is_note ? brief.message : whole.data, is_note ? width : width * 5 / 2);
    text_free(&whole);
    explorer->message_look = is_note ? PAINT_PLAIN : PAINT_WARNING;
}

// The kind of the note on the status line, whose end may be cut off; NULL if there is none.
static const char *note_on_show(const struct explorer *explorer) {
    enum { TELLING_BYTES = 20 };
    if (!explorer->result)
        return NULL;
    VEC_EACH (const struct diagnostic, note, &explorer->result->loaded->diagnostics.list)
        if (strncmp(text_string(&explorer->message), note->message, TELLING_BYTES) == 0)
            return note->kind;
    return NULL;
}

// Much advice takes more samples than the first figures have. Each kind is given once, and while it is on
// show it follows the figures, or goes when it no longer holds.
static void mention_news(struct explorer *explorer, bool aloud, const char *on_show) {
    if (on_show)
        text_clear(&explorer->message);
    const struct diagnostics *all = &explorer->result->loaded->diagnostics;
    struct id_map *known = &explorer->growth.mentioned;
    for (size_t i = 0; i + explorer->config_problems.list.count < all->list.count; i++) {
        size_t before = known->count;
        const char *kind = all->list.items[i].kind;
        if ((id_map_intern(known, (uintptr_t)kind) == before && aloud) ||
            (kind == on_show && !explorer->message.length))
            mention(explorer, all->list.items[i]);
    }
}

// Nothing else on the first screen tells of them.
static void mention_aside_events(struct explorer *explorer) {
    struct text *message = &explorer->message;
    VEC_EACH (const struct event, event, &explorer->result->selection.events.list)
        if (event->aside && event != result_event(explorer->result))
            text_addf(message, "%s%s", message->length ? ", " : "more events: ", event->name);
    if (!message->length)
        return;
    text_add(message, " (");
    keymap_describe(&explorer->settings.keymap, ACTION_PICK_EVENT, 1, message);
    text_add(message, " picks)");
    explorer->message_look = PAINT_PLAIN;
}

static void mention_diagnostics(struct explorer *explorer) {
    struct diagnostics all = result_diagnostics(explorer->result);
    // The config file's notes come last, and are about events that this profile lacks.
    size_t own = explorer->loaded->diagnostics.list.count - explorer->config_problems.list.count;
    text_clear(&explorer->message);
    if (!explorer->key_at)
        mention_aside_events(explorer);
    enum severity least = explorer->message.length ? SEVERITY_WARNING : SEVERITY_NOTE;
    for (size_t i = 0; i < all.list.count; i++) {
        enum severity severity = all.list.items[i].severity;
        if (severity >= least && (i < own || severity > SEVERITY_NOTE)) {
            mention(explorer, all.list.items[i]);
            least = severity + 1;
        }
    }
    diagnostics_free(&all);
}

void explorer_mention_load(struct explorer *explorer) {
    const struct explorer_request *request = explorer->request;
    mention_diagnostics(explorer);
    if (explorer->result->misfit.length)
        explorer_say(explorer, PAINT_WARNING, "%s", explorer->result->misfit.data);
    if (!request->describe_end || explorer->file || explorer->growth.shown.loaded)
        return;
    explorer_say(explorer, PAINT_PLAIN, "%s", "");
    request->describe_end(request->context, &explorer->message);
    text_add(&explorer->message, request->output_path ? "; :output shows what it wrote" : "");
}

static const char *first_path(const struct result *result) {
    return profile_string(result->profile, result->profile->recordings.items[0].path);
}

// Of memory, how much matters more than what share.
static void suit_cost_style(struct explorer *explorer, const struct result *old,
                            const struct result *result) {
    enum cost_style *costs = &explorer->settings.style.costs;
    bool is_heap = result_event(result)->of_heap, was_heap = old && result_event(old)->of_heap;
    if (is_heap != was_heap && *costs != COST_BOTH && !explorer->request->costs_chosen)
        *costs = is_heap ? COST_ABSOLUTE : COST_PERCENT;
}

static void take_result(struct explorer *explorer, const struct cost_job *work) {
    const struct result *old = explorer->result, *result = work->result;
    const char *on_show = note_on_show(explorer);
    bool reloaded = old && loaded_source(old->loaded) != loaded_source(result->loaded);
    bool is_other_file = reloaded && explorer->file && strcmp(first_path(old), first_path(result)) != 0;
    if (is_other_file)
        explorer_show_tab(explorer, tab_first(result->profile));
    if (!old || is_other_file)
        suit_cost_style(explorer, old, result);
    if (old && old->profile != result->profile)
        explorer_renumber(explorer, result);
    explorer->result = result_retain(result);
    explorer->growth.shown = work->partial;
    result_release(old);
    explorer_announce(explorer, CHANGE_COSTS, NULL);
    // Until a key is pressed, the selection stays with whichever function is on top.
    explorer->function_chosen |=
        reloaded && work->arrival != ARRIVAL_ASKED && explorer->key_at && work->partial.loaded;
    if (work->query.function != NO_ID && !explorer->function_chosen)
        explorer_select(explorer, work->query.function, 0, NULL);
    else if (!explorer->function_chosen)
        explorer_unselect(explorer);
    if (old)
        explorer_check_function(explorer);
    if (work->partial.loaded)
        mention_news(explorer, old, on_show);
    if (!reloaded || work->partial.loaded || work->arrival == ARRIVAL_LINES)
        return;
    explorer_mention_load(explorer);
    if (work->arrival == ARRIVAL_ASKED && !is_other_file && !result->misfit.length &&
        !diagnostics_have(&result->loaded->diagnostics, SEVERITY_WARNING))
        explorer_say(explorer, PAINT_PLAIN, "reloaded");
}

static void cost(struct job *job) {
    struct cost_job *work = (struct cost_job *)job;
    const struct explorer_request *request = work->explorer->request;
    if (work->earlier)
        code_cache_take_over(work->loaded->code, work->earlier->code);
    work->result = result_new(work->loaded, &work->choices, &work->code_paths);
    if (work->checks)
        request->check(request->context, work->result, &work->query, &work->errors);
}

// What the command line names may be yet to come while the profile grows.
static void conclude(struct explorer *explorer, struct cost_job *work) {
    bool refused = work->errors.list.count && (!work->partial.loaded || work->result->failed);
    explorer->checked |= !work->partial.loaded || !work->errors.list.count;
    if (work->result->failed && explorer->result) {
        explorer_say(explorer, PAINT_ERROR, "%s", work->result->misfit.data);
        loaded_release(explorer->loaded);
        explorer->loaded = loaded_retain(loaded_source(explorer->result->loaded));
        explorer->growth.taken = explorer->growth.shown;
        explorer_revert(explorer);
        return;
    }
    if (!refused || explorer->result)
        take_result(explorer, work);
    if (refused)
        explorer_fail(explorer, "", &work->errors);
}

static void finish_costing(struct job *job) {
    struct cost_job *work = (struct cost_job *)job;
    struct explorer *explorer = work->explorer;
    if (explorer->duties[DUTY_COSTING] == job)
        explorer->duties[DUTY_COSTING] = NULL;
    if (!job->progress.cancelled)
        conclude(explorer, work);
    result_release(work->result);
    loaded_release(work->loaded);
    loaded_release(work->earlier);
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
    if (!explorer->advised)
        choices_add_advised(&explorer->choices, explorer->loaded->profile);
    explorer->advised = true;
    // A profile that was reshaped for the last result may suit the next.
    const struct result *last = explorer->result;
    struct loaded *loaded =
        last && loaded_source(last->loaded) == explorer->loaded ? last->loaded : explorer->loaded;
    bool has_grown = last && loaded != last->loaded && explorer->arrival == ARRIVAL_GROWTH;
    struct cost_job *work = NEW(struct cost_job);
    *work = (struct cost_job){{cost, .finish = finish_costing},
                              explorer,
                              loaded_retain(loaded),
                              has_grown ? loaded_retain(last->loaded) : NULL,
                              choices_copy(&explorer->choices),
                              code_paths_copy(&explorer->code_paths),
                              .checks = !explorer->checked,
                              .partial = explorer->growth.taken,
                              .arrival = explorer->arrival,
                              .query = QUERY_DEFAULT};
    job_start(explorer->jobs, explorer->duties[DUTY_COSTING] = &work->job);
}
