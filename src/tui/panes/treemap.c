// A treemap of what the selected function calls.
#include "prowl/view/pictures/treemap.h"

#include "prowl/tui/panes/panes.h"
#include "prowl/tui/panes/path_boxes.h"
#include "prowl/view/format.h"
#include "prowl/view/paths/views.h"

struct treemap_pane {
    struct call_tree *tree;  // NULL while no function is selected
    uint32_t top;            // the selected function's node; NO_ID if it has no cost
    uint32_t cursor, origin; // nodes
    tile_vec tiles;
    int width, height;
};

static void refresh(struct pane *pane, UNUSED unsigned changes, UNUSED struct table *table) {
    struct treemap_pane *state = pane->state;
    uint32_t function = pane->query.function;
    call_tree_free(state->tree);
    state->tree = function == NO_ID ? NULL : result_call_tree(pane->result, TO_CALLEES, function);
    state->top = state->tree ? call_tree_child(state->tree, TREE_ROOT, function) : NO_ID;
    state->cursor = NO_ID;
}

static void close_pane(struct pane *pane) {
    struct treemap_pane *state = pane->state;
    call_tree_free(state->tree);
    VEC_FREE(&state->tiles);
}

// Returns the cursor's tile, having moved it to the first if it had none; SIZE_MAX if no call has a tile.
static size_t lay_out(struct treemap_pane *state) {
    state->tiles.count = 0;
    if (state->top != NO_ID)
        treemap_lay_out(&state->tiles, state->tree, state->top, state->width, state->height);
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < state->tiles.count; i++)
        if (state->tiles.items[i].kind == TILE_CALL &&
            (found == SIZE_MAX || state->tiles.items[i].node == state->cursor))
            found = i;
    state->cursor = found == SIZE_MAX ? NO_ID : state->tiles.items[found].node;
    return found;
}

// By name, so that neighbours from one object differ.
static style tile_style(struct pane *pane, uint32_t node) {
    const struct treemap_pane *state = pane->state;
    const struct result *result = pane->result;
    if (result->costs[SIDE_BASE])
        return path_change_style(state->tree, node);
    return palette_style(
        costs_function_name(result->costs[SIDE_CURRENT], call_tree_node(state->tree, node)->function));
}

static void draw_edges(struct area area, style look) {
    const char *const *lines = area_glyphs(area)->lines;
    draw_fill(area, " ", look);
    draw_fill(area_part(area, 0, 0, 1, area.height), lines[LINE_VERTICAL], look);
    draw_fill(area_row(area, 0), lines[LINE_HORIZONTAL], look);
    draw_text(area, 0, 0, lines[LINE_DOWN | LINE_RIGHT], look);
}

static void draw_self(struct pane *pane, struct area area, uint32_t node, style look) {
    const struct treemap_pane *state = pane->state;
    struct text label = {0};
    text_add(&label, "(self) ");
    format_figure(&label, pane->result, call_tree_cost(state->tree, node)->self, &pane->style);
    if (text_columns(area, label.data) >= area.width)
        text_truncate(&label, area.width > (int)strlen("(self)") ? strlen("(self)") : 0);
    draw_edges(area, look);
    draw_text(area, 1, 0, label.data, look);
    text_free(&label);
}

static void draw_tile(struct pane *pane, const struct tile *tile, struct area area) {
    const struct treemap_pane *state = pane->state;
    style look = tile->node == state->top
                     ? PAINT_DIM
                     : tile_style(pane, tile->node) | (area.canvas->coloured ? STYLE_FILLED : 0);
    if (tile->kind == TILE_REST) {
        draw_fill(area, area_glyphs(area)->shade, look);
    } else if (tile->kind == TILE_SELF && tile->level == 0) {
        draw_self(pane, area, tile->node, look);
    } else if (tile->kind == TILE_CALL) {
        const char *name =
            costs_function_name(pane_costs(pane), call_tree_node(state->tree, tile->node)->function);
        draw_edges(area, look);
        if (area.width > 1)
            draw_path_label(pane, area_part(area, 1, 0, area.width - 1, 1), state->tree, tile->node,
                            look | (pane->search && pattern_matches(pane->search, name) ? STYLE_MATCH : 0));
        if (tile->node == state->cursor && pane->focused) {
            draw_emphasis(area_row(area, 0), STYLE_CURSOR);
            draw_emphasis(area_part(area, 0, 0, 1, area.height), STYLE_CURSOR);
        }
    }
}

