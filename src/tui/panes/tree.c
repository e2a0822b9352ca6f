// The call tree as a list that folds.
#include "prowl/base/alloc.h"
#include "prowl/tui/panes/panes.h"
#include "prowl/tui/panes/tree_cursor.h"
#include "prowl/view/paths/views.h"

enum { INDENT = 2, NAME_ROOM = 30, LEVELS_AROUND = 2 };

typedef VEC(bool) fold_vec; // by node

struct tree_pane {
    struct tree_cursor cursor;
    fold_vec unfolded, unfolded_at_origin;
    id_vec shown;      // the nodes, by the table's item
    uint32_t left_out; // levels scrolled out to the left
};

static bool is_unfolded(const struct tree_pane *state, uint32_t node) {
    return node == TREE_ROOT || (node < state->unfolded.count && state->unfolded.items[node]);
}

static void set_unfolded(struct tree_pane *state, uint32_t node, bool unfolded) {
    if (unfolded)
        call_tree_expand(state->cursor.tree, node);
    VEC_RESIZE(&state->unfolded, state->cursor.tree->nodes.count);
    state->unfolded.items[node] = unfolded;
}

static uint32_t node_on_row(const struct pane *pane, size_t row) {
    const struct tree_pane *state = pane->state;
    return state->shown.items[pane->list.table->rows.items[row]];
}

// Lists the unfolded nodes anew, having unfolded the way to the cursor.
static void show(struct pane *pane) {
    struct tree_pane *state = pane->state;
    struct call_tree *tree = state->cursor.tree;
    for (uint32_t node = state->cursor.node; node != TREE_ROOT;)
        set_unfolded(state, node = call_tree_node(tree, node)->parent, true);
    tree_row_vec rows = {0};
    state->shown.count = 0;
    for (uint32_t node = TREE_ROOT; (node = tree_next(tree, node, is_unfolded(state, node))) != NO_ID;) {
        VEC_PUSH(&rows, (struct tree_row){.node = node, .indent = call_tree_node(tree, node)->depth - 1});
        VEC_PUSH(&state->shown, node);
    }
    list_set_table(&pane->list, tree_table(pane->result, tree, rows, &pane->query), LIST_KEEP);
    for (size_t row = 0; row < list_count(&pane->list); row++)
        if (node_on_row(pane, row) == state->cursor.node)
            list_move_to(&pane->list, row);
}

// Parents come before their children, so each finds its way from its parent's new node.
static void carry_folds(struct pane *pane, const struct call_tree *old) {
    struct tree_pane *state = pane->state;
    fold_vec before = state->unfolded;
    uint32_t *became = NEW_ARRAY(uint32_t, before.count);
    state->unfolded = (fold_vec){0};
    state->unfolded_at_origin.count = 0;
    for (uint32_t id = TREE_ROOT + 1; id < before.count; id++) {
        const struct call_node *node = call_tree_node(old, id);
        became[id] = NO_ID;
        if (before.items[id] && became[node->parent] != NO_ID)
            became[id] = call_tree_child(state->cursor.tree, became[node->parent],
                                         result_same_function(pane->result, pane->previous, node->function));
        if (became[id] != NO_ID)
            set_unfolded(state, became[id], true);
    }
    free(became);
    VEC_FREE(&before);
}

static void refresh(struct pane *pane, unsigned changes, UNUSED struct table *table) {
    struct call_tree *old = tree_cursor_refresh(&((struct tree_pane *)pane->state)->cursor, pane, changes);
    if (old)
        carry_folds(pane, old);
    show(pane);
    call_tree_free(old);
}

static void close_pane(struct pane *pane) {
    struct tree_pane *state = pane->state;
    tree_cursor_free(&state->cursor);
    VEC_FREE(&state->unfolded);
    VEC_FREE(&state->unfolded_at_origin);
    VEC_FREE(&state->shown);
}

static void moved(struct pane *pane) {
    struct tree_pane *state = pane->state;
    if (list_count(&pane->list))
        tree_cursor_move(&state->cursor, pane, node_on_row(pane, pane->list.scroller.cursor));
}

// Deep trees slide to the left, so that the cursor's name always has room. Returns the levels that fit.
static uint32_t slide(struct tree_pane *state, int width) {
    uint32_t levels = (uint32_t)MAX(width - NAME_ROOM, width / 3) / INDENT + 1;
    uint32_t level = MAX(tree_cursor_node(&state->cursor)->depth, 1) - 1,
             margin = MIN(LEVELS_AROUND, levels / 3);
    if (level + margin >= state->left_out + levels || level < state->left_out + margin)
        state->left_out = level + margin < levels ? 0 : level - levels / 2;
    return levels;
}

