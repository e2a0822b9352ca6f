#include "prowl/model/costs/graph_sites.h"

#include "prowl/model/graph.h"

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
