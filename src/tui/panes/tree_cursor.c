#include "prowl/tui/panes/tree_cursor.h"

#include "prowl/base/sort.h"
#include "prowl/model/paths/node_queue.h"
#include "prowl/model/paths/reach.h"
#include "prowl/view/format.h"
#include "prowl/view/paths/views.h"

enum { MOST_PATH_LINES = 200 };

static void forget_search(struct tree_cursor *cursor) {
    free(cursor->searched);
    free(cursor->matches);
    cursor->searched = NULL;
    cursor->matches = NULL;
}

void tree_cursor_free(struct tree_cursor *cursor) {
    call_tree_free(cursor->tree);
    forget_search(cursor);
}

uint32_t tree_cursor_carry(struct tree_cursor *cursor, const struct pane *pane, const struct call_tree *old,
                           uint32_t node) {
    id_vec path = {0};
    tree_path(old, node, &path);
    VEC_EACH (uint32_t, function, &path)
        *function = result_same_function(pane->result, pane->previous, *function);
    node = tree_follow_path(cursor->tree, &path);
    VEC_FREE(&path);
    return node;
}

static void find_selected(struct tree_cursor *cursor, struct pane *pane) {
    uint32_t function = pane->query.function;
    if (function == NO_ID || function == tree_cursor_node(cursor)->function)
        return;
    uint32_t node = tree_find_function(cursor->tree, function);
    if (node != NO_ID) {
        cursor->node = node;
    } else if (call_tree_node(cursor->tree, TREE_ROOT)->child_count) {
        if (cursor->node == TREE_ROOT)
            cursor->node = call_tree_node(cursor->tree, TREE_ROOT)->first_child;
        pane_message(pane, "The selected function costs too little to be in this tree.");
    }
}

struct call_tree *tree_cursor_refresh(struct tree_cursor *cursor, struct pane *pane, unsigned changes) {
    struct call_tree *old = changes & CHANGE_COSTS ? cursor->tree : NULL;
    if (changes & CHANGE_COSTS) {
        forget_search(cursor);
        cursor->tree = result_call_tree(pane->result, cursor->direction, NO_ID);
        cursor->node = cursor->origin = old ? tree_cursor_carry(cursor, pane, old, cursor->node) : TREE_ROOT;
    }
    if (changes & CHANGE_FUNCTION)
        find_selected(cursor, pane);
    tree_cursor_matches(cursor, pane);
    return old;
}

void tree_cursor_invert(struct tree_cursor *cursor, struct pane *pane) {
    cursor->direction = cursor->direction == TO_CALLEES ? TO_CALLERS : TO_CALLEES;
    call_tree_free(cursor->tree);
    cursor->tree = NULL;
    tree_cursor_refresh(cursor, pane, CHANGE_COSTS | CHANGE_FUNCTION);
}

void tree_cursor_move(struct tree_cursor *cursor, struct pane *pane, uint32_t node) {
    if (node == NO_ID || node == TREE_ROOT)
        return;
    cursor->node = node;
    pane_order_function(pane, ORDER_SELECT, tree_cursor_node(cursor)->function, 0);
}

uint32_t tree_cursor_sibling(const struct tree_cursor *cursor, int steps) {
    if (cursor->node == TREE_ROOT)
        return TREE_ROOT;
    const struct call_node *parent = call_tree_node(cursor->tree, tree_cursor_node(cursor)->parent);
    int64_t first = parent->first_child, last = first + parent->child_count - 1;
    return (uint32_t)CLAMP((int64_t)cursor->node + steps, first, last);
}

