#include "prowl/view/pictures/call_graph.h"

#include "prowl/base/checked.h"
#include "prowl/view/views.h"

enum { FRAMED = 3, LEAST_WIDTH = 22, MOST_WIDTH = 46, ALWAYS_FRAMED_HEIGHT = 18 };

static struct table *calls_of(const struct result *result, uint32_t function, enum direction direction) {
    struct query query = QUERY_DEFAULT;
    query.function = function;
    return (direction == TO_CALLEES ? callees_view : callers_view)(result, &query);
}

static struct graph_call call_on_row(struct table *table, size_t row) {
    struct cell cost = table_keyed_cell(table, row, "inclusive");
    return (struct graph_call){table_row(table, row).function, cost.kind == CELL_NONE, cost.integer,
                               table_keyed_cell(table, row, "delta_inclusive").integer,
                               table_keyed_cell(table, row, "calls").integer};
}

static void free_wing(struct graph_wing wing) {
    table_free(wing.calls);
    for (size_t row = 0; row < wing.further.count; row++)
        table_free(wing.further.items[row]);
    VEC_FREE(&wing.further);
}

void call_graph_free(struct call_graph *graph) {
    free_wing(graph->wings[TO_CALLEES]);
    free_wing(graph->wings[TO_CALLERS]);
    VEC_FREE(&graph->boxes);
    *graph = (struct call_graph){0};
}

static struct graph_wing new_wing(const struct result *result, uint32_t function, enum direction direction) {
    struct graph_wing wing = {.calls = calls_of(result, function, direction)};
    VEC_RESIZE(&wing.further, wing.calls->rows.count);
    return wing;
}

void call_graph_centre(struct call_graph *graph, const struct result *result, uint32_t function) {
    call_graph_free(graph);
    graph->result = result;
    graph->centre = function;
    graph->wings[TO_CALLEES] = new_wing(result, function, TO_CALLEES);
    graph->wings[TO_CALLERS] = new_wing(result, function, TO_CALLERS);
}

static struct table *further_calls(struct call_graph *graph, enum direction direction, size_t row) {
    struct graph_wing *wing = &graph->wings[direction];
    if (!wing->further.items[row])
        wing->further.items[row] = calls_of(graph->result, table_row(wing->calls, row).function, direction);
    return wing->further.items[row];
}

// The centre's calls of itself would only lead to the same calls again.
static size_t further_count(struct call_graph *graph, enum direction direction, size_t row) {
    bool is_centre = table_row(graph->wings[direction].calls, row).function == graph->centre;
    return is_centre ? 0 : further_calls(graph, direction, row)->rows.count;
}

size_t call_graph_calls_beyond(struct call_graph *graph, const struct graph_box *box,
                               enum direction direction) {
    if (box->place.distance == 0)
        return graph->wings[direction].calls->rows.count;
    if (box->place.distance == 1)
        return further_count(graph, direction, box->place.rows[0]);
    const struct edge_index *index = edges_towards(graph->result->costs[SIDE_CURRENT], direction);
    return index->first[box->call.function + 1] - index->first[box->call.function];
}

static int64_t weight_on_row(struct table *table, size_t row) {
    struct graph_call call = call_on_row(table, row);
    return checked_magnitude(table->result->costs[SIDE_BASE] ? call.change : call.cost);
}

// Gives the slots that near calls leave free to the weightiest further ones. `counts` is by near call shown.
// Returns the slots used.
static size_t share_slots(struct call_graph *graph, enum direction direction, size_t slots, size_t *counts) {
    const struct graph_wing *wing = &graph->wings[direction];
    for (size_t i = 0; i < wing->shown; i++)
        counts[i] = MIN(further_count(graph, direction, wing->first + i), 1);
    size_t used = wing->shown;
    for (; used < slots; used++) {
        size_t best = SIZE_MAX;
        int64_t most = -1;
        for (size_t i = 0; i < wing->shown; i++) {
            size_t row = wing->first + i;
            int64_t weight = counts[i] < further_count(graph, direction, row)
                                 ? weight_on_row(further_calls(graph, direction, row), counts[i])
                                 : -1;
            best = weight > most ? i : best;
            most = MAX(most, weight);
        }
        if (best == SIZE_MAX)
            break;
        counts[best]++;
    }
    return used;
}

