// A call graph: the self costs, calls and jumps of a part that has no stacks.
#ifndef PROWL_MODEL_GRAPH_H
#define PROWL_MODEL_GRAPH_H

#include "prowl/base/checked.h"
#include "prowl/model/cost_table.h"
#include "prowl/model/packed.h"
#include "prowl/model/profile.h"

// What was met in the costs, which their sums don't show.
struct cost_marks {
    bool overflowed;
    uint64_t negative; // by `cost_mark_bit`
};

// Past 64 events the bits are shared, which only errs on the side of caution.
static inline uint64_t cost_mark_bit(size_t position) {
    return UINT64_C(1) << position % 64;
}

static inline void cost_marks_add(struct cost_marks *marks, struct cost_marks more) {
    marks->overflowed |= more.overflowed;
    marks->negative |= more.negative;
}

// The same costs twice: by function, which is all that most views need, and by place, unless those were left
// out.
struct graph_batch {
    struct cost_table table;
    struct packed_batch places;
};

struct graph {
    id_vec events;  // of each cost in a record
    int64_t *total; // likewise: all self cost
    VEC(struct graph_batch) batches;
    struct cost_marks marks;
};

// A batch being written. Zeroed but for the width of its rows, it is empty.
struct graph_writer {
    struct cost_rows rows;
    size_t self_row; // the latest
    struct packed_writer places;
    struct cost_marks marks;
};

// The function's self costs, to add to. They move when a call is added.
ALWAYS_INLINE int64_t *graph_self_costs(struct graph_writer *writer, uint32_t function) {
    struct cost_rows *rows = &writer->rows;
    if (!rows->list.count || rows->list.items[writer->self_row].function != function) {
        writer->self_row = rows->list.count;
        cost_rows_add(rows, (struct cost_row){function, NO_ID});
    }
    return rows->values.items + writer->self_row * rows->width + COLUMN_COSTS;
}

// Adds a record's values to the table only.
ALWAYS_INLINE void graph_count(struct graph_writer *writer, enum packed_kind kind, struct packed_names names,
                               const int64_t *values, size_t count) {
    int64_t *self = graph_self_costs(writer, names.function);
    if (kind == PACKED_CALL)
        memcpy(cost_rows_add(&writer->rows, (struct cost_row){names.function, names.target}), values,
               count * sizeof *values);
    for (size_t i = 0; kind == PACKED_SELF && i < count; i++) {
        if (UNLIKELY(values[i] < 0))
            writer->marks.negative |= cost_mark_bit(i);
        checked_add(&self[i], values[i], &writer->marks.overflowed);
    }
}

void graph_writer_clear(struct graph_writer *writer);
void graph_writer_free(struct graph_writer *writer);

struct graph *graph_new(const uint32_t *events, size_t count);
// Takes what was written, and clears the writer. `ids` gives the profile's id for each of the writer's
// numbers.
void graph_add_batch(struct profile *profile, struct graph *graph, struct graph_writer *writer,
                     const id_vec *ids);
// Makes calls and jumps to F go to `meant[F]`, unless that is NO_ID.
void graph_replace_targets(struct graph *graph, const uint32_t *meant);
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

// Of one row of a table.
ALWAYS_INLINE int64_t graph_formula_at(const struct graph_formula *formula, const struct cost_table *table,
                                       size_t row, bool *overflow) {
    int64_t sum = 0;
    for (size_t i = 0; i < formula->count; i++) {
        int64_t cost = cost_column_at(&table->columns[COLUMN_COSTS + formula->terms[i].position], row);
        checked_add(&sum, checked_multiply(cost, formula->terms[i].factor, overflow), overflow);
    }
    return sum;
}

#endif
