#include "prowl/model/graph.h"

void graph_writer_clear(struct graph_writer *writer) {
    cost_rows_clear(&writer->rows);
    packed_clear(&writer->places);
    writer->marks = (struct cost_marks){0};
}

void graph_writer_free(struct graph_writer *writer) {
    cost_rows_free(&writer->rows);
    packed_writer_free(&writer->places);
}

struct graph *graph_new(const uint32_t *events, size_t count) {
    struct graph *graph = NEW(struct graph);
    VEC_APPEND(&graph->events, events, count);
    graph->total = NEW_ARRAY(int64_t, count);
    return graph;
}

void graph_add_batch(struct profile *profile, struct graph *graph, struct graph_writer *writer,
                     const id_vec *ids) {
    const struct cost_rows *rows = &writer->rows;
    if (!rows->list.count)
        return;
    struct graph_batch batch = {cost_table_new(rows, ids->items, &profile->graph_bytes),
                                packed_finish(&writer->places, &profile->graph_bytes, ids)};
    VEC_PUSH(&graph->batches, batch);
    for (size_t row = 0; row < rows->list.count; row++) {
        const int64_t *costs = rows->values.items + row * rows->width + COLUMN_COSTS;
        for (size_t i = 0; rows->list.items[row].callee == NO_ID && i < graph->events.count; i++)
            checked_add(&graph->total[i], costs[i], &graph->marks.overflowed);
    }
    cost_marks_add(&graph->marks, writer->marks);
    graph_writer_clear(writer);
}

// The numbers of a batch stand for files too, so only those that are met as targets may change.
static void replace_in_places(struct packed_batch *places, enum packed_kind kind, const uint32_t *meant) {
    struct packed_cursor record;
    packed_open(&record, places, kind);
    for (record.ids = NULL; packed_next(&record);) {
        uint32_t *target = &places->ids.items[record.names.target];
        *target = meant[*target] == NO_ID ? *target : meant[*target];
    }
}

void graph_replace_targets(struct graph *graph, const uint32_t *meant) {
    VEC_EACH (struct graph_batch, batch, &graph->batches) {
        for (struct cost_row *row = batch->table.rows; row < batch->table.rows + batch->table.count; row++)
            if (row->callee != NO_ID && meant[row->callee] != NO_ID)
                row->callee = meant[row->callee];
        replace_in_places(&batch->places, PACKED_CALL, meant);
        replace_in_places(&batch->places, PACKED_JUMP, meant);
    }
}

struct graph *graph_copy(const struct graph *graph, struct arena *arena) {
    struct graph *copy = graph_new(graph->events.items, graph->events.count);
    memcpy(copy->total, graph->total, graph->events.count * sizeof *graph->total);
    copy->marks = graph->marks;
    VEC_EACH (const struct graph_batch, batch, &graph->batches)
        VEC_PUSH(
            &copy->batches,
            (struct graph_batch){cost_table_copy(&batch->table, COLUMN_COSTS + graph->events.count, arena),
                                 packed_copy(&batch->places, arena)});
    return copy;
}

void graph_free(struct graph *graph) {
    VEC_EACH (struct graph_batch, batch, &graph->batches)
        VEC_FREE(&batch->places.ids);
    VEC_FREE(&graph->batches);
    VEC_FREE(&graph->events);
    free(graph->total);
    free(graph);
}

void graph_formula_init(struct graph_formula *formula, const struct graph *graph, const struct event *event) {
    formula->count = 0;
    for (size_t position = 0; position < graph->events.count; position++) {
        formula->terms[formula->count].position = position;
        formula->terms[formula->count].factor = event_factor(event, graph->events.items[position]);
        formula->count += formula->terms[formula->count].factor != 0;
    }
}

int64_t graph_total(const struct graph *graph, const struct event *event, bool *overflow) {
    struct graph_formula formula;
    graph_formula_init(&formula, graph, event);
    *overflow |= graph->marks.overflowed;
    return graph_formula_apply(&formula, graph->total, graph->events.count, overflow);
}

static bool may_be_negative(const struct graph *graph, const struct event *event) {
    for (size_t position = 0; position < graph->events.count; position++) {
        int64_t factor = event_factor(event, graph->events.items[position]);
        if (factor < 0 || (factor && graph->marks.negative & cost_mark_bit(position)))
            return true;
    }
    return false;
}

int64_t graph_ceiling(const struct profile *profile, const id_vec *parts, const struct event *event) {
    bool unbounded = false;
    int64_t total = 0;
    VEC_EACH (const uint32_t, part, parts) {
        const struct graph *graph = profile->parts.items[*part].graph;
        if (graph) {
            unbounded |= may_be_negative(graph, event);
            checked_add(&total, graph_total(graph, event, &unbounded), &unbounded);
        }
    }
    return unbounded ? INT64_MAX : total;
}
