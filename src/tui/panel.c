#include "prowl/tui/panel.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/list/draw.h"

struct panel *panel_new(const struct pane_type *type) {
    struct panel *panel = NEW(struct panel);
    panel->pane = (struct pane){type, alloc_zeroed(1, type->state_size), .query = QUERY_DEFAULT};
    panel->changes = CHANGE_COSTS;
    return panel;
}

void panel_free(struct panel *panel) {
    struct pane *pane = &panel->pane;
    if (pane->type->close)
        pane->type->close(pane);
    list_free(&pane->list);
    pattern_free(pane->search);
    free(pane->state);
    result_release(pane->result);
    query_free(&pane->query);
    VEC_FREE(&pane->orders);
    panel_drop_operations(panel, NULL);
    VEC_FREE(&panel->todo);
    canvas_free(&panel->picture);
    text_free(&panel->title);
    free(panel);
}

void panel_enqueue(struct panel *panel, struct operation operation) {
    VEC_PUSH(&panel->todo, operation);
    panel->stopped = false;
}

void panel_drop_operations(struct panel *panel, operation_function *run) {
    size_t kept = 0;
    VEC_EACH (struct operation, operation, &panel->todo) {
        if (run && operation->run != run)
            panel->todo.items[kept++] = *operation;
        else
            operation_free(operation);
    }
    panel->todo.count = kept;
}

// A list about the same function keeps its cursor on the same row's function, or else at the same height.
static void keep_row(struct pane *pane, struct scroller before, struct row row) {
    size_t found = SIZE_MAX, cursor = MIN(before.cursor, list_count(&pane->list) - 1);
    uint32_t function = result_same_function(pane->result, pane->previous, row.function);
    if (function != NO_ID && table_row(pane->list.table, cursor).function != function)
        found = table_find_function(pane->list.table, function, 0);
    pane->list.scroller = before;
    pane->list.scroller.cursor = found == SIZE_MAX ? cursor : found;
}

void pane_refresh(struct pane *pane, const struct result *result, const struct query *query, unsigned changes,
                  struct table *table) {
    struct scroller before = pane->list.scroller;
    struct row row = list_row(&pane->list);
    bool keeps_row = changes & CHANGE_PROFILE && list_count(&pane->list) && !pane->type->moved && !row.line &&
                     result_same_function(result, pane->result, pane->query.function) == query->function;
    pane->previous = pane->result;
    pane->result = result_retain(result);
    query_free(&pane->query);
    pane->query = query_copy(query);
    pane->type->refresh(pane, changes, table);
    if (keeps_row && list_count(&pane->list))
        keep_row(pane, before, row);
    result_release(pane->previous);
    pane->previous = NULL;
}

static void describe_title(struct pane *pane, struct text *out) {
    if (pane->type->describe_title)
        pane->type->describe_title(pane, out);
    else
        describe_list_title(pane, pane->type->title, out);
    if (pane->list.filter)
        text_addf(out, "  &%s", pattern_source(pane->list.filter));
}

void panel_draw(struct panel *panel) {
    struct pane *pane = &panel->pane;
    struct canvas *picture = &panel->picture;
    if (panel_is_usable(panel)) {
        picture->charset = panel->area.canvas->charset;
        picture->coloured = panel->area.canvas->coloured;
        (pane->type->draw ? pane->type->draw
                          : list_draw)(pane, canvas_reset(picture, panel->area.width, panel->area.height));
        panel->drawn = true;
        text_clear(&panel->title);
        if (pane->type->title)
            describe_title(pane, &panel->title);
    }
    draw_canvas(panel->area, picture);
}
