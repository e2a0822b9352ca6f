#include "prowl/tui/list/draw.h"

#include "prowl/tui/list/layout.h"
#include "prowl/view/shorten.h"

#include <math.h>

struct painter {
    struct pane *pane;
    struct list_page page;
    struct row_label *labels; // of the subject column; NULL unless that holds names
    struct text scratch;
};

static style row_look(const struct row *row) {
    static const style looks[] = {[ROW_PLAIN] = PAINT_PLAIN,
                                  [ROW_DIM] = PAINT_DIM,
                                  [ROW_HEADING] = PAINT_HEADING,
                                  [ROW_CALL] = PAINT_CALL};
    return looks[row->style];
}

static void draw_heading(struct painter *painter, struct area line) {
    struct table *table = painter->pane->list.table;
    struct text *title = &painter->scratch;
    VEC_EACH (const struct list_column, placed, &painter->pane->list.placed) {
        bool numeric = column_is_numeric(&table->columns.items[placed->column]);
        bool sorted = placed->column == table->sort_column;
        text_clear(title);
        format_title(title, table, placed->column, line.canvas->charset);
        list_add_sort_mark(table, placed->column, line.canvas->charset, title);
        struct area cell = area_part(line, placed->x, 0, placed->width, 1);
        int x = numeric ? cell.width - text_columns(cell, text_string(title)) : 0;
        draw_text(cell, x, 0, text_string(title), sorted ? PAINT_HEADING : PAINT_DIM);
    }
}

static void draw_number(struct painter *painter, size_t row, const struct list_column *placed,
                        struct area line, style look) {
    struct list *list = &painter->pane->list;
    const struct column *column = &list->table->columns.items[placed->column];
    if (column->type == COLUMN_NUMBER || column->type == COLUMN_ADDRESS)
        look = PAINT_DIM;
    bool is_main = placed->column == list_main_column(list);
    if (is_main || column->change) {
        double share = cell_share(list->table, row, placed->column);
        if (look != PAINT_DIM)
            look = column->change ? change_style(share) : heat_style(fabs(share));
        if (is_main)
            draw_bar(area_part(line, painter->page.bar_x, 0, painter->page.bar_width, 1), fabs(share),
                     look | STYLE_OWN_INK);
    }
    text_clear(&painter->scratch);
    format_cell(&painter->scratch, list->table, row, placed->column, painter->page.style);
    draw_right(line, placed->x + placed->width, 0, text_string(&painter->scratch), look);
}

static void draw_words(struct painter *painter, size_t row, size_t column, struct area cell, style look) {
    struct list *list = &painter->pane->list;
    struct text *shown = &painter->scratch;
    bool is_subject = column == painter->page.subject;
    if (is_subject && painter->labels && !list->shift) {
        const struct row_label *label = &painter->labels[row - list->scroller.top];
        int x = draw_text(cell, label->indent, 0, text_string(&label->shown), look);
        draw_text(cell, x + 1, 0, text_string(&label->tag), PAINT_DIM);
        return;
    }
    const struct column *info = &list->table->columns.items[column];
    struct cell value = table_cell(list->table, row, column);
    text_clear(shown);
    if (value.kind != CELL_TEXT || (is_subject && list->shift))
        format_cell(shown, list->table, row, column, painter->page.style);
    else if (info->type == COLUMN_PATH)
        shorten_path(shown, value.text, (size_t)cell.width, cell.canvas->charset);
    else
        shorten_text(shown, value.text, (size_t)cell.width, cell.canvas->charset);
    draw_text(cell, is_subject ? -list->shift : 0, 0, text_string(shown),
              info->optional && !is_subject ? PAINT_DIM : look);
}

static style cursor_emphasis(struct pane *pane, size_t index, const struct row *row) {
    size_t first, last;
    list_selection(&pane->list, &first, &last);
    if (index != pane->list.scroller.cursor)
        return index >= first && index <= last ? STYLE_VISUAL : 0;
    if (pane->focused)
        return STYLE_CURSOR;
    const struct query *query = &pane->query;
    bool is_selected =
        row->function != NO_ID && row->function == query->function && row->cycle == query->cycle;
    return is_selected && !row->line && !row->track ? STYLE_CHOSEN : 0;
}

