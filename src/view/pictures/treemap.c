#include "prowl/view/pictures/treemap.h"

#include "prowl/base/sort.h"

#include <math.h>

// A label needs width, so a tile counts as square when it has this many columns for each row.
enum { COLUMNS_PER_ROW = 5, LEAST_CELLS = 5, LEAST_NESTING_WIDTH = 8, MOST_LEVELS = 12 };

struct share {
    double size;
    struct tile tile;
};

typedef VEC(struct share) share_vec;

static int by_falling_size(const void *a, const void *b, __attribute__((unused)) void *context) {
    return COMPARE(((const struct share *)b)->size, ((const struct share *)a)->size);
}

// Returns their sum.
static double list_shares(share_vec *shares, struct call_tree *tree, uint32_t node, struct tile room) {
    uint32_t count = call_tree_expand(tree, node), first = call_tree_node(tree, node)->first_child;
    double self = (double)MAX(call_tree_cost(tree, node)->self, 0), all = self, rest = 0;
    for (uint32_t child = first; child < first + count; child++)
        all += (double)MAX(call_tree_cost(tree, child)->inclusive, 0);
    double least = all * LEAST_CELLS / (room.width * room.height);
    shares->count = 0;
    for (uint32_t child = first; child < first + count; child++) {
        double size = (double)call_tree_cost(tree, child)->inclusive;
        if (size > 0 && size >= least)
            VEC_PUSH(shares, (struct share){size, {.node = child, .kind = TILE_CALL}});
        else if (size > 0)
            rest += size;
    }
    if (self > 0)
        VEC_PUSH(shares, (struct share){self, {.node = node, .kind = TILE_SELF}});
    if (rest > 0)
        VEC_PUSH(shares, (struct share){rest, {.node = node, .kind = TILE_REST}});
    VEC_SORT(shares, by_falling_size, NULL);
    return all;
}

// A run of shares, and the rectangle that they are to fill.
struct region {
    size_t first, end;
    double size;
    struct tile room;
};

// Cuts a region across its longer side, into halves of about equal cost. A half may get no cells.
static void halve(const struct share *shares, struct region whole, struct region halves[2]) {
    size_t middle = whole.first + 1;
    double size = shares[whole.first].size;
    while (middle + 1 < whole.end && size + shares[middle].size / 2 < whole.size / 2)
        size += shares[middle++].size;
    halves[0] = (struct region){whole.first, middle, size, whole.room};
    halves[1] = (struct region){middle, whole.end, whole.size - size, whole.room};
    double part = size < whole.size ? size / whole.size : 1;
    int rows = (int)lround(part * whole.room.height);
    // Rows are coarse: a cut between them must leave the smaller half near its true size.
    bool rows_fit = fabs(rows - part * whole.room.height) <= 0.25 * MIN(part, 1 - part) * whole.room.height;
    if (whole.room.width < whole.room.height * COLUMNS_PER_ROW && rows_fit) {
        halves[0].room.height = rows;
        halves[1].room.y += rows;
        halves[1].room.height -= rows;
    } else {
        halves[0].room.width = (int)lround(part * whole.room.width);
        halves[1].room.x += halves[0].room.width;
        halves[1].room.width -= halves[0].room.width;
    }
}

static void fill(tile_vec *tiles, struct call_tree *tree, uint32_t node, struct tile room) {
    share_vec shares = {0};
    VEC(struct region) regions = {0};
    double size = list_shares(&shares, tree, node, room);
    if (shares.count)
        VEC_PUSH(&regions, (struct region){0, shares.count, size, room});
    while (regions.count) {
        struct region region = regions.items[--regions.count], halves[2];
        if (region.room.width < 1 || region.room.height < 1)
            continue;
        if (region.end - region.first > 1) {
            halve(shares.items, region, halves);
            VEC_PUSH(&regions, halves[1]);
            VEC_PUSH(&regions, halves[0]);
            continue;
        }
        region.room.node = shares.items[region.first].tile.node;
        region.room.kind = shares.items[region.first].tile.kind;
        VEC_PUSH(tiles, region.room);
    }
    VEC_FREE(&regions);
    VEC_FREE(&shares);
}

void treemap_lay_out(tile_vec *tiles, struct call_tree *tree, uint32_t top, int width, int height) {
    tiles->count = 0;
    if (width < 1 || height < 1)
        return;
    fill(tiles, tree, top, (struct tile){.width = width, .height = height});
    for (size_t i = 0; i < tiles->count; i++) {
        struct tile tile = tiles->items[i];
        if (tile.kind == TILE_CALL && tile.width >= LEAST_NESTING_WIDTH && tile.height > 1 &&
            tile.level + 1 < MOST_LEVELS)
            fill(tiles, tree, tile.node,
                 (struct tile){.level = tile.level + 1,
                               .x = tile.x + 1,
                               .y = tile.y + 1,
                               .width = tile.width - 1,
                               .height = tile.height - 1});
    }
}

size_t treemap_tile_at(const tile_vec *tiles, int x, int y) {
    for (size_t i = tiles->count; i-- > 0;) {
        const struct tile *tile = &tiles->items[i];
        if (tile->kind == TILE_CALL && x >= tile->x && x < tile->x + tile->width && y >= tile->y &&
            y < tile->y + tile->height)
            return i;
    }
    return SIZE_MAX;
}

// How far apart two runs of cells are: 0 if they overlap.
static int distance_between(int start, int length, int other_start, int other_length) {
    return MAX(0, MAX(other_start - (start + length - 1), start - (other_start + other_length - 1)));
}

size_t treemap_neighbour(const tile_vec *tiles, size_t from, int dx, int dy) {
    const struct tile *own = &tiles->items[from];
    size_t nearest = SIZE_MAX;
    int least = 0;
    for (size_t i = 0; i < tiles->count; i++) {
        const struct tile *tile = &tiles->items[i];
        int across = distance_between(own->x, own->width, tile->x, tile->width), down = abs(tile->y - own->y);
        bool ahead = dx ? across > 0 && (tile->x - own->x) * dx > 0 : (tile->y - own->y) * dy > 0;
        int distance = dx ? across + down * COLUMNS_PER_ROW : (down + across * 2) * COLUMNS_PER_ROW;
        if (tile->kind == TILE_CALL && ahead && (nearest == SIZE_MAX || distance < least)) {
            nearest = i;
            least = distance;
        }
    }
    return nearest;
}
