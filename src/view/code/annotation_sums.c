#include "prowl/view/code/annotation_sums.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/view/code/baseline_lines.h"

// perf names the inlined frames of a return address itself, which may be past the end of the calling one.
static struct scope_chain chain_of(const struct object *binary, const struct place_cost *placed) {
    struct scope_chain chain = object_scopes(binary, place_cost_address(placed)),
                       named = placed->has_outer_frame ? object_scopes(binary, placed->place.address) : chain;
    return chain.count && named.count == chain.count && named.scopes->function == chain.scopes->function
               ? chain
               : named;
}

static struct place place_of_scope(const struct annotation *annotation, struct scope scope,
                                   struct place place) {
    if (!scope.file || !scope.line)
        return place;
    return (struct place){code_cache_file_id(annotation->code, scope.file), scope.line, place.address};
}

// The calls that inlined a sample's code take its cost too, unless the profile has frames for them.
static void fill_line(struct annotation *annotation, enum side side, size_t index) {
    struct place_costs *place_costs = &annotation->place_costs[side];
    struct place_cost placed = place_costs->list.items[index];
    struct scope_chain chain = chain_of(annotation->binaries[side], &placed);
    if (!chain.count)
        return;
    size_t level = MIN(placed.inner_scopes, chain.count - 1);
    place_costs->list.items[index].place = place_of_scope(annotation, chain.scopes[level], placed.place);
    while (placed.sampled && !placed.has_outer_frame && level + 1 < chain.count)
        index = place_costs_enclose(place_costs, index,
                                    place_of_scope(annotation, chain.scopes[++level], placed.place));
    if (!annotation->own_file && side == annotation->lead && chain.scopes[level].function_file)
        annotation->own_file = code_cache_file_id(annotation->code, chain.scopes[level].function_file);
}

static void fill_lines(struct annotation *annotation, enum side side) {
    struct object *binary = annotation->binaries[side];
    if (!binary)
        return;
    object_resolve_scopes(binary);
    for (size_t i = 0, count = annotation->place_costs[side].list.count; i < count; i++)
        if (place_cost_lacks_line(&annotation->place_costs[side].list.items[i]))
            fill_line(annotation, side, i);
    if (binary->damage.length && side == annotation->lead)
        text_addf(&annotation->caveats, "%s: %s\n", object_shown_path(binary), text_string(&binary->damage));
}

// NO_ID wraps to 0, so that a place comes before its calls.
static int by_place_then_callee(const void *left, const void *right, void *grain) {
    const struct annotated_place *a = left, *b = right;
    int order = place_compare(&a->place, &b->place, *(enum grain *)grain);
    return order ? order : COMPARE(a->callee + 1, b->callee + 1);
}

static void add_side(struct annotation *annotation, enum side side, enum grain grain) {
    place_sum_vec sums = place_costs_sum(&annotation->place_costs[side], grain);
    size_t known = annotation->places.count, at = 0;
    VEC_EACH (const struct place_sum, sum, &sums) {
        struct annotated_place fresh = {
            .place = sum->place, .callee = sum->callee, .recursive = sum->recursive, .inlined = sum->inlined};
        while (at < known && by_place_then_callee(&annotation->places.items[at], &fresh, &grain) < 0)
            at++;
        bool is_known =
            at < known && by_place_then_callee(&annotation->places.items[at], &fresh, &grain) == 0;
        if (!is_known)
            VEC_PUSH(&annotation->places, fresh);
        struct annotated_place *annotated =
            is_known ? &annotation->places.items[at] : VEC_LAST(&annotation->places);
        annotated->self[side] = sum->self;
        annotated->following[side] = sum->following;
        annotated->inclusive[side] = sum->inclusive;
        if (side == SIDE_CURRENT)
            annotated->calls = sum->calls;
    }
    VEC_SORT(&annotation->places, by_place_then_callee, &grain);
    VEC_FREE(&sums);
}

static int by_ends(const void *left, const void *right, void *grain) {
    const struct jump_site *a = left, *b = right;
    int order = place_compare(&a->from, &b->from, *(enum grain *)grain);
    order = order ? order : COMPARE(a->to_function, b->to_function);
    return order ? order : place_compare(&a->to, &b->to, *(enum grain *)grain);
}

static void sum_jumps(struct annotation *annotation, enum grain grain) {
    struct place_costs *place_costs = &annotation->place_costs[annotation->lead];
    VEC_SORT(&place_costs->jumps, by_ends, &grain);
    VEC_EACH (const struct jump_site, jump, &place_costs->jumps) {
        if (grain == BY_LINE && jump->to_function == annotation->function &&
            !place_compare(&jump->from, &jump->to, grain))
            continue;
        if (!annotation->jumps.count || by_ends(VEC_LAST(&annotation->jumps), jump, &grain)) {
            VEC_PUSH(&annotation->jumps, *jump);
            continue;
        }
        struct jump_site *sum = VEC_LAST(&annotation->jumps);
        sum->conditional |= jump->conditional;
        checked_add(&sum->taken, jump->taken, &place_costs->overflowed);
        checked_add(&sum->executed, jump->executed, &place_costs->overflowed);
    }
}

void annotation_sum(struct annotation *annotation, enum grain grain) {
    if (grain == BY_LINE) {
        for (enum side side = 0; side < SIDE_COUNT; side++)
            fill_lines(annotation, side);
        align_baseline_lines(annotation);
    }
    sum_jumps(annotation, grain);
    bool overflowed = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        add_side(annotation, side, grain);
        overflowed |= annotation->place_costs[side].overflowed;
    }
    if (overflowed)
        text_add(&annotation->caveats, "a sum left the 64-bit range, and is shown at that limit\n");
    if (annotation->result->costs[SIDE_CURRENT]->estimated)
        text_add(&annotation->caveats, "the self cost taken over from hidden functions is an estimate\n");
}
