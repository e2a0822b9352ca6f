#include "prowl/model/graph.h"

struct graph *graph_new(const uint32_t *events, size_t count) {
    struct graph *graph = NEW(struct graph);
    VEC_APPEND(&graph->events, events, count);
    graph->total = NEW_ARRAY(int64_t, count);
    return graph;
}

void graph_add_batch(struct profile *profile, struct graph *graph, struct packed_writer *writer,
                     const id_vec *ids) {
    if (!packed_is_written(writer))
        return;
    if (profile->without_places)
        packed_drop_places(writer);
    VEC_PUSH(&graph->batches, packed_finish(writer, &profile->graph_bytes, ids));
    packed_marks_add(&graph->marks, writer->marks);
    packed_clear(writer);
    struct packed_cursor record;
    for (packed_open(&record, VEC_LAST(&graph->batches), PACKED_SUM); packed_next(&record);)
        for (size_t i = 0; i < record.count; i++)
            checked_add(&graph->total[i], record.values[i], &graph->marks.overflowed);
}

static struct packed_batch copy_batch(const struct packed_batch *batch, struct arena *arena) {
    struct packed_batch copy = {0};
    size_t size = (size_t)(batch->starts[PACKED_KINDS] - batch->starts[0]);
    const uint8_t *bytes = memcpy(arena_take(arena, size), batch->starts[0], size);
    for (size_t kind = 0; kind <= PACKED_KINDS; kind++)
        copy.starts[kind] = bytes + (batch->starts[kind] - batch->starts[0]);
    VEC_APPEND(&copy.owners, batch->owners.items, batch->owners.count);
    if (batch->ids.count)
        VEC_APPEND(&copy.ids, batch->ids.items, batch->ids.count);
    return copy;
}

struct graph *graph_copy(const struct graph *graph, struct arena *arena) {
    struct graph *copy = graph_new(graph->events.items, graph->events.count);
    memcpy(copy->total, graph->total, graph->events.count * sizeof *graph->total);
    copy->marks = graph->marks;
    VEC_EACH (const struct packed_batch, batch, &graph->batches)
        VEC_PUSH(&copy->batches, copy_batch(batch, arena));
    return copy;
}

void graph_free(struct graph *graph) {
    VEC_EACH (struct packed_batch, batch, &graph->batches)
        packed_batch_free(batch);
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
        if (factor < 0 || (factor && graph->marks.negative & packed_mark_bit(position)))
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
