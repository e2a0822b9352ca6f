#include "prowl/view/code/builder.h"

#include "prowl/base/sort.h"

// An arrow over more entries than this is never seen whole, and would keep a lane from those that are.
enum { LONGEST_ARROW = 200 };

struct arrow {
    int64_t length;
    size_t from;
};

static uint64_t key_of(const struct listing *listing, struct place place) {
    return listing_grain(listing) == BY_LINE ? id_pair(place.file, place.line) : place.address;
}

static void find_targets(struct listing *listing) {
    enum entry_kind kind = listing_grain(listing) == BY_LINE ? ENTRY_LINE : ENTRY_INSTRUCTION;
    struct id_map places = {0};
    VEC(size_t) entries = {0};
    for (size_t i = 0; i < listing->entries.count; i++) {
        const struct entry *entry = &listing->entries.items[i];
        if (entry->kind == kind &&
            id_map_intern(&places, key_of(listing, entry->annotated.place)) == entries.count)
            VEC_PUSH(&entries, i);
    }
    VEC_EACH (struct entry, entry, &listing->entries) {
        uint32_t place = entry->jumps ? id_map_find(&places, key_of(listing, entry->to)) : NO_ID;
        if (place >= entries.count)
            continue;
        entry->target = entries.items[place];
        listing->entries.items[entry->target].is_target = true;
    }
    VEC_FREE(&entries);
    id_map_free(&places);
}

// Arrows to one target share a lane.
static bool lane_is_free(const struct entry *entries, const size_t *owners, int lane, size_t from) {
    size_t target = entries[from].target;
    for (size_t i = MIN(from, target); i <= MAX(from, target); i++)
        if (entries[i].gutter[lane] && owners[i * JUMP_LANES + (size_t)lane] != target)
            return false;
    return true;
}

static void place_arrow(struct listing *listing, size_t *owners, size_t from) {
    struct entry *entries = listing->entries.items;
    int lane = 0;
    while (lane < JUMP_LANES && !lane_is_free(entries, owners, lane, from))
        lane++;
    if (lane == JUMP_LANES)
        return;
    size_t target = entries[from].target, top = MIN(from, target), bottom = MAX(from, target);
    for (size_t i = top; i <= bottom; i++) {
        entries[i].gutter[lane] |= (uint8_t)((i > top ? GUTTER_UP : 0) | (i < bottom ? GUTTER_DOWN : 0) |
                                             (i == top || i == bottom ? GUTTER_END : 0));
        owners[i * JUMP_LANES + (size_t)lane] = target;
    }
    entries[from].lane = lane;
    listing->lanes = MAX(listing->lanes, lane + 1);
}

// Short arrows choose first, so that inner loops are drawn inside outer ones.
void listing_link_jumps(struct listing *listing) {
    find_targets(listing);
    VEC(struct arrow) arrows = {0};
    for (size_t i = 0; i < listing->entries.count; i++) {
        size_t target = listing->entries.items[i].target, length = MAX(i, target) - MIN(i, target);
        if (target != SIZE_MAX && length <= LONGEST_ARROW)
            VEC_PUSH(&arrows, (struct arrow){(int64_t)length, i});
    }
    VEC_SORT_BY(&arrows, struct arrow, length);
    size_t *owners = NEW_ARRAY(size_t, listing->entries.count * JUMP_LANES);
    VEC_EACH (const struct arrow, arrow, &arrows)
        place_arrow(listing, owners, arrow->from);
    free(owners);
    VEC_FREE(&arrows);
}
