#include "prowl/view/pictures/flame.h"

struct layout {
    struct flame *flame;
    struct call_tree *tree;
    enum profile_side side; // whose costs give the widths
    id_vec kept;            // the kept node and its ancestors, by depth
};

// A path that is only in the baseline has no width until it is zoomed to.
static enum profile_side side_for(const struct call_tree *tree, uint32_t zoom) {
    return call_tree_cost(tree, zoom)->inclusive ? PROFILE_OWN : PROFILE_BASELINE;
}

static double size_of(const struct call_tree *tree, uint32_t node, enum profile_side side) {
    return (double)MAX(call_tree_node(tree, node)->cost[side].inclusive, 0);
}

static bool is_compiling(const struct call_tree *tree, uint32_t node) {
    const struct profile *profile = tree->sides[PROFILE_OWN].costs->profile;
    return profile->functions.items[call_tree_node(tree, node)->function].kind == FUNCTION_COMPILING;
}

static void add_box(struct flame *flame, uint32_t node, uint32_t depth, double left, double right) {
    int x = (int)(left + 0.5), end = (int)(right + 0.5);
    if (end > x)
        VEC_PUSH(&flame->boxes, (struct flame_box){node, depth, x, end - x, left, right});
}

// How the children of one box share its width.
struct brood {
    uint32_t parent;
    bool has_compiling;
    double scale;
    uint32_t widened; // the child that is kept though too narrow, or NO_ID
};

// Places those of the children that are, or are not, set apart. Returns where they end.
static double add_children(struct layout *layout, struct brood brood, bool apart, double left) {
    const struct call_node *node = call_tree_node(layout->tree, brood.parent);
    double slivers = 0;
    for (uint32_t child = node->first_child; child < node->first_child + node->child_count; child++) {
        double width = child == brood.widened ? 1 : size_of(layout->tree, child, layout->side) * brood.scale;
        if (apart != (brood.has_compiling && is_compiling(layout->tree, child)))
            continue;
        if (width < 1) {
            slivers += width;
            continue;
        }
        add_box(layout->flame, child, node->depth + 1, left, left + width);
        left += width;
    }
    add_box(layout->flame, NO_ID, node->depth + 1, left, left + slivers);
    return left + slivers;
}

static void lay_out_children(struct layout *layout, struct flame_box box) {
    uint32_t count = call_tree_expand(layout->tree, box.node);
    uint32_t first = call_tree_node(layout->tree, box.node)->first_child;
    bool may_compile = box.node == TREE_ROOT && layout->tree->sides[PROFILE_OWN].costs->has_stacks;
    double all = 0, compiling = 0;
    for (uint32_t child = first; child < first + count; child++) {
        all += size_of(layout->tree, child, layout->side);
        if (may_compile && is_compiling(layout->tree, child))
            compiling += size_of(layout->tree, child, layout->side);
    }
    double gap = compiling > 0 && compiling < all && box.width > 2 ? 1 : 0, room = box.right - box.left - gap;
    // Children cost more than their parent if some costs are negative.
    double whole = MAX(MAX(all, size_of(layout->tree, box.node, layout->side)), 1);
    struct brood brood = {box.node, compiling > 0, room / whole, NO_ID};
    if (box.depth + 1 < layout->kept.count && layout->kept.items[box.depth] == box.node &&
        size_of(layout->tree, layout->kept.items[box.depth + 1], layout->side) * brood.scale < 1)
        brood = (struct brood){box.node, compiling > 0, MAX(room - 1, 0) / whole,
                               layout->kept.items[box.depth + 1]};
    double end = add_children(layout, brood, false, box.left);
    if (brood.has_compiling)
        add_children(layout, brood, true, end + gap);
}

void flame_lay_out(struct flame *flame, struct call_tree *tree, struct flame_request request) {
    if (flame->boxes.count && memcmp(&request, &flame->request, sizeof request) == 0)
        return;
    flame->request = request;
    struct layout layout = {.flame = flame, .tree = tree, .side = side_for(tree, request.zoom)};
    for (uint32_t node = request.kept; node != NO_ID; node = call_tree_node(tree, node)->parent)
        VEC_PUSH(&layout.kept, node);
    id_vec_reverse(&layout.kept, 0);
    VEC_RESIZE(&flame->boxes, call_tree_node(tree, request.zoom)->depth + 1);
    for (uint32_t node = request.zoom; node != NO_ID; node = call_tree_node(tree, node)->parent) {
        uint32_t depth = call_tree_node(tree, node)->depth;
        flame->boxes.items[depth] = (struct flame_box){node, depth, 0, request.width, 0, request.width};
    }
    for (size_t i = flame->boxes.count - 1; i < flame->boxes.count && call_tree_may_grow(tree); i++)
        if (flame->boxes.items[i].node != NO_ID && flame->boxes.items[i].depth < request.deepest)
            lay_out_children(&layout, flame->boxes.items[i]);
    VEC_FREE(&layout.kept);
}

const struct flame_box *flame_find(const struct flame *flame, uint32_t node) {
    VEC_EACH (const struct flame_box, box, &flame->boxes)
        if (box->node == node)
            return box;
    return NULL;
}

uint32_t flame_node_at(const struct flame *flame, uint32_t depth, int x) {
    VEC_EACH (const struct flame_box, box, &flame->boxes)
        if (box->depth == depth && x >= box->x && x < box->x + box->width)
            return box->node;
    return NO_ID;
}

uint32_t flame_neighbour(const struct flame *flame, const struct flame_box *box, int steps) {
    uint32_t node = box->node;
    int way = steps < 0 ? -1 : 1;
    for (ptrdiff_t i = box - flame->boxes.items + way; steps && i >= 0 && (size_t)i < flame->boxes.count;
         i += way) {
        if (flame->boxes.items[i].depth != box->depth)
            break;
        if (flame->boxes.items[i].node == NO_ID)
            continue;
        node = flame->boxes.items[i].node;
        steps -= way;
    }
    return node;
}
