#include "prowl/model/sites.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

int place_compare(const struct place *a, const struct place *b, enum grain grain) {
    if (grain == BY_ADDRESS)
        return COMPARE(a->address, b->address);
    return COMPARE(id_pair(a->file, a->line), id_pair(b->file, b->line));
}

static int by_place_then_stack(const void *left, const void *right, void *grain) {
    const struct visit *a = left, *b = right;
    int order = place_compare(&a->place, &b->place, *(enum grain *)grain);
    return order ? order : COMPARE(a->first_stack, b->first_stack);
}

static int by_callee(const void *left, const void *right, void *context) {
    (void)context;
    const struct visit *a = left, *b = right;
    return COMPARE(a->callee, b->callee);
}

// The visits are in stack order, so one that lies inside another comes before that one's end.
static struct site sum_run(struct visits *visits, const struct visit *visit, const struct visit *end) {
    struct site site = {.place = visit->place, .callee = visit->callee, .recursive = visit->recursive};
    for (uint32_t counted_until = 0; visit < end; visit++) {
        checked_add(&site.self, visit->self, &visits->overflowed);
        checked_add(&site.calls, visit->calls, &visits->overflowed);
        if (visit->first_stack < counted_until)
            continue;
        checked_add(&site.inclusive, visit->inclusive, &visits->overflowed);
        counted_until = visit->end_stack;
    }
    site.inclusive = MIN(site.inclusive, visits->ceiling);
    return site;
}

static void add_place(site_vec *sites, struct visits *visits, struct visit *visit, const struct visit *end) {
    struct site whole = sum_run(visits, visit, end);
    VEC_PUSH(sites, (struct site){whole.place, NO_ID, .self = whole.self, .inclusive = whole.inclusive});
    sort_stable(visit, (size_t)(end - visit), sizeof *visit, by_callee, NULL);
    while (visit < end && visit->callee != NO_ID) {
        const struct visit *first = visit;
        while (visit < end && visit->callee == first->callee)
            visit++;
        VEC_PUSH(sites, sum_run(visits, first, visit));
    }
}

site_vec visits_sum(struct visits *visits, enum grain grain) {
    VEC_SORT(&visits->list, by_place_then_stack, &grain);
    site_vec sites = {0};
    struct visit *list = visits->list.items;
    for (size_t first = 0, end = 0; first < visits->list.count; first = end) {
        while (end < visits->list.count && !place_compare(&list[first].place, &list[end].place, grain))
            end++;
        add_place(&sites, visits, list + first, list + end);
    }
    return sites;
}
