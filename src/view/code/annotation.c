#include "prowl/view/code/annotation.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

static bool predates(const struct result *result, enum side side, int64_t modified) {
    const struct profile *profile = result->profile;
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (recording->baseline == (side == SIDE_BASE) && recording->modified &&
            recording->modified < modified)
            return true;
    return false;
}

void describe_source_trouble(struct text *out, const struct result *result, enum side side,
                             const struct source *source, uint32_t last_line) {
    if (source->problem.length)
        text_add(out, text_string(&source->problem));
    else if (!source_has_line(source, last_line))
        text_addf(out, "%s ends before line %u, so it is not the version that was profiled", source->path,
                  (unsigned)last_line);
    else if (predates(result, side, source->modified))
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

static bool needs_binary(const struct place_costs *place_costs, enum grain grain) {
    VEC_EACH (const struct place_cost, placed, &place_costs->list)
        if (grain == BY_LINE ? lacks_line(placed) : placed->place.address != 0)
            return true;
    return false;
}

static uint64_t address_in(const struct binary *binary, const struct place_cost *placed) {
    uint64_t address = place_cost_address(placed);
    if (placed->sampled)
        address = elf_address_at(&binary->elf, address);
    return address && elf_has_code_at(&binary->elf, address) ? address + placed->returns : 0;
}

// Turns file offsets into addresses, unless many lie outside the code. A few may be stray stack words.
static bool fit_addresses(struct place_costs *place_costs, const struct binary *binary) {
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
    struct binary *binary = code_cache_binary(annotation->code, place_costs->object);
    if (binary->path && fit_addresses(place_costs, binary))
        annotation->binaries[side] = binary;
    if (side != annotation->lead)
        return;
    if (!binary->path)
        text_add(&annotation->binary_problem, text_string(&binary->problem));
    else if (!annotation->binaries[side])
        text_addf(&annotation->binary_problem,
                  "%s is not the build that was profiled: it has no code at these addresses", binary->path);
    else if (predates(annotation->result, side, binary->modified))
        text_addf(&annotation->caveats, "%s is newer than the profile; if it was rebuilt, record again\n",
                  binary->path);
}

// A baseline that has only addresses means nothing without the very build that it was taken from.
static bool can_place_base(const struct annotation *annotation, enum grain grain) {
    const struct place_costs *place_costs = &annotation->place_costs[SIDE_BASE];
    const struct binary *base = annotation->binaries[SIDE_BASE],
                        *current = annotation->binaries[SIDE_CURRENT];
    if (annotation->lead == SIDE_BASE || !needs_binary(place_costs, grain) ||
        (grain == BY_ADDRESS && !place_costs->list.items[0].sampled))
        return true;
    if (!base)
        return grain == BY_LINE && !current;
    if (base != current)
        return grain == BY_LINE;
    return !predates(annotation->result, SIDE_BASE, base->modified) ||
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

void annotation_open(struct annotation *annotation, const struct result *result, uint32_t function,
                     enum grain grain) {
    *annotation = (struct annotation){.result = result, .code = result->loaded->code, .function = function};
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
        VEC_EACH (const struct place_cost, placed, &annotation->place_costs[side].list)
            if (annotation->binaries[side] && lacks_line(placed))
                binary_want_line(annotation->binaries[side], place_cost_address(placed));
}

static void fill_lines(struct annotation *annotation, enum side side) {
    const struct binary *binary = annotation->binaries[side];
    VEC_EACH (struct place_cost, placed, &annotation->place_costs[side].list) {
        struct debug_line found = binary && lacks_line(placed)
                                      ? binary_line(binary, place_cost_address(placed))
                                      : (struct debug_line){0};
        if (found.file) {
            placed->place.file = code_cache_file_id(annotation->code, found.file);
            placed->place.line = found.line;
        }
    }
}

// The lead side's file with the same name and the longest common end, so that builds made in different
// directories compare.
static string_id same_file(const struct annotation *annotation, const struct id_map *files, string_id file) {
    struct span path = span_of(code_cache_file_name(annotation->code, file));
    size_t longest = 0;
    for (size_t i = 0; i < files->count; i++) {
        string_id other = (string_id)files->keys[i];
        size_t shared = path_shared_components(path, span_of(code_cache_file_name(annotation->code, other)));
        if (shared > longest) {
            longest = shared;
            file = other;
        }
    }
    return file;
}

static void match_base_files(struct annotation *annotation) {
    struct id_map files = {0}, base_files = {0};
    id_vec matches = {0};
    VEC_EACH (const struct place_cost, placed, &annotation->place_costs[annotation->lead].list)
        id_map_intern(&files, placed->place.file);
    VEC_EACH (struct place_cost, placed, &annotation->place_costs[SIDE_BASE].list) {
        if (id_map_find(&files, placed->place.file) != NO_ID)
            continue;
        uint32_t id = id_map_intern(&base_files, placed->place.file);
        if (id == matches.count)
            VEC_PUSH(&matches, same_file(annotation, &files, placed->place.file));
        placed->place.file = matches.items[id];
    }
    VEC_FREE(&matches);
    id_map_free(&base_files);
    id_map_free(&files);
}

typedef VEC(int64_t) line_vec;

// In order, each once.
static line_vec lines_in(const struct place_costs *place_costs, string_id file) {
    line_vec lines = {0};
    struct id_map seen = {0};
    VEC_EACH (const struct place_cost, placed, &place_costs->list)
        if (placed->place.file == file && placed->place.line &&
            id_map_intern(&seen, placed->place.line) == lines.count)
            VEC_PUSH(&lines, placed->place.line);
    id_map_free(&seen);
    sort_by_key(lines.items, lines.count, sizeof *lines.items, 0);
    return lines;
}

// How far `to` lies below `from` if they make the same pattern of at least `fewest` lines; else 0.
static int64_t common_shift(const line_vec *from, const line_vec *to, size_t fewest) {
    if (from->count != to->count || to->count < fewest)
        return 0;
    int64_t shift = to->items[0] - from->items[0];
    for (size_t i = 1; i < to->count; i++)
        if (to->items[i] - from->items[i] != shift)
            return 0;
    return shift;
}

// An edit above a function moves all its lines alike. One line alone proves that only where it is the
// function's own place.
static void shift_base_lines(struct annotation *annotation) {
    struct place_costs *current = &annotation->place_costs[SIDE_CURRENT],
                       *base = &annotation->place_costs[SIDE_BASE];
    if (!current->list.count || !base->list.count)
        return;
    const struct function *function = &annotation->result->profile->functions.items[annotation->function];
    string_id file = function->file ? function->file : current->list.items[0].place.file;
    line_vec from = lines_in(base, file), to = lines_in(current, file);
    bool is_at_own_line = to.count && to.items[0] == function->line;
    int64_t shift = common_shift(&from, &to, is_at_own_line ? 1 : 2);
    VEC_EACH (struct place_cost, placed, &base->list)
        if (placed->place.file == file && placed->place.line)
            placed->place.line = (uint32_t)(placed->place.line + shift);
    annotation->base_shift += shift;
    VEC_FREE(&from);
    VEC_FREE(&to);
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
            .place = sum->place, .callee = sum->callee, .recursive = sum->recursive};
        while (at < known && by_place_then_callee(&annotation->places.items[at], &fresh, &grain) < 0)
            at++;
        bool is_known =
            at < known && by_place_then_callee(&annotation->places.items[at], &fresh, &grain) == 0;
        if (!is_known)
            VEC_PUSH(&annotation->places, fresh);
        struct annotated_place *annotated =
            is_known ? &annotation->places.items[at] : VEC_LAST(&annotation->places);
        annotated->self[side] = sum->self;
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
        code_cache_resolve_lines(annotation->code);
        for (enum side side = 0; side < SIDE_COUNT; side++)
            fill_lines(annotation, side);
        match_base_files(annotation);
        shift_base_lines(annotation);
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
    text_free(&annotation->binary_problem);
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
