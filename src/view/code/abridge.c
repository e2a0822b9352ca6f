#include "prowl/view/code/builder.h"

#include "prowl/base/sort.h"

enum { FARTHEST_CONTEXT = 8 };

struct ranked {
    int64_t negated_weight;
    size_t entry;
};

struct choice {
    size_t parent; // the entry that it makes no sense without; SIZE_MAX for none
    bool kept;
};

static struct choice *find_parents(const struct listing *listing) {
    struct choice *choices = NEW_ARRAY(struct choice, listing->entries.count);
    size_t heading = SIZE_MAX, place = SIZE_MAX;
    for (size_t i = 0; i < listing->entries.count; i++) {
        enum entry_kind kind = listing->entries.items[i].kind;
        bool is_heading = kind == (listing->mode == LISTING_BOTH ? ENTRY_LINE : ENTRY_FILE);
        bool is_exit = kind == ENTRY_CALL || kind == ENTRY_JUMP;
        choices[i].parent = is_heading ? SIZE_MAX : is_exit ? place : heading;
        heading = is_heading ? i : heading;
        place = is_exit ? place : i;
    }
    return choices;
}

// Keeps an entry with its parents, if there is room for them all.
static void keep(struct choice *choices, size_t entry, size_t *room) {
    size_t needed = 0;
    for (size_t at = entry; at != SIZE_MAX && !choices[at].kept; at = choices[at].parent)
        needed++;
    if (needed > *room)
        return;
    *room -= needed;
    for (size_t at = entry; at != SIZE_MAX; at = choices[at].parent)
        choices[at].kept = true;
}

void listing_abridge(struct table *table, size_t room) {
    const struct listing *listing = table->data;
    size_t count = listing->entries.count;
    VEC(struct ranked) ranking = {0};
    for (size_t i = 0; i < count; i++) {
        const struct spot *spot = &listing->entries.items[i].spot;
        if (spot_has_cost(spot))
            VEC_PUSH(&ranking, (struct ranked){-spot_weight(table->analysis, spot, true), i});
    }
    VEC_SORT_BY(&ranking, struct ranked, negated_weight);

    struct choice *choices = find_parents(listing);

    for (size_t distance = 0; room && distance <= FARTHEST_CONTEXT; distance++) {
        VEC_EACH (const struct ranked, ranked, &ranking) {
            keep(choices, ranked->entry - MIN(distance, ranked->entry), &room);
            keep(choices, MIN(ranked->entry + distance, count - 1), &room);
        }
    }
    table->rows.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (choices[i].kept)
            VEC_PUSH(&table->rows, i);
    free(choices);
    VEC_FREE(&ranking);
}
