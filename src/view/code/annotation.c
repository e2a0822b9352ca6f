#include "prowl/view/code/annotation.h"

#include "prowl/base/checked.h"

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

// If any sample of the function has a line, the binary has been asked already.
static bool needs_binary(const struct place_costs *place_costs, enum grain grain) {
    bool needs = false;
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        if (grain == BY_LINE && placed->sampled && placed->place.address && placed->place.line)
            return false;
        needs |= grain == BY_LINE ? place_cost_lacks_line(placed) : placed->place.address != 0;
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
        if (place_cost_lacks_line(placed))
            object_want_scopes(binary, place_cost_address(placed));
        if (place_cost_lacks_line(placed) && placed->has_outer_frame)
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