static bool has_later_sibling(const struct call_tree *tree, uint32_t node) {
    const struct call_node *parent = call_tree_node(tree, call_tree_node(tree, node)->parent);
    return node + 1 < parent->first_child + parent->child_count;
}

// The lines that join a row to its parent, and its ancestors to their later siblings.
static void draw_branches(const struct tree_pane *state, uint32_t node, uint32_t level, struct area cell) {
    const struct call_tree *tree = state->cursor.tree;
    const struct glyphs *glyphs = area_glyphs(cell);
    for (uint32_t at = level; at > 0; at--, node = call_tree_node(tree, node)->parent) {
        unsigned sides = has_later_sibling(tree, node) ? LINE_VERTICAL : 0;
        const char *line = glyphs->lines[at == level ? sides | LINE_UP | LINE_RIGHT : sides];
        // In ASCII a corner would be taken for the mark of a folded row.
        if (at == level && cell.canvas->charset == CHARSET_ASCII)
            line = sides ? "|" : "`";
        draw_text(cell, (int)(at - 1) * INDENT, 0, line, PAINT_BORDER);
    }
    if (level > 0 && cell.canvas->charset != CHARSET_ASCII)
        draw_fill(area_part(cell, (int)level * INDENT - 1, 0, INDENT, 1), glyphs->lines[LINE_HORIZONTAL],
                  PAINT_BORDER);
}

static bool draw_cell(struct pane *pane, size_t row, size_t column, struct area cell) {
    struct tree_pane *state = pane->state;
    if (pane->list.table->columns.items[column].type != COLUMN_NAME)
        return false;
    const struct glyphs *glyphs = area_glyphs(cell);
    uint32_t node = node_on_row(pane, row), levels = slide(state, cell.width);
    uint32_t level = call_tree_node(state->cursor.tree, node)->depth - 1;
    int x;
    if (level < state->left_out) {
        x = draw_format(cell, 0, 0, PAINT_DIM, "%s%u ", glyphs->left, state->left_out - level);
    } else if (level - state->left_out >= levels) {
        x = draw_format(cell, (int)(levels - 1) * INDENT, 0, PAINT_DIM, "%s%u ", glyphs->right,
                        level - state->left_out - levels + 1);
    } else {
        draw_branches(state, node, level - state->left_out, cell);
        x = (int)(level - state->left_out) * INDENT;
    }
    if (call_tree_expand(state->cursor.tree, node))
        draw_text(cell, x, 0, is_unfolded(state, node) ? glyphs->unfolded : glyphs->folded, PAINT_ACCENT);
    const bool *matches = tree_cursor_matches(&state->cursor, pane);
    bool matched = matches && matches[call_tree_node(state->cursor.tree, node)->function];
    draw_name(cell, x + INDENT, 0, cell.width - x - INDENT, table_cell(pane->list.table, row, column).text,
              matched ? STYLE_MATCH : PAINT_PLAIN);
    return true;
}

// Where h and l go: first they fold or unfold, and then they move.
static uint32_t step_out(struct tree_pane *state, uint32_t node) {
    if (is_unfolded(state, node) && call_tree_node(state->cursor.tree, node)->child_count) {
        set_unfolded(state, node, false);
        return node;
    }
    uint32_t parent = call_tree_node(state->cursor.tree, node)->parent;
    return parent == TREE_ROOT ? node : parent;
}

static uint32_t step_in(struct tree_pane *state, uint32_t node) {
    if (is_unfolded(state, node) && call_tree_node(state->cursor.tree, node)->child_count)
        return call_tree_node(state->cursor.tree, node)->first_child;
    set_unfolded(state, node, true);
    return node;
}

static void unfold_all(struct pane *pane) {
    struct tree_pane *state = pane->state;
    struct call_tree *tree = state->cursor.tree;
    if (!tree_expand_all(tree, TREE_ROOT, true))
        pane_message(pane, "The tree is too large to unfold whole, so cheap calls stay folded.");
    VEC_RESIZE(&state->unfolded, tree->nodes.count);
    for (uint32_t node = TREE_ROOT; node < tree->nodes.count; node++)
        state->unfolded.items[node] = call_tree_node(tree, node)->child_count > 0;
}

static uint32_t fold_all(struct tree_pane *state, uint32_t node) {
    state->unfolded.count = 0;
    while (call_tree_node(state->cursor.tree, node)->depth > 1)
        node = call_tree_node(state->cursor.tree, node)->parent;
    return node;
}

