#include "prowl/model/costs/place_costs.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

int place_compare(const struct place *a, const struct place *b, enum grain grain) {
    if (grain == BY_ADDRESS)
        return COMPARE(a->address, b->address);
    return COMPARE(id_pair(a->file, a->line), id_pair(b->file, b->line));
}

static int by_place_then_callee(const void *left, const void *right, void *grain) {
    const struct place_cost *a = left, *b = right;
    int order = place_compare(&a->place, &b->place, *(enum grain *)grain);
    return order ? order : COMPARE(a->callee, b->callee);
}

// The sums that a place cost counts in.
struct home {
    uint32_t place;
    uint32_t call; // NO_ID unless it is a call
};

static void add_cost(struct place_sum *sum, const struct place_cost *placed, bool *overflowed) {
    checked_add(&sum->self, placed->self, overflowed);
    checked_add(&sum->inclusive, placed->inclusive, overflowed);
    if (sum->callee != NO_ID)
        checked_add(&sum->calls, placed->calls, overflowed);
}

// A stack range inside another comes before that one's end, so each sum need only remember where that is.
static void add_ranges(place_sum_vec *sums, struct place_costs *place_costs, const struct home *homes) {
    uint32_t *counted_until = NEW_ARRAY(uint32_t, sums->count);
    VEC_EACH (const struct stack_range, range, &place_costs->ranges) {
        const uint32_t ids[] = {homes[range->placed].place, homes[range->placed].call};
        for (size_t i = 0; i < COUNT_OF(ids) && ids[i] < sums->count; i++) {
            if (range->first_stack < counted_until[ids[i]])
                continue;
            checked_add(&sums->items[ids[i]].inclusive, range->cost, &place_costs->overflowed);
            counted_until[ids[i]] = range->end_stack;
        }
    }
    free(counted_until);
}

place_sum_vec place_costs_sum(struct place_costs *place_costs, enum grain grain) {
    VEC_SORT(&place_costs->list, by_place_then_callee, &grain);
    place_sum_vec sums = {0};
    struct home *homes = NEW_ARRAY(struct home, place_costs->list.count);
    uint32_t place = NO_ID;
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        if (place == NO_ID || place_compare(&sums.items[place].place, &placed->place, grain)) {
            place = (uint32_t)sums.count;
            VEC_PUSH(&sums, (struct place_sum){placed->place, .callee = NO_ID});
        }
        add_cost(&sums.items[place], placed, &place_costs->overflowed);
        bool calls = placed->callee != NO_ID;
        if (calls && VEC_LAST(&sums)->callee != placed->callee)
            VEC_PUSH(&sums,
                     (struct place_sum){placed->place, placed->callee, .recursive = placed->recursive});
        if (calls)
            add_cost(VEC_LAST(&sums), placed, &place_costs->overflowed);
        if (placed->sampled)
            homes[placed->id] = (struct home){place, calls ? (uint32_t)sums.count - 1 : NO_ID};
    }
    add_ranges(&sums, place_costs, homes);
    free(homes);
    VEC_EACH (struct place_sum, sum, &sums)
        sum->inclusive = MIN(sum->inclusive, place_costs->ceiling);
    return sums;
}
