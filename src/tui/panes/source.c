// The selected function's source, assembly or both.
#include "prowl/base/checked.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/panes/source_draw.h"
#include "prowl/view/details.h"

// An entry, in terms that outlast its listing.
struct position {
    enum entry_kind kind;
    uint32_t callee, line;
    uint64_t address, path_hash;
};

struct source_state {
    enum listing_mode mode;
    uint32_t function; // that was asked for
    size_t first_row;  // where the cursor was put when the listing was built
    bool has_moved;    // the user has chosen `position`; else the cursor goes to the hottest entry
    struct position position;
};

static const struct listing *listing_of(const struct pane *pane) {
    return pane->list.table->data;
}

static const struct entry *entry_at(const struct pane *pane, size_t row) {
    return &listing_of(pane)->entries.items[pane->list.table->rows.items[row]];
}

static const struct entry *current_entry(const struct pane *pane) {
    return list_count(&pane->list) ? entry_at(pane, pane->list.scroller.cursor) : NULL;
}

static struct position position_of(const struct entry *entry) {
    return (struct position){entry->kind, entry->annotated.callee, entry->annotated.place.line,
                             entry->annotated.place.address,
                             hash_span(span_of(entry->path ? entry->path : ""))};
}

// The very entry, or else the costliest of its line, as after a change of mode; else the hottest of all.
static size_t find_position(const struct pane *pane, const struct position *wanted) {
    size_t best = pane->list.filter ? 0 : pane->list.table->start_row;
    int64_t most = INT64_MIN;
    for (size_t row = 0; row < list_count(&pane->list); row++) {
        const struct entry *entry = entry_at(pane, row);
        struct position here = position_of(entry);
        bool same_line = here.line == wanted->line && here.path_hash == wanted->path_hash;
        bool same_place =
            listing_of(pane)->mode == LISTING_SOURCE ? same_line : here.address == wanted->address;
        if (same_place && here.kind == wanted->kind && here.callee == wanted->callee)
            return row;
        if (same_line && here.line && entry->annotated.inclusive[SIDE_CURRENT] > most) {
            most = entry->annotated.inclusive[SIDE_CURRENT];
            best = row;
        }
    }
    return best;
}

static void remember_position(struct pane *pane) {
    struct source_state *state = pane->state;
    const struct entry *entry = current_entry(pane);
    if (entry && pane->list.scroller.cursor != state->first_row) {
        state->position = position_of(entry);
        state->has_moved = true;
    }
}

static struct table *nearest_source(const struct result *result, const struct query *query) {
    return query->for_scripts ? source_view(result, query)
                              : listing_view_nearest(result, query, LISTING_SOURCE);
}

static const struct view *view(struct pane *pane, unsigned changes, struct query *query) {
    static const struct view nearest = {"source", .build = nearest_source, .needs_function = true};
    enum listing_mode mode = ((struct source_state *)pane->state)->mode;
    query->sort = SORT_DEFAULT;
    if (changes == CHANGE_FUNCTION && query->function == pane->query.function)
        return NULL;
    return mode == LISTING_SOURCE ? &nearest : view_find(mode == LISTING_BOTH ? "mixed" : "asm");
}

static void refresh(struct pane *pane, unsigned changes, struct table *table) {
    struct source_state *state = pane->state;
    if (!table)
        return;
    remember_position(pane);
    state->has_moved &= pane->list.table && result_same_function(pane->result, pane->previous,
                                                                 state->function) == pane->query.function;
    state->function = pane->query.function;
    if (pane->query.function == NO_ID) {
        table_free(table);
        table = NULL;
    }
    list_set_table(&pane->list, table, state->has_moved && !(changes & CHANGE_OWN) ? LIST_KEEP : LIST_START);
    if (table && state->has_moved)
        list_move_to(&pane->list, find_position(pane, &state->position));
    state->first_row = pane->list.scroller.cursor;
    pane->is_bare = !table || (state->mode == LISTING_SOURCE && listing_of(pane)->lacks_code);
}

static bool leads_somewhere(const struct entry *entry) {
    return entry->target != SIZE_MAX || entry->annotated.callee != NO_ID;
}

// A line or an instruction leads where the first call or jump under it does.
static const struct entry *exit_of(const struct listing *listing, const struct entry *entry) {
    const struct entry *next = entry + 1;
    bool has_exit = next < listing->entries.items + listing->entries.count &&
                    (next->kind == ENTRY_CALL || next->kind == ENTRY_JUMP);
    return !leads_somewhere(entry) && entry->kind != ENTRY_JUMP && has_exit ? next : entry;
}

