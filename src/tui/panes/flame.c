// The flame graph.
#include "prowl/view/pictures/flame.h"

#include "prowl/tui/panes/flame_picture.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/view/format.h"

enum { ROWS_AROUND = 2, WHEEL_ROWS = 3 };

struct flame_pane {
    struct flame_picture picture;
    uint32_t zoom, zoom_at_origin;
    uint32_t trail; // the deepest node on the way that the cursor came up, so that it can go back down
    int width, rows;
    bool scrolled; // by the wheel, perhaps away from the cursor
};

static uint32_t depth_of(const struct flame_pane *state, uint32_t node) {
    return call_tree_node(state->picture.cursor.tree, node)->depth;
}

static uint32_t ancestor_at(const struct flame_pane *state, uint32_t node, uint32_t depth) {
    while (depth_of(state, node) > depth)
        node = call_tree_node(state->picture.cursor.tree, node)->parent;
    return node;
}

static void scroll_to_cursor(struct flame_pane *state) {
    uint32_t rows = (uint32_t)MAX(state->rows, 1), margin = MIN(ROWS_AROUND, (rows - 1) / 2);
    uint32_t row = MAX(depth_of(state, state->picture.cursor.node), 1) - 1, *top = &state->picture.top;
    *top = MIN(*top, row - MIN(row, margin));
    *top = MAX(*top + rows, row + margin + 1) - rows;
}

// Scrolls and zooms as far as it takes for the cursor to be in view.
static void lay_out(struct flame_pane *state) {
    struct flame_picture *picture = &state->picture;
    uint32_t node = picture->cursor.node;
    if (!state->scrolled)
        scroll_to_cursor(state);
    uint32_t deepest = MAX(picture->top + (uint32_t)state->rows, depth_of(state, node)) + 1;
    const uint32_t zooms[] = {state->zoom, TREE_ROOT, node};
    for (size_t i = 0; i < COUNT_OF(zooms); i++) {
        state->zoom = zooms[i];
        flame_lay_out(&picture->flame, picture->cursor.tree,
                      (struct flame_request){state->zoom, node, deepest, MAX(state->width, 1)});
        if (flame_find(&picture->flame, node))
            return;
    }
}

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    struct flame_pane *state = pane->state;
    struct tree_cursor *cursor = &state->picture.cursor;
    struct call_tree *old = tree_cursor_refresh(cursor, pane, changes);
    if (old) {
        state->zoom = state->zoom_at_origin = tree_cursor_carry(cursor, pane, old, state->zoom);
        state->trail = cursor->node;
        state->picture.flame.boxes.count = 0;
    }
    call_tree_free(old);
    state->scrolled &= changes & CHANGE_PROFILE;
}

static void close_pane(struct pane *pane) {
    struct flame_pane *state = pane->state;
    tree_cursor_free(&state->picture.cursor);
    VEC_FREE(&state->picture.flame.boxes);
}

static void draw(struct pane *pane, struct area area) {
    struct flame_pane *state = pane->state;
    bool is_first = !state->width;
    state->width = area.width;
    state->rows = flame_picture_rows(area.height);
    // Unless the user has picked a function, the first picture starts at the root.
    if (is_first && !pane->function_chosen) {
        state->trail = state->picture.cursor.node;
        state->picture.cursor.node =
            ancestor_at(state, state->trail, (uint32_t)MAX(state->rows - ROWS_AROUND, 1));
    }
    lay_out(state);
    state->picture.zoom_depth = depth_of(state, state->zoom);
    flame_picture_draw(&state->picture, pane, area);
}

static uint32_t step_inwards(struct flame_pane *state, uint32_t node) {
    struct call_tree *tree = state->picture.cursor.tree;
    uint32_t depth = depth_of(state, node);
    const uint32_t ways[] = {state->zoom, state->trail};
    for (size_t i = 0; i < COUNT_OF(ways); i++) {
        uint32_t next = ancestor_at(state, ways[i], depth + 1);
        if (call_tree_node(tree, next)->parent == node)
            return next;
    }
    return call_tree_expand(tree, node) ? call_tree_node(tree, node)->first_child : node;
}

