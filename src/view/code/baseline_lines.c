#include "prowl/view/code/baseline_lines.h"

#include "prowl/base/sort.h"
#include "prowl/symbols/regular_file.h"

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

// One file, as each side names it.
struct pairing {
    string_id before, after;
    const id_vec *lines; // from `align_lines`; NULL if there are none
    int64_t shift;       // failing that
};

static bool is_other_version(const struct source *before, const struct source *after) {
    return before->lines.count && after->lines.count && !is_same_file(before->path, after->path);
}

static bool is_older_than_baseline(const struct profile *profile, const struct source *source) {
    return source->path && source->modified &&
           !side_predates(profile, PROFILE_BASELINE, source->modified + 1) &&
           VEC_LAST(&profile->recordings)->modified;
}

// An edit above a function moves all its lines alike. One line alone proves that only where it is the
// function's own place, but it is reason enough for doubt.
static void guess_shift(struct annotation *annotation, struct pairing *pairing, bool seems_unchanged) {
    const struct place_costs *current = &annotation->place_costs[SIDE_CURRENT];
    const struct function *function = &annotation->result->profile->functions.items[annotation->function];
    line_vec from = lines_in(&annotation->place_costs[SIDE_BASE], pairing->before),
             to = lines_in(current, pairing->after);
    if (!seems_unchanged || common_shift(&from, &to, 1))
        VEC_PUSH(&annotation->unaligned_files, pairing->after);
    if (pairing->after == (annotation->own_file ? annotation->own_file : current->list.items[0].place.file)) {
        bool is_at_own_line = to.count && to.items[0] == function->line;
        annotation->base_shift = pairing->shift = common_shift(&from, &to, is_at_own_line ? 1 : 2);
    }
    VEC_FREE(&from);
    VEC_FREE(&to);
}

static struct pairing pair_file(struct annotation *annotation, const struct id_map *files, string_id file) {
    struct pairing pairing = {
        file, .after = id_map_find(files, file) == NO_ID ? same_file(annotation, files, file) : file};
    if (!file || code_cache_same_build(annotation->code, annotation->place_costs[SIDE_CURRENT].object,
                                       annotation->place_costs[SIDE_BASE].object))
        return pairing;
    const struct source *before = annotation_source(annotation, SIDE_BASE, pairing.before),
                        *after = annotation_source(annotation, SIDE_CURRENT, pairing.after);
    bool is_unedited = is_older_than_baseline(annotation->result->profile, before);
    if (is_other_version(before, after)) {
        pairing.lines = code_cache_alignment(annotation->code, before, after);
        if (pairing.lines->count)
            return pairing;
        pairing.lines = NULL;
        is_unedited = false;
    }
    guess_shift(annotation, &pairing, is_unedited && after->path && pairing.before == pairing.after);
    return pairing;
}

void align_baseline_lines(struct annotation *annotation) {
    struct place_costs *base = &annotation->place_costs[SIDE_BASE];
    if (annotation->lead == SIDE_BASE || !base->list.count)
        return;
    struct id_map files = {0}, base_files = {0};
    VEC_EACH (const struct place_cost, placed, &annotation->place_costs[SIDE_CURRENT].list)
        id_map_intern(&files, placed->place.file);
    VEC_EACH (const struct place_cost, placed, &base->list)
        id_map_intern(&base_files, placed->place.file);
    struct pairing *pairings = NEW_ARRAY(struct pairing, base_files.count);
    for (size_t i = 0; i < base_files.count; i++)
        pairings[i] = pair_file(annotation, &files, (string_id)base_files.keys[i]);
    VEC_EACH (struct place_cost, placed, &base->list) {
        struct place *place = &placed->place;
        const struct pairing *pairing = &pairings[id_map_find(&base_files, place->file)];
        place->file = pairing->after;
        if (place->line && pairing->lines)
            place->line = place->line <= pairing->lines->count ? pairing->lines->items[place->line - 1] : 0;
        else if (place->line)
            place->line = (uint32_t)(place->line + pairing->shift);
    }
    free(pairings);
    id_map_free(&base_files);
    id_map_free(&files);
}
