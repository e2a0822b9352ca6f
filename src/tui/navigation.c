#include "prowl/tui/core.h"
#include "prowl/view/result.h"
#include "prowl/view/views.h"

void explorer_select(struct explorer *explorer, uint32_t function, uint32_t cycle, const struct pane *by) {
    struct query *query = &explorer->query;
    if (function == NO_ID)
        return;
    explorer->function_chosen = true;
    if (function == query->function && cycle == query->cycle)
        return;
    query->function = function;
    query->cycle = cycle;
    explorer_announce(explorer, CHANGE_FUNCTION, by);
}

void explorer_set_group(struct explorer *explorer, enum grouping grouping, const char *group) {
    struct query *query = &explorer->query;
    char *old = (char *)query->group;
    if (grouping == query->grouping && (old && group ? strcmp(old, group) == 0 : old == group))
        return;
    query->grouping = grouping;
    query->group = group ? alloc_string(group) : NULL;
    free(old);
    explorer_announce(explorer, CHANGE_QUERY, NULL);
}

static struct waypoint here(struct explorer *explorer) {
    const struct query *query = &explorer->query;
    enum slot focus = explorer->tabs[explorer->tab].focus;
    return (struct waypoint){.valid = true,
                             .function = query->function,
                             .cycle = query->cycle,
                             .grouping = query->grouping,
                             .group = query->group ? alloc_string(query->group) : NULL,
                             .tab = explorer->tab,
                             .focus = focus,
                             .row = explorer_pane(explorer, explorer->tab, focus)->list.cursor};
}

static void go_to(struct explorer *explorer, const struct waypoint *waypoint) {
    explorer_show_tab(explorer, waypoint->tab);
    explorer->tabs[waypoint->tab].focus = waypoint->focus;
    explorer_set_group(explorer, waypoint->grouping, waypoint->group);
    explorer_select(explorer, waypoint->function, waypoint->cycle, NULL);
    explorer_check_function(explorer);
    struct pane *pane = explorer_focused(explorer);
    // A pane whose cursor selects has found its row already.
    if (!pane->type->moved ||
        (waypoint->grouping != GROUP_NONE && !waypoint->group && waypoint->tab == TAB_CALLS))
        list_move_to(&pane->list, waypoint->row);
}

static void clear_waypoints(waypoint_vec *waypoints) {
    VEC_EACH (struct waypoint, waypoint, waypoints)
        free(waypoint->group);
    VEC_FREE(waypoints);
}

void explorer_depart(struct explorer *explorer) {
    struct waypoint waypoint = here(explorer);
    VEC_PUSH(&explorer->back, waypoint);
    clear_waypoints(&explorer->forward);
}

void waypoints_free(struct explorer *explorer) {
    clear_waypoints(&explorer->back);
    clear_waypoints(&explorer->forward);
    for (size_t i = 0; i < COUNT_OF(explorer->marks); i++)
        free(explorer->marks[i].group);
}

static void carry_over(struct waypoint *waypoints, size_t count, const struct result *fresh,
                       const struct result *old) {
    for (size_t i = 0; i < count; i++)
        if (waypoints[i].valid)
            waypoints[i].function = result_same_function(fresh, old, waypoints[i].function);
}

void waypoints_carry_over(struct explorer *explorer, const struct result *fresh) {
    carry_over(explorer->back.items, explorer->back.count, fresh, explorer->result);
    carry_over(explorer->forward.items, explorer->forward.count, fresh, explorer->result);
    carry_over(explorer->marks, COUNT_OF(explorer->marks), fresh, explorer->result);
}

void retrace(struct explorer *explorer, struct request request) {
    bool back = request.action == ACTION_BACK;
    waypoint_vec *from = back ? &explorer->back : &explorer->forward;
    waypoint_vec *to = back ? &explorer->forward : &explorer->back;
    if (!from->count)
        explorer_say(explorer, PAINT_PLAIN, "nothing to go %s to", back ? "back" : "forward");
    for (int i = 0; i < request.count && from->count; i++) {
        struct waypoint left = here(explorer), waypoint = from->items[--from->count];
        VEC_PUSH(to, left);
        go_to(explorer, &waypoint);
        free(waypoint.group);
    }
}

static struct waypoint *find_mark(struct explorer *explorer, keycode letter) {
    if (letter >= 'a' && letter <= 'z')
        return &explorer->marks[letter - 'a'];
    if (letter != K_ESCAPE)
        explorer_say(explorer, PAINT_ERROR, "marks are the letters a to z");
    return NULL;
}

static void set_mark_named(struct explorer *explorer, keycode letter) {
    struct waypoint *mark = find_mark(explorer, letter);
    if (!mark)
        return;
    free(mark->group);
    *mark = here(explorer);
    explorer_say(explorer, PAINT_PLAIN, "marked %c", (char)letter);
}

