// The call graph around a function. Its cursor selects, and the centre stays until it is moved.
#include "prowl/tui/panes/graph_picture.h"
#include "prowl/tui/panes/panes.h"

enum { LEAST_HEIGHT_FOR_HEADING = 4, MOST_STEPS = 100 };

struct graph_pane {
    struct call_graph graph; // empty while no function is selected
    struct graph_place cursor, origin;
    uint32_t selected; // the cursor's function
    int width, height; // for the boxes
    int heading;       // rows above them
};

// Returns the cursor's box.
static const struct graph_box *lay_out(struct graph_pane *state) {
    call_graph_lay_out(&state->graph, state->width, state->height, state->cursor);
    return call_graph_find(&state->graph, state->cursor);
}

static void centre_on(struct pane *pane, uint32_t function) {
    struct graph_pane *state = pane->state;
    state->cursor = state->origin = (struct graph_place){0};
    state->selected = function;
    if (function == NO_ID)
        call_graph_free(&state->graph);
    else
        call_graph_centre(&state->graph, pane->result, function);
}

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    if (changes & CHANGE_COSTS || pane->query.function != ((struct graph_pane *)pane->state)->selected)
        centre_on(pane, pane->query.function);
}

static void close_pane(struct pane *pane) {
    call_graph_free(&((struct graph_pane *)pane->state)->graph);
}

static void draw(struct pane *pane, struct area area) {
    struct graph_pane *state = pane->state;
    state->heading = area.height >= LEAST_HEIGHT_FOR_HEADING;
    state->width = area.width;
    state->height = area.height - state->heading;
    if (state->selected == NO_ID) {
        draw_text(area, 1, 0, "Nothing that is selected has a cost.", PAINT_DIM);
        return;
    }
    const struct graph_box *cursor = lay_out(state);
    graph_picture_draw(&state->graph, cursor, pane,
                       area_part(area, 0, state->heading, area.width, state->height));
    if (state->heading)
        graph_picture_draw_heading(&state->graph, area_row(area, 0));
}

// Going outwards from the last column moves the centre along.
static void step_sideways(struct pane *pane, enum direction direction) {
    struct graph_pane *state = pane->state;
    const struct graph_box *box = lay_out(state);
    state->cursor = box->place;
    if (box->place.distance && box->place.direction != direction) {
        state->cursor.distance--;
    } else if (call_graph_calls_beyond(&state->graph, box, direction)) {
        bool has_column =
            box->place.distance == 1 && box != VEC_LAST(&state->graph.boxes) && box[1].place.distance == 2;
        if (has_column) {
            state->cursor = box[1].place;
            return;
        }
        if (box->place.distance)
            centre_on(pane, box->call.function);
        state->cursor = (struct graph_place){direction, 1, {state->graph.wings[direction].first}};
    }
}

static void step_in_column(struct graph_pane *state, int64_t steps) {
    const struct graph_box *box = lay_out(state);
    state->cursor = box->place;
    if (box->place.distance == 1) {
        int64_t last = (int64_t)state->graph.wings[box->place.direction].calls->rows.count - 1;
        state->cursor.rows[0] = (size_t)CLAMP((int64_t)box->place.rows[0] + steps, 0, last);
        return;
    }
    int way = steps < 0 ? -1 : 1;
    for (ptrdiff_t i = box - state->graph.boxes.items + way;
         steps && i > 0 && (size_t)i < state->graph.boxes.count; i += way)
        if (state->graph.boxes.items[i].x == box->x) {
            state->cursor = state->graph.boxes.items[i].place;
            steps -= way;
        }
}

static void select_cursor(struct pane *pane) {
    struct graph_pane *state = pane->state;
    state->selected = lay_out(state)->call.function;
    pane_order_function(pane, ORDER_SELECT, state->selected, 0);
}

static void follow(struct pane *pane) {
    struct graph_pane *state = pane->state;
    const struct graph_box *box = lay_out(state);
    uint32_t function = box->call.function;
    if (!box->place.distance) {
        pane_order_function(pane, ORDER_SHOW, function, 0);
        return;
    }
    // It is the old centre that going back should return to.
    pane_order_function(pane, ORDER_SELECT, state->graph.centre, 0);
    centre_on(pane, function);
    pane_order_function(pane, ORDER_FOLLOW, function, 0);
}

static bool act(struct pane *pane, struct request request) {
    struct graph_pane *state = pane->state;
    if (state->selected == NO_ID)
        return false;
    if (request.action == ACTION_OPEN) {
        follow(pane);
        return true;
    }
    int64_t rows = scroller_steps(request, MAX(state->height / MAX(state->graph.box_height, 1), 2));
    if (request.action == ACTION_LEFT || request.action == ACTION_RIGHT)
        for (int i = 0; i < MIN(request.count, MOST_STEPS); i++)
            step_sideways(pane, request.action == ACTION_RIGHT ? TO_CALLEES : TO_CALLERS);
    else if (rows)
        step_in_column(state, rows);
    else
        return false;
    select_cursor(pane);
    return true;
}

static bool mouse(struct pane *pane, struct mouse event) {
    struct graph_pane *state = pane->state;
    if (event.kind == MOUSE_WHEEL_UP || event.kind == MOUSE_WHEEL_DOWN)
        return act(pane, (struct request){event.kind == MOUSE_WHEEL_UP ? ACTION_UP : ACTION_DOWN, 1, false});
    if (state->selected == NO_ID || (event.kind != MOUSE_PRESS && event.kind != MOUSE_DOUBLE))
        return true;
    lay_out(state);
    int y = event.y - state->heading;
    VEC_EACH (const struct graph_box, box, &state->graph.boxes)
        if (event.x >= box->x && event.x < box->x + box->width && y >= box->y &&
            y < box->y + state->graph.box_height) {
            state->cursor = box->place;
            (event.kind == MOUSE_DOUBLE ? follow : select_cursor)(pane);
            break;
        }
    return true;
}

// Among the boxes in view.
static bool search(struct pane *pane, enum search_move move) {
    struct graph_pane *state = pane->state;
    if (state->selected == NO_ID)
        return false;
    const struct graph_box *cursor = lay_out(state), *boxes = state->graph.boxes.items;
    size_t count = state->graph.boxes.count, step = move == SEARCH_PREVIOUS ? count - 1 : 1;
    for (size_t i = move != SEARCH_HERE; i <= count; i++) {
        const struct graph_box *box = &boxes[((size_t)(cursor - boxes) + i * step) % count];
        if (pattern_matches(pane->search, costs_function_name(pane_costs(pane), box->call.function))) {
            state->cursor = box->place;
            select_cursor(pane);
            return true;
        }
    }
    return false;
}

static void search_origin(struct pane *pane, bool go_back) {
    struct graph_pane *state = pane->state;
    if (go_back && state->selected != NO_ID) {
        state->cursor = state->origin;
        select_cursor(pane);
    }
    state->origin = state->cursor;
}

static struct row current(struct pane *pane) {
    return function_row(((const struct graph_pane *)pane->state)->selected);
}

const struct pane_type graph_pane = {
    .name = "graph",
    .title = "Call graph",
    .hints = "{left} callers  {right} callees  {open} centre  {back} back  {next-pane} map and lists",
    .state_size = sizeof(struct graph_pane),
    .refresh = refresh,
    .close = close_pane,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .search = search,
    .search_origin = search_origin,
    .current = current,
};
