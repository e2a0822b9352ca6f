#include "prowl/view/lists/summary_events.h"

#include "prowl/base/jobs.h"
#include "prowl/view/code/listing.h"
#include "prowl/view/format.h"
#include "prowl/view/timeline/time_text.h"
#include "prowl/view/views.h"

#include <ctype.h>

// Of one heap, if the event is that of a single moment.
static void add_moment(struct page *page) {
    const struct costs *costs = page->result->costs[SIDE_CURRENT];
    const struct part *part =
        costs->parts.count == 1 ? &costs->profile->parts.items[*costs->parts.items] : NULL;
    for (size_t i = 0; part && part->heap_log && i < part->series.count; i++) {
        const struct series *series = &part->series.items[i];
        if (!series->tally && series->event == page->result->selection.event) {
            text_add(&page->where, "at ");
            format_moment(&page->where, series->samples.items[0].time, result_span(page->result));
        }
    }
}

static char *capitalised(struct span name) {
    char *title = span_copy(name);
    title[0] = (char)toupper((unsigned char)title[0]);
    return title;
}

// An event's total and then its lines or, if the costliest code has none, its functions.
static void add_heap_event(struct page *page, const struct query *by_self) {
    const struct result *result = page->result;
    const struct costs *costs = result->costs[SIDE_CURRENT], *base = result->costs[SIDE_BASE];
    const struct event *event = result_event(result);
    if (!costs->whole && !base && !window_is_all(costs->window))
        return;
    char *title = capitalised(costs_title(costs));
    bool is_main = page_is_in_shown_event(page) || (event->snapshot && event->unit[0]);
    size_t most = page_begin_section(page, event->name, title, is_main ? FUNCTION_ROWS : OTHER_ROWS);
    struct row row = ROW_DEFAULT;
    row.style = ROW_HEADING;
    row.is_text = true;
    add_moment(page);
    page_add_row(page, row, costs->is_growth ? "Allocated, less what was freed" : event->description,
                 INTEGER_CELL(costs->total),
                 base ? INTEGER_CELL(result_change(result, costs->total, base->total)) : NO_CELL);
    free(title);
    page->added = !is_main; // the others may lose even their first line
    page_add_lines(page, most, result_costliest(result));
    if (page->added == !is_main)
        page_add_top_rows(page, functions_view(result, by_self), 1);
}

void summary_add_heap_events(struct page *page, const struct query *by_self) {
    const struct result *shown = page->result;
    for (uint32_t id = 0; id < shown->profile->events.list.count && !job_cancelled(); id++) {
        const struct event *event = &shown->profile->events.list.items[id];
        if (!event->of_heap || !event_is_comparable(shown->profile, event))
            continue;
        // A line of a template holds one amount, however many functions were made of it.
        const struct rule rules[] = {{RULE_EVENT, event->name}, {RULE_MERGE_TEMPLATES, ""}};
        page->result = result_with(shown, rules, COUNT_OF(rules));
        add_heap_event(page, by_self);
        result_release(page->result);
    }
    page->result = shown;
    page->section = "";
}

// The total, and the program's own line under the costliest function, which may be the runtime's.
static void add_aside_event(struct page *page) {
    const struct result *result = page->result;
    const struct costs *costs = result->costs[SIDE_CURRENT];
    struct query query = QUERY_DEFAULT;
    query.function = FUNCTION_HIDDEN;
    for (uint32_t id = 0; id < result->profile->functions.count; id++)
        if (costs->functions[id].self > costs->functions[query.function].self)
            query.function = id;
    if (costs->total <= 0)
        return;
    struct table *lines = listing_view_nearest(result, &query, LISTING_SOURCE);
    const struct listing *listing = lines->data;
    struct row row = function_row(listing->function);
    row.is_text = true;
    struct text what = {0};
    format_cost(&what, costs->total, costs->event, page->query->charset);
    text_addf(&what, "; top: %s", costs_function_name(costs, row.function));
    if (listing->entries.count && listing->entries.items[lines->start_row].annotated.place.line) {
        const struct entry *start = &listing->entries.items[lines->start_row];
        text_addf(&page->where, "%s:%u", span_basename(span_of(start->file)).data,
                  start->annotated.place.line);
    }
    char *title = capitalised(costs_title(costs));
    page_begin_section(page, "event", title, 0);
    page_add_row(page, row, what.data, NO_CELL, NO_CELL);
    text_free(&what);
    free(title);
    table_free(lines);
}

void summary_add_aside_events(struct page *page) {
    const struct result *shown = page->result;
    VEC_EACH (const struct event, event, &shown->selection.events.list) {
        if (!event->aside || event == result_event(shown) || !event_is_comparable(shown->profile, event) ||
            job_cancelled())
            continue;
        page->result = result_with(shown, &(struct rule){RULE_EVENT, event->name}, 1);
        add_aside_event(page);
        result_release(page->result);
    }
    page->result = shown;
}
