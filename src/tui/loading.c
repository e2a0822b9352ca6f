#include "prowl/tui/loading.h"

#include "prowl/base/alloc.h"
#include "prowl/base/clock.h"
#include "prowl/tui/costing.h"
#include "prowl/tui/selection_actions.h"

// In nanoseconds. Rows hold still while the user is moving, and change no faster than they can be read.
enum { QUIET_AFTER_KEY = 800000000, GROWTH_INTERVAL = 950000000 };

struct load_job {
    struct job job;
    struct explorer *explorer;
    struct load_wishes wishes;
    struct partial *_Atomic newest;
    struct loaded *loaded;
    struct diagnostics errors;
};

static void load(struct job *job) {
    struct load_job *work = (struct load_job *)job;
    const struct explorer_request *request = work->explorer->request;
    work->loaded = request->load(request->context, &work->wishes, &work->errors);
}

static void free_partial(struct partial *partial) {
    if (partial)
        loaded_release(partial->loaded);
    free(partial);
}

static void leave_partial(void *context, struct partial partial) {
    struct partial *copy = NEW(struct partial);
    *copy = partial;
    free_partial(atomic_exchange(&((struct load_job *)context)->newest, copy));
}

static void offer(struct growth_state *growth, struct partial next, bool is_whole) {
    loaded_release(growth->next.loaded);
    growth->next = next;
    growth->next_is_whole = is_whole;
}

static void take_next(struct explorer *explorer) {
    struct growth_state *growth = &explorer->growth;
    diagnostics_add_copies(&growth->next.loaded->diagnostics, &explorer->config_problems);
    loaded_release(explorer->loaded);
    explorer->loaded = growth->next.loaded;
    explorer->outdated = true;
    growth->taken = growth->next_is_whole ? (struct partial){0} : growth->next;
    growth->next.loaded = NULL;
    growth->taken_at = clock_nanoseconds();
}

static void finish_loading(struct job *job) {
    struct load_job *work = (struct load_job *)job;
    struct explorer *explorer = work->explorer;
    bool is_wanted = !job->progress.cancelled;
    if (explorer->duties[DUTY_LOADING] == job)
        explorer->duties[DUTY_LOADING] = NULL;
    // The program at the other end of a pipe may have written over the screen, as perf does when it ends.
    explorer->effects.repaint |= explorer->request->is_stream && !explorer->request->sampled;
    if (!is_wanted)
        loaded_release(work->loaded);
    else if (!work->loaded)
        explorer_fail(explorer, explorer->arrival == ARRIVAL_GROWTH ? "" : "not reloaded: ", &work->errors);
    else
        offer(&explorer->growth, (struct partial){.loaded = work->loaded}, true);
    // What was chosen for one file means nothing in another.
    if (is_wanted && work->loaded && work->wishes.file &&
        (!explorer->file || strcmp(explorer->file, work->wishes.file) != 0)) {
        free(explorer->file);
        explorer->file = alloc_string(work->wishes.file);
        explorer->function_chosen = explorer->advised = false;
        explorer->loaded_print = 0;
        choices_drop(&explorer->choices, RULE_EVENT, RULE_SECOND_EVENT);
        choices_drop(&explorer->choices, RULE_PARTS, RULE_NO_CYCLES - 1);
        explorer_forget_undo(explorer);
    }
    free_partial(work->newest);
    diagnostics_free(&work->errors);
    free(work->wishes.file);
    loaded_release(work->wishes.earlier);
    code_paths_free(&work->wishes.code_paths);
    string_vec_free(&work->wishes.left_out);
    free(work);
}

static bool is_stream(const struct explorer *explorer) {
    return explorer->request->is_stream && !explorer->file;
}

static uint64_t fingerprint(const struct explorer *explorer) {
    const struct load_wishes wishes = {explorer->file, .left_out = explorer->written};
    return explorer->request->fingerprint(explorer->request->context, &wishes);
}

// A script that saves the figures wants them all.
static bool is_scripted(const struct explorer_request *request) {
    VEC_EACH (char *const, command, &request->commands)
        if (strstr(*command, "write") || span_starts_with(span_of(*command + (**command == ':')), "w"))
            return true;
    return false;
}

