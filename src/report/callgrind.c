// Writes the selected costs, of any format, as one Callgrind dump with lines and calls.
#include "prowl/base/checked.h"
#include "prowl/model/costs/graph_places.h"
#include "prowl/report/writers.h"

#include <inttypes.h>

struct column_source {
    struct costs *costs;
    struct place_index *sums;
};

// Self cost at a line, or calls from it.
struct entry {
    string_id file;
    uint32_t line, callee;
    int64_t calls;
};

struct dump {
    FILE *out;
    const struct profile *profile;
    VEC(struct column_source) columns; // an event each, the shown one first
    struct graph_index *graphs;
    bool *files_named, *objects_named, *functions_named;
    struct text name;
    // Of the function being written.
    struct id_map keys;
    VEC(struct entry) entries;
    VEC(int64_t) costs; // by entry, then column
};

static void write_name(struct dump *dump, const char *key, uint32_t id, bool *named, const char *name) {
    text_clear(&dump->name);
    if (!named[id]) {
        text_add(&dump->name, " ");
        visible_add(&dump->name, span_of(name[0] ? name : "???"), CHARSET_UTF8);
    }
    named[id] = true;
    fprintf(dump->out, "%s=(%u)%s\n", key, id + 1, text_string(&dump->name));
}

static void write_file(struct dump *dump, const char *key, string_id file) {
    write_name(dump, key, file, dump->files_named, profile_string(dump->profile, file));
}

static void write_function(struct dump *dump, uint32_t id, bool called) {
    const struct function *function = &dump->profile->functions.items[id];
    struct text name = {0};
    text_add(&name, costs_function_name(dump->columns.items[0].costs, id));
    // Callgrind's identity has no line, and namesakes in one file would merge.
    if (function->line && function->kind == FUNCTION_PLAIN)
        text_addf(&name, " (%u:%u)", function->line, function->column);
    write_name(dump, called ? "cob" : "ob", function->object, dump->objects_named,
               profile_string(dump->profile, function->object));
    write_file(dump, called ? "cfi" : "fl", function->file);
    write_name(dump, called ? "cfn" : "fn", id, dump->functions_named, text_string(&name));
    text_free(&name);
}

static uint32_t entry_for(struct dump *dump, string_id file, uint32_t line, uint32_t callee) {
    uint32_t id = id_map_intern(&dump->keys, hash_mix(hash_mix(0, id_pair(file, line)), callee));
    if (id == dump->entries.count) {
        VEC_PUSH(&dump->entries, (struct entry){file, line, callee, 0});
        VEC_RESIZE(&dump->costs, dump->entries.count * dump->columns.count);
    }
    return id;
}

// A function's self cost, or one of its edges, as far as no line has taken it.
struct remainder {
    uint32_t callee, last_entry;
    int64_t cost, calls;
};

static void give(struct dump *dump, size_t column, struct remainder *from, int64_t cost, int64_t calls) {
    bool overflow = false; // only with sums that have been reported already
    checked_add(&dump->costs.items[from->last_entry * dump->columns.count + column], cost, &overflow);
    checked_subtract(&from->cost, cost, &overflow);
    checked_subtract(&from->calls, calls, &overflow);
    if (column == 0)
        checked_add(&dump->entries.items[from->last_entry].calls, calls, &overflow);
}

// Lines may not add up to the costs, as after hiding. The costs win: lines take what there is, and no more.
static void collect(struct dump *dump, uint32_t function, size_t column) {
    const struct costs *costs = dump->columns.items[column].costs;
    string_id own_file = dump->profile->functions.items[function].file;
    struct id_map callees = {0};
    VEC(struct remainder) remainders = {0};
    id_map_add(&callees, NO_ID);
    VEC_PUSH(&remainders, (struct remainder){NO_ID, NO_ID, costs->functions[function].self, 0});
    for (uint32_t i = costs->outgoing.first[function]; i < costs->outgoing.first[function + 1]; i++) {
        const struct edge_cost *edge = &costs->edges.items[costs->outgoing.ids[i]];
        id_map_add(&callees, edge->callee);
        VEC_PUSH(&remainders, (struct remainder){edge->callee, NO_ID, edge->inclusive, edge->calls});
    }
    struct place_costs place_costs = place_costs_of(dump->columns.items[column].sums, function);
    place_sum_vec sums = place_costs_sum(&place_costs, BY_LINE);
    VEC_EACH (const struct place_sum, sum, &sums) {
        uint32_t id = id_map_find(&callees, sum->callee);
        if (id == NO_ID || (sum->callee == NO_ID && !sum->self))
            continue;
        struct remainder *from = &remainders.items[id];
        from->last_entry =
            entry_for(dump, sum->place.file ? sum->place.file : own_file, sum->place.line, sum->callee);
        give(dump, column, from, MIN(sum->callee == NO_ID ? sum->self : sum->inclusive, from->cost),
             MIN(sum->calls, from->calls));
    }
    VEC_EACH (struct remainder, rest, &remainders) {
        bool is_self = rest->callee == NO_ID;
        if (is_self && !rest->cost)
            continue;
        if (is_self || rest->last_entry == NO_ID)
            rest->last_entry = entry_for(dump, own_file, 0, rest->callee);
        give(dump, column, rest, rest->cost, rest->calls);
    }
    VEC_FREE(&sums);
    place_costs_free(&place_costs);
    VEC_FREE(&remainders);
    id_map_free(&callees);
}

