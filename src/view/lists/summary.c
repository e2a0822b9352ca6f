// One page for a ticket: the first few rows of several views.
#include "prowl/base/alloc.h"
#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/paths/tree_walk.h"
#include "prowl/model/time/durations.h"
#include "prowl/view/code/hot_lines.h"
#include "prowl/view/code/listing.h"
#include "prowl/view/format.h"
#include "prowl/view/lists/caveats.h"
#include "prowl/view/paths/views.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/findings.h"
#include "prowl/view/timeline/time_text.h"

#include <ctype.h>
#include <inttypes.h>

// The usual numbers. A page with room has up to MOST_STRETCH times as many.
enum { FUNCTION_ROWS = 5, PATH_ROWS = 4, OTHER_ROWS = 3, MOST_STRETCH = 4 };
// As fractions: of the path's start, and of the total.
enum { THINNEST_PATH = 10, THINNEST_LINE = 1000 };

// Rows with the lowest rank get the room.
struct ranked_row {
    int64_t rank;
    uint32_t item;
};

struct page {
    const struct result *result; // of the section; mostly the table's
    const struct query *query;
    struct table *table;
    const char *section, *title; // the title is NULL after the section's first row
    struct text where;           // for the next row
    struct text line_caveats;
    size_t stretch;
    size_t usual, added; // rows of the section; 0 if it is never cut
    VEC(struct ranked_row) ranks;
};

// Returns how many rows it may have.
static size_t begin_section(struct page *page, const char *section, const char *title, size_t usual) {
    page->usual = usual;
    page->added = 0;
    page->section = section;
    page->title = title;
    return usual * page->stretch;
}

static bool is_shown_event(const struct page *page) {
    return page->result->selection.event == page->table->result->selection.event;
}

static void add_row(struct page *page, struct row row, const char *name, struct cell cost,
                    struct cell change) {
    const struct result *result = page->result;
    if (!is_shown_event(page)) {
        row.event = result->selection.event;
        row.whole = result->costs[SIDE_CURRENT]->whole;
        if (result->costs[SIDE_BASE])
            row.base_whole = result_scaled_base(result, result->costs[SIDE_BASE]->whole);
    }
    stored_table_add(page->table, row,
                     (struct cell[]){TEXT_CELL(page->section), TEXT_CELL(page->title ? page->title : ""),
                                     cost, change, TEXT_CELL(name), TEXT_CELL(text_string(&page->where))});
    int64_t rank = page->usual ? (int64_t)(page->added * 60 / page->usual) : 0;
    page->added += row.style != ROW_HEADING;
    VEC_PUSH(&page->ranks, (struct ranked_row){rank, (uint32_t)page->table->item_count - 1});
    page->title = NULL;
    text_clear(&page->where);
}

static void add_location(struct page *page, uint32_t function) {
    const struct function *symbol = &page->result->profile->functions.items[function];
    text_add(&page->where,
             short_path(&page->result->loaded->short_paths, symbol->file ? symbol->file : symbol->object));
}

static void add_recordings(struct page *page, bool baseline) {
    const struct profile *profile = page->result->profile;
    const struct recording *first = NULL;
    size_t count = 0;
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (recording->baseline == baseline && count++ == 0)
            first = recording;
    if (!first)
        return;
    begin_section(page, baseline ? "baseline" : "profile", baseline ? "Baseline" : "Profile", 0);
    text_add(&page->where, first->format);
    if (count > 1)
        text_addf(&page->where, ", %zu files", count);
    if (first->duration) {
        text_add(&page->where, ", ");
        format_time(&page->where, first->duration, CHARSET_ASCII);
    }
    add_row(page, ROW_DEFAULT, profile_string(profile, first->command ? first->command : first->path),
            NO_CELL, NO_CELL);
}

static bool says_nothing(struct cell cost, struct cell change) {
    return (change.kind == CELL_INTEGER ? change : cost).integer == 0;
}