static uint32_t step_rows(struct flame_pane *state, int64_t rows) {
    uint32_t node = state->picture.cursor.node, depth = depth_of(state, node);
    rows = CLAMP(state->picture.rises ? -rows : rows, -(int64_t)depth, UINT8_MAX);
    if (rows < 0) {
        if (ancestor_at(state, state->trail, depth) != node)
            state->trail = node;
        return ancestor_at(state, node, (uint32_t)MAX(depth + rows, 1));
    }
    while (rows-- > 0)
        node = step_inwards(state, node);
    return node;
}

// Past the last box come the siblings that have none.
static uint32_t step_sideways(struct flame_pane *state, int steps) {
    struct flame_picture *picture = &state->picture;
    uint32_t node = picture->cursor.node;
    uint32_t next = flame_neighbour(&picture->flame, flame_find(&picture->flame, node), steps);
    if (next != node)
        return next;
    next = tree_cursor_sibling(&picture->cursor, steps);
    if (flame_find(&picture->flame, next))
        return node;
    if (depth_of(state, node) <= depth_of(state, state->zoom))
        state->zoom = next;
    return next;
}

// The cursor's new node; NO_ID if the request is no motion.
static uint32_t act_on_cursor(struct flame_pane *state, struct request request) {
    struct flame_picture *picture = &state->picture;
    uint32_t node = picture->cursor.node;
    switch (request.action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        return step_sideways(state, request.action == ACTION_RIGHT ? request.count : -request.count);
    case ACTION_LEFTMOST:
    case ACTION_RIGHTMOST:
        return flame_neighbour(&picture->flame, flame_find(&picture->flame, node),
                               request.action == ACTION_RIGHTMOST ? state->width : -state->width);
    case ACTION_NEXT_ITEM:
    case ACTION_PREVIOUS_ITEM:
        return tree_cursor_sibling(&picture->cursor,
                                   request.action == ACTION_NEXT_ITEM ? request.count : -request.count);
    case ACTION_FIRST:
        state->trail = node;
        return ancestor_at(state, node, 1);
    case ACTION_LAST:
    case ACTION_HOTTEST:
        return tree_hottest_from(picture->cursor.tree, node);
    case ACTION_EXPAND:
        return tree_next_fork(picture->cursor.tree, step_inwards(state, node));
    default:
        return scroller_steps(request, state->rows) ? step_rows(state, scroller_steps(request, state->rows))
                                                    : NO_ID;
    }
}

static bool is_as_wide_as_parent(const struct flame_pane *state, uint32_t node) {
    const struct call_tree *tree = state->picture.cursor.tree;
    return call_tree_cost(tree, node)->inclusive ==
           call_tree_cost(tree, call_tree_node(tree, node)->parent)->inclusive;
}

// A step that would change no width is taken along with the next.
static void zoom_in(struct flame_pane *state) {
    uint32_t depth = depth_of(state, state->zoom), next = state->picture.cursor.node;
    for (uint32_t node = next; depth_of(state, node) > depth;
         node = call_tree_node(state->picture.cursor.tree, node)->parent)
        if (!is_as_wide_as_parent(state, node))
            next = node;
    state->zoom = next;
}

static void zoom_out(struct flame_pane *state, bool wholly) {
    while (state->zoom != TREE_ROOT) {
        bool unchanged = is_as_wide_as_parent(state, state->zoom);
        state->zoom = call_tree_node(state->picture.cursor.tree, state->zoom)->parent;
        if (!unchanged && !wholly)
            return;
    }
}

static bool act_on_view(struct pane *pane, enum action action) {
    struct flame_pane *state = pane->state;
    struct tree_cursor *cursor = &state->picture.cursor;
    switch (action) {
    case ACTION_OPEN:
        if (state->zoom == cursor->node)
            pane_order_function(pane, ORDER_SHOW, tree_cursor_node(cursor)->function, 0);
        state->zoom = cursor->node;
        return true;
    case ACTION_ZOOM_IN:
        zoom_in(state);
        return true;
    case ACTION_CANCEL:
    case ACTION_FIT:
    case ACTION_ZOOM_OUT:
        if (action == ACTION_CANCEL && (pane->search || state->zoom == TREE_ROOT))
            return false;
        zoom_out(state, action != ACTION_ZOOM_OUT);
        return true;
    case ACTION_INVERT:
        tree_cursor_invert(cursor, pane);
        state->zoom = state->trail = state->picture.top = TREE_ROOT;
        state->picture.flame.boxes.count = 0;
        return true;
    case ACTION_MODE:
        state->picture.rises = !state->picture.rises;
        return true;
    default:
        return false;
    }
}

