// An overlay of text, wrapped to the screen.
#include "prowl/tui/panes/panes.h"
#include "prowl/view/shorten.h"
#include "prowl/view/stored_table.h"

// A line in columns continues under its last one.
static size_t hanging_indent(struct span shown, size_t width) {
    struct span head = visible_head(shown, width * 2 / 3);
    while (head.length >= 2 && !span_ends_with(head, "  "))
        head.length--;
    return head.length >= 2 ? visible_width(head) : 0;
}

static void add_wrapped(struct table *table, struct span shown, size_t width, struct row row) {
    size_t indent = 0, hanging = hanging_indent(shown, width);
    struct text line = {0};
    do {
        text_clear(&line);
        text_add_repeated(&line, " ", indent);
        text_add_span(&line, take_wrapped_line(&shown, width - indent));
        stored_table_add(table, row, &TEXT_CELL(text_string(&line)));
        indent = hanging;
    } while (shown.length);
    text_free(&line);
}

static void wrap(struct pane *pane) {
    static const struct column column = {"text", "", .type = COLUMN_TEXT};
    struct page *page = pane->state;
    struct table *table = stored_table_new(pane->result, &column, 1);
    struct text shown = {0};
    page->width = pane->screen_width;
    for (struct span rest = span_of(page->lines); rest.length;) {
        text_clear(&shown);
        visible_add(&shown, span_take_line(&rest), pane->style.charset);
        struct row row = ROW_DEFAULT;
        row.style = page->headings && text_string(&shown)[0] != ' ' ? ROW_HEADING : ROW_PLAIN;
        add_wrapped(table, text_span(&shown), (size_t)MAX(page->width - 2, 8), row);
    }
    text_free(&shown);
    table->fixed_order = true;
    pane->list.no_heading = true;
    list_set_table(&pane->list, table, LIST_KEEP);
}

// It has no view to wait for.
static const struct view *view(UNUSED struct pane *pane, UNUSED unsigned changes,
                               UNUSED struct query *query) {
    return NULL;
}

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    if (changes & CHANGE_COSTS)
        wrap(pane);
}

static int height(struct pane *pane, int screen_height) {
    const struct page *page = pane->state;
    if (page->width != pane->screen_width)
        wrap(pane);
    return (int)MIN(pane->list.table->item_count, (size_t)screen_height);
}

static bool act(struct pane *pane, struct request request) {
    if (request.action == ACTION_TOGGLE)
        return list_act(&pane->list, (struct request){ACTION_PAGE_DOWN, request.count, false});
    if (request.action != ACTION_OPEN && request.action != ACTION_DETAILS)
        return false;
    pane_order(pane, ORDER_LEAVE, 0, NULL);
    return true;
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct page *page = pane->state;
    if (list_count(&pane->list) > (size_t)pane->list.scroller.page)
        describe_list_title(pane, page->title, out);
    else
        text_add(out, page->title);
}

static void close_page(struct pane *pane) {
    struct page *page = pane->state;
    free(page->title);
    free(page->lines);
}

const struct pane_type page_pane = {
    .name = "page",
    .title = "Page",
    .hints =
        "{down}/{up} move  {page-down} page  {search} find  {filter} filter  {visual} select  {copy} copy",
    .state_size = sizeof(struct page),
    .view = view,
    .refresh = refresh,
    .close = close_page,
    .height = height,
    .act = act,
    .describe_title = describe_title,
};
