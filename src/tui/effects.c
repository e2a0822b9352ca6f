#include "prowl/tui/core.h"
#include "prowl/view/code/cache.h"

// Terminals drop longer clipboard requests.
enum { MOST_COPIED_BYTES = 70000 };

void run_effect(struct explorer *explorer, struct request request) {
    struct effects *effects = &explorer->effects;
    effects->quit |= request.action == ACTION_QUIT;
    effects->suspend |= request.action == ACTION_SUSPEND;
    effects->repaint |= request.action == ACTION_REDRAW;
    effects->reload |= request.action == ACTION_RELOAD;
}

static size_t add_selected_rows(struct pane *pane, struct text *out) {
    struct table *table = pane->list.table;
    struct text_style numbers = *pane_text_style(pane);
    numbers.charset = CHARSET_UTF8;
    size_t first, last, row;
    list_selection(&pane->list, &first, &last);
    for (row = first; row <= last && out->length < MOST_COPIED_BYTES; row++) {
        text_add(out, row > first ? "\n" : "");
        for (size_t column = 0, written = 0; column < table->columns.count; column++) {
            if (!table->columns.items[column].title)
                continue;
            text_add(out, written++ ? "\t" : "");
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
        describe_function_name(pane->explorer, row.function, row.cycle, &name);
    if (!name.length && !pane->list.table && pane->type->describe_status)
        pane->type->describe_status(pane, &name);
    visible_add(out, text_span(&name), CHARSET_UTF8);
    text_free(&name);
}

void copy_row(struct explorer *explorer, UNUSED struct request request) {
    struct pane *pane = explorer_focused(explorer);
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

// Outside the source pane, the line is the one that pane would show.
static struct row row_to_edit(struct explorer *explorer) {
    struct row row = pane_current(explorer_focused(explorer));
    struct pane *source = explorer_pane(explorer, TAB_CALLS, SLOT_BOTTOM);
    if (row.file || row.function == NO_ID)
        return row;
    if (row.function == explorer->query.function) {
        explorer_prepare(source);
        if (pane_current(source).file)
            return pane_current(source);
    }
    const struct function *function = &explorer->result->profile->functions.items[row.function];
    row.file = function->file ? profile_string(explorer->result->profile, function->file) : NULL;
    row.line = function->line;
    return row;
}

void edit_row(struct explorer *explorer, UNUSED struct request request) {
    struct row row = row_to_edit(explorer);
    if (!row.file || !*row.file) {
        explorer_say(explorer, PAINT_ERROR, "no source file is known for this row");
        return;
    }
    struct code_cache *code = explorer->result->loaded->code;
    code_cache_begin(code, &explorer->code_paths);
    const char *path = code_cache_source(code, code_cache_file_id(code, row.file))->path;
    code_cache_end(code);
    if (!path) {
        explorer_say(explorer, PAINT_ERROR, "can't find %s; try :source-dir or :map-path", row.file);
        return;
    }
    // Editors read "+" as the start of an option too.
    struct text argument = {0};
    text_addf(&argument, "%s%s", path[0] == '/' ? "" : "./", path);
    free(explorer->effects.edit);
    explorer->effects.edit = text_release(&argument);
    explorer->effects.line = MAX(row.line, 1);
}