const bool *tree_cursor_matches(struct tree_cursor *cursor, struct pane *pane) {
    if (!pane->search)
        return NULL;
    if (cursor->searched && strcmp(cursor->searched, pattern_source(pane->search)) == 0)
        return cursor->matches;
    const struct result *result = pane->result;
    forget_search(cursor);
    cursor->searched = alloc_string(pattern_source(pane->search));
    cursor->matches = NEW_ARRAY(bool, result->profile->functions.count);
    for (uint32_t id = 0; id < result->profile->functions.count; id++)
        cursor->matches[id] =
            result_lists(result, id) &&
            pattern_matches(pane->search, costs_function_name(result->costs[SIDE_CURRENT], id));
    cursor->matched_cost = reach_cost_of_any(cursor->tree->sides[PROFILE_OWN], cursor->matches);
    return cursor->matches;
}

typedef VEC(struct queued_node) ranked_nodes;

// Only part of a vast tree can be searched, so a function with no node in that part is looked up by itself.
static ranked_nodes find_matches(struct call_tree *tree, const bool *matches) {
    const struct costs *costs = tree->sides[PROFILE_OWN].costs;
    tree_expand_all(tree, TREE_ROOT, true);
    uint32_t costliest = NO_ID;
    for (uint32_t id = 0; id < costs->profile->functions.count; id++)
        if (matches[id] &&
            (costliest == NO_ID || costs->functions[id].inclusive > costs->functions[costliest].inclusive))
            costliest = id;
    if (costliest != NO_ID)
        tree_find_function(tree, costliest);
    ranked_nodes found = {0};
    for (uint32_t node = TREE_ROOT + 1; node < tree->nodes.count; node++)
        if (matches[call_tree_node(tree, node)->function])
            VEC_PUSH(&found, (struct queued_node){-call_tree_weight(tree, node), node});
    VEC_SORT_BY(&found, struct queued_node, weight);
    return found;
}

bool tree_cursor_search(struct tree_cursor *cursor, struct pane *pane, enum search_move move) {
    const bool *matches = tree_cursor_matches(cursor, pane);
    if (!matches)
        return false;
    ranked_nodes found = find_matches(cursor->tree, matches);
    size_t count = found.count, next = 0;
    for (size_t i = 0; i < count && move != SEARCH_HERE; i++)
        if (found.items[i].node == cursor->node)
            next = (i + (move == SEARCH_NEXT ? 1 : count - 1)) % count;
    if (count)
        tree_cursor_move(cursor, pane, found.items[next].node);
    VEC_FREE(&found);
    return count > 0;
}

void tree_cursor_describe_tree(struct tree_cursor *cursor, struct pane *pane, struct text *out) {
    text_add(out, cursor->direction == TO_CALLEES ? "top-down" : "bottom-up");
    text_add(out, cursor->tree->estimated ? ", estimated" : "");
    if (!tree_cursor_matches(cursor, pane))
        return;
    text_addf(out, "  /%s matches ", cursor->searched);
    format_figure(out, pane->result, cursor->matched_cost, &pane->style);
}

void tree_cursor_describe_path(const struct tree_cursor *cursor, struct pane *pane, struct text *out) {
    const struct result *result = pane->result;
    text_add(out,
             cursor->direction == TO_CALLEES ? "This call and its callers" : "This caller and its callees");
    text_add(out, cursor->tree->estimated ? ", estimated in proportion since there are no stacks:\n" : ":\n");
    uint32_t id = cursor->node;
    struct text figure = {0};
    for (int line = 0; id != TREE_ROOT && line < MOST_PATH_LINES; line++) {
        const struct call_node *node = call_tree_node(cursor->tree, id);
        text_clear(&figure);
        format_figure(&figure, result, node->cost[PROFILE_OWN].inclusive, &pane->style);
        text_add_repeated(out, " ", 10 - MIN(visible_width(text_span(&figure)), 8));
        text_addf(out, "%s  %s\n", figure.data,
                  costs_function_name(result->costs[SIDE_CURRENT], node->function));
        id = node->parent;
    }
    if (id != TREE_ROOT)
        text_addf(out, "  and %u more\n", call_tree_node(cursor->tree, id)->depth);
    text_free(&figure);
}