static void follow(struct pane *pane) {
    const struct listing *listing = listing_of(pane);
    const struct entry *entry = exit_of(listing, current_entry(pane));
    uint32_t callee = entry->annotated.callee;
    if (!leads_somewhere(entry)) {
        pane_message(pane, "no call or jump to follow here");
    } else if (callee == pane->query.function && listing->stands_in) {
        pane_order_function(pane, ORDER_SHOW, callee, 0);
    } else if (callee == listing->function) {
        pane_message(pane, "it calls itself here");
    } else if (callee != NO_ID && !result_lists(pane->result, callee)) {
        pane_message(pane, pane->result->profile->functions.items[callee].inlined
                               ? "that code is inlined; I makes it a function of its own"
                               : "that function has no cost in the selection");
    } else if (callee != NO_ID) {
        pane_order_function(pane, ORDER_FOLLOW, callee, 0);
    } else {
        pane_order_function(pane, ORDER_FOLLOW, pane->query.function, 0);
        list_set_filter(&pane->list, NULL);
        list_move_to(&pane->list, entry->target);
    }
}

static bool act(struct pane *pane, struct request request) {
    struct source_state *state = pane->state;
    if (request.action == ACTION_MODE) {
        state->mode = (state->mode + 1) % LISTING_MODE_COUNT;
        pane_renew(pane);
    } else if ((request.action == ACTION_OPEN || request.action == ACTION_DEFINITION) &&
               current_entry(pane)) {
        follow(pane);
    } else {
        return false;
    }
    return true;
}

static bool draw_cell(struct pane *pane, size_t row, size_t column, struct area cell) {
    const struct table *table = pane->list.table;
    int field = table->columns.items[column].field;
    if (field == LISTING_GUTTER && !pane->list.filter)
        draw_gutter(cell, listing_of(pane), row, pane->list.scroller.cursor);
    if (field == LISTING_TEXT)
        draw_entry(cell, table, entry_at(pane, row), pane->list.shift);
    return field == LISTING_GUTTER || field == LISTING_TEXT;
}

static void describe_title(struct pane *pane, struct text *out) {
    static const char *const titles[] = {"Source", "Assembly", "Source and assembly"};
    const struct source_state *state = pane->state;
    const struct entry *entry = current_entry(pane);
    text_add(out, titles[pane->list.table ? listing_of(pane)->mode : state->mode]);
    if (pane->list.table && listing_of(pane)->stands_in && pane->list.table->subject.length)
        text_addf(out, "  %s", pane->list.table->subject.data);
    else if (entry && entry->path && !pane->is_bare)
        text_addf(out, "  %s", span_basename(span_of(entry->path)).data);
}

// The list sums self cost. Calls are added unless the function is recursive, when lines share stacks.
static void describe_status(struct pane *pane, struct text *out) {
    if (!pane->list.visual || !list_count(&pane->list))
        return;
    const struct listing *listing = listing_of(pane);
    const struct result *result = pane->result;
    size_t first, last;
    list_selection(&pane->list, &first, &last);
    list_describe_selection(&pane->list, &pane->style, out);
    int64_t self = 0, inclusive = 0;
    bool overflowed = false;
    for (size_t row = first; row <= last; row++) {
        const struct entry *entry = entry_at(pane, row);
        if (entry->kind == ENTRY_CALL)
            continue;
        checked_add(&self, entry->annotated.self[SIDE_CURRENT], &overflowed);
        checked_add(&inclusive, entry->annotated.inclusive[SIDE_CURRENT], &overflowed);
    }
    if (overflowed || inclusive == self || !listing->adds_up)
        return;
    const struct text_style *text_style = &pane->style;
    text_add(out, "; Incl ");
    format_cost(out, inclusive, result_event(result), text_style->charset);
    text_add(out, ", ");
    format_percent(out, inclusive, pane->list.table->whole[SIDE_CURRENT], text_style->precision);
}

static void describe_details(struct pane *pane, struct text *out) {
    if (list_count(&pane->list))
        describe_cells(out, pane->list.table, pane->list.scroller.cursor, pane->style);
    if (pane->list.table)
        listing_describe_row(pane->list.table,
                             list_count(&pane->list) ? pane->list.scroller.cursor : SIZE_MAX, out);
}

const struct pane_type source_pane = {
    .name = "source",
    .title = "Source",
    .hints = "{open} follow  {mode} assembly  {next-costly} next hot line  {edit} edit  {visual} sum",
    .state_size = sizeof(struct source_state),
    .view = view,
    .refresh = refresh,
    .draw_cell = draw_cell,
    .act = act,
    .describe_title = describe_title,
    .describe_status = describe_status,
    .describe_details = describe_details,
};
