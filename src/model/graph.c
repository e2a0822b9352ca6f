#include "prowl/model/graph.h"

#include "prowl/model/costs/sites.h"

struct graph *graph_new(const uint32_t *events, size_t count) {
    struct graph *graph = NEW(struct graph);
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(&graph->events, events[i]);
    graph->total = NEW_ARRAY(int64_t, count);
    return graph;
}

void graph_add_facts(struct profile *profile, struct graph *graph, struct fact_writer *writer,
                     const id_vec *ids) {
    if (!facts_are_written(writer))
        return;
    VEC_PUSH(&graph->batches, facts_finish(writer, &profile->graph_bytes, ids));
    fact_marks_add(&graph->marks, writer->marks);
    facts_clear(writer);
    struct fact_cursor fact;
    for (facts_open(&fact, VEC_LAST(&graph->batches), FACT_SUM); facts_next(&fact);)
        for (size_t i = 0; i < fact.count; i++)
            checked_add(&graph->total[i], fact.values[i], &graph->marks.overflowed);
}

void graph_free(struct graph *graph) {
    VEC_EACH (struct fact_batch, batch, &graph->batches)
        fact_batch_free(batch);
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
        if (factor < 0 || (factor && graph->marks.negative & fact_mark_bit(position)))
            return true;
    }
    return false;
}

int64_t graph_ceiling(const struct profile *profile, const id_vec *parts, uint32_t event) {
    const struct event *counted = &profile->events.list.items[event];
    bool unbounded = false;
    int64_t total = 0;
    VEC_EACH (const uint32_t, part, parts) {
        const struct graph *graph = profile->parts.items[*part].graph;
        if (graph) {
            unbounded |= may_be_negative(graph, counted);
            checked_add(&total, graph_total(graph, counted, &unbounded), &unbounded);
        }
    }
    return unbounded ? INT64_MAX : total;
}

// Relative lines can step below 1.
static uint32_t known_line(uint64_t line) {
    return line <= UINT32_MAX ? (uint32_t)line : 0;
}

static struct jump_site jump_of(const struct fact_cursor *fact, struct place from) {
    const int64_t *values = fact->values;
    return (struct jump_site){
        .from = from,
        .to = {fact->names.target_file, known_line((uint64_t)values[JUMP_LINE]),
               from.address + (uint64_t)values[JUMP_DISTANCE]},
        .to_function = fact->names.target,
        .conditional = values[JUMP_CONDITIONAL],
        .taken = values[JUMP_TAKEN],
        .executed = values[JUMP_EXECUTED],
    };
}

static void add_site(const struct fact_cursor *fact, enum fact_kind kind, const struct graph_formula *formula,
                     struct site_facts *facts) {
    struct place place = {fact->names.file, known_line(fact->position.line), fact->position.address};
    if (kind == FACT_SELF) {
        int64_t self = graph_formula_apply(formula, fact->values, fact->count, &facts->overflowed);
        VEC_PUSH(&facts->costs, (struct site_cost){place, self});
    } else if (kind == FACT_CALL) {
        int64_t cost = graph_formula_apply(formula, fact->values + 1, fact->count - 1, &facts->overflowed);
        VEC_PUSH(&facts->calls, (struct call_site){place, fact->names.target, cost, fact->values[0]});
    } else {
        VEC_PUSH(&facts->jumps, jump_of(fact, place));
    }
}

void graph_add_sites(const struct profile *profile, uint32_t part, uint32_t function, uint32_t event,
                     struct site_facts *facts) {
    static const enum fact_kind kinds[] = {FACT_SELF, FACT_CALL, FACT_JUMP};
    const struct graph *graph = profile->parts.items[part].graph;
    struct graph_formula formula;
    graph_formula_init(&formula, graph, &profile->events.list.items[event]);
    facts->overflowed |= graph->marks.overflowed;
    VEC_EACH (const struct fact_batch, batch, &graph->batches) {
        if (!fact_batch_has_owner(batch, function))
            continue;
        struct fact_cursor fact;
        for (size_t i = 0; i < COUNT_OF(kinds); i++)
            for (facts_open(&fact, batch, kinds[i]); facts_next(&fact);)
                if (fact.names.function == function)
                    add_site(&fact, kinds[i], &formula, facts);
    }
}
