#include "prowl/view/code/annotation.h"

#include "prowl/base/checked.h"
#include "prowl/base/sort.h"

static bool predates(const struct analysis *analysis, enum side side, int64_t modified) {
    const struct profile *profile = analysis->profile;
    VEC_EACH (const struct recording, recording, &profile->recordings)
        if (recording->baseline == (side == SIDE_BASE) && recording->modified &&
            recording->modified < modified)
            return true;
    return false;
}

void describe_source_trouble(struct text *out, const struct analysis *analysis, enum side side,
                             const struct source *source, uint32_t last_line) {
    if (source->problem.length)
        text_add(out, text_string(&source->problem));
    else if (!source_has_line(source, last_line))
        text_addf(out, "%s ends before line %u, so it is not the version that was profiled", source->path,
                  (unsigned)last_line);
    else if (predates(analysis, side, source->modified))
        text_addf(out, "%s is newer than the profile; its lines may have moved", source->path);
}

bool annotation_lacks_symbols(const struct annotation *annotation, enum side side) {
    const struct analysis *analysis = annotation->analysis;
    return !analysis->costs[side]->has_graph &&
           analysis->profile->functions.items[annotation->function].kind == FUNCTION_UNRESOLVED;
}

// Valgrind has read the debug information already: where it found no file, there is none to find.
static bool lacks_line(const struct visit *visit) {
    return visit->place.address && !visit->place.line && (visit->sampled || visit->place.file);
}

static bool needs_binary(const struct visits *visits, enum grain grain) {
    VEC_EACH (const struct visit, visit, &visits->list)
        if (grain == BY_LINE ? lacks_line(visit) : visit->place.address != 0)
            return true;
    return false;
}

static uint64_t address_in(const struct binary *binary, const struct visit *visit) {
    uint64_t address = visit_address(visit);
    if (visit->sampled)
        address = elf_address_at(&binary->elf, address);
    return address && elf_has_code_at(&binary->elf, address) ? address + visit->returns : 0;
}

// Turns file offsets into addresses, unless many lie outside the code. A few may be stray stack words.
static bool fit_addresses(struct visits *visits, const struct binary *binary) {
    size_t strays = 0;
    VEC_EACH (const struct visit, visit, &visits->list)
        strays += visit->place.address && !address_in(binary, visit);
    if (strays * 10 > visits->list.count)
        return false;
    VEC_EACH (struct visit, visit, &visits->list)
        if (visit->sampled && visit->place.address)
            visit->place.address = address_in(binary, visit);
    return true;
}

static void attach_binary(struct annotation *annotation, enum side side) {
    struct visits *visits = &annotation->visits[side];
    struct binary *binary = code_cache_binary(annotation->code, visits->object);
    if (binary->path && fit_addresses(visits, binary))
        annotation->binaries[side] = binary;
    if (side != annotation->lead)
        return;
    if (!binary->path)
        text_add(&annotation->binary_problem, text_string(&binary->problem));
    else if (!annotation->binaries[side])
        text_addf(&annotation->binary_problem,
                  "%s is not the build that was profiled: it has no code at these addresses", binary->path);
    else if (predates(annotation->analysis, side, binary->modified))
        text_addf(&annotation->doubts, "%s is newer than the profile; if it was rebuilt, record again\n",
                  binary->path);
}

// A baseline that has only addresses means nothing without the very build that it was taken from.
static bool can_place_base(const struct annotation *annotation, enum grain grain) {
    const struct visits *visits = &annotation->visits[SIDE_BASE];
    const struct binary *base = annotation->binaries[SIDE_BASE],
                        *current = annotation->binaries[SIDE_CURRENT];
    if (annotation->lead == SIDE_BASE || !needs_binary(visits, grain) ||
        (grain == BY_ADDRESS && !visits->list.items[0].sampled))
        return true;
    if (!base)
        return grain == BY_LINE && !current;
    if (base != current)
        return grain == BY_LINE;
    return !predates(annotation->analysis, SIDE_BASE, base->modified) ||
           predates(annotation->analysis, SIDE_CURRENT, base->modified);
}

