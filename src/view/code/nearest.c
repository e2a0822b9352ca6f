// What a pane lists in place of a function that has no source.
#include "prowl/base/jobs.h"
#include "prowl/model/paths/node_queue.h"
#include "prowl/view/code/annotation_sums.h"
#include "prowl/view/code/builder.h"
#include "prowl/view/code/hottest.h"
#include "prowl/view/shorten.h"

// Each function that is tried may cost a search for its binary and its source.
enum { MOST_FUNCTIONS = 64, MOST_STEPS = 4096 };
// A caller would mislead if this many times its cost comes by paths that have no source at all.
enum { OUTWEIGHED = 10 };
enum { LONGEST_NAME = 30 }; // in a subject, which ends in the file and the line

struct call_line {
    uint32_t caller;
    struct place place;
};

// Installed headers and runtimes have source, but it is not what the user is looking for.
static bool is_installed(const char *file) {
    static const char *const folders[] = {"/usr/include/", "/usr/lib/", "/usr/share/go", "/usr/local/go/",
                                          "/usr/local/lib/"};
    for (size_t i = 0; i < COUNT_OF(folders); i++)
        if (span_starts_with(span_of(file), folders[i]))
            return true;
    return false;
}

static bool has_text(const struct annotation *annotation, const struct annotated_place *annotated) {
    return annotated && annotated->place.file &&
           !is_installed(code_cache_file_name(annotation->code, annotated->place.file)) &&
           source_has_line(annotation_source(annotation, annotation->lead, annotated->place.file),
                           annotated->place.line);
}

// The baseline's, for a function that is gone.
static enum side side_having(const struct result *result, uint32_t function) {
    return result->costs[SIDE_BASE] && !result->costs[SIDE_CURRENT]->functions[function].present
               ? SIDE_BASE
               : SIDE_CURRENT;
}

// The line of `caller` that leads, through `via`, to most of `inner`'s cost; line 0 if it has no source.
static struct place line_leading_to(const struct result *result, enum side side, uint32_t caller,
                                    uint32_t via, const struct place_costs *inner) {
    struct annotation annotation;
    annotation_open(&annotation, result, caller, BY_LINE);
    // The current side keeps its places in any case, since the baseline's lines are aligned with them.
    for (enum side other = 0; other < SIDE_COUNT; other++)
        place_costs_restrict(&annotation.place_costs[other], other == side ? via : FUNCTION_HIDDEN,
                             other == side ? inner : &(struct place_costs){0});
    annotation_sum(&annotation, BY_LINE);
    const struct annotated_place *hottest = annotation_hottest(&annotation, BY_LINE);
    // Calls within a cycle have no cost of their own.
    VEC_EACH (const struct annotated_place, call, &annotation.places)
        if (!hottest && call->callee == via)
            hottest = call;
    struct place place = has_text(&annotation, hottest) ? hottest->place : (struct place){0};
    annotation_free(&annotation);
    return place;
}

// Estimating the paths of a large call graph is slow, and in vain where no caller at any distance has source.
static bool may_have_caller_with_source(const struct result *result, uint32_t function) {
    enum side side = side_having(result, function);
    const struct costs *costs = result->costs[side];
    struct code_cache *code = result->loaded->code;
    struct id_map reached = {0}, files = {0};
    id_map_add(&reached, function);
    bool may = costs->has_stacks;
    for (size_t i = 0; !may && i < reached.count; i++) {
        uint32_t id = (uint32_t)reached.keys[i];
        const struct function *caller = &result->profile->functions.items[id];
        size_t known = files.count;
        if (caller->file && id_map_intern(&files, caller->file) == known)
            may = known == MOST_FUNCTIONS ||
                  (!is_installed(code_cache_file_name(code, caller->file)) &&
                   source_has_line(
                       code_cache_source_of_build(code, profile_side_of(side), caller->object, caller->file),
                       1));
        for (uint32_t at = costs->incoming.first[id]; at < costs->incoming.first[id + 1]; at++)
            id_map_intern(&reached, costs->edges.items[costs->incoming.ids[at]].caller);
    }
    id_map_free(&reached);
    id_map_free(&files);
    return may;
}

