#include "prowl/tui/session.h"

#include "prowl/base/alloc.h"
#include "prowl/base/clock.h"
#include "prowl/tui/chrome/layout.h"
#include "prowl/tui/commands/config.h"
#include "prowl/tui/costing.h"
#include "prowl/tui/input/dispatch.h"
#include "prowl/tui/loading.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/pane_jobs.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/selection_actions.h"

// Most jobs are short, and some only wait for a program, so there are more threads than cores. A stream
// needs one of its own.
enum { USUAL_ESCAPE_WAIT = 50, JOB_THREADS = 8, GROWTH_POLL_MS = 20 };

struct explorer *explorer_new(const struct explorer_request *request, int width, int height) {
    struct explorer *explorer = NEW(struct explorer);
    *explorer = (struct explorer){request,
                                  job_queue_new(request->one_thread ? 1 + request->is_stream : JOB_THREADS),
                                  .choices = choices_copy(request->choices),
                                  .code_paths = code_paths_copy(request->code_paths),
                                  .query = query_copy(&request->query),
                                  .moment.row = ROW_DEFAULT,
                                  .settings = {.style = request->style,
                                               .colour = true,
                                               .mouse = true,
                                               .strip = true,
                                               .escape_wait = USUAL_ESCAPE_WAIT},
                                  .canvas.coloured = true,
                                  .charset = request->style.charset};
    explorer->query.interactive = true;
    canvas_reset(&explorer->canvas, width, height);
    for (enum tab_id tab = 0; tab < TAB_COUNT; tab++)
        explorer->tabs[tab].focus = tab_at(tab)->focus;
    // Reports give these as recorded, but on a screen they only crowd the lists.
    choices_add(&explorer->choices, RULE_MERGE_TWINS, "");
    choices_add(&explorer->choices, RULE_FOLD_INTERRUPTS, "");
    keymap_init(&explorer->settings.keymap);
    VEC_EACH (char *const, line, &request->commands)
        VEC_PUSH(&explorer->held, (struct input_item){.command = alloc_string(*line)});
    explorer_load(explorer, NULL);
    return explorer;
}

void explorer_free(struct explorer *explorer) {
    for (enum duty duty = 0; duty < DUTY_COUNT; duty++)
        job_cancel(explorer->jobs, explorer->duties[duty]);
    VEC_EACH (struct panel *, panel, &explorer->panels)
        job_cancel(explorer->jobs, (*panel)->job);
    while (!job_queue_is_idle(explorer->jobs))
        job_queue_collect(explorer->jobs, -1);
    job_queue_free(explorer->jobs);
    explorer_free_closed(explorer);
    VEC_EACH (struct panel *, panel, &explorer->panels)
        panel_free(*panel);
    VEC_FREE(&explorer->panels);
    VEC_FREE(&explorer->overlays);
    VEC_FREE(&explorer->closed);
    waypoints_free(explorer);
    explorer_forget_undo(explorer);
    explorer_drop_input(explorer);
    choices_free(&explorer->choices);
    code_paths_free(&explorer->code_paths);
    keymap_free(&explorer->settings.keymap);
    prompt_free(&explorer->prompt);
    diagnostics_free(&explorer->config_problems);
    diagnostics_free(&explorer->errors);
    string_vec_free(&explorer->written);
    text_free(&explorer->message);
    free(explorer->effects.copy);
    free(explorer->effects.edit);
    canvas_free(&explorer->canvas);
    query_free(&explorer->query);
    result_release(explorer->result);
    loaded_release(explorer->loaded);
    loaded_release(explorer->growth.next.loaded);
    id_map_free(&explorer->growth.mentioned);
    free(explorer->file);
    free(explorer);
}

// The command line has the last word over the config file.
static void configure(struct explorer *explorer) {
    const struct explorer_request *request = explorer->request;
    struct settings *settings = &explorer->settings;
    explorer->configured = true;
    if (!explorer->function_chosen)
        explorer_show_tab(explorer, tab_first(explorer->result->profile));
    config_run(explorer, request->config);
    diagnostics_add_copies(&explorer->loaded->diagnostics, &explorer->config_problems);
    if (request->costs_chosen)
        settings->style.costs = request->style.costs;
    if (request->precision_chosen)
        settings->style.precision = request->style.precision;
    if (choices_find(request->choices, RULE_EVENT))
        explorer_choose_aloud(explorer, RULE_EVENT, choices_find(request->choices, RULE_EVENT));
    settings->ascii |= request->ascii;
    settings->watch = (settings->watch || request->watch) && !request->is_stream;
    settings->mouse &= !request->no_mouse;
    explorer_forget_undo(explorer);
    explorer_mention_load(explorer);
}

// Hidden panes cost nothing. While keys are waiting, so do those that they only pass by.
static bool advance_panels(struct explorer *explorer, bool all) {
    explorer_lay_out(explorer);
    for (size_t i = 0; i < explorer->panels.count; i++) {
        struct panel *panel = explorer->panels.items[i];
        bool needed = panel->todo.count || panel == explorer_focused(explorer) || (all && panel->in_view);
        if (needed && panel_advance(explorer, panel))
            return true;
    }
    return false;
}

static bool has_effect(const struct effects *effects) {
    return effects->quit || effects->suspend || effects->edit || effects->copy;
}

static void step(struct explorer *explorer) {
    explorer_grow(explorer);
    if (explorer->result)
        explorer_fetch_lines(explorer);
    if (explorer->result && !explorer->configured)
        configure(explorer);
    do
        explorer_start_costing(explorer);
    while (explorer->result && (advance_panels(explorer, false) ||
                                (!has_effect(&explorer->effects) && explorer_take_input(explorer)) ||
                                advance_panels(explorer, true)));
    explorer_free_closed(explorer);
}

// A load that goes on behind the screen is not worth holding a frame for, and a stream may never end.
static bool is_busy(const struct explorer *explorer, bool patient) {
    bool streams = explorer->duties[DUTY_LOADING] && explorer->request->is_stream;
    return patient && !streams ? !job_queue_is_idle(explorer->jobs) : explorer_waited(explorer) >= 0;
}

void explorer_advance(struct explorer *explorer, int milliseconds) {
    int64_t deadline = clock_nanoseconds() / 1000000 + milliseconds;
    job_queue_collect(explorer->jobs, 0);
    for (step(explorer); is_busy(explorer, milliseconds < 0); step(explorer)) {
        int64_t left = deadline - clock_nanoseconds() / 1000000;
        if (milliseconds >= 0 && (left <= 0 || has_effect(&explorer->effects)))
            return;
        job_queue_collect(explorer->jobs,
                          (int)(milliseconds < 0 ? GROWTH_POLL_MS : MIN(left, GROWTH_POLL_MS)));
    }
}