static void start(struct explorer *explorer, const char *file, enum arrival arrival) {
    const struct explorer_request *request = explorer->request;
    bool is_first = !explorer->loaded && !is_scripted(request);
    // A single thread could work out no figures until it had read the whole file.
    bool may_grow = is_first && (!request->one_thread || request->is_stream);
    if (arrival == ARRIVAL_ASKED)
        explorer->loaded_print =
            (explorer->settings.watch || request->watch) && !is_stream(explorer) ? fingerprint(explorer) : 0;
    struct load_job *work = NEW(struct load_job);
    *work = (struct load_job){{load, .finish = finish_loading},
                              explorer,
                              .wishes = {file ? alloc_string(file) : NULL,
                                         .code_paths = code_paths_copy(&explorer->code_paths),
                                         .hurried = is_first && !request->one_thread,
                                         .take = may_grow ? leave_partial : NULL, .context = work}};
    if (arrival == ARRIVAL_LINES)
        work->wishes.earlier = loaded_retain(explorer->loaded);
    VEC_EACH (char *const, path, &explorer->written)
        VEC_PUSH(&work->wishes.left_out, alloc_string(*path));
    job_cancel(explorer->jobs, explorer->duties[DUTY_LOADING]);
    explorer->arrival = arrival;
    job_start(explorer->jobs, explorer->duties[DUTY_LOADING] = &work->job);
}

void explorer_load(struct explorer *explorer, const char *file) {
    if (!file && explorer->loaded && is_stream(explorer))
        explorer_say(explorer, PAINT_ERROR,
                     explorer->request->sampled ? "samples can't be taken again"
                                                : "a pipe can't be read again");
    else if (file || !explorer->duties[DUTY_LOADING] || explorer->arrival == ARRIVAL_LINES)
        start(explorer, file ? file : explorer->file, ARRIVAL_ASKED);
}

static bool is_time_to_grow(const struct explorer *explorer) {
    const struct growth_state *growth = &explorer->growth;
    int64_t now = clock_nanoseconds();
    if (!explorer->loaded || explorer->arrival != ARRIVAL_GROWTH)
        return true;
    if (growth->paused || explorer->outdated || explorer->duties[DUTY_COSTING])
        return false;
    return growth->next_is_whole ||
           (now - explorer->key_at >= QUIET_AFTER_KEY && now - growth->taken_at >= GROWTH_INTERVAL);
}

void explorer_grow(struct explorer *explorer) {
    struct load_job *work = (struct load_job *)explorer->duties[DUTY_LOADING];
    struct partial *newest = work ? atomic_exchange(&work->newest, NULL) : NULL;
    if (newest) {
        explorer->arrival = ARRIVAL_GROWTH;
        offer(&explorer->growth, *newest, false);
    }
    free(newest);
    if (explorer->growth.next.loaded && is_time_to_grow(explorer))
        take_next(explorer);
}

void explorer_fetch_lines(struct explorer *explorer) {
    if (explorer->arrival != ARRIVAL_LINES && explorer->result->profile->lacks_places &&
        !explorer->duties[DUTY_LOADING] && !explorer->growth.shown.loaded &&
        explorer->loaded == loaded_source(explorer->result->loaded))
        start(explorer, explorer->file, ARRIVAL_LINES);
}

void reload_files(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    explorer_load(explorer, NULL);
}

void toggle_pause(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    if (explorer->growth.shown.loaded)
        explorer->growth.paused ^= true;
    else
        explorer_say(explorer, PAINT_PLAIN, "nothing to pause: the whole profile has been read");
    explorer->key_at = 1;
}

void explorer_watch(struct explorer *explorer) {
    if (!explorer->settings.watch || is_stream(explorer) || explorer->duties[DUTY_LOADING] ||
        explorer->duties[DUTY_WRITING])
        return;
    uint64_t print = fingerprint(explorer);
    if (!explorer->loaded_print)
        explorer->loaded_print = print;
    if (print != explorer->loaded_print && print == explorer->seen_print)
        explorer_load(explorer, NULL);
    explorer->seen_print = print;
}