// Changes the folds, and returns the cursor's new node; NO_ID if the request is not for a tree.
static uint32_t act_on_folds(struct pane *pane, struct request request) {
    struct tree_pane *state = pane->state;
    uint32_t node = state->cursor.node;
    switch (request.action) {
    case ACTION_LEFT:
    case ACTION_RIGHT:
        for (int i = 0; i < MIN(request.count, UINT16_MAX); i++)
            node = (request.action == ACTION_LEFT ? step_out : step_in)(state, node);
        return node;
    case ACTION_TOGGLE:
    case ACTION_UNFOLD:
        set_unfolded(state, node, request.action == ACTION_UNFOLD || !is_unfolded(state, node));
        return node;
    case ACTION_FOLD:
        node = step_out(state, node);
        set_unfolded(state, node, false);
        return node;
    case ACTION_FOLD_ALL:
        return fold_all(state, node);
    case ACTION_UNFOLD_ALL:
        unfold_all(pane);
        return node;
    case ACTION_EXPAND:
        if (is_unfolded(state, node) && call_tree_node(state->cursor.tree, node)->child_count > 1)
            node = call_tree_node(state->cursor.tree, node)->first_child;
        node = tree_next_fork(state->cursor.tree, node);
        set_unfolded(state, node, true);
        return node;
    case ACTION_HOTTEST:
        return tree_hottest_from(state->cursor.tree, node);
    case ACTION_NEXT_BLOCK:
    case ACTION_NEXT_ITEM:
        return tree_cursor_sibling(&state->cursor, request.count);
    case ACTION_PREVIOUS_BLOCK:
    case ACTION_PREVIOUS_ITEM:
        return tree_cursor_sibling(&state->cursor, -request.count);
    default:
        return NO_ID;
    }
}

static bool act(struct pane *pane, struct request request) {
    struct tree_pane *state = pane->state;
    if (request.action == ACTION_INVERT || request.action == ACTION_MODE) {
        tree_cursor_invert(&state->cursor, pane);
        state->unfolded.count = 0;
        if (state->cursor.direction == TO_CALLERS)
            set_unfolded(state, state->cursor.node, true);
        show(pane);
        return true;
    }
    if (!list_count(&pane->list))
        return false;
    // A filter may have taken the cursor's row away.
    state->cursor.node = node_on_row(pane, pane->list.scroller.cursor);
    uint32_t node = act_on_folds(pane, request);
    if (node == NO_ID)
        return false;
    tree_cursor_move(&state->cursor, pane, node);
    show(pane);
    return true;
}

// The first click has put the cursor on the row.
static bool mouse(struct pane *pane, struct mouse event) {
    return event.kind == MOUSE_DOUBLE && act(pane, (struct request){ACTION_TOGGLE, 1, false});
}

static bool search(struct pane *pane, enum search_move move) {
    struct tree_pane *state = pane->state;
    bool found = tree_cursor_search(&state->cursor, pane, move);
    show(pane);
    return found;
}

// What a half-typed pattern has unfolded is folded again.
static void search_origin(struct pane *pane, bool go_back) {
    struct tree_pane *state = pane->state;
    const fold_vec *from = go_back ? &state->unfolded_at_origin : &state->unfolded;
    fold_vec *to = go_back ? &state->unfolded : &state->unfolded_at_origin;
    VEC_RESIZE(to, from->count);
    for (size_t node = 0; node < from->count; node++)
        to->items[node] = from->items[node];
    if (go_back) {
        tree_cursor_move(&state->cursor, pane, state->cursor.origin);
        show(pane);
    }
    state->cursor.origin = state->cursor.node;
}

static void describe_title(struct pane *pane, struct text *out) {
    struct tree_pane *state = pane->state;
    text_add(out, "Tree  ");
    tree_cursor_describe_tree(&state->cursor, pane, out);
    text_addf(out, "  depth %u", MAX(tree_cursor_node(&state->cursor)->depth, 1) - 1);
}

static void describe_details(struct pane *pane, struct text *out) {
    tree_cursor_describe_path(&((struct tree_pane *)pane->state)->cursor, pane, out);
}

const struct pane_type tree_pane = {
    .name = "tree",
    .title = "Tree",
    .hints = "{left}/{right} fold  {invert} invert  {hottest} hottest  {expand} next fork  {open} calls",
    .state_size = sizeof(struct tree_pane),
    .refresh = refresh,
    .close = close_pane,
    .draw_cell = draw_cell,
    .act = act,
    .mouse = mouse,
    .search = search,
    .search_origin = search_origin,
    .moved = moved,
    .describe_title = describe_title,
    .describe_details = describe_details,
};
