// Everything known about the row under the cursor, with nothing shortened.
#include "prowl/tui/core.h"
#include "prowl/tui/timeline/slice_text.h"
#include "prowl/view/function_columns.h"

struct details {
    const struct result *result;
    struct text_style numbers;
    struct text page, value;
};

// Adds what has been put in `value`.
static void add_value(struct details *details, const char *label) {
    page_add_field(&details->page, label, text_string(&details->value));
    text_clear(&details->value);
}

static void add_amount(struct details *details, enum side side, int64_t cost) {
    const struct result *result = details->result;
    const struct costs *costs = result->costs[side];
    const struct event *event = costs->event;
    text_addf(&details->value, "%s ", side == SIDE_BASE ? "base" : event->name);
    format_cost(&details->value, side == SIDE_BASE ? result_scaled_base(result, cost) : cost, event,
                details->numbers.charset);
    text_add(&details->value, " (");
    format_percent(&details->value, cost, costs->total, details->numbers.precision);
    text_add(&details->value, ")");
}

static void add_cost(struct details *details, struct row row, bool inclusive) {
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        const struct costs *costs = details->result->costs[side];
        if (!costs)
            continue;
        text_add(&details->value, side == SIDE_CURRENT ? "" : ", ");
        const struct function_cost *cost = cost_of_row(costs, row.function, row.cycle);
        add_amount(details, side, inclusive ? cost->inclusive : cost->self);
    }
    add_value(details, inclusive ? "Inclusive" : "Self");
}

static void add_identity(struct details *details, uint32_t id) {
    const struct profile *profile = details->result->profile;
    const struct function *function = &profile->functions.items[id];
    page_add_field(&details->page, "Function", costs_function_name(details->result->costs[SIDE_CURRENT], id));
    text_add(&details->value, profile_string(profile, function->file));
    if (function->line)
        text_addf(&details->value, ":%u", function->line);
    add_value(details, "File");
    page_add_field(&details->page, "Object", profile_string(profile, function->object));
    if (details->result->costs[SIDE_BASE])
        page_add_field(&details->page, "Compared", function_status(details->result, id));
}

static void add_function(struct details *details, struct row row) {
    const struct costs *costs = details->result->costs[SIDE_CURRENT];
    if (!row.cycle)
        add_identity(details, row.function);
    if (costs->functions[row.function].cycle)
        cycle_add_label(&details->value, costs, costs->functions[row.function].cycle);
    add_value(details, "Cycle");
    add_cost(details, row, false);
    add_cost(details, row, true);
    if (costs->counts_calls)
        format_count(&details->value, cost_of_row(costs, row.function, row.cycle)->calls);
    add_value(details, "Calls");
    if (!row.cycle)
        describe_durations(&details->page, costs, row.function, details->numbers.charset);
}

static void add_cells(struct details *details, struct list *list, bool only_numbers) {
    struct text title = {0};
    for (size_t i = 0; i < list->table->columns.count; i++) {
        const struct column *column = &list->table->columns.items[i];
        if (!column->title || (only_numbers && !column_is_numeric(column)))
            continue;
        text_clear(&title);
        format_title(&title, list->table, i, details->numbers.charset);
        format_cell(&details->value, list->table, list->cursor, i, &details->numbers);
        char *value = span_copy(span_trim(text_span(&details->value)));
        page_add_field(&details->page, text_string(&title), value);
        text_clear(&details->value);
        free(value);
    }
    text_free(&title);
}

static void add_part(struct details *details, uint32_t id) {
    const struct profile *profile = details->result->profile;
    const struct part *part = &profile->parts.items[id];
    const struct recording *recording = &profile->recordings.items[part->recording];
    page_add_field(&details->page, "File", profile_string(profile, recording->path));
    page_add_field(&details->page, "Command", profile_string(profile, recording->command));
    for (struct span rest = strings_span(&profile->strings, part->description); rest.length;) {
        text_add_span(&details->value, span_take_line(&rest));
        add_value(details, "");
    }
}

void show_details(struct explorer *explorer, UNUSED struct request request) {
    struct pane *pane = explorer_focused(explorer);
    struct row row = pane_current(pane);
    struct details details = {.result = explorer->result, .numbers = explorer->settings.style};
    details.numbers.costs = COST_BOTH;
    if (pane->type->describe_details)
        pane->type->describe_details(pane, &details.page);
    // In the list of functions, the row says nothing that the function doesn't.
    bool is_own_row = pane->type == &functions_pane && row.function != NO_ID;
    if (!details.page.length && list_count(&pane->list) && !is_own_row)
        add_cells(&details, &pane->list, row.function != NO_ID && !row.line && !row.timed);
    if (row.part != NO_ID && !row.timed)
        add_part(&details, row.part);
    if (details.page.length && row.function != NO_ID)
        text_add(&details.page, span_ends_with(text_span(&details.page), "\n") ? "\n" : "\n\n");
    if (row.function != NO_ID)
        add_function(&details, row);
    if (pane->list.table && pane->list.table->note.length)
        text_addf(&details.page, "%s%s", details.page.length ? "\n" : "", pane->list.table->note.data);
    if (details.page.length)
        show_page(explorer, "Details", details.page.data, false);
    else
        explorer_say(explorer, PAINT_PLAIN, "nothing is under the cursor");
    text_free(&details.page);
    text_free(&details.value);
}
