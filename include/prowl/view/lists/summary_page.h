// The summary while it is built: sections of rows, which share the room that there is.
#ifndef PROWL_VIEW_LISTS_SUMMARY_PAGE_H
#define PROWL_VIEW_LISTS_SUMMARY_PAGE_H

#include "prowl/view/table.h"

// The usual numbers. A page with room has up to MOST_STRETCH times as many.
enum { FUNCTION_ROWS = 5, OTHER_ROWS = 3, MOST_STRETCH = 4 };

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
size_t page_begin_section(struct page *page, const char *section, const char *title, size_t usual);
bool page_is_in_shown_event(const struct page *page);
void page_add_row(struct page *page, struct row row, const char *name, struct cell cost, struct cell change);
// Takes the first rows of a view that is sorted by self cost, unless it has fewer than `least`.
void page_add_top_rows(struct page *page, struct table *view, size_t least);
// Adds none unless one is in `needed`, which may be NO_ID.
void page_add_lines(struct page *page, size_t most, uint32_t needed);
// Every section keeps its first row, however little room there is.
void page_fit(struct page *page, size_t room);

#endif
