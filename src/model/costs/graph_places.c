#include "prowl/model/costs/graph_places.h"

#include "prowl/model/graph.h"

static const enum packed_kind kinds[] = {PACKED_SELF, PACKED_CALL, PACKED_JUMP};

static struct jump_site jump_of(const struct packed_cursor *record, struct place from) {
    const int64_t *values = record->values;
    return (struct jump_site){
        .from = from,
        .to = {record->names.target_file, known_line(values[JUMP_LINE]),
               from.address + (uint64_t)values[JUMP_DISTANCE]},
        .to_function = record->names.target,
        .conditional = values[JUMP_CONDITIONAL],
        .taken = values[JUMP_TAKEN],
        .executed = values[JUMP_EXECUTED],
    };
}

static void add_site(const struct packed_cursor *record, enum packed_kind kind,
                     const struct graph_formula *formula, struct graph_places *places) {
    // Relative lines can step below 1.
    struct place place = {record->names.file, known_line((int64_t)record->position.line),
                          record->position.address};
    if (kind == PACKED_SELF) {
        int64_t self = graph_formula_apply(formula, record->values, record->count, &places->overflowed);
        VEC_PUSH(&places->costs, (struct self_site){place, self});
    } else if (kind == PACKED_CALL) {
        int64_t cost =
            graph_formula_apply(formula, record->values + 1, record->count - 1, &places->overflowed);
        VEC_PUSH(&places->calls, (struct call_site){place, record->names.target, cost, record->values[0]});
    } else {
        VEC_PUSH(&places->jumps, jump_of(record, place));
    }
}

static bool has_rows(const struct cost_table *table, uint32_t function) {
    for (size_t i = 0; i < table->count; i++)
        if (table->rows[i].function == function)
            return true;
    return false;
}

void graph_add_places(const struct profile *profile, uint32_t part, uint32_t function,
                      const struct event *event, struct graph_places *places) {
    const struct graph *graph = profile->parts.items[part].graph;
    struct graph_formula formula;
    graph_formula_init(&formula, graph, event);
    places->overflowed |= graph->marks.overflowed;
    VEC_EACH (const struct graph_batch, batch, &graph->batches) {
        if (profile->lacks_places || !has_rows(&batch->table, function))
            continue;
        struct packed_cursor record;
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            for (packed_open(&record, &batch->places, kinds[i]); packed_next(&record);)
                if (record.names.function == function)
                    add_site(&record, kinds[i], &formula, places);
    }
}
