// :write, which saves the focused pane or an export.
#include "prowl/report/report.h"
#include "prowl/report/save.h"
#include "prowl/tui/core.h"

static enum report_format format_for(const char *extension) {
    if (strcmp(extension, "tsv") == 0)
        return REPORT_TSV;
    return strcmp(extension, "json") == 0 ? REPORT_JSON : REPORT_TEXT;
}

// A picture is saved as it stands on the screen.
static void write_screen(FILE *out, struct explorer *explorer) {
    struct text screen = {0};
    explorer_draw(explorer, explorer->canvas.width, explorer->canvas.height);
    canvas_add_text(&explorer->canvas, &screen);
    fputs(text_string(&screen), out);
    text_free(&screen);
}

static void write_pane(FILE *out, struct explorer *explorer, const char *extension) {
    struct pane *pane = explorer_focused(explorer);
    struct report_request request = {
        .view = pane_view_name(pane), .format = format_for(extension), .style = explorer->settings.style};
    if (report_is_export(extension)) {
        request.view = extension;
        report_write(out, explorer->result, &explorer->query, &request);
    } else if (pane->list.table) {
        report_write_table(out, pane->list.table, &request);
    } else {
        write_screen(out, explorer);
    }
}

bool explorer_write(struct explorer *explorer, const char *name, bool force, struct text *error) {
    const char *dot = span_find_last(span_basename(span_of(name)), '.'), *extension = dot ? dot + 1 : "";
    if (explorer->confined)
        return text_fail(error, "files can't be written here");
    if (format_for(extension) != REPORT_TEXT && !explorer_focused(explorer)->list.table)
        return text_fail(error,
                         "this pane is a picture, and has no rows to write; try a name ending in .txt");
    char *path = expand_home(name);
    struct saved_file file;
    bool done = save_begin(&file, path, force, explorer->result->profile, error);
    if (done) {
        write_pane(file.stream, explorer, extension);
        done = save_commit(&file, error);
    }
    if (done)
        explorer_say(explorer, PAINT_PLAIN, "wrote %s", path);
    free(path);
    return done;
}
