#include "prowl/view/details.h"

#include "prowl/view/function_columns.h"
#include "prowl/view/timeline/slice_text.h"

void describe_function_name(struct text *out, const struct costs *costs, uint32_t function, uint32_t cycle) {
    if (cycle)
        text_addf(out, "<cycle %u>", cycle);
    else if (function != NO_ID)
        text_add(out, costs_function_name(costs, function));
}

void describe_parameters(struct text *out, const struct profile *profile, uint32_t function) {
    const struct function *own = &profile->functions.items[function];
    struct text whole = {0};
    if (own->mangled && profile->demangle)
        profile->demangle(&whole, strings_span(&profile->strings, own->mangled));
    struct span rest = text_span(&whole);
    const char *name = profile_string(profile, own->name);
    for (const char *at; (at = span_find(rest, name)) && *name;) {
        rest = span_from(rest, (size_t)(at - rest.data) + strlen(name));
        if (span_starts_with(rest, "(")) {
            text_add_span(out, rest);
            break;
        }
    }
    text_free(&whole);
}

struct details {
    const struct result *result;
    struct text_style numbers;
    struct text *page;
    struct text value;
};

// Adds what has been put in `value`.
static void add_value(struct details *details, const char *label) {
    page_add_field(details->page, label, text_string(&details->value));
    text_clear(&details->value);
}

static void add_amount(struct details *details, enum side side, int64_t cost) {
    const struct result *result = details->result;
    const struct costs *costs = result->costs[side];
    const struct event *event = costs->event;
    struct span title = side == SIDE_BASE ? SPAN("base") : event_title(event);
    text_addf(&details->value, "%.*s ", SPAN_QUOTE(title));
    format_cost(&details->value, side == SIDE_BASE ? result_scaled_base(result, cost) : cost, event,
                details->numbers.charset);
    text_add(&details->value, " (");
    format_percent(&details->value, cost, costs->whole, details->numbers.precision);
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
    page_add_field(details->page, "Function", costs_function_name(details->result->costs[SIDE_CURRENT], id));
    describe_parameters(&details->value, profile, id);
    add_value(details, "Parameters");
    text_add(&details->value, profile_string(profile, function->file));
    if (function->line)
        text_addf(&details->value, ":%u", function->line);
    add_value(details, "File");
    page_add_field(details->page, "Object", profile_string(profile, function->object));
    if (details->result->costs[SIDE_BASE])
        page_add_field(details->page, "Compared", function_status(details->result, id));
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
        describe_durations(details->page, costs, row.function, details->numbers.charset);
}

void describe_cells(struct text *page, struct table *table, size_t row, struct text_style style) {
    struct row subject = table_row(table, row);
    bool only_numbers = subject.function != NO_ID && !subject.line && !subject.timed;
    struct text title = {0}, value = {0};
    style.costs = COST_BOTH;
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        if (!column->title || (only_numbers && !column_is_numeric(column)))
            continue;
        text_clear(&title);
        text_clear(&value);
        format_title(&title, table, i, style.charset);
        if (column->type == COLUMN_INSTANT)
            format_instant(&value, table_cell(table, row, i).integer);
        else
            format_cell(&value, table, row, i, &style);
        text_truncate(&value, span_trim_end(text_span(&value)).length);
        page_add_field(page, text_string(&title), span_trim_start(text_span(&value)).data);
    }
    text_free(&title);
    text_free(&value);
}

static void add_part(struct details *details, uint32_t id) {
    const struct profile *profile = details->result->profile;
    const struct part *part = &profile->parts.items[id];
    const struct recording *recording = &profile->recordings.items[part->recording];
    page_add_field(details->page, "File", profile_string(profile, recording->path));
    page_add_field(details->page, "Command", profile_string(profile, recording->command));
    for (struct span rest = strings_span(&profile->strings, part->description); rest.length;) {
        text_add_span(&details->value, span_take_line(&rest));
        add_value(details, "");
    }
}

void describe_row(struct text *page, const struct result *result, struct row row, struct text_style style) {
    struct details details = {result, style, .page = page};
    if (row.part != NO_ID && !row.timed)
        add_part(&details, row.part);
    if (page->length && row.function != NO_ID)
        text_add(page, span_ends_with(text_span(page), "\n") ? "\n" : "\n\n");
    if (row.function != NO_ID)
        add_function(&details, row);
    text_free(&details.value);
}