static bool act(struct pane *pane, struct request request) {
    struct flame_pane *state = pane->state;
    if (state->picture.cursor.node == TREE_ROOT)
        return request.action == ACTION_INVERT && act_on_view(pane, request.action);
    state->scrolled = false;
    lay_out(state);
    uint32_t node = act_on_cursor(state, request);
    tree_cursor_move(&state->picture.cursor, pane, node);
    return node != NO_ID || act_on_view(pane, request.action);
}

static bool mouse(struct pane *pane, struct mouse event) {
    struct flame_pane *state = pane->state;
    struct flame_picture *picture = &state->picture;
    lay_out(state);
    if (event.kind == MOUSE_WHEEL_UP || event.kind == MOUSE_WHEEL_DOWN) {
        state->scrolled = true;
        if ((event.kind == MOUSE_WHEEL_UP) != picture->rises)
            picture->top -= MIN(picture->top, WHEEL_ROWS);
        else if (VEC_LAST(&picture->flame.boxes)->depth > picture->top + (uint32_t)state->rows)
            picture->top += WHEEL_ROWS;
    } else if ((event.kind == MOUSE_PRESS || event.kind == MOUSE_DOUBLE) && event.y >= 0 &&
               event.y < state->rows) {
        int row = picture->rises ? state->rows - 1 - event.y : event.y;
        uint32_t node = flame_node_at(&picture->flame, picture->top + (uint32_t)row + 1, event.x);
        state->scrolled = true;
        tree_cursor_move(&picture->cursor, pane, node);
        if (event.kind == MOUSE_DOUBLE && node != NO_ID)
            state->zoom = state->zoom == node ? TREE_ROOT : node;
    }
    return true;
}

static bool search(struct pane *pane, enum search_move move) {
    struct flame_pane *state = pane->state;
    state->scrolled = false;
    return tree_cursor_search(&state->picture.cursor, pane, move);
}

static void search_origin(struct pane *pane, bool go_back) {
    struct flame_pane *state = pane->state;
    if (go_back) {
        tree_cursor_move(&state->picture.cursor, pane, state->picture.cursor.origin);
        state->zoom = state->zoom_at_origin;
    }
    state->picture.cursor.origin = state->picture.cursor.node;
    state->zoom_at_origin = state->zoom;
}

static struct row current(struct pane *pane) {
    return function_row(tree_cursor_node(&((struct flame_pane *)pane->state)->picture.cursor)->function);
}

static void describe_title(struct pane *pane, struct text *out) {
    struct flame_pane *state = pane->state;
    text_add(out, "Flame  ");
    tree_cursor_describe_tree(&state->picture.cursor, pane, out);
    if (state->width)
        lay_out(state);
    if (state->zoom == TREE_ROOT)
        return;
    text_add(out, "  zoomed to ");
    format_figure(out, pane->result, call_tree_cost(state->picture.cursor.tree, state->zoom)->inclusive,
                  &pane->style);
}

static void describe_details(struct pane *pane, struct text *out) {
    tree_cursor_describe_path(&((struct flame_pane *)pane->state)->picture.cursor, pane, out);
}

const struct pane_type flame_pane = {
    .name = "flame",
    .title = "Flame",
    .hints = "{open} zoom  {zoom-out} out  {invert} invert  {search} search  {mode} flip  {hottest} hottest",
    .state_size = sizeof(struct flame_pane),
    .refresh = refresh,
    .close = close_pane,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .search = search,
    .search_origin = search_origin,
    .current = current,
    .describe_title = describe_title,
    .describe_details = describe_details,
};