static void lay_out_wing(struct call_graph *graph, enum direction direction, int columns, int height) {
    struct graph_wing *wing = &graph->wings[direction];
    const struct graph_box centre = graph->boxes.items[0];
    int step = (centre.width + GRAPH_GAP) * (direction == TO_CALLEES ? 1 : -1);
    size_t *counts = NEW_ARRAY(size_t, wing->shown);
    size_t used = columns > 1 ? share_slots(graph, direction, (size_t)(height / graph->box_height), counts)
                              : wing->shown;
    int y = MAX(centre.y - ((int)used - 1) / 2 * graph->box_height, 0);
    y = MAX(MIN(y, height - (int)used * graph->box_height), 0);
    wing->x = centre.x + step;
    for (size_t i = 0; i < wing->shown; i++) {
        size_t row = wing->first + i, inner = graph->boxes.count;
        size_t unshown = columns > 1 ? further_count(graph, direction, row) - counts[i] : 0;
        VEC_PUSH(
            &graph->boxes,
            (struct graph_box){
                {direction, 1, {row}}, call_on_row(wing->calls, row), 0, unshown, wing->x, y, centre.width});
        for (size_t j = 0; j < counts[i]; j++, y += graph->box_height)
            VEC_PUSH(&graph->boxes, (struct graph_box){{direction, 2, {row, j}},
                                                       call_on_row(further_calls(graph, direction, row), j),
                                                       inner,
                                                       0,
                                                       wing->x + step,
                                                       y,
                                                       centre.width});
        y += counts[i] ? 0 : graph->box_height;
    }
    free(counts);
}

static void choose_rows(struct call_graph *graph, int height, struct graph_place keep) {
    size_t most = MAX(graph->wings[TO_CALLEES].calls->rows.count, graph->wings[TO_CALLERS].calls->rows.count);
    graph->box_height =
        height >= ALWAYS_FRAMED_HEIGHT || MAX(most, 1) <= (size_t)(height / FRAMED) ? FRAMED : 1;
    for (enum direction direction = TO_CALLEES; direction <= TO_CALLERS; direction++) {
        struct graph_wing *wing = &graph->wings[direction];
        wing->shown = MIN(wing->calls->rows.count, (size_t)MAX(height / graph->box_height, 1));
        if (keep.distance && keep.direction == direction)
            wing->first = MAX(MIN(wing->first, keep.rows[0]) + wing->shown, keep.rows[0] + 1) - wing->shown;
        wing->first = MIN(wing->first, wing->calls->rows.count - wing->shown);
    }
}

// Each wing that has calls gets a column, and a second if there is room and something to put there.
static void choose_columns(struct call_graph *graph, int width, int columns[2]) {
    int spare = (width + GRAPH_GAP) / (LEAST_WIDTH + GRAPH_GAP) - 1;
    for (enum direction direction = TO_CALLEES; direction <= TO_CALLERS; direction++)
        spare -= columns[direction] = graph->wings[direction].shown > 0;
    for (enum direction direction = TO_CALLEES; direction <= TO_CALLERS && spare > 0; direction++) {
        const struct graph_wing *wing = &graph->wings[direction];
        for (size_t i = 0; i < wing->shown && columns[direction] == 1; i++)
            columns[direction] += further_count(graph, direction, wing->first + i) > 0;
        spare -= columns[direction] == 2;
    }
}

static struct graph_call centre_call(const struct call_graph *graph) {
    const struct result *result = graph->result;
    const struct costs *base = result->costs[SIDE_BASE];
    const struct function_cost *cost = &result->costs[SIDE_CURRENT]->functions[graph->centre];
    int64_t before = base ? base->functions[graph->centre].inclusive : 0;
    return (struct graph_call){graph->centre, false, cost->inclusive,
                               result_change(result, cost->inclusive, before), cost->calls};
}

void call_graph_lay_out(struct call_graph *graph, int width, int height, struct graph_place keep) {
    int columns[2];
    choose_rows(graph, height, keep);
    choose_columns(graph, width, columns);
    int count = 1 + columns[TO_CALLEES] + columns[TO_CALLERS];
    int step = CLAMP((width + GRAPH_GAP) / count, 1 + GRAPH_GAP, MOST_WIDTH + GRAPH_GAP);
    int left = MAX(width + GRAPH_GAP - count * step, 0) / 2, slots = MAX(height / graph->box_height, 1);
    graph->boxes.count = 0;
    VEC_PUSH(&graph->boxes, (struct graph_box){.call = centre_call(graph),
                                               .x = left + columns[TO_CALLERS] * step,
                                               .y = (slots - 1) / 2 * graph->box_height,
                                               .width = step - GRAPH_GAP});
    for (enum direction direction = TO_CALLEES; direction <= TO_CALLERS; direction++)
        lay_out_wing(graph, direction, columns[direction], slots * graph->box_height);
}

const struct graph_box *call_graph_find(const struct call_graph *graph, struct graph_place place) {
    const struct graph_box *found = graph->boxes.items;
    VEC_EACH (const struct graph_box, box, &graph->boxes) {
        const struct graph_place *own = &box->place;
        if (own->distance && own->distance <= place.distance && own->direction == place.direction &&
            own->rows[0] == place.rows[0] && (own->distance == 1 || own->rows[1] == place.rows[1]))
            found = box;
    }
    return found;
}
