// The selected function's source, assembly or both.
#include "prowl/base/checked.h"
#include "prowl/tui/panes/source_draw.h"
#include "prowl/tui/tabs.h"

// Polls to sit out before starting a program, so that rows merely passed over start none.
enum { PATIENCE = 2, LONGEST_TRAIL = 100 };

// An entry, in terms that outlast its listing.
struct position {
    uint32_t function, callee;
    enum entry_kind kind;
    uint32_t line;
    uint64_t address, path_hash;
    bool is_jump; // on the trail: it was left for a place in the same function
};

struct source_state {
    enum listing_mode mode;
    uint32_t function;
    bool is_placed; // the user has chosen `place`; else the cursor goes to the hottest entry
    struct position place;
    VEC(struct position) trail; // where calls and jumps were followed from
    int polls;
};

static const struct listing *listing_of(const struct pane *pane) {
    return pane->list.table->data;
}

static const struct entry *entry_at(const struct pane *pane, size_t row) {
    return &listing_of(pane)->entries.items[pane->list.table->rows.items[row]];
}

static const struct entry *current_entry(const struct pane *pane) {
    return list_count(&pane->list) ? entry_at(pane, pane->list.cursor) : NULL;
}

static struct position position_of(const struct pane *pane, const struct entry *entry) {
    return (struct position){listing_of(pane)->function,
                             entry->spot.callee,
                             entry->kind,
                             entry->spot.place.line,
                             entry->spot.place.address,
                             .path_hash = hash_span(span_of(entry->path ? entry->path : ""))};
}

// The very entry, or else the costliest of its line, as after a change of mode. SIZE_MAX if there is none.
static size_t find_position(const struct pane *pane, const struct position *wanted) {
    size_t best = SIZE_MAX;
    for (size_t row = 0; row < list_count(&pane->list); row++) {
        const struct entry *entry = entry_at(pane, row);
        if (entry->spot.place.line != wanted->line)
            continue;
        struct position here = position_of(pane, entry);
        if (here.path_hash != wanted->path_hash)
            continue;
        bool by_line = listing_of(pane)->mode == LISTING_SOURCE;
        if (here.kind == wanted->kind && here.callee == wanted->callee &&
            (by_line || here.address == wanted->address))
            return row;
        if (here.line && (best == SIZE_MAX || entry->spot.inclusive[SIDE_CURRENT] >
                                                  entry_at(pane, best)->spot.inclusive[SIDE_CURRENT]))
            best = row;
    }
    return best;
}

static void build(struct pane *pane) {
    struct source_state *state = pane->state;
    const struct query *selected = pane_query(pane);
    struct query query = {selected->function, .relative = selected->relative, .interactive = true};
    struct table *table =
        query.function == NO_ID ? NULL : listing_view(pane_analysis(pane), &query, state->mode, false);
    list_set_table(&pane->list, table, LIST_START);
    if (table && state->is_placed)
        list_move_to(&pane->list, find_position(pane, &state->place));
    pane->busy = table && listing_of(pane)->pending;
}

static void moved(struct pane *pane) {
    struct source_state *state = pane->state;
    const struct entry *entry = current_entry(pane);
    state->is_placed = entry != NULL;
    if (entry)
        state->place = position_of(pane, entry);
}

// Coming back to a function whose call was followed lands on that call.
static void enter_function(struct pane *pane, uint32_t function) {
    struct source_state *state = pane->state;
    state->is_placed = false;
    for (size_t i = state->trail.count; pane->focused && !state->is_placed && i-- > 0;) {
        if (state->trail.items[i].function != function || state->trail.items[i].is_jump)
            continue;
        state->place = state->trail.items[i];
        state->is_placed = true;
        state->trail.count = i;
    }
}

static void refresh(struct pane *pane, unsigned changes) {
    struct source_state *state = pane->state;
    uint32_t function = pane_query(pane)->function;
    // A reload gives new ids, but keeps the function selected if it still can.
    if (changes & CHANGE_PROFILE)
        state->trail.count = 0;
    else if (function != state->function)
        enter_function(pane, function);
    else if (changes == CHANGE_FUNCTION)
        return;
    state->function = function;
    state->polls = 0;
    build(pane);
}

static bool poll(struct pane *pane) {
    struct source_state *state = pane->state;
    struct code_cache *code = pane_analysis(pane)->code;
    if (state->polls < PATIENCE) {
        state->polls++;
        return false;
    }
    if (code && !code_cache_work(code))
        return false;
    build(pane);
    return true;
}

static void close_pane(struct pane *pane) {
    struct source_state *state = pane->state;
    VEC_FREE(&state->trail);
}

