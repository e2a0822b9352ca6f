#include "prowl/model/costs/graph_lines.h"

#include "prowl/base/apportion.h"
#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/model/costs/place_costs.h"
#include "prowl/model/graph.h"

// As a callee: any hidden function. Such lines only tell where the cost that was taken over belongs.
#define HIDDEN_CALLEE (NO_ID - 1)

// Records of one kind and one function that follow each other, and the cursor's state before the first.
struct packed_run {
    const struct graph *graph;
    const struct packed_batch *batch;
    const uint8_t *start;
    struct position position;
    enum packed_kind kind;
    uint32_t next; // the shown function's next run, or NO_ID
};

struct column {
    const struct costs *costs;
    struct costs of_stacks;           // a shallow copy without the graphs
    struct place_index *stack_places; // NULL without stacks
};

// A function's self cost, or one of its edges, as far as no line has taken it.
struct remainder {
    uint32_t callee, last_line;
    int64_t cost, calls;
};

struct graph_lines {
    struct column *columns;
    size_t width;
    // By recorded event.
    uint32_t column_of[LIMIT_EVENTS]; // 0 if it has none after the first
    int64_t factor_in_first[LIMIT_EVENTS];
    VEC(struct packed_run) runs;
    uint32_t *first_run;    // by function
    uint32_t *remainder_of; // by callee; 0 for none
    bool overflowed;        // only with sums that have been reported already
    // Of the function last asked for.
    string_id own_file;
    struct id_map keys;
    graph_line_vec list;
    VEC(int64_t) values; // by line as they were added, then column
    VEC(struct remainder) remainders;
};

static void index_batch(struct graph_lines *lines, struct packed_run run) {
    struct packed_cursor record;
    packed_open(&record, run.batch, run.kind);
    run.start = record.next;
    for (uint32_t function = NO_ID; packed_next(&record);
         run.start = record.next, run.position = record.position) {
        uint32_t shown = record.names.function == function
                             ? NO_ID
                             : costs_shown_as(lines->columns->costs, record.names.function);
        function = record.names.function;
        if (shown == NO_ID)
            continue;
        run.next = lines->first_run[shown];
        lines->first_run[shown] = (uint32_t)lines->runs.count;
        VEC_PUSH(&lines->runs, run);
    }
}

static void index_runs(struct graph_lines *lines, const struct graph *graph) {
    for (size_t i = 0; graph && i < graph->batches.count && !job_cancelled(); i++) {
        index_batch(lines, (struct packed_run){graph, &graph->batches.items[i].places, .kind = PACKED_SELF});
        index_batch(lines, (struct packed_run){graph, &graph->batches.items[i].places, .kind = PACKED_CALL});
    }
}

struct graph_lines *graph_lines_new(struct costs *const *costs, size_t count) {
    const struct profile *profile = costs[0]->profile;
    struct graph_lines *lines = NEW(struct graph_lines);
    lines->columns = NEW_ARRAY(struct column, lines->width = count);
    for (uint32_t i = 0; i < count; i++) {
        struct column *column = &lines->columns[i];
        *column = (struct column){costs[i], *costs[i], NULL};
        column->of_stacks.has_graph = column->of_stacks.estimated = false;
        if (costs[i]->has_stacks)
            column->stack_places = place_index_new(&column->of_stacks, false);
        if (i)
            lines->column_of[costs[i]->event->terms.items[0].event] = i;
    }
    VEC_EACH (const struct event_term, term, &costs[0]->event->terms)
        lines->factor_in_first[term->event] = term->factor;
    lines->first_run = alloc_ids(profile->functions.count);
    lines->remainder_of = NEW_ARRAY(uint32_t, profile->functions.count);
    VEC_EACH (const uint32_t, part, &costs[0]->parts)
        index_runs(lines, profile->lacks_places ? NULL : profile->parts.items[*part].graph);
    return lines;
}