// Takes the first rows of a view that is sorted by self cost, unless it has fewer than `least`.
static void add_top_rows(struct page *page, struct table *view, size_t least) {
    size_t most = page->usual * page->stretch;
    for (size_t at = 0; view->rows.count >= least && at < view->rows.count && most > 0; at++) {
        struct row row = table_row(view, at);
        struct cell cost = table_keyed_cell(view, at, "self"),
                    change = table_keyed_cell(view, at, "delta_self"),
                    tid = table_keyed_cell(view, at, "tid");
        if (row.cycle || row.style == ROW_DIM || says_nothing(cost, change))
            continue;
        if (row.function != NO_ID)
            add_location(page, row.function);
        if (tid.kind == CELL_INTEGER)
            text_addf(&page->where, "thread %" PRId64, tid.integer);
        else if (row.part != NO_ID)
            text_add(&page->where, table_keyed_cell(view, at, "trigger").text);
        const char *name = table_keyed_cell(view, at, "name").text;
        if (row.function == NO_ID && row.part == NO_ID)
            name = span_basename(span_of(name)).data;
        add_row(page, row, name[0] ? name : "(unknown)", cost, change);
        most--;
    }
    table_free(view);
}

// A deep path thins out a little at each step; its end is worth showing only while it carries weight.
static uint32_t end_of_hot_path(struct call_tree *tree) {
    uint32_t end = tree_hottest_from(tree, TREE_ROOT), start = end;
    while (call_tree_node(tree, start)->depth > 1)
        start = call_tree_node(tree, start)->parent;
    while (call_tree_weight(tree, end) < call_tree_weight(tree, start) / THINNEST_PATH)
        end = call_tree_node(tree, end)->parent;
    return end;
}

static void add_hottest_path(struct page *page) {
    struct call_tree *tree = result_call_tree(page->result, TO_CALLEES, NO_ID);
    begin_section(page, "path", "Hot path", 0);
    uint32_t nodes[PATH_ROWS], count = 0;
    for (uint32_t node = end_of_hot_path(tree); node != TREE_ROOT && count < PATH_ROWS;
         node = call_tree_node(tree, node)->parent)
        nodes[count++] = node;
    // Without calls it would only repeat the costliest function.
    for (uint32_t indent = 0; count > 1 && indent < count; indent++) {
        uint32_t node = nodes[count - 1 - indent];
        const struct call_node *step = call_tree_node(tree, node);
        struct row row = function_row(step->function);
        row.indent = indent;
        if (indent == 0 && step->depth > 1)
            text_addf(&page->where, "%u calls deep%s", step->depth - 1, tree->estimated ? ", " : "");
        text_add(&page->where, indent == 0 && tree->estimated ? "estimated" : "");
        add_row(page, row, costs_function_name(page->result->costs[SIDE_CURRENT], step->function),
                INTEGER_CELL(call_tree_cost(tree, node)->inclusive),
                page->result->costs[SIDE_BASE] ? INTEGER_CELL(call_tree_change(tree, node)) : NO_CELL);
    }
    call_tree_free(tree);
}

// Adds none unless one is in `needed`, which may be NO_ID.
static void add_hottest_lines(struct page *page, size_t most, uint32_t needed) {
    const struct result *result = page->result;
    struct hot_lines lines = hot_lines_find(result, most);
    VEC_EACH (const struct hot_line, line, &lines.list)
        needed = line->function == needed ? NO_ID : needed;
    VEC_EACH (const struct hot_line, line, &lines.list) {
        if (needed != NO_ID ||
            (!result->costs[SIDE_BASE] && line->weight < result->costs[SIDE_CURRENT]->whole / THINNEST_LINE))
            break;
        struct row row = function_row(line->function);
        row.file = line->path;
        row.line = line->annotated.place.line;
        row.is_text = line->text[0];
        text_addf(&page->where, "%s:%u", span_basename(span_of(line->file)).data, row.line);
        int64_t self = line->annotated.self[SIDE_CURRENT];
        int64_t change = result_change(result, self, line->annotated.self[SIDE_BASE]);
        add_row(page, row,
                line->text[0] ? line->text : costs_function_name(result->costs[SIDE_CURRENT], line->function),
                INTEGER_CELL(self), result->costs[SIDE_BASE] ? INTEGER_CELL(change) : NO_CELL);
    }
    if (is_shown_event(page) && !page->line_caveats.length)
        text_add(&page->line_caveats, text_string(&lines.caveats));
    hot_lines_free(&lines);
}