static void draw(struct pane *pane, struct area area) {
    struct treemap_pane *state = pane->state;
    state->width = area.width;
    state->height = area.height;
    lay_out(state);
    if (!state->tiles.count || !call_tree_expand(state->tree, state->top)) {
        draw_wrapped(area_part(area, 1, 0, area.width - 1, area.height), "It calls nothing that has a cost.",
                     PAINT_DIM);
        return;
    }
    VEC_EACH (const struct tile, tile, &state->tiles)
        draw_tile(pane, tile, area_part(area, tile->x, tile->y, tile->width, tile->height));
}

// The next call in the order of the layout that matches, if there is a pattern; else SIZE_MAX.
static size_t next_tile(struct pane *pane, size_t from, enum search_move move,
                        const struct pattern *pattern) {
    const struct treemap_pane *state = pane->state;
    size_t count = state->tiles.count, step = move == SEARCH_PREVIOUS ? count - 1 : 1;
    for (size_t i = move != SEARCH_HERE; i <= count; i++) {
        const struct tile *tile = &state->tiles.items[(from + i * step) % count];
        uint32_t function = call_tree_node(state->tree, tile->node)->function;
        if (tile->kind == TILE_CALL &&
            (!pattern || pattern_matches(pattern, costs_function_name(pane_costs(pane), function))))
            return (from + i * step) % count;
    }
    return SIZE_MAX;
}

static bool move_to(struct treemap_pane *state, size_t tile) {
    if (tile != SIZE_MAX)
        state->cursor = state->tiles.items[tile].node;
    return tile != SIZE_MAX;
}

static void walk(struct treemap_pane *state, size_t tile, int dx, int dy, int count) {
    while (count-- > 0 && move_to(state, tile = treemap_neighbour(&state->tiles, tile, dx, dy)))
        continue;
}

static bool act(struct pane *pane, struct request request) {
    struct treemap_pane *state = pane->state;
    size_t tile = lay_out(state);
    if (tile == SIZE_MAX)
        return false;
    switch (request.action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        walk(state, tile, request.action == ACTION_RIGHT ? 1 : -1, 0, request.count);
        return true;
    case ACTION_UP:
    case ACTION_DOWN:
        walk(state, tile, 0, request.action == ACTION_DOWN ? 1 : -1, request.count);
        return true;
    case ACTION_NEXT_ITEM:
    case ACTION_PREVIOUS_ITEM:
        return move_to(
            state,
            next_tile(pane, tile, request.action == ACTION_NEXT_ITEM ? SEARCH_NEXT : SEARCH_PREVIOUS, NULL));
    case ACTION_OPEN:
        pane_order_function(pane, ORDER_FOLLOW, call_tree_node(state->tree, state->cursor)->function, 0);
        return true;
    default:
        return false;
    }
}

static bool mouse(struct pane *pane, struct mouse event) {
    struct treemap_pane *state = pane->state;
    lay_out(state);
    if (event.kind != MOUSE_PRESS && event.kind != MOUSE_DOUBLE)
        return true;
    if (move_to(state, treemap_tile_at(&state->tiles, event.x, event.y)) && event.kind == MOUSE_DOUBLE)
        act(pane, (struct request){ACTION_OPEN, 1, false});
    return true;
}

static bool search(struct pane *pane, enum search_move move) {
    size_t tile = lay_out(pane->state);
    return tile != SIZE_MAX && move_to(pane->state, next_tile(pane, tile, move, pane->search));
}

static void search_origin(struct pane *pane, bool go_back) {
    struct treemap_pane *state = pane->state;
    state->cursor = state->origin = go_back ? state->origin : state->cursor;
}

static struct row current(struct pane *pane) {
    struct treemap_pane *state = pane->state;
    return function_row(lay_out(state) == SIZE_MAX ? NO_ID
                                                   : call_tree_node(state->tree, state->cursor)->function);
}

static void describe_title(struct pane *pane, struct text *out) {
    const struct treemap_pane *state = pane->state;
    text_add(out, state->tree && state->tree->estimated ? "Callee map, estimated" : "Callee map");
    if (!state->tree)
        return;
    text_add(out, "  ");
    add_brief_name(out, pane_costs(pane), pane->query.function, 0, pane->width / 2);
}

static void describe_status(struct pane *pane, struct text *out) {
    const struct treemap_pane *state = pane->state;
    uint32_t function = current(pane).function;
    if (function == NO_ID)
        return;
    text_addf(out, "%s  ", costs_function_name(pane_costs(pane), function));
    describe_path_costs(pane, state->tree, state->cursor, out);
}

const struct pane_type treemap_pane = {
    .name = "treemap",
    .title = "Callee map",
    .hints = "{open} follow  {back} back",
    .state_size = sizeof(struct treemap_pane),
    .refresh = refresh,
    .close = close_pane,
    .draw = draw,
    .act = act,
    .mouse = mouse,
    .search = search,
    .search_origin = search_origin,
    .current = current,
    .describe_title = describe_title,
    .describe_status = describe_status,
};
