#include "prowl/tui/operations.h"

#include "prowl/view/code/cache.h"
#include "prowl/view/details.h"

enum { WHEEL_ROWS = 3 };

static uint32_t item_under_cursor(const struct list *list) {
    return list_count(list) ? list->table->rows.items[list->scroller.cursor] : NO_ID;
}

bool operation_run(const struct operation *operation, struct pane *pane) {
    unsigned tables = pane->list.tables;
    uint32_t before = item_under_cursor(&pane->list);
    bool handled = operation->run && operation->run(pane, operation);
    uint32_t item = item_under_cursor(&pane->list);
    if (pane->type->moved && pane->list.tables == tables && item != before && item != NO_ID)
        pane->type->moved(pane);
    return handled;
}

void operation_free(struct operation *operation) {
    free(operation->text);
    pattern_free(operation->pattern);
}

static bool offer(struct pane *pane, struct request request) {
    return (pane->type->act && pane->type->act(pane, request)) || list_act(&pane->list, request);
}

bool offer_request(struct pane *pane, const struct operation *operation) {
    return offer(pane, operation->request);
}

bool offer_mouse(struct pane *pane, const struct operation *operation) {
    struct mouse mouse = operation->mouse;
    if (pane->type->mouse && pane->type->mouse(pane, mouse))
        return true;
    if (mouse.kind == MOUSE_WHEEL_UP || mouse.kind == MOUSE_WHEEL_DOWN) {
        bool down = mouse.kind == MOUSE_WHEEL_DOWN;
        if (!offer(pane, (struct request){down ? ACTION_SCROLL_DOWN : ACTION_SCROLL_UP, WHEEL_ROWS, false}))
            offer(pane, (struct request){down ? ACTION_DOWN : ACTION_UP, 1, false});
        return true;
    }
    if (mouse.kind != MOUSE_PRESS && mouse.kind != MOUSE_DOUBLE)
        return true;
    bool on_row = list_click(&pane->list, mouse.x, mouse.y) || !pane->list.table;
    return !on_row || mouse.kind != MOUSE_DOUBLE;
}

bool return_to_row(struct pane *pane, const struct operation *operation) {
    if (!pane->type->moved || (pane->query.grouping != GROUP_NONE && !pane->query.group))
        list_move_to(&pane->list, operation->row);
    return true;
}

bool go_to_line(struct pane *pane, const struct operation *operation) {
    struct span file = span_basename(span_of(operation->text));
    for (size_t i = 0; i < list_count(&pane->list); i++) {
        struct row row = table_row(pane->list.table, i);
        if (row.line == operation->row && row.file && span_equals(span_basename(span_of(row.file)), file)) {
            list_move_to(&pane->list, i);
            break;
        }
    }
    return true;
}

bool order_details(struct pane *pane, const struct operation *operation) {
    struct text page = {0};
    struct row row = pane_current(pane);
    if (pane->type->describe_details)
        pane->type->describe_details(pane, &page);
    if (!page.length && list_count(&pane->list) && !(operation->row && row.function != NO_ID))
        describe_cells(&page, pane->list.table, pane->list.scroller.cursor, pane->style);
    describe_row(&page, pane->result, row, pane->style);
    if (pane->list.table && pane->list.table->note.length)
        text_addf(&page, "%s%s", page.length ? "\n" : "", pane->list.table->note.data);
    if (page.length)
        pane_order(pane, ORDER_DETAILS, 0, page.data);
    else
        pane_message(pane, "nothing is under the cursor");
    text_free(&page);
    return true;
}

bool order_editor(struct pane *pane, UNUSED const struct operation *operation) {
    const struct result *result = pane->result;
    struct row row = pane_current(pane);
    if (!row.file && row.function != NO_ID) {
        row.file = profile_string(result->profile, result->profile->functions.items[row.function].file);
        row.line = result->profile->functions.items[row.function].line;
    }
    if (!row.file || !*row.file) {
        pane_order(pane, ORDER_SAY, PAINT_ERROR, "no source file is known for this row");
        return true;
    }
    struct code_cache *code = result->loaded->code;
    code_cache_begin(code, &result->code_paths);
    const char *path = code_cache_source(code, code_cache_file_id(code, row.file))->path;
    struct text text = {0};
    // Editors read "+" as the start of an option too.
    if (path)
        text_addf(&text, "%s%s", path[0] == '/' ? "" : "./", path);
    else
        text_addf(&text, "can't find %s; try :source-dir or :map-path", row.file);
    code_cache_end(code);
    pane_order(pane, path ? ORDER_EDIT : ORDER_SAY, path ? MAX(row.line, 1) : PAINT_ERROR, text.data);
    text_free(&text);
    return true;
}
