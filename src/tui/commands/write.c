#include "prowl/tui/commands/write.h"

#include "prowl/base/alloc.h"
#include "prowl/report/report.h"
#include "prowl/report/save.h"
#include "prowl/tui/chrome/screen.h"

struct write_job {
    struct job job;
    struct explorer *explorer;
    struct saved_file file;
    struct report_request request;
    struct text error;

    // A view or an export is made anew, so that the pane stays in use. Anything else is `ready`.
    const struct result *result;
    struct query query;
    const struct view *view;
    struct list arranged;
    char *ready;
};

char *expand_home(const char *path) {
    struct text expanded = {0};
    const char *home = getenv("HOME");
    bool at_home = home && path[0] == '~' && (path[1] == '/' || !path[1]);
    text_addf(&expanded, "%s%s", at_home ? home : "", path + at_home);
    return text_release(&expanded);
}

static const char *extension_of(const char *path) {
    const char *dot = span_find_last(span_basename(span_of(path)), '.');
    return dot ? dot + 1 : "";
}

static struct report_request request_for(const char *path, const char *view, struct text_style numbers) {
    const char *extension = extension_of(path);
    enum report_format format = strcmp(extension, "json") == 0 ? REPORT_JSON : REPORT_TEXT;
    return (struct report_request){report_is_export(extension) ? extension : view,
                                   strcmp(extension, "tsv") == 0 ? REPORT_TSV : format, .style = numbers};
}

static void write_file(struct job *job) {
    struct write_job *work = (struct write_job *)job;
    if (work->ready) {
        fputs(work->ready, work->file.stream);
    } else if (work->view) {
        list_set_table(&work->arranged, view_build(work->view, work->result, &work->query), LIST_KEEP);
        report_write_table(work->file.stream, work->arranged.table, &work->request);
    } else {
        report_write(work->file.stream, work->result, &work->query, &work->request);
    }
    if (job_cancelled())
        return;
    save_commit(&work->file, &work->error);
    work->file.stream = NULL;
}

static void finish_writing(struct job *job) {
    struct write_job *work = (struct write_job *)job;
    struct explorer *explorer = work->explorer;
    explorer->duties[DUTY_WRITING] = NULL;
    if (work->file.stream)
        save_abandon(&work->file);
    else if (work->error.length)
        explorer_say(explorer, PAINT_ERROR, "%s", work->error.data);
    else
        explorer_say(explorer, PAINT_PLAIN, "wrote %s", *VEC_LAST(&explorer->written));
    text_free(&work->error);
    list_free(&work->arranged);
    query_free(&work->query);
    result_release(work->result);
    free(work->ready);
    free(work);
}

// What no view gives: the unfolded rows of a tree, a page, or a picture as it stands on the screen.
static char *render(struct explorer *explorer, struct pane *pane, const struct report_request *request) {
    struct text text = {0};
    FILE *out = pane->list.table ? open_memstream(&text.data, &text.length) : NULL;
    if (out) {
        report_write_table(out, pane->list.table, request);
        fclose(out);
        return text.data;
    }
    explorer_draw(explorer);
    canvas_add_text(&explorer->canvas, &text);
    return text_release(&text);
}

static void start_writing(struct explorer *explorer, struct pane *pane, const struct operation *operation) {
    const struct view *view = ((struct panel *)pane)->view;
    struct write_job job = {{write_file, .finish = finish_writing}, .explorer = explorer};
    bool is_export = report_is_export(extension_of(operation->text));
    explorer->message_look = PAINT_ERROR;
    if (request_for(operation->text, NULL, pane->style).format != REPORT_TEXT && !pane->list.table) {
        text_fail(&explorer->message,
                  "this pane is a picture, and has no rows to write; try a name ending in .txt");
        return;
    }
    if (!save_begin(&job.file, operation->text, operation->row, pane->result->profile, &explorer->message))
        return;
    job.request = request_for(VEC_PUSH(&explorer->written, alloc_string(operation->text)),
                              view ? view->name : pane->type->name, pane->style);
    job.result = result_retain(pane->result);
    job.query = query_copy(&pane->query);
    job.query.for_scripts = job.request.format != REPORT_TEXT;
    job.query.interactive = !job.query.for_scripts;
    job.view = is_export ? NULL : view;
    job.arranged = list_arranged_like(&pane->list);
    job.ready = is_export || view ? NULL : render(explorer, pane, &job.request);
    struct write_job *work = NEW(struct write_job);
    *work = job;
    job_start(explorer->jobs, explorer->duties[DUTY_WRITING] = &work->job);
}

bool explorer_write(struct explorer *explorer, const char *name, bool force, struct text *error) {
    if (explorer->confined)
        return text_fail(error, "files can't be written here");
    if (explorer_awaits_lines(explorer) || explorer->growth.shown.total)
        return text_fail(error, "the profile is still being read; write once it is whole");
    if (explorer->duties[DUTY_WRITING])
        return text_fail(error, "%s is still being written", *VEC_LAST(&explorer->written));
    panel_enqueue(explorer_focused(explorer),
                  (struct operation){NULL, start_writing, true, .row = force, .text = expand_home(name)});
    return true;
}