static void leave_trail(struct pane *pane, bool is_jump) {
    struct source_state *state = pane->state;
    if (state->trail.count == LONGEST_TRAIL)
        memmove(state->trail.items, state->trail.items + 1, --state->trail.count * sizeof(struct position));
    VEC_PUSH(&state->trail, position_of(pane, current_entry(pane)));
    VEC_LAST(&state->trail)->is_jump = is_jump;
}

static bool leads_somewhere(const struct entry *entry) {
    return entry->target != SIZE_MAX || entry->spot.callee != NO_ID;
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
    uint32_t callee = entry->spot.callee;
    if (!leads_somewhere(entry)) {
        pane_message(pane, "No call or jump to follow here");
    } else if (callee == listing->function) {
        pane_message(pane, "It calls itself here");
    } else if (callee != NO_ID && !analysis_lists(pane_analysis(pane), callee)) {
        pane_message(pane, "That function has no cost in the selection");
    } else if (callee != NO_ID) {
        leave_trail(pane, false);
        pane_follow(pane, callee, 0);
    } else {
        leave_trail(pane, true);
        list_set_filter(&pane->list, NULL);
        list_move_to(&pane->list, entry->target);
        moved(pane);
    }
}

static bool undo_jump(struct pane *pane) {
    struct source_state *state = pane->state;
    const struct position *last = state->trail.count ? VEC_LAST(&state->trail) : NULL;
    if (!last || !last->is_jump || last->function != state->function)
        return false;
    list_move_to(&pane->list, find_position(pane, last));
    state->trail.count--;
    moved(pane);
    return true;
}

static bool act(struct pane *pane, struct request request) {
    struct source_state *state = pane->state;
    if (request.action == ACTION_MODE) {
        state->mode = (state->mode + 1) % LISTING_MODE_COUNT;
        build(pane);
        return true;
    }
    if (request.action == ACTION_OPEN && current_entry(pane)) {
        follow(pane);
        return true;
    }
    return request.action == ACTION_BACK && undo_jump(pane);
}

static bool draw_cell(struct pane *pane, size_t row, size_t column, struct area cell) {
    const struct table *table = pane->list.table;
    int field = table->columns.items[column].field;
    if (field == LISTING_GUTTER && !pane->list.filter)
        draw_gutter(cell, listing_of(pane), row, pane->list.cursor);
    if (field == LISTING_TEXT)
        draw_entry(cell, table, entry_at(pane, row), pane->list.shift);
    return field == LISTING_GUTTER || field == LISTING_TEXT;
}

static void describe_title(struct pane *pane, struct text *out) {
    static const char *const titles[] = {"Source", "Assembly", "Source and assembly"};
    const struct source_state *state = pane->state;
    const struct entry *entry = current_entry(pane);
    text_add(out, titles[state->mode]);
    if (entry && entry->path)
        text_addf(out, "  %s", span_basename(span_of(entry->path)).data);
}

// The list sums self cost. Calls are added unless the function is recursive, when lines share stacks.
static void describe_status(struct pane *pane, struct text *out) {
    if (!pane->list.visual || !list_count(&pane->list))
        return;
    const struct listing *listing = listing_of(pane);
    const struct analysis *analysis = pane_analysis(pane);
    size_t first, last;
    list_selection(&pane->list, &first, &last);
    list_describe_selection(&pane->list, pane_text_style(pane), out);
    int64_t self = 0, inclusive = 0;
    bool overflowed = false;
    for (size_t row = first; row <= last; row++) {
        const struct entry *entry = entry_at(pane, row);
        if (entry->kind == ENTRY_CALL)
            continue;
        checked_add(&self, entry->spot.self[SIDE_CURRENT], &overflowed);
        checked_add(&inclusive, entry->spot.inclusive[SIDE_CURRENT], &overflowed);
    }
    if (overflowed || inclusive == self || !listing->adds_up)
        return;
    const struct text_style *text_style = pane_text_style(pane);
    text_add(out, "; Incl ");
    format_cost(out, inclusive, &analysis->profile->events.list.items[analysis->event], text_style->charset);
    text_add(out, ", ");
    format_percent(out, inclusive, pane->list.table->whole[SIDE_CURRENT], text_style->precision);
}

static void describe_details(struct pane *pane, struct text *out) {
    const struct table *table = pane->list.table;
    if (table && table->note.length)
        text_addf(out, "%s\n", text_string(&table->note));
}

const struct pane_type source_pane = {
    .name = "source",
    .title = "Source",
    .hints = "{open} follow  {mode} assembly  {next-costly} next hot line  {edit} edit  {visual} sum",
    .state_size = sizeof(struct source_state),
    .refresh = refresh,
    .close = close_pane,
    .draw_cell = draw_cell,
    .act = act,
    .moved = moved,
    .poll = poll,
    .describe_title = describe_title,
    .describe_status = describe_status,
    .describe_details = describe_details,
};
