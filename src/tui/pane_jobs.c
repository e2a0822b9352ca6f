#include "prowl/tui/pane_jobs.h"

#include "prowl/base/alloc.h"
#include "prowl/base/clock.h"
#include "prowl/tui/navigation.h"
#include "prowl/tui/orders.h"
#include "prowl/tui/panes/panes.h"

// It builds a table, or else is lent the pane, to refresh it or for an operation.
struct pane_job {
    struct job job;
    struct explorer *explorer;
    struct panel *panel;
    bool ran;

    unsigned changes;
    const struct result *result;
    struct query query, asked;
    const struct view *view;
    struct list arranged; // has the user's filter and order, and gets the table

    struct operation operation;
    bool handled;
    struct canvas trial; // as large as the pane's area
};

static void build_table(struct pane_job *work) {
    list_set_table(&work->arranged, view_build(work->view, work->result, &work->asked), LIST_KEEP);
}

static void use_pane(struct pane_job *work) {
    struct pane *pane = &work->panel->pane;
    if (work->changes)
        pane_refresh(pane, work->result, &work->query, work->changes, NULL);
    else
        work->handled = operation_run(&work->operation, pane);
    struct canvas *trial = &work->trial;
    int height = trial->height;
    if (!pane->type->draw || !trial->width || job_cancelled())
        return;
    if (pane->type->height)
        height = pane->type->height(pane, height);
    if (height > 0)
        pane->type->draw(pane, canvas_reset(trial, trial->width, height));
}

static void run(struct job *job) {
    struct pane_job *work = (struct pane_job *)job;
    work->ran = true;
    (work->view ? build_table : use_pane)(work);
}

static void conclude(struct explorer *explorer, struct panel *panel, struct operation *operation,
                     bool handled) {
    explorer_obey(explorer, panel);
    if (!handled && operation->otherwise)
        operation->otherwise(explorer, &panel->pane, operation);
    operation_free(operation);
}

static void finish(struct job *job) {
    struct pane_job *work = (struct pane_job *)job;
    struct panel *panel = work->panel;
    bool cancelled = job->progress.cancelled;
    panel->job = NULL;
    panel->lent = panel->operating = false;
    if (work->view && !cancelled) {
        explorer_brief(work->explorer, panel);
        panel->pane.list.prefiltered = work->arranged.filter;
        pane_refresh(&panel->pane, work->result, &work->query, work->changes, work->arranged.table);
        work->arranged.table = NULL;
        panel->view = work->view;
    }
    if (work->changes && cancelled) {
        panel->changes |= work->changes;
        panel->sound &= work->view || !work->ran;
    } else if (work->changes) {
        panel->sound = true;
        panel->drawn = false;
    }
    conclude(work->explorer, panel, &work->operation, work->handled || cancelled);
    list_free(&work->arranged);
    canvas_free(&work->trial);
    query_free(&work->query);
    result_release(work->result);
    free(work);
}

static void start(struct explorer *explorer, struct panel *panel, struct pane_job wanted) {
    struct pane_job *work = NEW(struct pane_job);
    *work = wanted;
    work->job = (struct job){run, .finish = finish};
    work->explorer = explorer;
    work->panel = panel;
    work->trial = (struct canvas){panel->area.width, panel->area.height, explorer->canvas.charset,
                                  .coloured = explorer->canvas.coloured};
    if (panel->pane.type->height) {
        work->trial.width = explorer->canvas.width;
        work->trial.height = explorer->canvas.height;
    }
    panel->job = &work->job;
    panel->lent = !work->view;
    panel->operating = !work->changes;
    job_start(explorer->jobs, &work->job);
}

// False if it has to wait.
static bool refresh(struct explorer *explorer, struct panel *panel) {
    struct pane *pane = &panel->pane;
    unsigned changes = panel->changes | (panel->sound ? 0 : CHANGE_COSTS);
    if (!pane->result || pane->result->profile != explorer->result->profile)
        changes |= CHANGE_PROFILE;
    if (changes & (CHANGE_PROFILE | CHANGE_COSTS))
        changes |= CHANGE_COSTS | CHANGE_QUERY | CHANGE_FUNCTION;
    if (changes & CHANGE_ORDER)
        pane->list.sorted_by.title = NULL;
    struct pane_job work = {.changes = changes, .query = query_copy(&explorer->query)};
    work.asked = work.query;
    work.asked.charset = explorer->canvas.charset;
    work.view = pane->type->view ? pane->type->view(pane, changes, &work.asked) : NULL;
    if (work.view && !work.view->without_places && explorer_awaits_lines(explorer)) {
        query_free(&work.query);
        return false;
    }
    panel->changes = 0;
    if (pane->type->view && !work.view) {
        pane_refresh(pane, explorer->result, &work.query, changes, NULL);
        query_free(&work.query);
        panel->sound = true;
        explorer_obey(explorer, panel);
        return true;
    }
    work.result = result_retain(explorer->result);
    work.arranged = list_arranged_like(&pane->list);
    start(explorer, panel, work);
    return true;
}

void panel_operate(struct explorer *explorer, struct panel *panel, struct operation operation) {
    explorer_brief(explorer, panel);
    conclude(explorer, panel, &operation, operation_run(&operation, &panel->pane));
}

// A refresh is given up once the user has asked for something else. Growth alone lets it end, or it never
// would.
static bool is_overtaken(const struct explorer *explorer, const struct pane_job *work) {
    const struct result *result = explorer->result;
    if (!work->changes || !work->panel->changes)
        return false;
    if (!choices_equal(&work->result->choices, &result->choices))
        return true;
    return work->view && work->view->needs_function && explorer->query.function != NO_ID &&
           result_same_function(result, work->result, work->query.function) != explorer->query.function;
}

// With no function selected, the list of functions picks its top row, in whatever order it has.
static struct panel *first_in_line(struct explorer *explorer, struct panel *panel) {
    struct panel *functions = explorer_panel(explorer, &functions_pane);
    if (explorer->query.function != NO_ID || !panel->changes)
        return panel;
    if (functions->job || (functions->changes && !functions->stopped))
        return functions;
    explorer->query.function = result_costliest(explorer->result);
    return panel;
}

bool panel_advance(struct explorer *explorer, struct panel *panel) {
    if (panel->changes && !panel->stale_since)
        panel->stale_since = clock_nanoseconds();
    panel = first_in_line(explorer, panel);
    if (panel->job && is_overtaken(explorer, (struct pane_job *)panel->job))
        job_cancel(explorer->jobs, panel->job);
    if (panel->job || panel->stopped)
        return false;
    explorer_brief(explorer, panel);
    if (panel->changes)
        return refresh(explorer, panel);
    panel->stale_since = 0;
    if (!panel->todo.count || !choices_equal(&explorer->choices, &explorer->result->choices))
        return false;
    struct operation next = panel->todo.items[0];
    memmove(panel->todo.items, panel->todo.items + 1, --panel->todo.count * sizeof next);
    if (next.quick)
        panel_operate(explorer, panel, next);
    else
        start(explorer, panel, (struct pane_job){.operation = next});
    return true;
}
