#include "prowl/view/lists/summary_page.h"

#include "prowl/base/sort.h"
#include "prowl/view/code/hot_lines.h"
#include "prowl/view/stored_table.h"

#include <inttypes.h>

enum { THINNEST_LINE = 1000 }; // as a fraction of the total

size_t page_begin_section(struct page *page, const char *section, const char *title, size_t usual) {
    page->usual = usual;
    page->added = 0;
    page->section = section;
    page->title = title;
    return usual * page->stretch;
}

bool page_is_in_shown_event(const struct page *page) {
    return page->result->selection.event == page->table->result->selection.event;
}

void page_add_row(struct page *page, struct row row, const char *name, struct cell cost, struct cell change) {
    const struct result *result = page->result;
    if (!page_is_in_shown_event(page)) {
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
    // The name of a QML range already has its line.
    if (symbol->file && symbol->line && symbol->kind < FUNCTION_PAINTING && !page->query->for_scripts)
        text_addf(&page->where, ":%u", symbol->line);
}

static bool says_nothing(struct cell cost, struct cell change) {
    return (change.kind == CELL_INTEGER ? change : cost).integer == 0;
}

void page_add_top_rows(struct page *page, struct table *view, size_t least) {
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
        page_add_row(page, row, name[0] ? name : "(unknown)", cost, change);
        most--;
    }
    table_free(view);
}

void page_add_lines(struct page *page, size_t most, uint32_t needed) {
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
        page_add_row(page, row,
                     line->text[0] ? line->text
                                   : costs_function_name(result->costs[SIDE_CURRENT], line->function),
                     INTEGER_CELL(self), result->costs[SIDE_BASE] ? INTEGER_CELL(change) : NO_CELL);
    }
    if (page_is_in_shown_event(page) && !page->line_caveats.length)
        text_add(&page->line_caveats, text_string(&lines.caveats));
    hot_lines_free(&lines);
}

void page_fit(struct page *page, size_t room) {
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
