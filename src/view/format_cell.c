// A table's cells as people read them.
#include "prowl/view/format.h"
#include "prowl/view/timeline/time_text.h"

#include <inttypes.h>
#include <math.h>

// A change is a share of the baseline's whole.
static int64_t whole_of(struct table *table, size_t row, const struct column *column) {
    if (column->change || column->side == SIDE_BASE) {
        struct row about = table_row(table, row);
        return about.event != NO_ID ? about.base_whole
                                    : result_scaled_base(table->result, table->whole[SIDE_BASE]);
    }
    int64_t own = column->side == SIDE_CURRENT ? table_row(table, row).whole : 0;
    return own ? own : table->whole[column->side];
}

static const struct event *event_of(struct table *table, size_t row, const struct column *column) {
    const struct result *result = table->result;
    uint32_t event =
        column->side == SIDE_SECOND ? result->selection.second_event : table_row(table, row).event;
    return &result->selection.events.list.items[event == NO_ID ? result->selection.event : event];
}

static void format_cost_cell(struct text *out, struct table *table, size_t row, size_t index, int64_t cost,
                             const struct text_style *style) {
    const struct column *column = &table->columns.items[index];
    enum cost_style costs = column->type == COLUMN_AMOUNT ? COST_ABSOLUTE : style->costs;
    // Six columns of two figures each would leave no room for names.
    if (costs == COST_BOTH && table->result->costs[SIDE_BASE] && !column->change)
        costs = COST_ABSOLUTE;
    if (costs != COST_PERCENT) {
        text_add(out, column->change && cost > 0 ? "+" : "");
        format_cost(out, cost, event_of(table, row, column), style->charset);
    }
    if (costs == COST_ABSOLUTE)
        return;
    struct text percent = {0};
    (column->change ? format_change_percent : format_percent)(&percent, cost, whole_of(table, row, column),
                                                              style->precision);
    int widest = (int)strlen(" 100%") + (style->precision ? style->precision + 1 : 0) + column->change;
    text_addf(out, "%s%*s", costs == COST_BOTH ? " " : "", costs == COST_BOTH ? widest - 1 : 0, percent.data);
    text_free(&percent);
}

void format_cell(struct text *out, struct table *table, size_t row, size_t column,
                 const struct text_style *style) {
    struct cell cell = table_cell(table, row, column);
    if (cell.kind == CELL_TEXT)
        visible_add(out, span_of(cell.text), style->charset);
    // A ratio gets three digits or more.
    if (cell.kind == CELL_REAL &&
        (table->columns.items[column].ratio || table->columns.items[column].type != COLUMN_REAL))
        text_addf(out, cell.real != 0 && fabs(cell.real) < 1 ? "%#.3g" : "%.2f", cell.real);
    else if (cell.kind == CELL_REAL)
        format_real(out, cell.real, 10);
    if (cell.kind != CELL_INTEGER)
        return;
    switch (table->columns.items[column].type) {
    case COLUMN_COST:
    case COLUMN_AMOUNT:
        format_cost_cell(out, table, row, column, cell.integer, style);
        break;
    case COLUMN_COUNT:
        format_count(out, cell.integer);
        break;
    case COLUMN_TIME:
        format_time(out, cell.integer, style->charset);
        break;
    case COLUMN_INSTANT:
        format_moment(out, cell.integer, result_span(table->result));
        break;
    case COLUMN_ADDRESS:
        text_addf(out, "0x%" PRIx64, (uint64_t)cell.integer);
        break;
    case COLUMN_FLAG:
        text_add(out, cell.integer ? "[x]" : "[ ]");
        break;
    default:
        text_addf(out, "%" PRId64, cell.integer);
    }
}

void format_title(struct text *out, const struct table *table, size_t column, enum charset charset) {
    const struct column *titled = &table->columns.items[column];
    const struct result *result = table->result;
    if (titled->side == SIDE_SECOND) {
        visible_add(out, event_title(&result->selection.events.list.items[result->selection.second_event]),
                    charset);
        return;
    }
    struct span title = span_of(titled->title ? titled->title : "");
    if (charset != CHARSET_ASCII && span_skip(&title, "+/-"))
        text_add(out, "Δ ");
    visible_add(out, title, charset);
}

double cell_share(struct table *table, size_t row, size_t column) {
    struct cell cell = table_cell(table, row, column);
    int64_t whole = whole_of(table, row, &table->columns.items[column]);
    return cell.kind == CELL_INTEGER && whole ? (double)cell.integer / fabs((double)whole) : 0;
}