// Goes up the paths that lead to the function, the costliest first.
static struct call_line nearest_call(const struct result *result, uint32_t function) {
    struct call_tree *tree = result_call_tree(result, TO_CALLERS, NO_ID);
    enum side side = side_having(result, function);
    struct place_costs inner = result_place_costs(result, side, function);
    struct node_queue queue = {0};
    struct id_map tried = {0};
    id_map_add(&tried, function);
    struct call_line found = {.caller = NO_ID};
    uint32_t node = call_tree_child(tree, TREE_ROOT, function);
    int64_t fruitless = 0;
    for (size_t step = 0;
         node != NO_ID && step < MOST_STEPS && tried.count <= MOST_FUNCTIONS && !job_cancelled(); step++) {
        struct call_node here = *call_tree_node(tree, node);
        int64_t cost = here.cost[profile_side_of(side)].inclusive;
        if (fruitless / OUTWEIGHED > cost)
            break;
        size_t known = tried.count;
        if (id_map_intern(&tried, here.function) == known)
            found = (struct call_line){here.function,
                                       line_leading_to(result, side, here.function,
                                                       call_tree_node(tree, here.parent)->function, &inner)};
        if (found.place.line)
            break;
        uint32_t count = call_tree_expand(tree, node);
        fruitless = count ? fruitless : MAX(fruitless, cost);
        while (count--) {
            uint32_t child = call_tree_node(tree, node)->first_child + count;
            node_queue_add(&queue, child, call_tree_node(tree, child)->cost[profile_side_of(side)].inclusive);
        }
        node = node_queue_take(&queue);
    }
    id_map_free(&tried);
    VEC_FREE(&queue.heap);
    place_costs_free(&inner);
    call_tree_free(tree);
    return found;
}

static bool starts_on_text(const struct table *table) {
    const struct listing *listing = table->data;
    if (listing->lacks_code)
        return false;
    const struct entry *start = &listing->entries.items[table->start_row];
    return start->text[0] || !start->annotated.place.line || start->language;
}

// What the function's own listing has to say goes to where the user may ask for it.
static struct table *stand_in(struct table *other, struct table *own) {
    struct listing *listing = other->data;
    const struct listing *replaced = own->data;
    listing->stands_in = true;
    struct text tried = {0};
    if (replaced->tried.length)
        text_add(&tried, text_string(&replaced->tried));
    else
        text_addf(&tried, "%s\n", text_string(&own->note));
    text_add(&tried, text_string(&listing->tried));
    text_free(&listing->tried);
    listing->tried = tried;
    table_free(own);
    return other;
}

static struct table *list_other_code(struct table *own, const struct query *query) {
    const struct result *result = own->result;
    struct call_line call = {0};
    if (may_have_caller_with_source(result, query->function))
        call = nearest_call(result, query->function);
    if (call.place.line) {
        struct query of_caller = *query;
        of_caller.function = call.caller;
        struct table *table = listing_build(result, &of_caller, LISTING_SOURCE, &call.place);
        text_clear(&table->subject);
        struct span name = span_of(costs_function_name(result->costs[SIDE_CURRENT], call.caller));
        name = brief_name(name, false, LONGEST_NAME, LONGEST_NAME);
        text_addf(&table->subject, "called from %.*s, %s:%u", (int)name.length, name.data,
                  span_basename(span_of(code_cache_file_name(result->loaded->code, call.place.file))).data,
                  (unsigned)call.place.line);
        return stand_in(table, own);
    }
    struct table *assembly = listing_build(result, query, LISTING_ASSEMBLY, NULL);
    if (!((const struct listing *)assembly->data)->lacks_code) {
        const struct listing *listing = own->data;
        const struct entry *start = listing->entries.count ? &listing->entries.items[own->start_row] : NULL;
        if (start && start->annotated.place.line && listing->tried.length)
            text_addf(&assembly->subject, "; can't find %s", span_basename(span_of(start->file)).data);
        else
            text_add(&assembly->subject, ", which has no source");
        return stand_in(assembly, own);
    }
    table_free(assembly);
    return own;
}

struct table *listing_view_nearest(const struct result *result, const struct query *query,
                                   enum listing_mode mode) {
    code_cache_begin(result->loaded->code, &result->code_paths);
    struct table *table = listing_build(result, query, mode, NULL);
    if (mode == LISTING_SOURCE && !starts_on_text(table) && result_lists(result, query->function))
        table = list_other_code(table, query);
    code_cache_end(result->loaded->code);
    return table;
}