// Sampled code without symbols has no lines either, and may be most of a profile's stacks.
static struct visits find_visits(const struct annotation *annotation, enum side side, enum grain grain) {
    const struct costs *costs = annotation->analysis->costs[side];
    if (!costs)
        return (struct visits){0};
    if (grain == BY_LINE && annotation_lacks_symbols(annotation, side))
        return visits_unplaced(costs, annotation->function);
    return code_cache_visits(annotation->code, side, annotation->function);
}

void annotation_open(struct annotation *annotation, struct analysis *analysis, uint32_t function,
                     enum grain grain) {
    *annotation = (struct annotation){.analysis = analysis, .code = analysis->code, .function = function};
    for (enum side side = 0; side < SIDE_COUNT; side++)
        annotation->visits[side] = find_visits(annotation, side, grain);
    if (!annotation->visits[SIDE_CURRENT].list.count && annotation->visits[SIDE_BASE].list.count)
        annotation->lead = SIDE_BASE;
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (needs_binary(&annotation->visits[side], grain))
            attach_binary(annotation, side);

    if (!can_place_base(annotation, grain)) {
        annotation->base_unplaced = true;
        visits_free(&annotation->visits[SIDE_BASE]);
        text_add(&annotation->doubts,
                 "the baseline's addresses are another build's, so only whole functions compare\n");
    }
    for (enum side side = 0; grain == BY_LINE && side < SIDE_COUNT; side++)
        VEC_EACH (const struct visit, visit, &annotation->visits[side].list)
            if (annotation->binaries[side] && lacks_line(visit))
                binary_want_line(annotation->binaries[side], visit_address(visit));
}

