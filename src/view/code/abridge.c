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

// The entries with cost, to be freed, from the heaviest down.
static struct ranked *rank(const struct table *table, bool inclusive, size_t *count) {
    const struct listing *listing = table->data;
    struct ranked *ranking = NEW_ARRAY(struct ranked, listing->entries.count);
    *count = 0;
    for (size_t i = 0; i < listing->entries.count; i++) {
        const struct annotated_place *annotated = &listing->entries.items[i].annotated;
        if (annotated_has_cost(annotated))
            ranking[(*count)++] = (struct ranked){-annotated_weight(table->result, annotated, inclusive), i};
    }
    sort_by_key(ranking, *count, sizeof *ranking, offsetof(struct ranked, negated_weight));
    return ranking;
}

// The heaviest by self and by inclusive cost take turns, so that neither crowds the other out.
void listing_abridge(struct table *table, size_t room) {
    const struct listing *listing = table->data;
    size_t count = listing->entries.count, costed;
    struct ranked *by_self = rank(table, false, &costed), *by_inclusive = rank(table, true, &costed);
    struct choice *choices = find_parents(listing);
    for (size_t i = 0; i < costed; i++) {
        keep(choices, by_inclusive[i].entry, &room);
        if (by_self[i].negated_weight)
            keep(choices, by_self[i].entry, &room);
    }
    for (size_t distance = 1; distance <= FARTHEST_CONTEXT; distance++) {
        for (size_t i = 0; i < costed; i++) {
            keep(choices, by_inclusive[i].entry - MIN(distance, by_inclusive[i].entry), &room);
            keep(choices, MIN(by_inclusive[i].entry + distance, count - 1), &room);
        }
    }
    table->rows.count = 0;
    for (uint32_t i = 0; i < count; i++)
        if (choices[i].kept)
            VEC_PUSH(&table->rows, i);
    free(choices);
    free(by_self);
    free(by_inclusive);
}