static uint32_t line_for(struct graph_lines *lines, string_id file, uint32_t line, uint32_t callee) {
    file = file ? file : lines->own_file;
    const struct graph_line *last = lines->list.count ? VEC_LAST(&lines->list) : NULL;
    if (last && last->line == line && last->callee == callee && last->file == file)
        return (uint32_t)lines->list.count - 1;
    uint32_t id = id_map_intern(&lines->keys, hash_mix(hash_mix(0, id_pair(file, line)), callee));
    if (id == lines->list.count) {
        VEC_PUSH(&lines->list, (struct graph_line){file, line, callee, 0, NULL});
        VEC_RESIZE(&lines->values, lines->list.count * lines->width);
    }
    return id;
}

static int64_t *value_at(const struct graph_lines *lines, size_t line, size_t column) {
    return &lines->values.items[line * lines->width + column];
}

static void add_record(struct graph_lines *lines, const struct packed_run *run,
                       const struct packed_cursor *record) {
    bool is_call = run->kind == PACKED_CALL, *overflow = &lines->overflowed;
    uint32_t callee = is_call ? costs_shown_as(lines->columns->costs, record->names.target) : NO_ID;
    uint32_t line = line_for(lines, record->names.file, known_line((int64_t)record->position.line),
                             is_call && callee == NO_ID ? HIDDEN_CALLEE : callee);
    if (is_call)
        checked_add(&lines->list.items[line].calls, record->values[0], overflow);
    int64_t *values = value_at(lines, line, 0);
    for (size_t i = is_call; i < record->count; i++) {
        uint32_t event = run->graph->events.items[i - is_call];
        checked_add(values, checked_multiply(record->values[i], lines->factor_in_first[event], overflow),
                    overflow);
        if (lines->column_of[event])
            checked_add(&values[lines->column_of[event]], record->values[i], overflow);
    }
}

static void add_run(struct graph_lines *lines, const struct packed_run *run) {
    struct packed_cursor record;
    packed_open(&record, run->batch, run->kind);
    record.next = run->start;
    record.position = run->position;
    packed_next(&record);
    uint32_t function = record.names.function;
    do
        add_record(lines, run, &record);
    while (packed_next(&record) && record.names.function == function);
}

static void add_stacks(struct graph_lines *lines, uint32_t function, size_t column) {
    struct place_costs place_costs = place_costs_of(lines->columns[column].stack_places, function);
    place_sum_vec sums = place_costs_sum(&place_costs, BY_LINE);
    VEC_EACH (const struct place_sum, sum, &sums) {
        uint32_t line = line_for(lines, sum->place.file, sum->place.line, sum->callee);
        checked_add(value_at(lines, line, column), sum->callee == NO_ID ? sum->self : sum->inclusive,
                    &lines->overflowed);
        checked_add(&lines->list.items[line].calls, column ? 0 : sum->calls, &lines->overflowed);
    }
    VEC_FREE(&sums);
    place_costs_free(&place_costs);
}

// The self cost that a function took over from hidden ones goes to the lines that call them.
static void share_hidden_cost(struct graph_lines *lines, int64_t self, size_t column) {
    struct apportionment shares = {.amount = self};
    size_t count = lines->list.count;
    for (size_t id = 0; id < count; id++) {
        if (lines->list.items[id].callee == NO_ID)
            checked_subtract(&shares.amount, *value_at(lines, id, column), &lines->overflowed);
        else if (lines->list.items[id].callee == HIDDEN_CALLEE)
            checked_add(&shares.all_weights, *value_at(lines, id, column), &lines->overflowed);
    }
    for (size_t id = 0; id < count; id++) {
        struct graph_line call = lines->list.items[id];
        if (call.callee != HIDDEN_CALLEE)
            continue;
        int64_t share = apportion(&shares, *value_at(lines, id, column));
        checked_add(value_at(lines, line_for(lines, call.file, call.line, NO_ID), column), share,
                    &lines->overflowed);
    }
}