static void go_to_mark_named(struct explorer *explorer, keycode letter) {
    const struct waypoint *mark = find_mark(explorer, letter);
    if (mark && mark->valid) {
        explorer_depart(explorer);
        go_to(explorer, mark);
    } else if (mark) {
        explorer_say(explorer, PAINT_ERROR, "mark %c is not set", (char)letter);
    }
}

void set_mark(struct explorer *explorer, UNUSED struct request request) {
    explorer->pending.wants_letter = set_mark_named;
}

void go_to_mark(struct explorer *explorer, UNUSED struct request request) {
    explorer->pending.wants_letter = go_to_mark_named;
}

void pane_select(struct pane *pane, uint32_t function, uint32_t cycle) {
    explorer_select(pane->explorer, function, cycle, pane);
}

void pane_follow(struct pane *pane, uint32_t function, uint32_t cycle) {
    if (function == NO_ID)
        return;
    explorer_depart(pane->explorer);
    explorer_select(pane->explorer, function, cycle, NULL);
}

static void show_function(struct explorer *explorer, uint32_t function, uint32_t cycle) {
    if (function == NO_ID)
        return;
    explorer_depart(explorer);
    explorer_select(explorer, function, cycle, NULL);
    explorer_set_group(explorer, GROUP_NONE, NULL);
    explorer_show_tab(explorer, TAB_CALLS);
    explorer->tabs[TAB_CALLS].focus = SLOT_MAIN;
}

void pane_show_function(struct pane *pane, uint32_t function) {
    show_function(pane->explorer, function, 0);
}

static void open_line(struct explorer *explorer, const char *file, uint32_t line) {
    struct pane *source = explorer_pane(explorer, TAB_CALLS, SLOT_BOTTOM);
    explorer->tabs[TAB_CALLS].focus = SLOT_BOTTOM;
    explorer_prepare(source);
    for (size_t i = 0; i < list_count(&source->list); i++) {
        struct row row = table_row(source->list.table, i);
        if (row.line == line && row.file &&
            span_equals(span_basename(span_of(row.file)), span_basename(span_of(file)))) {
            list_move_to(&source->list, i);
            return;
        }
    }
}

void open_row(struct explorer *explorer, UNUSED struct request request) {
    struct pane *pane = explorer_focused(explorer);
    struct row row = pane_current(pane);
    if (row.timed || row.track) {
        explorer_depart(explorer);
        explorer_select(explorer, row.function, 0, NULL);
        pane_point_at(pane, row);
        explorer_show_tab(explorer, TAB_TIMELINE);
        explorer->tabs[TAB_TIMELINE].focus = SLOT_MAIN;
    } else if (explorer->tab == TAB_CALLS && !explorer->overlays.count) {
        if (row.function != explorer->query.function || row.cycle != explorer->query.cycle)
            pane_follow(pane, row.function, row.cycle);
    } else if (row.function != NO_ID) {
        // The row's table may go when its overlay closes.
        char *file = row.file && row.line ? alloc_string(row.file) : NULL;
        show_function(explorer, row.function, row.cycle);
        if (file)
            open_line(explorer, file, row.line);
        free(file);
    }
}

// One step for each key, so that the user sees the path and can go back along it.
void follow_hottest(struct explorer *explorer, struct request request) {
    for (int i = 0; i < MIN(request.count, MOST_REPEATS) && explorer->query.function != NO_ID; i++) {
        const struct costs *costs = explorer->result->costs[SIDE_CURRENT];
        uint32_t caller = explorer->query.function;
        const struct edge_cost *hottest = NULL;
        for (uint32_t at = costs->outgoing.first[caller]; at < costs->outgoing.first[caller + 1]; at++) {
            const struct edge_cost *edge = &costs->edges.items[costs->outgoing.ids[at]];
            if (edge->callee != caller && (!hottest || edge->inclusive > hottest->inclusive))
                hottest = edge;
        }
        if (!hottest) {
            explorer_say(explorer, PAINT_PLAIN, "the path ends here: this function calls no other");
            return;
        }
        explorer_depart(explorer);
        explorer_select(explorer, hottest->callee, 0, NULL);
    }
}

void source_mode(struct explorer *explorer, struct request request) {
    struct pane *source = explorer_pane(explorer, TAB_CALLS, SLOT_BOTTOM);
    if (explorer->tab == TAB_CALLS && !explorer->overlays.count)
        pane_offer(source, request);
}

void next_grouping(struct explorer *explorer, UNUSED struct request request) {
    enum grouping next = explorer->query.grouping == GROUP_CYCLE ? GROUP_NONE : explorer->query.grouping + 1;
    if (next == GROUP_CYCLE && !explorer->result->costs[SIDE_CURRENT]->cycles.count)
        next = GROUP_NONE;
    explorer_set_group(explorer, next, NULL);
    explorer_show_tab(explorer, TAB_CALLS);
    explorer->tabs[TAB_CALLS].focus = SLOT_MAIN;
}
