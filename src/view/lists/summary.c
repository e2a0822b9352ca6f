// One page for a ticket: the first few rows of several views.
#include "prowl/model/paths/tree_walk.h"
#include "prowl/model/time/durations.h"
#include "prowl/view/format.h"
#include "prowl/view/lists/caveats.h"
#include "prowl/view/lists/summary_events.h"
#include "prowl/view/paths/views.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/findings.h"
#include "prowl/view/views.h"

enum { PATH_ROWS = 4, THINNEST_PATH = 10 }; // the latter as a fraction of the path's start

static void add_recordings(struct page *page, bool baseline) {
    const struct profile *profile = page->result->profile;
    const struct recording *first = NULL;
    size_t count = 0;
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (recording->baseline == baseline && count++ == 0)
            first = recording;
    if (!first)
        return;
    page_begin_section(page, baseline ? "baseline" : "profile", baseline ? "Baseline" : "Profile", 0);
    text_add(&page->where, first->format);
    if (count > 1)
        text_addf(&page->where, ", %zu files", count);
    if (first->duration) {
        text_add(&page->where, ", ");
        format_time(&page->where, first->duration, page->query->charset);
    }
    page_add_row(page, ROW_DEFAULT, profile_string(profile, first->command ? first->command : first->path),
                 NO_CELL, NO_CELL);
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
    page_begin_section(page, "path", "Hot path", 0);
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
            text_addf(&page->where, "%u call%s deep%s", step->depth - 1, step->depth > 2 ? "s" : "",
                      tree->estimated ? ", " : "");
        text_add(&page->where, indent == 0 && tree->estimated ? "estimated" : "");
        page_add_row(page, row, costs_function_name(page->result->costs[SIDE_CURRENT], step->function),
                     INTEGER_CELL(call_tree_cost(tree, node)->inclusive),
                     page->result->costs[SIDE_BASE] ? INTEGER_CELL(call_tree_change(tree, node)) : NO_CELL);
    }
    call_tree_free(tree);
}

static void add_longest_slices(struct page *page) {
    const struct costs *costs = page->result->costs[SIDE_CURRENT];
    struct timed_call calls[OTHER_ROWS * MOST_STRETCH];
    size_t count =
        longest_calls(costs, NO_ID, calls, page_begin_section(page, "slice", "Longest", OTHER_ROWS));
    for (const struct timed_call *call = calls; call < calls + count; call++) {
        struct row row = function_row(call->function);
        row.timed = true;
        row.time = call->time;
        row.part = call->track->part;
        row.track = call->track->name;
        bool is_cost =
            costs->profile->parts.items[row.part].range_event == page->table->result->selection.event;
        if (!is_cost) {
            format_time(&page->where, call->time.to - call->time.from, page->query->charset);
            text_add(&page->where, " ");
        }
        text_add(&page->where, "at ");
        format_time(&page->where, call->time.from, page->query->charset);
        page_add_row(page, row, costs_function_name(costs, call->function),
                     is_cost ? INTEGER_CELL(call->time.to - call->time.from) : NO_CELL, NO_CELL);
    }
}

// A finding's time is no share of the total, so people get it as text.
static void add_finding(void *context, const struct finding *finding) {
    struct page *page = context;
    if (strcmp(page->section, finding->section) != 0)
        page_begin_section(page, finding->section, finding->title, OTHER_ROWS);
    struct text time = {0};
    if (finding->time.kind == CELL_INTEGER && !page->query->for_scripts)
        format_time(&time, finding->time.integer, page->query->charset);
    text_add(&page->where, finding->where);
    page_add_row(page, finding->row, finding->name, time.length ? TEXT_CELL(time.data) : finding->time,
                 NO_CELL);
    text_free(&time);
}

// People get them as lines under the table, which no column cuts short.
static void add_caveats(struct page *page) {
    struct text caveats = {0};
    caveats_add(&caveats, page->result);
    text_add(&caveats, text_string(&page->line_caveats));
    page_begin_section(page, "doubt", NULL, 0);
    for (struct span rest = text_span(&caveats); rest.length;) {
        char *caveat = span_copy(span_take_line(&rest));
        if (page->query->for_scripts)
            page_add_row(page, ROW_DEFAULT, caveat, NO_CELL, NO_CELL);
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
        summary_add_heap_events(&page, &by_self);
    timeline_findings(result, OTHER_ROWS * page.stretch, add_finding, &page);
    page_begin_section(&page, "function", "Self", FUNCTION_ROWS);
    if (is_full)
        page_add_top_rows(&page, functions_view(result, &by_self), 1);
    add_hottest_path(&page);
    if (is_full)
        page_add_lines(&page, page_begin_section(&page, "line", "Lines", OTHER_ROWS), NO_ID);
    summary_add_aside_events(&page);
    page_begin_section(&page, "object", "Objects", OTHER_ROWS);
    if (result->loaded->short_paths.has_objects && is_full)
        page_add_top_rows(&page, groups_view(result, &by_self), 2);
    page_begin_section(&page, "part", result->costs[SIDE_CURRENT]->has_graph ? "Parts" : "Threads",
                       OTHER_ROWS);
    page_add_top_rows(&page, parts_view(result, &by_self), 2);
    add_longest_slices(&page);
    add_caveats(&page);
    if (query->outline_rows)
        page_fit(&page, query->outline_rows);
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
    result = rule == RULE_KINDS ? result_retain(result) : result_with(result, &(struct rule){rule, ""}, 1);
    struct table *table = build_page(result, query);
    result_release(result);
    return table;
}
