#include "prowl/view/code/hot_lines.h"

#include "prowl/base/checked.h"
#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/view/code/annotation_sums.h"
#include "prowl/view/code/lineless.h"

enum {
    FIRST_BATCH = 8, // functions whose lines are looked up together; each batch is larger
    LARGEST_BATCH = 2048,
    LONGEST_CAVEATS = 300,
};

struct candidate {
    int64_t negated_bound; // of the weight of any of its lines
    uint32_t function;
};

typedef VEC(struct candidate) candidate_vec;

// Call graphs give a function a file whenever it has lines, which spares reading all the others.
static candidate_vec find_candidates(const struct result *result) {
    const struct costs *costs = result->costs[SIDE_CURRENT], *base = result->costs[SIDE_BASE];
    candidate_vec candidates = {0};
    for (uint32_t id = 0; id < result->profile->functions.count; id++) {
        int64_t bound = checked_magnitude(costs->functions[id].self);
        if (base)
            bound = MAX(bound, checked_magnitude(result_scaled_base(result, base->functions[id].self)));
        if (bound && (costs->has_stacks || result->profile->functions.items[id].file))
            VEC_PUSH(&candidates, (struct candidate){-bound, id});
    }
    VEC_SORT_BY(&candidates, struct candidate, negated_bound);
    return candidates;
}

static int by_falling_weight(const void *left, const void *right, void *context) {
    (void)context;
    return COMPARE(((const struct hot_line *)right)->weight, ((const struct hot_line *)left)->weight);
}

// Many functions share a caveat, and a few caveats are warning enough.
static void add_caveats(struct hot_lines *lines, struct span caveats) {
    while (caveats.length && lines->caveats.length < LONGEST_CAVEATS) {
        char *caveat = span_copy(span_take_line(&caveats));
        if (!span_find(text_span(&lines->caveats), caveat))
            text_addf(&lines->caveats, "%s\n", caveat);
        free(caveat);
    }
}

static void add_batch(struct hot_lines *lines, const struct result *result, const struct candidate *batch,
                      size_t size) {
    struct annotation *annotations = NEW_ARRAY(struct annotation, size);
    for (size_t i = 0; i < size; i++)
        annotation_open(&annotations[i], result, batch[i].function, BY_LINE);
    for (size_t i = 0; i < size; i++) {
        annotation_sum(&annotations[i], BY_LINE);
        VEC_EACH (const struct annotated_place, annotated, &annotations[i].places) {
            struct hot_line line = {
                batch[i].function, *annotated, .weight = annotated_weight(result, annotated, false),
                .unaligned = id_vec_contains(&annotations[i].unaligned_files, annotated->place.file)};
            if (line.weight && annotated->place.line && !annotations[i].base_unplaced)
                VEC_PUSH(&lines->list, line);
        }
        add_caveats(lines,
                    annotations[i].base_unplaced
                        ? SPAN("the lines of a binary that was rebuilt after the baseline are left out")
                        : text_span(&annotations[i].caveats));
        annotation_free(&annotations[i]);
    }
    free(annotations);
}

static void add_text(struct hot_lines *lines, struct hot_line *line, const struct result *result) {
    struct code_cache *code = result->loaded->code;
    struct place place = line->annotated.place;
    enum side side =
        result->costs[SIDE_CURRENT]->functions[line->function].present ? SIDE_CURRENT : SIDE_BASE;
    string_id object = result->profile->functions.items[line->function].object;
    const struct source *source =
        place.file ? code_cache_source_of_build(code, profile_side_of(side), object, place.file) : NULL;
    struct text text = {0};
    if (source)
        source_add_expanded(&text, span_trim(source_line(source, place.line)));
    line->file = code_cache_file_name(code, place.file);
    line->path = alloc_string(source && source->path ? source->path : line->file);
    line->text = span_copy(text_span(&text));
    text_clear(&text);
    if (source && !source->problem.length)
        describe_source_trouble(&text, result, side, source, place.line);
    add_caveats(lines, text_span(&text));
    text_free(&text);
}

struct hot_lines hot_lines_rank(const struct result *result, size_t count) {
    code_cache_begin(result->loaded->code, &result->code_paths);
    candidate_vec candidates = find_candidates(result);
    struct hot_lines lines = {0};
    for (size_t next = 0, size = FIRST_BATCH; count && !job_cancelled();
         size = MIN(size * 4, LARGEST_BATCH)) {
        int64_t to_beat = lines.list.count == count ? VEC_LAST(&lines.list)->weight : 0;
        size_t first = next;
        while (next < MIN(candidates.count, first + size) && -candidates.items[next].negated_bound > to_beat)
            next++;
        if (next == first)
            break;
        add_batch(&lines, result, candidates.items + first, next - first);
        VEC_SORT(&lines.list, by_falling_weight, NULL);
        lines.list.count = MIN(lines.list.count, count);
    }
    VEC_EACH (struct hot_line, line, &lines.list)
        add_text(&lines, line, result);
    code_cache_end(result->loaded->code);
    VEC_FREE(&candidates);
    return lines;
}

struct hot_lines hot_lines_find(const struct result *result, size_t count) {
    struct hot_lines lines = hot_lines_rank(result, count);
    size_t kept = 0;
    VEC_EACH (const struct hot_line, line, &lines.list) {
        if (line->unaligned && line == lines.list.items + kept) // the first
            text_addf(&lines.caveats,
                      "changes of lines are left out in %s, and in any file like it: put a copy of the old "
                      "sources beside the baseline, in a folder of its own\n",
                      span_basename(span_of(line->file)).data);
        if (line->unaligned) {
            free(line->path);
            free(line->text);
        } else {
            lines.list.items[kept++] = *line;
        }
    }
    lines.list.count = kept;
    code_cache_begin(result->loaded->code, &result->code_paths);
    add_lineless_caveat(&lines.caveats, result);
    code_cache_end(result->loaded->code);
    return lines;
}

void hot_lines_free(struct hot_lines *lines) {
    VEC_EACH (struct hot_line, line, &lines->list) {
        free(line->path);
        free(line->text);
    }
    VEC_FREE(&lines->list);
    text_free(&lines->caveats);
}
