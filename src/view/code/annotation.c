#include "prowl/view/code/annotation.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"
#include "prowl/view/code/baseline_lines.h"

static bool predates(const struct result *result, enum side side, int64_t modified) {
    return side_predates(result->profile, profile_side_of(side), modified);
}

struct source *annotation_source(const struct annotation *annotation, enum side side, string_id file) {
    return code_cache_source_of_build(annotation->code, profile_side_of(side),
                                      annotation->place_costs[side].object, file);
}

void describe_source_trouble(struct text *out, const struct result *result, enum side side,
                             const struct source *source, uint32_t last_line) {
    if (source->problem.length)
        text_add(out, text_string(&source->problem));
    else if (!source_has_line(source, last_line))
        text_addf(out, "%s ends before line %u, so it is not the version that was profiled", source->path,
                  (unsigned)last_line);
    else if (!source->verified && predates(result, side, source->modified))
        text_addf(out, "%s is newer than the profile; its lines may have moved", source->path);
}

bool annotation_lacks_symbols(const struct annotation *annotation, enum side side) {
    const struct result *result = annotation->result;
    return !result->costs[side]->has_graph &&
           result->profile->functions.items[annotation->function].kind == FUNCTION_UNRESOLVED;
}

// Valgrind has read the debug information already: where it found no file, there is none to find.
static bool lacks_line(const struct place_cost *placed) {
    return placed->place.address && !placed->place.line && (placed->sampled || placed->place.file);
}

// If any sample of the function has a line, the binary has been asked already.
static bool needs_binary(const struct place_costs *place_costs, enum grain grain) {
    bool needs = false;
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        if (grain == BY_LINE && placed->sampled && placed->place.address && placed->place.line)
            return false;
        needs |= grain == BY_LINE ? lacks_line(placed) : placed->place.address != 0;
    }
    return needs;
}

static uint64_t address_in(const struct object *binary, const struct place_cost *placed) {
    uint64_t address = place_cost_address(placed);
    if (placed->sampled)
        address = object_address_at(binary, address);
    return address && object_has_code_at(binary, address) ? address + placed->returns : 0;
}

// Turns file offsets into addresses, unless many lie outside the code. A few may be stray stack words.
static bool fit_addresses(struct place_costs *place_costs, const struct object *binary) {
    size_t strays = 0;
    VEC_EACH (const struct place_cost, placed, &place_costs->list)
        strays += placed->place.address && !address_in(binary, placed);
    if (strays * 10 > place_costs->list.count)
        return false;
    VEC_EACH (struct place_cost, placed, &place_costs->list)
        if (placed->sampled && placed->place.address)
            placed->place.address = address_in(binary, placed);
    return true;
}

static void attach_binary(struct annotation *annotation, enum side side) {
    struct place_costs *place_costs = &annotation->place_costs[side];
    struct object *binary = code_cache_object(annotation->code, profile_side_of(side), place_costs->object);
    if (binary->state == OBJECT_FOUND && fit_addresses(place_costs, binary))
        annotation->binaries[side] = binary;
    if (side != annotation->lead)
        return;
    annotation->sought_binary = binary;
    if (annotation->binaries[side] && !binary->verified &&
        predates(annotation->result, side, binary->modified))
        text_addf(&annotation->caveats, "%s is newer than the profile; if it was rebuilt, record again\n",
                  object_shown_path(binary));
}

// A baseline that has only addresses means nothing without the very build that it was taken from.
static bool can_place_base(const struct annotation *annotation, enum grain grain) {
    const struct place_costs *place_costs = &annotation->place_costs[SIDE_BASE];
    const struct object *base = annotation->binaries[SIDE_BASE],
                        *current = annotation->binaries[SIDE_CURRENT];
    if (annotation->lead == SIDE_BASE || !needs_binary(place_costs, grain) ||
        (grain == BY_ADDRESS && !place_costs->list.items[0].sampled))
        return true;
    if (!base)
        return grain == BY_LINE && !current;
    if (base != current)
        return grain == BY_LINE;
    return base->verified || !predates(annotation->result, SIDE_BASE, base->modified) ||
           predates(annotation->result, SIDE_CURRENT, base->modified);
}

// Sampled code without symbols has no lines either, and may be most of a profile's stacks.
static struct place_costs find_place_costs(const struct annotation *annotation, enum side side,
                                           enum grain grain) {
    const struct costs *costs = annotation->result->costs[side];
    if (!costs)
        return (struct place_costs){0};
    if (grain == BY_LINE && annotation_lacks_symbols(annotation, side))
        return place_costs_unplaced(costs, annotation->function);
    return result_place_costs(annotation->result, side, annotation->function);
}

static void want_lines(struct object *binary, const struct place_costs *place_costs) {
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        if (lacks_line(placed))
            object_want_scopes(binary, place_cost_address(placed));
        if (lacks_line(placed) && placed->has_outer_frame)
            object_want_scopes(binary, placed->place.address);
    }
}

void annotation_open(struct annotation *annotation, const struct result *result, uint32_t function,
                     enum grain grain) {
    *annotation = (struct annotation){.result = result,
                                      .code = result->loaded->code,
                                      .function = function,
                                      .own_file = result->profile->functions.items[function].file};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        annotation->place_costs[side] = find_place_costs(annotation, side, grain);
    if (!annotation->place_costs[SIDE_CURRENT].list.count && annotation->place_costs[SIDE_BASE].list.count)
        annotation->lead = SIDE_BASE;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (needs_binary(&annotation->place_costs[side], grain))
            attach_binary(annotation, side);

    if (!can_place_base(annotation, grain)) {
        annotation->base_unplaced = true;
        place_costs_free(&annotation->place_costs[SIDE_BASE]);
        text_add(&annotation->caveats,
                 "the baseline's addresses are another build's, so only whole functions compare\n");
    }
    for (enum side side = 0; grain == BY_LINE && side < SIDE_COUNT; side++)
        if (annotation->binaries[side])
            want_lines(annotation->binaries[side], &annotation->place_costs[side]);
}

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
        if (lacks_line(&annotation->place_costs[side].list.items[i]))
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

void annotation_free(struct annotation *annotation) {
    for (enum side side = 0; side < SIDE_COUNT; side++)
        place_costs_free(&annotation->place_costs[side]);
    text_free(&annotation->caveats);
    VEC_FREE(&annotation->unaligned_files);
    VEC_FREE(&annotation->places);
    VEC_FREE(&annotation->jumps);
}

bool annotated_has_cost(const struct annotated_place *annotated) {
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (annotated->self[side] || annotated->inclusive[side])
            return true;
    return false;
}

int64_t annotated_weight(const struct result *result, const struct annotated_place *annotated,
                         bool inclusive) {
    const int64_t *costs = inclusive ? annotated->inclusive : annotated->self;
    return checked_magnitude(result_change(result, costs[SIDE_CURRENT], costs[SIDE_BASE]));
}
