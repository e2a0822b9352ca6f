#include "prowl/tui/list/layout.h"

enum {
    GAP = 2,
    WIDEST_CELL = 100000,
    LEAST_SUBJECT = 14, // worth more than any other column
    FAIR_SUBJECT = 24,  // worth more than the bar, and optional numbers
    AMPLE_SUBJECT = 40, // worth more than optional text
    LEAST_TEXT = 16,
    PARAMETERS = 16, // after the name of an overload
};

static const struct column *column_of(const struct list_page *page, size_t column) {
    return &page->list->table->columns.items[column];
}

void list_add_sort_mark(const struct table *table, size_t column, enum charset charset, struct text *title) {
    if (column != table->sort_column)
        return;
    bool falls = column_rises(&table->columns.items[column]) == table->reversed;
    text_add(title, charset == CHARSET_ASCII ? " " : "");
    text_add(title, falls ? glyphs_for(charset)->falling : glyphs_for(charset)->rising);
}

static bool has_overload_above(const struct list_page *page, size_t row) {
    struct table *table = page->list->table;
    const struct function *functions = table->result->profile->functions.items;
    uint32_t own = table_row(table, row).function;
    while (own != NO_ID && functions[own].mangled && row-- > page->list->scroller.top) {
        uint32_t other = table_row(table, row).function;
        if (other != NO_ID && functions[other].name == functions[own].name &&
            functions[other].mangled != functions[own].mangled)
            return true;
    }
    return false;
}

static int measure_column(const struct list_page *page, size_t column, struct text *scratch) {
    struct table *table = page->list->table;
    size_t widest = 0;
    for (size_t row = page->list->scroller.top; row < page->list->scroller.top + page->count; row++) {
        struct row info = table_row(table, row);
        text_clear(scratch);
        format_cell(scratch, table, row, column, page->style);
        size_t width = visible_width(text_span(scratch));
        if (column_of(page, column)->type == COLUMN_NAME)
            width += (size_t)info.indent * INDENT_COLUMNS + (has_overload_above(page, row) ? PARAMETERS : 0);
        widest = MAX(widest, width);
    }
    // A column with nothing in it takes no room.
    if (widest && !page->list->no_heading) {
        text_clear(scratch);
        format_title(scratch, table, column, page->style->charset);
        list_add_sort_mark(table, column, page->style->charset, scratch);
        widest = MAX(widest, visible_width(text_span(scratch)));
    }
    return (int)MIN(widest, WIDEST_CELL);
}

static void measure(struct list_page *page) {
    struct list *list = page->list;
    struct text scratch = {0};
    VEC_RESIZE(&list->widths, list->table->columns.count);
    for (size_t i = 0; i < list->widths.count; i++) {
        int width = column_of(page, i)->title ? measure_column(page, i, &scratch) : 0;
        list->widths.items[i] = MAX(list->widths.items[i], width);
    }
    text_free(&scratch);
}

// The name, else the widest text.
static size_t find_subject(const struct list_page *page) {
    const int *widths = page->list->widths.items;
    size_t subject = SIZE_MAX;
    for (size_t i = 0; i < page->list->widths.count; i++) {
        const struct column *column = column_of(page, i);
        if (!widths[i] || column_is_numeric(column))
            continue;
        if (column->type == COLUMN_NAME)
            return i;
        if (!column->optional && (subject == SIZE_MAX || widths[i] >= widths[subject]))
            subject = i;
    }
    return subject;
}

// What is left for the subject to grow by, or a shortfall.
static int spare_width(const struct list_page *page, int width) {
    width -= 1 - GAP + page->bar_width;
    VEC_EACH (const struct list_column, placed, &page->list->placed)
        width -= placed->width + GAP;
    return width;
}

static bool subject_has(const struct list_page *page, int width, int wanted) {
    int natural = page->subject == SIZE_MAX ? 0 : page->list->widths.items[page->subject];
    // Columns would come and go from one function to the next if short names made room for them.
    if (natural && column_of(page, page->subject)->type == COLUMN_NAME)
        natural = MAX(natural, FAIR_SUBJECT);
    return spare_width(page, width) >= MIN(natural, wanted);
}