static void draw_row(struct painter *painter, size_t index, struct area line) {
    struct pane *pane = painter->pane;
    struct table *table = pane->list.table;
    struct row row = table_row(table, index);
    VEC_EACH (const struct list_column, placed, &pane->list.placed) {
        struct area cell = area_part(line, placed->x, 0, placed->width, 1);
        if (!cell.width)
            continue;
        if (!pane->type->draw_cell || !pane->type->draw_cell(pane, index, placed->column, cell)) {
            if (column_is_numeric(&table->columns.items[placed->column]))
                draw_number(painter, index, placed, line, row_look(&row));
            else
                draw_words(painter, index, placed->column, cell, row_look(&row));
        }
        if (pane->search && placed->column == painter->page.subject &&
            table_row_matches(table, index, pane->search))
            draw_emphasis(cell, STYLE_MATCH);
    }
    // In reverse video a bar would read as the part that it leaves empty.
    int gap = line.canvas->coloured || line.canvas->charset == CHARSET_ASCII ? 0 : painter->page.bar_width;
    style emphasis = cursor_emphasis(pane, index, &row);
    draw_emphasis(area_part(line, 0, 0, painter->page.bar_x, 1), emphasis);
    draw_emphasis(area_part(line, painter->page.bar_x + gap, 0, line.width, 1), emphasis);
}

static void prepare_subject(struct painter *painter) {
    struct list *list = &painter->pane->list;
    int hidden = 0;
    VEC_EACH (const struct list_column, placed, &list->placed) {
        if (placed->column != painter->page.subject)
            continue;
        hidden = list->widths.items[placed->column] - placed->width;
        if (list->table->columns.items[placed->column].type == COLUMN_NAME)
            painter->labels = list_make_labels(&painter->page, placed->column, placed->width);
    }
    list->shift = CLAMP(list->shift, 0, hidden);
}

// Returns the rows that it leaves.
static struct area draw_note(struct list *list, struct area area) {
    const char *note = text_string(&list->table->note);
    struct area inner = area_part(area, 1, 0, area.width - 1, area.height);
    if (!list_count(list)) {
        draw_wrapped(inner, list->filter ? "Nothing matches the filter; Esc clears it." : note, PAINT_DIM);
        return area_part(area, 0, 0, 0, 0);
    }
    int spare = area.height - 1 - (int)MIN(list_count(list), (size_t)area.height);
    int wanted = wrapped_rows(inner, note), rows = MIN(wanted, MAX(spare, area.height * 2 / 5));
    inner.y += area.height - rows;
    inner.height = rows;
    draw_wrapped(inner, note, PAINT_WARNING);
    if (rows < wanted)
        draw_text(inner, inner.width - 1, rows - 1, area_glyphs(area)->ellipsis, PAINT_WARNING);
    return area_part(area, 0, 0, area.width, area.height - rows);
}

void list_draw(struct pane *pane, struct area area) {
    struct list *list = &pane->list;
    if (!list->table)
        return;
    if (pane->is_bare && area.height == 1) {
        struct span lines = text_span(&list->table->note);
        char *first = span_copy(span_take_line(&lines));
        struct text note = {0};
        shorten_text(&note, first, (size_t)MAX(area.width - 1, 1), area.canvas->charset);
        free(first);
        draw_text(area, 1, 0, text_string(&note), PAINT_DIM);
        text_free(&note);
        return;
    }
    area = draw_note(list, area);
    if (!area.height)
        return;
    list->first_line = !list->no_heading && area.height > 1;
    list->scroller.page = area.height - list->first_line;
    scroller_settle(&list->scroller, list_count(list));

    struct painter painter = {.pane = pane, .page = {.list = list, .style = &pane->style}};
    painter.page.count = MIN((size_t)list->scroller.page, list_count(list) - list->scroller.top);
    list_place_columns(&painter.page, area.width);
    prepare_subject(&painter);
    if (list->first_line)
        draw_heading(&painter, area_row(area, 0));
    for (size_t i = 0; i < painter.page.count; i++)
        draw_row(&painter, list->scroller.top + i, area_row(area, list->first_line + (int)i));
    list_free_labels(painter.labels, painter.page.count);
    text_free(&painter.scratch);
}

bool list_click(struct list *list, int x, int y) {
    if (!list_count(list) || y < 0)
        return false;
    if (y >= list->first_line) {
        size_t row = list->scroller.top + (size_t)(y - list->first_line);
        if (y - list->first_line >= list->scroller.page || row >= list_count(list))
            return false;
        list->scroller.cursor = row;
        return true;
    }
    const struct table *table = list->table;
    VEC_EACH (const struct list_column, placed, &list->placed)
        if (x >= placed->x && x < placed->x + placed->width && !table->fixed_order)
            list_sort(list, placed->column, placed->column == table->sort_column && !table->reversed);
    return false;
}
