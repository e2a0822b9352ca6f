#include "prowl/model/costs/graph_sites.h"

#include "prowl/model/graph.h"

static const enum fact_kind kinds[] = {FACT_SELF, FACT_CALL, FACT_JUMP};

static struct jump_site jump_of(const struct fact_cursor *fact, struct place from) {
    const int64_t *values = fact->values;
    return (struct jump_site){
        .from = from,
        .to = {fact->names.target_file, known_line(values[JUMP_LINE]),
               from.address + (uint64_t)values[JUMP_DISTANCE]},
        .to_function = fact->names.target,
        .conditional = values[JUMP_CONDITIONAL],
        .taken = values[JUMP_TAKEN],
        .executed = values[JUMP_EXECUTED],
    };
}

static void add_site(const struct fact_cursor *fact, enum fact_kind kind, const struct graph_formula *formula,
                     struct site_facts *facts) {
    // Relative lines can step below 1.
    struct place place = {fact->names.file, known_line((int64_t)fact->position.line), fact->position.address};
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

// Facts of one kind and one function that follow each other, and the cursor's state before the first.
struct fact_run {
    const struct graph *graph;
    const struct fact_batch *batch;
    const uint8_t *start;
    struct position position;
    enum fact_kind kind;
    uint32_t next; // the function's next run, or NO_ID
};

struct graph_index {
    const struct profile *profile;
    VEC(struct fact_run) runs;
    uint32_t *first_run, *last_run; // by function
};

static void index_batch(struct graph_index *index, struct fact_run run) {
    struct fact_cursor fact;
    facts_open(&fact, run.batch, run.kind);
    run.start = fact.next;
    for (uint32_t function = NO_ID; facts_next(&fact); run.start = fact.next, run.position = fact.position) {
        if (fact.names.function == function)
            continue;
        function = fact.names.function;
        uint32_t *last = &index->last_run[function];
        uint32_t *link = *last == NO_ID ? &index->first_run[function] : &index->runs.items[*last].next;
        *link = *last = (uint32_t)index->runs.count;
        VEC_PUSH(&index->runs, run);
    }
}

struct graph_index *graph_index_new(const struct profile *profile, const id_vec *parts) {
    struct graph_index *index = NEW(struct graph_index);
    *index = (struct graph_index){profile, .first_run = alloc_ids(profile->functions.count),
                                  .last_run = alloc_ids(profile->functions.count)};
    VEC_EACH (const uint32_t, part, parts) {
        const struct graph *graph = profile->parts.items[*part].graph;
        if (!graph)
            continue;
        VEC_EACH (const struct fact_batch, batch, &graph->batches)
            for (size_t i = 0; i < COUNT_OF(kinds); i++)
                index_batch(index, (struct fact_run){graph, batch, .kind = kinds[i], .next = NO_ID});
    }
    return index;
}

void graph_index_free(struct graph_index *index) {
    VEC_FREE(&index->runs);
    free(index->first_run);
    free(index->last_run);
    free(index);
}

void graph_index_add_sites(const struct graph_index *index, uint32_t function, uint32_t event,
                           struct site_facts *facts) {
    for (uint32_t id = index->first_run[function]; id != NO_ID; id = index->runs.items[id].next) {
        const struct fact_run *run = &index->runs.items[id];
        struct graph_formula formula;
        graph_formula_init(&formula, run->graph, &index->profile->events.list.items[event]);
        facts->overflowed |= run->graph->marks.overflowed;
        struct fact_cursor fact;
        facts_open(&fact, run->batch, run->kind);
        fact.next = run->start;
        fact.position = run->position;
        while (facts_next(&fact) && fact.names.function == function)
            add_site(&fact, run->kind, &formula, facts);
    }
}