enum expendable { OPTIONAL_TEXT, OPTIONAL, ANY_BUT_MAIN, ANY };

static bool is_expendable(const struct list_page *page, size_t index, enum expendable level) {
    const struct column *column = column_of(page, index);
    if (index == page->subject || level == ANY)
        return index != page->subject;
    if (index == list_main_column(page->list) || index == page->list->table->sort_column)
        return false;
    // Calls say more than the bar does, unless a comparison needs the room.
    if (level == OPTIONAL && column->type == COLUMN_COUNT && !page->list->table->result->costs[SIDE_BASE])
        return false;
    return level == ANY_BUT_MAIN || (column->optional && (level == OPTIONAL || !column_is_numeric(column)));
}

// Drops columns from the right until the subject has `wanted` columns, or all it needs.
static void drop_columns(struct list_page *page, int width, enum expendable level, int wanted) {
    struct list *list = page->list;
    for (size_t i = list->placed.count; i-- > 0 && !subject_has(page, width, wanted);) {
        struct list_column *placed = &list->placed.items[i];
        if (is_expendable(page, placed->column, level))
            memmove(placed, placed + 1, (--list->placed.count - i) * sizeof *placed);
    }
}

static void grow(struct list_page *page, struct list_column *placed, int width, int most) {
    int spare = spare_width(page, width);
    placed->width += CLAMP(most - placed->width, 0, spare);
}

static void share_out(struct list_page *page, int width) {
    struct list *list = page->list;
    struct list_column *subject = NULL;
    VEC_EACH (struct list_column, placed, &list->placed)
        subject = placed->column == page->subject ? placed : subject;
    if (subject)
        grow(page, subject, width, MIN(list->widths.items[page->subject], MAX(AMPLE_SUBJECT, width / 2)));
    VEC_EACH (struct list_column, placed, &list->placed)
        if (placed != subject)
            grow(page, placed, width, MIN(list->widths.items[placed->column], MAX(LEAST_TEXT, width / 4)));
    if (subject)
        grow(page, subject, width,
             subject == VEC_LAST(&list->placed) ? width : list->widths.items[page->subject]);
    VEC_EACH (struct list_column, placed, &list->placed)
        grow(page, placed, width, list->widths.items[placed->column]);
}

void list_place_columns(struct list_page *page, int width) {
    struct list *list = page->list;
    measure(page);
    page->subject = find_subject(page);
    size_t main = list_main_column(list);
    page->bar_width = main == SIZE_MAX || !list->widths.items[main] ? 0 : CLAMP(width / 12, 4, 10);

    list->placed.count = 0;
    for (size_t i = 0; i < list->widths.count; i++) {
        int natural = list->widths.items[i];
        int least = column_is_numeric(column_of(page, i)) ? natural : MIN(natural, LEAST_TEXT);
        if (natural)
            VEC_PUSH(&list->placed, (struct list_column){i, 0, i == page->subject ? 0 : least});
    }
    drop_columns(page, width, OPTIONAL_TEXT, AMPLE_SUBJECT);
    // A name can be shortened, but text such as source code can only be cut.
    bool is_text = page->subject != SIZE_MAX && column_of(page, page->subject)->type == COLUMN_TEXT;
    drop_columns(page, width, OPTIONAL, is_text ? MAX(FAIR_SUBJECT, width / 2) : FAIR_SUBJECT);
    if (!subject_has(page, width, FAIR_SUBJECT - 4))
        page->bar_width = 0;
    drop_columns(page, width, ANY_BUT_MAIN,
                 list->table->result->costs[SIDE_BASE] ? FAIR_SUBJECT - 4 : LEAST_SUBJECT);
    drop_columns(page, width, ANY, LEAST_SUBJECT / 2);
    share_out(page, width);

    int x = 1;
    VEC_EACH (struct list_column, placed, &list->placed) {
        placed->x = x;
        if (placed->column == main)
            page->bar_x = x + placed->width + 1;
        x += placed->width + GAP + (placed->column == main ? page->bar_width : 0);
    }
}
