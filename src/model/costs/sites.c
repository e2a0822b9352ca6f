#include "prowl/model/costs/sites.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

int place_compare(const struct place *a, const struct place *b, enum grain grain) {
    if (grain == BY_ADDRESS)
        return COMPARE(a->address, b->address);
    return COMPARE(id_pair(a->file, a->line), id_pair(b->file, b->line));
}

static int by_place_then_callee(const void *left, const void *right, void *grain) {
    const struct visit *a = left, *b = right;
    int order = place_compare(&a->place, &b->place, *(enum grain *)grain);
    return order ? order : COMPARE(a->callee, b->callee);
}

// The sites that a visit counts in.
struct home {
    uint32_t place;
    uint32_t call; // NO_ID unless it is a call
};

static void add_visit(struct site *site, const struct visit *visit, bool *overflowed) {
    checked_add(&site->self, visit->self, overflowed);
    checked_add(&site->inclusive, visit->inclusive, overflowed);
    if (site->callee != NO_ID)
        checked_add(&site->calls, visit->calls, overflowed);
}

// A passage inside another comes before that one's end, so each site need only remember where that is.
static void add_passages(site_vec *sites, struct visits *visits, const struct home *homes) {
    uint32_t *counted_until = NEW_ARRAY(uint32_t, sites->count);
    VEC_EACH (const struct passage, passage, &visits->passages) {
        const uint32_t ids[] = {homes[passage->visit].place, homes[passage->visit].call};
        for (size_t i = 0; i < COUNT_OF(ids) && ids[i] < sites->count; i++) {
            if (passage->first_stack < counted_until[ids[i]])
                continue;
            checked_add(&sites->items[ids[i]].inclusive, passage->cost, &visits->overflowed);
            counted_until[ids[i]] = passage->end_stack;
        }
    }
    free(counted_until);
}

site_vec visits_sum(struct visits *visits, enum grain grain) {
    VEC_SORT(&visits->list, by_place_then_callee, &grain);
    site_vec sites = {0};
    struct home *homes = NEW_ARRAY(struct home, visits->list.count);
    uint32_t place = NO_ID;
    VEC_EACH (const struct visit, visit, &visits->list) {
        if (place == NO_ID || place_compare(&sites.items[place].place, &visit->place, grain)) {
            place = (uint32_t)sites.count;
            VEC_PUSH(&sites, (struct site){visit->place, .callee = NO_ID});
        }
        add_visit(&sites.items[place], visit, &visits->overflowed);
        bool calls = visit->callee != NO_ID;
        if (calls && VEC_LAST(&sites)->callee != visit->callee)
            VEC_PUSH(&sites, (struct site){visit->place, visit->callee, .recursive = visit->recursive});
        if (calls)
            add_visit(VEC_LAST(&sites), visit, &visits->overflowed);
        if (visit->sampled)
            homes[visit->id] = (struct home){place, calls ? (uint32_t)sites.count - 1 : NO_ID};
    }
    add_passages(&sites, visits, homes);
    free(homes);
    VEC_EACH (struct site, site, &sites)
        site->inclusive = MIN(site->inclusive, visits->ceiling);
    return sites;
}
