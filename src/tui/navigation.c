#include "prowl/tui/navigation.h"

#include "prowl/base/alloc.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/selection_actions.h"

void explorer_select(struct explorer *explorer, uint32_t function, uint32_t cycle, const struct panel *by) {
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

void explorer_unselect(struct explorer *explorer) {
    explorer->query.function = NO_ID;
    explorer->query.cycle = 0;
    explorer->function_chosen = false;
    explorer_announce(explorer, CHANGE_FUNCTION, NULL);
}

void explorer_check_function(struct explorer *explorer) {
    struct query *query = &explorer->query;
    const struct costs *costs = explorer->result->costs[SIDE_CURRENT];
    if (query->function != NO_ID)
        query->function = costs_shown_as(costs, query->function);
    if (query->function == NO_ID || !result_lists(explorer->result, query->function))
        explorer_unselect(explorer);
    else if (query->cycle) // they are numbered by cost, so the number may have changed
        query->cycle = costs->functions[query->function].cycle;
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
    enum slot focus = explorer->tabs[explorer->tab].focus;
    struct panel *panel = explorer_slot(explorer, explorer->tab, focus);
    bool has_place = panel->pane.type == &timeline_pane && panel_is_usable(panel) &&
                     panel->pane.result->profile == explorer->result->profile;
    return (struct waypoint){true,
                             query_copy(&explorer->query),
                             explorer->tab,
                             focus,
                             panel->lent ? SIZE_MAX : panel->pane.list.scroller.cursor,
                             has_place ? pane_current(&panel->pane) : ROW_DEFAULT};
}

static void go_to(struct explorer *explorer, const struct waypoint *waypoint) {
    explorer_show_tab(explorer, waypoint->tab);
    explorer->tabs[waypoint->tab].focus = waypoint->focus;
    explorer_set_group(explorer, waypoint->query.grouping, waypoint->query.group);
    explorer_select(explorer, waypoint->query.function, waypoint->query.cycle, NULL);
    explorer_check_function(explorer);
    if (waypoint->place.timed)
        explorer->moment = (struct moment){waypoint->place, explorer->moment.serial + 1, true};
    panel_drop_operations(explorer_focused(explorer), return_to_row);
    panel_enqueue(explorer_focused(explorer),
                  (struct operation){return_to_row, .quick = true, .row = waypoint->row});
}

static void clear_waypoints(waypoint_vec *waypoints) {
    VEC_EACH (struct waypoint, waypoint, waypoints)
        query_free(&waypoint->query);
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
        query_free(&explorer->marks[i].query);
}

static void renumber(struct waypoint *waypoints, size_t count, const struct result *fresh,
                     const struct result *old) {
    for (size_t i = 0; i < count; i++) {
        if (waypoints[i].valid)
            waypoints[i].query.function = result_same_function(fresh, old, waypoints[i].query.function);
        waypoints[i].place = ROW_DEFAULT;
    }
}

void explorer_renumber(struct explorer *explorer, const struct result *fresh) {
    renumber(explorer->back.items, explorer->back.count, fresh, explorer->result);
    renumber(explorer->forward.items, explorer->forward.count, fresh, explorer->result);
    renumber(explorer->marks, COUNT_OF(explorer->marks), fresh, explorer->result);
    explorer->query.function = result_same_function(fresh, explorer->result, explorer->query.function);
    explorer->moment.row = ROW_DEFAULT;
}

void retrace(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    bool back = request.action == ACTION_BACK;
    waypoint_vec *from = back ? &explorer->back : &explorer->forward;
    waypoint_vec *to = back ? &explorer->forward : &explorer->back;
    if (!from->count)
        explorer_say(explorer, PAINT_PLAIN, "nothing to go %s to", back ? "back" : "forward");
    struct waypoint left = here(explorer);
    for (int i = 0; i < request.count && from->count; i++) {
        VEC_PUSH(to, left);
        left = from->items[--from->count];
        go_to(explorer, &left);
    }
    query_free(&left.query);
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
    query_free(&mark->query);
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

void use_mark(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    explorer->pending.wants_letter = request.action == ACTION_MARK ? set_mark_named : go_to_mark_named;
}

void explorer_follow(struct explorer *explorer, uint32_t function, uint32_t cycle,
                     const struct pane_type *type) {
    explorer_depart(explorer);
    explorer_select(explorer, function, cycle, NULL);
    if (type == &functions_pane)
        explorer_set_group(explorer, GROUP_NONE, NULL);
    if (type)
        explorer_enter(explorer, type);
}

void explorer_point_at(struct explorer *explorer, const struct pane *pane, struct row row) {
    row.file = NULL;
    row.function = explorer_function(explorer, pane, row.function);
    if (row.track && pane->result->profile != explorer->result->profile)
        row.track = strings_find(&explorer->result->profile->strings,
                                 strings_span(&pane->result->profile->strings, row.track));
    explorer->moment = (struct moment){row, .serial = MAX(pane->moment.serial, explorer->moment.serial + 1)};
}

// Whether the pane has the source in sight, or would on a larger screen.
static bool is_beside_source(const struct explorer *explorer) {
    return explorer->tab == tab_home(&source_pane).tab && !explorer->overlays.count;
}

void open_row(struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    struct row row = pane_current(pane);
    uint32_t function = explorer_function(explorer, pane, row.function);
    if (row.event != NO_ID)
        explorer_choose_aloud(explorer, RULE_EVENT,
                              pane->result->selection.events.list.items[row.event].name);
    if (row.timed || row.track) {
        explorer_point_at(explorer, pane, row);
        explorer_follow(explorer, function, 0, &timeline_pane);
    } else if (function != NO_ID && is_beside_source(explorer)) {
        if (function != explorer->query.function || row.cycle != explorer->query.cycle)
            explorer_follow(explorer, function, row.cycle, NULL);
    } else if (function != NO_ID) {
        explorer_follow(explorer, function, row.cycle, &functions_pane);
        if (row.file && row.line)
            panel_enqueue(explorer_enter(explorer, &source_pane),
                          (struct operation){go_to_line, .row = row.line, .text = alloc_string(row.file)});
    }
}

void go_to_definition(struct explorer *explorer, struct pane *pane, UNUSED struct request request) {
    uint32_t function = explorer_function(explorer, pane, pane_current(pane).function);
    if (function != NO_ID && result_lists(explorer->result, function))
        explorer_follow(explorer, function, 0, &source_pane);
    else
        explorer_say(explorer, PAINT_ERROR, "the cursor is not on a function that has a cost");
}

// One step for each key, so that the user sees the path and can go back along it.
void follow_hottest(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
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
        explorer_follow(explorer, hottest->callee, 0, NULL);
    }
}

// From beside the source or above the Timeline's list, the key is for that.
void bottom_mode(struct explorer *explorer, UNUSED struct pane *pane, struct request request) {
    struct panel *bottom = explorer_slot(explorer, explorer->tab, SLOT_BOTTOM);
    if (bottom && !explorer->overlays.count)
        panel_enqueue(bottom, (struct operation){offer_request, .quick = true, .request = request});
}

void next_grouping(struct explorer *explorer, UNUSED struct pane *pane, UNUSED struct request request) {
    enum grouping next = explorer->query.grouping == GROUP_CYCLE ? GROUP_NONE : explorer->query.grouping + 1;
    if (next == GROUP_CYCLE && !explorer->result->costs[SIDE_CURRENT]->cycles.count)
        next = GROUP_NONE;
    explorer_set_group(explorer, next, NULL);
    explorer_enter(explorer, &functions_pane);
}
