// A call graph: the self costs, calls and jumps of a part that has no stacks.
#ifndef PROWL_MODEL_GRAPH_H
#define PROWL_MODEL_GRAPH_H

#include "prowl/model/packed.h"
#include "prowl/model/profile.h"

struct graph {
    id_vec events;  // of each cost in a record
    int64_t *total; // likewise: all self cost
    VEC(struct packed_batch) batches;
    struct packed_marks marks;
};

struct graph *graph_new(const uint32_t *events, size_t count);
// Takes what was written, as `packed_finish` does, and clears the writer.
void graph_add_batch(struct profile *profile, struct graph *graph, struct packed_writer *writer,
                     const id_vec *ids);
// Its bytes go to `arena`.
struct graph *graph_copy(const struct graph *graph, struct arena *arena);
void graph_free(struct graph *graph);

// All self cost of the part.
int64_t graph_total(const struct graph *graph, const struct event *event, bool *overflow);

// The most that a function can cost in those of `parts` that hold a call graph: their total, unless some
// costs are negative.
int64_t graph_ceiling(const struct profile *profile, const id_vec *parts, const struct event *event);

// An event in terms of one graph's costs.
struct graph_formula {
    size_t count;
    struct {
        size_t position;
        int64_t factor;
    } terms[LIMIT_EVENTS];
};

void graph_formula_init(struct graph_formula *formula, const struct graph *graph, const struct event *event);

static inline int64_t graph_formula_apply(const struct graph_formula *formula, const int64_t *costs,
                                          size_t count, bool *overflow) {
    int64_t sum = 0;
    for (size_t i = 0; i < formula->count && formula->terms[i].position < count; i++)
        checked_add(&sum,
                    checked_multiply(costs[formula->terms[i].position], formula->terms[i].factor, overflow),
                    overflow);
    return sum;
}

#endif
