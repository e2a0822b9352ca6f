#include "prowl/tui/effects.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/view/details.h"

#include <stdio.h>

// Terminals drop longer clipboard requests.
enum { MOST_COPIED_BYTES = 70000 };

void run_effect(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    struct effects *effects = &explorer->effects;
    bool leaves = request.action == ACTION_CLOSE && (explorer->overlays.count || explorer->strip_focused);
    if (leaves)
        explorer_leave(explorer);
    effects->quit |= request.action == ACTION_QUIT || (request.action == ACTION_CLOSE && !leaves);
    effects->suspend |= request.action == ACTION_SUSPEND;
    effects->repaint |= request.action == ACTION_REDRAW;
}

static size_t add_selected_rows(struct pane *pane, struct text *out) {
    struct table *table = pane->list.table;
    struct text_style numbers = pane->style;
    numbers.charset = CHARSET_UTF8;
    size_t first, last, row;
    list_selection(&pane->list, &first, &last);
    for (row = first; row <= last && out->length < MOST_COPIED_BYTES; row++) {
        text_add(out, row > first ? "\n" : "");
        for (size_t column = 0, written = 0; column < table->columns.count; column++) {
            if (!table->columns.items[column].title)
                continue;
            text_add(out, written++ ? "\t" : "");
            struct cell cell = table_cell(table, row, column);
            text_add(out, cell.kind == CELL_TEXT ? formula_guard(cell.text) : "");
            format_cell(out, table, row, column, &numbers);
        }
    }
    return row - first;
}

static void add_name(struct pane *pane, struct text *out) {
    struct row row = pane_current(pane);
    struct text name = {0};
    if (row.file && row.line)
        text_addf(&name, "%s:%u", row.file, row.line);
    else
        describe_function_name(&name, pane_costs(pane), row.function, row.cycle);
    if (!name.length && !pane->list.table && pane->type->describe_status)
        pane->type->describe_status(pane, &name);
    visible_add(out, text_span(&name), CHARSET_UTF8);
    text_free(&name);
}

void copy_row(struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    struct text copied = {0};
    if (!pane->list.visual)
        add_name(pane, &copied);
    if (copied.length) {
        explorer_say(explorer, PAINT_PLAIN, "copied %s", copied.data);
    } else if (list_count(&pane->list)) {
        size_t rows = add_selected_rows(pane, &copied);
        explorer_say(explorer, PAINT_PLAIN, "copied %zu row%s", rows, rows == 1 ? "" : "s");
        pane->list.visual = false;
    } else {
        explorer_say(explorer, PAINT_ERROR, "nothing here to copy");
    }
    free(explorer->effects.copy);
    explorer->effects.copy = copied.length ? text_release(&copied) : NULL;
    text_free(&copied);
}

// Outside the source pane, the selected function's line is the one that pane would show.
void edit_row(struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    struct row row = pane_current(pane);
    bool is_selected = !row.file && row.function != NO_ID && row.function == pane->query.function;
    panel_enqueue(is_selected ? explorer_panel(explorer, &source_pane) : (struct panel *)pane,
                  (struct operation){.run = order_editor});
}

void show_details(UNUSED struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    panel_enqueue((struct panel *)pane,
                  (struct operation){order_details, .row = pane->type == &functions_pane});
}

void show_warnings(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    struct diagnostics all = result_diagnostics(explorer->result);
    struct text page = {0};
    VEC_EACH (const struct diagnostic, diagnostic, &all.list) {
        struct text line = {0};
        diagnostic_describe(diagnostic, &line);
        page_add_field(&page, diagnostic->severity == SEVERITY_NOTE ? "Note" : "Warning", line.data);
        text_free(&line);
    }
    show_page(explorer, "Warnings", page.length ? page.data : "None: all of the input was read.", false);
    text_free(&page);
    diagnostics_free(&all);
}

bool show_output(struct explorer *explorer, UNUSED const char *nothing, struct text *error) {
    enum { MOST_BYTES = 100000 };
    const char *path = explorer->request->output_path;
    FILE *file = path ? fopen(path, "re") : NULL;
    if (!file)
        return text_fail(error, "only a command that --run has started has its output here");
    char *bytes = NEW_ARRAY(char, MOST_BYTES + 1);
    bool is_cut = fseek(file, -MOST_BYTES, SEEK_END) == 0;
    for (size_t at = fread(bytes, 1, MOST_BYTES, file); at-- > 0;)
        bytes[at] = (char)(bytes[at] ? bytes[at] : ' ');
    const char *title = explorer->growth.shown.loaded ? "Output so far" : "Output";
    show_page(explorer, is_cut ? "End of the output" : title, *bytes ? bytes : "It has written nothing.",
              false);
    panel_enqueue(explorer_focused(explorer),
                  (struct operation){offer_request, .quick = true, .request = {ACTION_LAST, 1, false}});
    free(bytes);
    fclose(file);
    return true;
}