static void fill_lines(struct annotation *annotation, enum side side) {
    const struct binary *binary = annotation->binaries[side];
    VEC_EACH (struct visit, visit, &annotation->visits[side].list) {
        struct debug_line found =
            binary && lacks_line(visit) ? binary_line(binary, visit_address(visit)) : (struct debug_line){0};
        if (found.file) {
            visit->place.file = code_cache_file_id(annotation->code, found.file);
            visit->place.line = found.line;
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
    VEC_EACH (const struct visit, visit, &annotation->visits[annotation->lead].list)
        id_map_intern(&files, visit->place.file);
    VEC_EACH (struct visit, visit, &annotation->visits[SIDE_BASE].list) {
        if (id_map_find(&files, visit->place.file) != NO_ID)
            continue;
        uint32_t id = id_map_intern(&base_files, visit->place.file);
        if (id == matches.count)
            VEC_PUSH(&matches, same_file(annotation, &files, visit->place.file));
        visit->place.file = matches.items[id];
    }
    VEC_FREE(&matches);
    id_map_free(&base_files);
    id_map_free(&files);
}

typedef VEC(int64_t) line_vec;

// In order, each once.
static line_vec lines_in(const struct visits *visits, string_id file) {
    line_vec lines = {0};
    struct id_map seen = {0};
    VEC_EACH (const struct visit, visit, &visits->list)
        if (visit->place.file == file && visit->place.line &&
            id_map_intern(&seen, visit->place.line) == lines.count)
            VEC_PUSH(&lines, visit->place.line);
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
    struct visits *current = &annotation->visits[SIDE_CURRENT], *base = &annotation->visits[SIDE_BASE];
    if (!current->list.count || !base->list.count)
        return;
    const struct function *function = &annotation->analysis->profile->functions.items[annotation->function];
    string_id file = function->file ? function->file : current->list.items[0].place.file;
    line_vec from = lines_in(base, file), to = lines_in(current, file);
    bool is_at_own_line = to.count && to.items[0] == function->line;
    int64_t shift = common_shift(&from, &to, is_at_own_line ? 1 : 2);
    VEC_EACH (struct visit, visit, &base->list)
        if (visit->place.file == file && visit->place.line)
            visit->place.line = (uint32_t)(visit->place.line + shift);
    annotation->base_shift += shift;
    VEC_FREE(&from);
    VEC_FREE(&to);
}

// NO_ID wraps to 0, so that a place comes before its calls.
static int by_place_then_callee(const void *left, const void *right, void *grain) {
    const struct spot *a = left, *b = right;
    int order = place_compare(&a->place, &b->place, *(enum grain *)grain);
    return order ? order : COMPARE(a->callee + 1, b->callee + 1);
}

static void add_side(struct annotation *annotation, enum side side, enum grain grain) {
    site_vec sites = visits_sum(&annotation->visits[side], grain);
    size_t known = annotation->spots.count, at = 0;
    VEC_EACH (const struct site, site, &sites) {
        struct spot fresh = {.place = site->place, .callee = site->callee, .recursive = site->recursive};
        while (at < known && by_place_then_callee(&annotation->spots.items[at], &fresh, &grain) < 0)
            at++;
        bool is_known = at < known && by_place_then_callee(&annotation->spots.items[at], &fresh, &grain) == 0;
        if (!is_known)
            VEC_PUSH(&annotation->spots, fresh);
        struct spot *spot = is_known ? &annotation->spots.items[at] : VEC_LAST(&annotation->spots);
        spot->self[side] = site->self;
        spot->inclusive[side] = site->inclusive;
        if (side == SIDE_CURRENT)
            spot->calls = site->calls;
    }
    VEC_SORT(&annotation->spots, by_place_then_callee, &grain);
    VEC_FREE(&sites);
}

static int by_ends(const void *left, const void *right, void *grain) {
    const struct jump_site *a = left, *b = right;
    int order = place_compare(&a->from, &b->from, *(enum grain *)grain);
    order = order ? order : COMPARE(a->to_function, b->to_function);
    return order ? order : place_compare(&a->to, &b->to, *(enum grain *)grain);
}

static void sum_jumps(struct annotation *annotation, enum grain grain) {
    struct visits *visits = &annotation->visits[annotation->lead];
    VEC_SORT(&visits->jumps, by_ends, &grain);
    VEC_EACH (const struct jump_site, jump, &visits->jumps) {
        if (grain == BY_LINE && jump->to_function == annotation->function &&
            !place_compare(&jump->from, &jump->to, grain))
            continue;
        if (!annotation->jumps.count || by_ends(VEC_LAST(&annotation->jumps), jump, &grain)) {
            VEC_PUSH(&annotation->jumps, *jump);
            continue;
        }
        struct jump_site *sum = VEC_LAST(&annotation->jumps);
        sum->conditional |= jump->conditional;
        checked_add(&sum->taken, jump->taken, &visits->overflowed);
        checked_add(&sum->executed, jump->executed, &visits->overflowed);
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
        overflowed |= annotation->visits[side].overflowed;
    }
    if (overflowed)
        text_add(&annotation->doubts, "a sum left the 64-bit range, and is shown at that limit\n");
    if (annotation->analysis->costs[SIDE_CURRENT]->estimated)
        text_add(&annotation->doubts, "the self cost taken over from hidden functions is an estimate\n");
}

void annotation_free(struct annotation *annotation) {
    for (enum side side = 0; side < SIDE_COUNT; side++)
        visits_free(&annotation->visits[side]);
    text_free(&annotation->doubts);
    text_free(&annotation->binary_problem);
    VEC_FREE(&annotation->spots);
    VEC_FREE(&annotation->jumps);
}

bool spot_has_cost(const struct spot *spot) {
    for (enum side side = 0; side < SIDE_COUNT; side++)
        if (spot->self[side] || spot->inclusive[side])
            return true;
    return false;
}

int64_t spot_weight(const struct analysis *analysis, const struct spot *spot, bool inclusive) {
    const int64_t *costs = inclusive ? spot->inclusive : spot->self;
    return checked_magnitude(analysis_change(analysis, costs[SIDE_CURRENT], costs[SIDE_BASE]));
}