static void write_block(struct dump *dump, uint32_t function) {
    for (size_t column = 0; column < dump->columns.count; column++)
        if (dump->columns.items[column].costs->functions[function].present)
            collect(dump, function, column);
    if (dump->entries.count) {
        fputc('\n', dump->out);
        write_function(dump, function, false);
    }
    string_id file = dump->profile->functions.items[function].file;
    const int64_t *cost = dump->costs.items;
    VEC_EACH (const struct entry, entry, &dump->entries) {
        if (entry->file != file)
            write_file(dump, "fi", file = entry->file);
        if (entry->callee != NO_ID) {
            write_function(dump, entry->callee, true);
            // callgrind_annotate takes the cost after a count of 0 for self cost.
            fprintf(dump->out, "calls=%" PRId64 " 0\n", MAX(entry->calls, 1));
        }
        fprintf(dump->out, "%u", entry->line);
        for (size_t column = 0; column < dump->columns.count; column++)
            fprintf(dump->out, " %" PRId64, *cost++);
        fputc('\n', dump->out);
    }
    id_map_free(&dump->keys);
    dump->entries.count = dump->costs.count = 0;
}

static void add_column(struct dump *dump, const struct result *result, uint32_t event) {
    struct costs *costs = costs_compute(&result->selection, event, PROFILE_OWN);
    VEC_PUSH(&dump->columns, (struct column_source){costs, place_index_new(costs, false, dump->graphs)});
}

static void write_totals(const struct dump *dump, const char *key) {
    fputs(key, dump->out);
    VEC_EACH (const struct column_source, column, &dump->columns)
        fprintf(dump->out, " %" PRId64, column->costs->total);
    fputc('\n', dump->out);
}

static void add_event_name(struct text *header, const struct event *event) {
    text_add(header, " ");
    size_t start = header->length;
    visible_add(header, span_of(event->name), CHARSET_UTF8);
    for (char *space; (space = strchr(header->data + start, ' '));)
        *space = '_';
}

// Valgrind ends an event's description with its unit. The line has no way to quote a name.
static void add_unit_line(struct text *header, const struct event *event) {
    if (!event->unit[0] || strpbrk(event->name, ":="))
        return;
    text_add(header, "\nevent:");
    add_event_name(header, event);
    text_addf(header, " : (in %s)", event->unit);
}

static void write_header(struct dump *dump) {
    const struct profile *profile = dump->profile;
    struct text header = {0};
    text_add(&header, "# callgrind format\nversion: 1\ncreator: prowl " PROWL_VERSION "\ncmd: ");
    const struct recording *first = profile->recordings.items;
    visible_add(&header, strings_span(&profile->strings, first->command ? first->command : first->path),
                CHARSET_UTF8);
    if (!dump->columns.items[0].costs->counts_calls)
        text_add(&header, "\ndesc: Calls: not counted; each is written as 1");
    VEC_EACH (const struct column_source, column, &dump->columns)
        add_unit_line(&header, column->costs->event);
    text_add(&header, "\npositions: line\nevents:");
    VEC_EACH (const struct column_source, column, &dump->columns)
        add_event_name(&header, column->costs->event);
    fprintf(dump->out, "%s\n", header.data);
    text_free(&header);
    write_totals(dump, "summary:");
}

void write_callgrind(FILE *out, const struct result *result, const struct query *query,
                     const struct report_request *request) {
    (void)query, (void)request;
    const struct profile *profile = result->profile;
    struct dump dump = {out, profile, .files_named = NEW_ARRAY(bool, strings_count(&profile->strings)),
                        .objects_named = NEW_ARRAY(bool, strings_count(&profile->strings)),
                        .functions_named = NEW_ARRAY(bool, profile->functions.count)};
    dump.graphs = graph_index_new(profile, &result->costs[SIDE_CURRENT]->parts);
    add_column(&dump, result, result->selection.event);
    for (uint32_t event = 0; event < profile->events.list.count; event++)
        if (event != result->selection.event && !profile->events.list.items[event].formula)
            add_column(&dump, result, event);
    write_header(&dump);
    for (uint32_t function = 0; function < profile->functions.count && !ferror(out); function++)
        write_block(&dump, function);
    write_totals(&dump, "\ntotals:");

    VEC_EACH (struct column_source, column, &dump.columns) {
        place_index_free(column->sums);
        costs_free(column->costs);
    }
    VEC_FREE(&dump.columns);
    graph_index_free(dump.graphs);
    VEC_FREE(&dump.entries);
    VEC_FREE(&dump.costs);
    text_free(&dump.name);
    free(dump.files_named);
    free(dump.objects_named);
    free(dump.functions_named);
}
