#include "prowl/model/costs/place_costs.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/inclusive.h"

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
    uint32_t place; // NO_ID for none
    uint32_t call;  // NO_ID unless it is a call
    uint32_t outer; // as in `struct place_cost`
};

static void add_cost(struct place_sum *sum, const struct place_cost *placed, bool *overflowed) {
    checked_add(&sum->self, placed->self, overflowed);
    checked_add(&sum->inclusive, placed->inclusive, overflowed);
    checked_add(&sum->following, placed->following, overflowed);
    if (sum->callee != NO_ID)
        checked_add(&sum->calls, placed->calls, overflowed);
    else
        sum->inlined &= placed->inlined;
}

static bool counts_range(uint32_t *counted_until, const struct stack_range *range) {
    return counts_inclusively(counted_until, (uint32_t)range->first_stack,
                              range->end_stack - (uint32_t)range->first_stack);
}

static void add_ranges(place_sum_vec *sums, struct place_costs *place_costs, const struct home *homes) {
    uint32_t *counted_until = NEW_ARRAY(uint32_t, sums->count);
    VEC_EACH (const struct stack_range, range, &place_costs->ranges) {
        for (const struct home *home = &homes[range->placed]; home;
             home = home->outer ? &homes[home->outer] : NULL) {
            const uint32_t ids[] = {home->place, home->call};
            for (size_t i = 0; i < COUNT_OF(ids) && ids[i] < sums->count; i++)
                if (counts_range(&counted_until[ids[i]], range))
                    checked_add(&sums->items[ids[i]].inclusive, range->cost, &place_costs->overflowed);
        }
    }
    free(counted_until);
}

// Returns where it went. `place` is the sum of the place cost before, or NO_ID.
static struct home add_to_sums(place_sum_vec *sums, uint32_t place, const struct place_cost *placed,
                               enum grain grain, bool *overflowed) {
    if (place == NO_ID || place_compare(&sums->items[place].place, &placed->place, grain)) {
        place = (uint32_t)sums->count;
        VEC_PUSH(sums, (struct place_sum){placed->place, .callee = NO_ID, .inlined = true});
    }
    add_cost(&sums->items[place], placed, overflowed);
    if (placed->callee == NO_ID)
        return (struct home){place, NO_ID, placed->outer};
    if (VEC_LAST(sums)->callee != placed->callee)
        VEC_PUSH(sums, (struct place_sum){placed->place, placed->callee, .recursive = placed->recursive,
                                          .inlined = placed->encloses});
    add_cost(VEC_LAST(sums), placed, overflowed);
    return (struct home){place, (uint32_t)sums->count - 1, placed->outer};
}

place_sum_vec place_costs_sum(struct place_costs *place_costs, enum grain grain) {
    VEC_SORT(&place_costs->list, by_place_then_callee, &grain);
    place_sum_vec sums = {0};
    struct home *homes = NEW_ARRAY(struct home, place_costs->list.count);
    uint32_t place = NO_ID;
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        struct home home = {NO_ID, NO_ID, 0};
        if (grain == BY_LINE || !placed->encloses) {
            home = add_to_sums(&sums, place, placed, grain, &place_costs->overflowed);
            place = home.place;
        }
        if (placed->sampled)
            homes[placed->id] = home;
    }
    add_ranges(&sums, place_costs, homes);
    free(homes);
    VEC_EACH (struct place_sum, sum, &sums)
        sum->inclusive = MIN(sum->inclusive, place_costs->ceiling);
    return sums;
}

size_t place_costs_enclose(struct place_costs *place_costs, size_t index, struct place place) {
    uint32_t id = (uint32_t)place_costs->list.count;
    place_costs->list.items[index].outer = id;
    place_costs->list.items[index].inlined = true;
    VEC_PUSH(&place_costs->list,
             (struct place_cost){place, NO_ID, .id = id, .encloses = true, .sampled = true});
    return id;
}

// The cost of a function's stacks up to each of its outermost ranges.
struct running_sum {
    int64_t first_stack, before;
};

typedef VEC(struct running_sum) running_sum_vec;

static running_sum_vec sum_outermost(const struct place_costs *place_costs, bool *overflowed) {
    running_sum_vec sums = {0};
    int64_t total = 0;
    uint32_t counted_until = 0;
    VEC_EACH (const struct stack_range, range, &place_costs->ranges) {
        if (!counts_range(&counted_until, range))
            continue;
        VEC_PUSH(&sums, (struct running_sum){range->first_stack, total});
        checked_add(&total, range->cost, overflowed);
    }
    VEC_PUSH(&sums, (struct running_sum){INT64_MAX, total});
    return sums;
}

void place_costs_restrict(struct place_costs *place_costs, uint32_t via, const struct place_costs *inner) {
    bool *leads_on = NEW_ARRAY(bool, place_costs->list.count);
    VEC_EACH (struct place_cost, placed, &place_costs->list) {
        placed->self = placed->following = 0;
        placed->inclusive = placed->callee == via ? placed->inclusive : 0;
        if (placed->sampled)
            leads_on[placed->id] = placed->callee == via || placed->encloses;
    }
    running_sum_vec sums = sum_outermost(inner, &place_costs->overflowed);
    VEC_EACH (struct stack_range, range, &place_costs->ranges) {
        size_t first = VEC_FIRST_FROM(&sums, 0, struct running_sum, first_stack, range->first_stack),
               end = leads_on[range->placed]
                         ? VEC_FIRST_FROM(&sums, first, struct running_sum, first_stack, range->end_stack)
                         : first;
        range->cost = sums.items[end].before;
        checked_subtract(&range->cost, sums.items[first].before, &place_costs->overflowed);
    }
    VEC_FREE(&sums);
    free(leads_on);
}
