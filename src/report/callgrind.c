// Writes the selected costs, of any format, as one Callgrind dump with lines and calls.
#include "prowl/base/jobs.h"
#include "prowl/base/limits.h"
#include "prowl/model/costs/compute.h"
#include "prowl/model/costs/graph_lines.h"
#include "prowl/report/writers.h"

struct dump {
    const struct profile *profile;
    VEC(struct costs *) columns; // an event each, the shown one first
    bool *files_named, *objects_named, *functions_named;
    struct text text; // not written yet
};

enum { NUMBER_BYTES = sizeof " -9223372036854775808" };

// Writes backwards from `end`, and returns the start. There are millions, and printf would take longer than
// all the rest.
static char *put_number(char *end, int64_t number) {
    uint64_t size = number < 0 ? -(uint64_t)number : (uint64_t)number;
    do
        *--end = (char)('0' + size % 10);
    while (size /= 10);
    if (number < 0)
        *--end = '-';
    return end;
}

static void add_number(struct text *text, const char *before, int64_t number) {
    char digits[NUMBER_BYTES], *end = digits + sizeof digits;
    text_add(text, before);
    text_add_span(text, span_between(put_number(end, number), end));
}

static void add_costs(struct text *text, const int64_t *costs, size_t count) {
    char digits[LIMIT_EVENTS * NUMBER_BYTES], *end = digits + sizeof digits, *at = end;
    while (count) {
        at = put_number(at, costs[--count]);
        *--at = ' ';
    }
    text_add_span(text, span_between(at, end));
}

// Ends before the newline. Returns whether the name was written out.
static bool add_name(struct dump *dump, const char *key, uint32_t id, bool *named, const char *name) {
    add_number(&dump->text, key, id + 1);
    text_add(&dump->text, named[id] ? ")" : ") ");
    if (named[id])
        return false;
    visible_add(&dump->text, span_of(name[0] ? name : "???"), CHARSET_UTF8);
    return named[id] = true;
}

static void add_file(struct dump *dump, const char *key, string_id file) {
    add_name(dump, key, file, dump->files_named, profile_string(dump->profile, file));
}

static void add_function(struct dump *dump, uint32_t id, bool called) {
    const struct function *function = &dump->profile->functions.items[id];
    add_name(dump, called ? "\ncob=(" : "\n\nob=(", function->object, dump->objects_named,
             profile_string(dump->profile, function->object));
    add_file(dump, called ? "\ncfi=(" : "\nfl=(", function->file);
    bool written_out = add_name(dump, called ? "\ncfn=(" : "\nfn=(", id, dump->functions_named,
                                costs_function_name(dump->columns.items[0], id));
    // Callgrind's identity has no line, and namesakes in one file would merge.
    if (written_out && function->line && function->kind == FUNCTION_PLAIN)
        text_addf(&dump->text, " (%u:%u)", function->line, function->column);
}

static void add_block(struct dump *dump, uint32_t function, const graph_line_vec *lines) {
    if (lines->count)
        add_function(dump, function, false);
    string_id file = dump->profile->functions.items[function].file;
    VEC_EACH (const struct graph_line, line, lines) {
        if (line->file != file)
            add_file(dump, "\nfi=(", file = line->file);
        if (line->callee != NO_ID) {
            add_function(dump, line->callee, true);
            // callgrind_annotate takes the cost after a count of 0 for self cost.
            add_number(&dump->text, "\ncalls=", MAX(line->calls, 1));
            text_add(&dump->text, " 0");
        }
        add_number(&dump->text, "\n", line->line);
        add_costs(&dump->text, line->costs, dump->columns.count);
    }
}

static void add_totals(struct dump *dump, const char *key) {
    text_add(&dump->text, key);
    for (size_t column = 0; column < dump->columns.count; column++)
        add_number(&dump->text, " ", dump->columns.items[column]->total);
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

static void add_header(struct dump *dump) {
    const struct profile *profile = dump->profile;
    struct text *header = &dump->text;
    text_add(header, "# callgrind format\nversion: 1\ncreator: prowl " PROWL_VERSION "\ncmd: ");
    const struct recording *first = profile->recordings.items;
    visible_add(header, strings_span(&profile->strings, first->command ? first->command : first->path),
                CHARSET_UTF8);
    if (!dump->columns.items[0]->counts_calls)
        text_add(header, "\ndesc: Calls: not counted; each is written as 1");
    for (size_t column = 0; column < dump->columns.count; column++)
        add_unit_line(header, dump->columns.items[column]->event);
    text_add(header, "\npositions: line\nevents:");
    for (size_t column = 0; column < dump->columns.count; column++)
        add_event_name(header, dump->columns.items[column]->event);
    add_totals(dump, "\nsummary:");
}

static void flush(struct dump *dump, FILE *out) {
    fwrite(dump->text.data, 1, dump->text.length, out);
    text_clear(&dump->text);
}

void write_callgrind(FILE *out, const struct result *result, const struct query *query,
                     const struct report_request *request) {
    (void)query, (void)request;
    const struct profile *profile = result->profile;
    // Only self costs and calls are written, and cycles change neither.
    struct selection without_cycles = result->selection;
    without_cycles.cycles = false;
    const struct selection *selection = &without_cycles;
    struct dump dump = {profile, .files_named = NEW_ARRAY(bool, strings_count(&profile->strings)),
                        .objects_named = NEW_ARRAY(bool, strings_count(&profile->strings)),
                        .functions_named = NEW_ARRAY(bool, profile->functions.count)};
    VEC_PUSH(&dump.columns, costs_compute(selection, selection->event, PROFILE_OWN));
    for (uint32_t event = 0; event < profile->events.list.count && !job_cancelled(); event++)
        if (event != selection->event && !profile->events.list.items[event].formula)
            VEC_PUSH(&dump.columns, costs_compute(selection, event, PROFILE_OWN));
    struct graph_lines *lines = graph_lines_new(dump.columns.items, dump.columns.count);
    add_header(&dump);
    job_progress()->total = profile->functions.count;
    for (uint32_t function = 0; function < profile->functions.count && !ferror(out) && !job_cancelled();
         function++) {
        add_block(&dump, function, graph_lines_of(lines, function));
        flush(&dump, out);
        job_progress()->done = function + 1;
    }
    add_totals(&dump, "\n\ntotals:");
    text_add(&dump.text, "\n");
    flush(&dump, out);

    graph_lines_free(lines);
    for (size_t column = 0; column < dump.columns.count; column++)
        costs_free(dump.columns.items[column]);
    VEC_FREE(&dump.columns);
    text_free(&dump.text);
    free(dump.files_named);
    free(dump.objects_named);
    free(dump.functions_named);
}