// With a switch on, and in another event unless that is NULL.
static const struct result *result_with(const struct result *result, enum rule_kind kind, const char *event) {
    struct choices choices = choices_copy(&result->choices);
    choices_add(&choices, kind, "");
    if (event)
        choices_add(&choices, RULE_EVENT, event);
    const struct result *changed = result_new(result->loaded, &choices, &result->code_paths);
    choices_free(&choices);
    return changed;
}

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
    bool is_main = is_shown_event(page) || (event->snapshot && event->unit[0]);
    size_t most = begin_section(page, event->name, title, is_main ? FUNCTION_ROWS : OTHER_ROWS);
    struct row row = ROW_DEFAULT;
    row.style = ROW_HEADING;
    row.is_text = true;
    add_moment(page);
    add_row(page, row, costs->is_growth ? "Allocated, less what was freed" : event->description,
            INTEGER_CELL(costs->total),
            base ? INTEGER_CELL(result_change(result, costs->total, base->total)) : NO_CELL);
    free(title);
    page->added = !is_main; // the others may lose even their first line
    add_hottest_lines(page, most, result_costliest(result));
    if (page->added == !is_main)
        add_top_rows(page, functions_view(result, by_self), 1);
}

static void add_heap_events(struct page *page, const struct query *by_self) {
    const struct result *shown = page->result;
    for (uint32_t id = 0; id < shown->profile->events.list.count && !job_cancelled(); id++) {
        const struct event *event = &shown->profile->events.list.items[id];
        if (!event->of_heap || !event_is_comparable(shown->profile, event))
            continue;
        // A line of a template holds one amount, however many functions were made of it.
        page->result = result_with(shown, RULE_MERGE_TEMPLATES, event->name);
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
    format_cost(&what, costs->total, costs->event, CHARSET_ASCII);
    text_addf(&what, "; top: %s", costs_function_name(costs, row.function));
    if (listing->entries.count && listing->entries.items[lines->start_row].annotated.place.line) {
        const struct entry *start = &listing->entries.items[lines->start_row];
        text_addf(&page->where, "%s:%u", span_basename(span_of(start->file)).data,
                  start->annotated.place.line);
    }
    char *title = capitalised(costs_title(costs));
    begin_section(page, "event", title, 0);
    add_row(page, row, what.data, NO_CELL, NO_CELL);
    text_free(&what);
    free(title);
    table_free(lines);
}

static void add_aside_events(struct page *page) {
    const struct result *shown = page->result;
    VEC_EACH (const struct event, event, &shown->selection.events.list) {
        if (!event->aside || event == result_event(shown) || !event_is_comparable(shown->profile, event) ||
            job_cancelled())
            continue;
        page->result = result_with(shown, RULE_EVENT, event->name);
        add_aside_event(page);
        result_release(page->result);
    }
    page->result = shown;
}

static void add_longest_slices(struct page *page) {
    const struct costs *costs = page->result->costs[SIDE_CURRENT];
    struct timed_call calls[OTHER_ROWS * MOST_STRETCH];
    size_t count = longest_calls(costs, NO_ID, calls, begin_section(page, "slice", "Longest", OTHER_ROWS));
    for (const struct timed_call *call = calls; call < calls + count; call++) {
        struct row row = function_row(call->function);
        row.timed = true;
        row.time = call->time;
        row.part = call->track->part;
        row.track = call->track->name;
        bool is_cost =
            costs->profile->parts.items[row.part].range_event == page->table->result->selection.event;
        if (!is_cost) {
            format_time(&page->where, call->time.to - call->time.from, CHARSET_ASCII);
            text_add(&page->where, " ");
        }
        text_add(&page->where, "at ");
        format_time(&page->where, call->time.from, CHARSET_ASCII);
        add_row(page, row, costs_function_name(costs, call->function),
                is_cost ? INTEGER_CELL(call->time.to - call->time.from) : NO_CELL, NO_CELL);
    }
}

// A finding's time is no share of the total, so people get it as text.
static void add_finding(void *context, const struct finding *finding) {
    struct page *page = context;
    if (strcmp(page->section, finding->section) != 0)
        begin_section(page, finding->section, finding->title, OTHER_ROWS);
    struct text time = {0};
    if (finding->time.kind == CELL_INTEGER && !page->query->for_scripts)
        format_time(&time, finding->time.integer, CHARSET_ASCII);
    text_add(&page->where, finding->where);
    add_row(page, finding->row, finding->name, time.length ? TEXT_CELL(time.data) : finding->time, NO_CELL);
    text_free(&time);
}

// Every section keeps its first row, however little room there is.
static void fit_rows(struct page *page, size_t room) {
    struct table *table = page->table;
    for (const char *line = text_string(&table->note); (line = strchr(line, '\n')); line++)
        room -= room > 0;
    VEC_SORT_BY(&page->ranks, struct ranked_row, rank);
    bool *kept = NEW_ARRAY(bool, table->item_count);
    for (size_t i = 0; i < page->ranks.count; i++)
        kept[page->ranks.items[i].item] = i < room || !page->ranks.items[i].rank;
    table->rows.count = 0;
    for (uint32_t item = 0; item < table->item_count; item++)
        if (kept[item])
            VEC_PUSH(&table->rows, item);
    free(kept);
}

// People get them as lines under the table, which no column cuts short.
static void add_caveats(struct page *page) {
    struct text caveats = {0};
    caveats_add(&caveats, page->result);
    text_add(&caveats, text_string(&page->line_caveats));
    begin_section(page, "doubt", NULL, 0);
    for (struct span rest = text_span(&caveats); rest.length;) {
        char *caveat = span_copy(span_take_line(&rest));
        if (page->query->for_scripts)
            add_row(page, ROW_DEFAULT, caveat, NO_CELL, NO_CELL);
        else
            text_addf(&page->table->note, "! %s\n", caveat);
        free(caveat);
    }
    text_free(&caveats);
}

static struct table *build_page(const struct result *result, const struct query *query) {
    bool comparing = result->costs[SIDE_BASE] != NULL;
    const struct column columns[] = {
        {"section", NULL, .type = COLUMN_TEXT},
        {NULL, "", .type = COLUMN_TEXT},
        {"cost", "Cost", COLUMN_COST, .main = !comparing},
        {comparing ? "delta" : NULL, comparing ? "+/-Cost" : NULL, COLUMN_COST, .change = true,
         .main = comparing},
        {"name", "What", .type = COLUMN_NAME},
        {"where", "Where", .type = COLUMN_TEXT},
    };
    struct page page = {result, query, .table = stored_table_new(result, columns, COUNT_OF(columns)),
                        .section = "", .stretch = query->outline_rows ? MOST_STRETCH : 1};
    page.table->fixed_order = true;
    struct query by_self = QUERY_DEFAULT;
    by_self.sort = SORT_SELF;
    add_recordings(&page, false);
    add_recordings(&page, true);
    bool is_heap = result_event(result)->of_heap;
    // Of a heap, its events have said most of what functions, lines and objects would.
    bool is_full = !is_heap || query->for_scripts;
    if (is_heap)
        add_heap_events(&page, &by_self);
    timeline_findings(result, OTHER_ROWS * page.stretch, add_finding, &page);
    begin_section(&page, "function", "Self", FUNCTION_ROWS);
    if (is_full)
        add_top_rows(&page, functions_view(result, &by_self), 1);
    add_hottest_path(&page);
    if (is_full)
        add_hottest_lines(&page, begin_section(&page, "line", "Lines", OTHER_ROWS), NO_ID);
    add_aside_events(&page);
    begin_section(&page, "object", "Objects", OTHER_ROWS);
    if (result->loaded->short_paths.has_objects && is_full)
        add_top_rows(&page, groups_view(result, &by_self), 2);
    begin_section(&page, "part", result->costs[SIDE_CURRENT]->has_graph ? "Parts" : "Threads", OTHER_ROWS);
    add_top_rows(&page, parts_view(result, &by_self), 2);
    add_longest_slices(&page);
    add_caveats(&page);
    if (query->outline_rows)
        fit_rows(&page, query->outline_rows);
    VEC_FREE(&page.ranks);
    text_free(&page.where);
    text_free(&page.line_caveats);
    return page.table;
}

// What the explorer starts with, and other reports leave to the user; RULE_KINDS if there is no need.
static enum rule_kind tidying_rule(const struct result *result) {
    VEC_EACH (const struct function, function, &result->profile->functions)
        if (function->kind == FUNCTION_EXPRESSION)
            return RULE_MERGE_TWINS;
    return result_event(result)->of_heap ? RULE_HIDE_ALLOCATORS : RULE_KINDS;
}

struct table *summary_view(const struct result *result, const struct query *query) {
    enum rule_kind rule = query->interactive ? RULE_KINDS : tidying_rule(result);
    result = rule == RULE_KINDS ? result_retain(result) : result_with(result, rule, NULL);
    struct table *table = build_page(result, query);
    result_release(result);
    return table;
}