// Remainder 0 has nothing to give, and 1 is the self cost.
static void list_remainders(struct graph_lines *lines, const struct costs *costs, uint32_t function) {
    lines->remainders.count = 0;
    VEC_PUSH(&lines->remainders, (struct remainder){NO_ID, NO_ID, 0, 0});
    VEC_PUSH(&lines->remainders, (struct remainder){NO_ID, NO_ID, costs->functions[function].self, 0});
    for (uint32_t i = costs->outgoing.first[function]; i < costs->outgoing.first[function + 1]; i++) {
        const struct edge_cost *edge = &costs->edges.items[costs->outgoing.ids[i]];
        lines->remainder_of[edge->callee] = (uint32_t)lines->remainders.count;
        VEC_PUSH(&lines->remainders, (struct remainder){edge->callee, NO_ID, edge->inclusive, edge->calls});
    }
}

static void fit_to_costs(struct graph_lines *lines, uint32_t function, size_t column) {
    list_remainders(lines, lines->columns[column].costs, function);
    for (uint32_t id = 0; id < lines->list.count; id++) {
        struct graph_line *line = &lines->list.items[id];
        if (line->callee == HIDDEN_CALLEE)
            continue;
        struct remainder *from =
            &lines->remainders.items[line->callee == NO_ID ? 1 : lines->remainder_of[line->callee]];
        int64_t *value = value_at(lines, id, column);
        *value = MIN(*value, from->cost);
        checked_subtract(&from->cost, *value, &lines->overflowed);
        line->calls = column ? line->calls : MIN(line->calls, from->calls);
        checked_subtract(&from->calls, line->calls, &lines->overflowed);
        from->last_line = id;
    }
    for (size_t i = 1; i < lines->remainders.count; i++) {
        struct remainder rest = lines->remainders.items[i];
        if (rest.callee != NO_ID)
            lines->remainder_of[rest.callee] = 0;
        else if (!rest.cost)
            continue;
        uint32_t id = rest.callee == NO_ID || rest.last_line == NO_ID ? line_for(lines, 0, 0, rest.callee)
                                                                      : rest.last_line;
        checked_add(value_at(lines, id, column), rest.cost, &lines->overflowed);
        checked_add(&lines->list.items[id].calls, column ? 0 : rest.calls, &lines->overflowed);
    }
}

static int by_place_then_callee(const void *first, const void *second, void *unused) {
    (void)unused;
    const struct graph_line *a = first, *b = second;
    int order = COMPARE(id_pair(a->file, a->line), id_pair(b->file, b->line));
    return order ? order : COMPARE(a->callee + 1, b->callee + 1);
}

static void drop_empty_lines(struct graph_lines *lines) {
    size_t kept = 0;
    for (size_t id = 0; id < lines->list.count; id++) {
        struct graph_line line = lines->list.items[id];
        line.costs = value_at(lines, id, 0);
        bool counts = line.callee < HIDDEN_CALLEE;
        for (size_t column = 0; column < lines->width && line.callee == NO_ID; column++)
            counts |= line.costs[column] != 0;
        if (counts)
            lines->list.items[kept++] = line;
    }
    lines->list.count = kept;
}

const graph_line_vec *graph_lines_of(struct graph_lines *lines, uint32_t function) {
    id_map_free(&lines->keys);
    lines->list.count = lines->values.count = 0;
    lines->own_file = lines->columns->costs->profile->functions.items[function].file;
    for (uint32_t id = lines->first_run[function]; id != NO_ID; id = lines->runs.items[id].next)
        add_run(lines, &lines->runs.items[id]);
    for (size_t column = 0; column < lines->width; column++) {
        const struct costs *costs = lines->columns[column].costs;
        if (costs->has_stacks)
            add_stacks(lines, function, column);
        if (costs->estimated)
            share_hidden_cost(lines, costs->functions[function].self, column);
        fit_to_costs(lines, function, column);
    }
    drop_empty_lines(lines);
    VEC_SORT(&lines->list, by_place_then_callee, NULL);
    return &lines->list;
}

void graph_lines_free(struct graph_lines *lines) {
    for (size_t column = 0; column < lines->width; column++)
        place_index_free(lines->columns[column].stack_places);
    free(lines->columns);
    VEC_FREE(&lines->runs);
    free(lines->first_run);
    free(lines->remainder_of);
    id_map_free(&lines->keys);
    VEC_FREE(&lines->list);
    VEC_FREE(&lines->values);
    VEC_FREE(&lines->remainders);
    free(lines);
}
