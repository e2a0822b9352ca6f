// Reads a .qtd file on all cores. It is one long list of items, the types and then the events, so a piece
// that starts at an item becomes a document once the tags around the list are put before it. The same
// trick gets past bad XML, where a parser stops for good.
#include "prowl/read/pieces.h"
#include "prowl/read/qml/formats.h"
#include "prowl/read/qml/qtd_elements.h"

#include <inttypes.h>

struct qtd {
    struct qml_trace trace;
    struct id_map indexes; // numbers the file's type indexes as the trace does its types
    uint64_t lines;
    uint64_t surplus_line, surplus_events; // after the end of the trace
    bool ended;
};

struct worker {
    struct qtd *qtd;
    struct qtd_elements elements;
};

// The tags that are open around the item at the start of `text`; empty if there is no item.
static const char *opening_of(struct span text) {
    if (span_starts_with(text, "<range "))
        return "<trace><profilerDataModel>";
    return span_starts_with(text, "<event ") ? "<trace><eventData>" : "";
}

// The text from its first item on.
static struct span next_item(struct span text) {
    while (text.length && !(text.data[0] == '<' && opening_of(text)[0]))
        text = span_from(text, 1);
    return text;
}

static size_t cut_before_item(struct span lines) {
    for (const char *end; (end = span_find_last(lines, '\n'));) {
        if (opening_of(span_trim_start(span_between(end, span_end(lines))))[0])
            return (size_t)(end + 1 - lines.data);
        lines = span_between(lines.data, end);
    }
    return 0;
}

static void count_surplus(struct qtd *qtd, struct span text, uint64_t line) {
    if (!qtd->surplus_line && span_trim(text).length)
        qtd->surplus_line = line;
    for (const char *event; (event = span_find(text, "<range ")); text = span_after(text, event))
        qtd->surplus_events++;
}

// Returns what is left of the segment after a fault.
static struct span parse_segment(struct qtd_elements *elements, struct span segment, bool ends_file) {
    enum XML_Error error = qtd_elements_parse(elements, opening_of(segment), segment);
    struct span nothing = span_from(segment, segment.length);
    bool inside_token = error == XML_ERROR_UNCLOSED_TOKEN || error == XML_ERROR_PARTIAL_CHAR;
    // expat's "no elements" means that some are still open.
    if (error == XML_ERROR_NONE || error == XML_ERROR_NO_ELEMENTS || error == XML_ERROR_ABORTED ||
        (inside_token && ends_file && !elements->ended))
        return nothing;
    const char *fault = qtd_elements_position(elements);
    uint64_t line = line_counter_at(&elements->lines, fault);
    if (elements->ended) {
        elements->surplus = fault;
        elements->surplus_line = line;
        return nothing;
    }
    reader_warn(elements->reader, line,
                "bad XML: %s; skipped to the next event, so costs near it may be wrong",
                XML_ErrorString(error));
    struct span rest = span_between(fault, span_end(segment));
    // A fault at a tag's start is that tag's, unless the one before it lacked its end.
    if (error != XML_ERROR_INVALID_TOKEN)
        span_skip(&rest, "<");
    return next_item(rest);
}

static void parse(void *context, struct piece *piece) {
    struct qtd_elements *elements = &((struct worker *)context)->elements;
    qtd_elements_begin(elements, &piece->reader, piece->text.data);
    // Nothing may come before an XML declaration.
    struct span rest =
        span_trim_start((struct span){piece->text.data, piece->text.length - piece->unterminated});
    rest = parse_segment(elements, rest, piece->last);
    // After a fault, one item at a time: expat copies all that it is given, however soon it stops.
    while (rest.length && !elements->ended && !piece->reader.refused) {
        struct span item = span_between(rest.data, next_item(span_from(rest, 1)).data);
        rest = span_from(rest, item.length);
        parse_segment(elements, item, piece->last && !rest.length);
    }
    piece->line_count = line_counter_at(&elements->lines, span_end(piece->text)) - 1;
}

static string_id adopt(struct worker *worker, string_id id) {
    return id ? profile_intern(worker->qtd->trace.profile, strings_span(&worker->elements.strings, id)) : 0;
}

static void merge_type(struct worker *worker, struct qtd_type *declared) {
    struct qtd *qtd = worker->qtd;
    declared->type.url = adopt(worker, declared->type.url);
    declared->type.details = adopt(worker, declared->type.details);
    if (id_map_intern(&qtd->indexes, (uint64_t)declared->index) == qtd->trace.types.count)
        qml_add_type(&qtd->trace, declared->type);
    else
        reader_warn(qtd->trace.reader, qtd->lines + declared->line,
                    "event type %" PRId64 " is declared again; kept the first", declared->index);
}

static bool add_event(struct qml_trace *trace, const struct qtd_event *event) {
    const struct qml_instant *instant = &event->instant;
    if (!qml_is_range(trace->types.items[instant->type].kind))
        return qml_add_instant(trace, instant);
    int64_t end;
    return !__builtin_add_overflow(instant->time, event->duration, &end) &&
           qml_add_range(trace, instant->type, instant->time, end);
}

static void merge_event(struct worker *worker, struct qtd_event *event) {
    struct qtd *qtd = worker->qtd;
    event->instant.text = adopt(worker, event->instant.text);
    event->instant.type = id_map_find(&qtd->indexes, (uint64_t)event->index);
    if (event->instant.type == NO_ID)
        reader_warn(qtd->trace.reader, qtd->lines + event->line,
                    "event type %" PRId64 " is not declared; skipped the event", event->index);
    else if (!add_event(&qtd->trace, event))
        reader_warn(qtd->trace.reader, qtd->lines + event->line, "a time is out of range; skipped the event");
}

static void merge(void *context, struct piece *piece) {
    struct worker *worker = context;
    struct qtd *qtd = worker->qtd;
    if (qtd->ended) {
        count_surplus(qtd, piece->text, qtd->lines + 1);
        return;
    }
    qml_set_extent(&qtd->trace, worker->elements.start, worker->elements.end);
    VEC_EACH (struct qtd_type, declared, &worker->elements.types)
        merge_type(worker, declared);
    VEC_EACH (struct qtd_event, event, &worker->elements.events)
        merge_event(worker, event);
    if (worker->elements.surplus_line)
        count_surplus(qtd, span_between(worker->elements.surplus, span_end(piece->text)),
                      qtd->lines + worker->elements.surplus_line);
    qtd->lines += piece->line_count;
    qtd->ended = worker->elements.ended;
}

static void *new_worker(void *qtd) {
    struct worker *worker = NEW(struct worker);
    worker->qtd = qtd;
    return worker;
}

static void free_worker(void *worker) {
    qtd_elements_free(&((struct worker *)worker)->elements);
    free(worker);
}

static void read_qtd(struct reader *reader) {
    static const struct piece_format format = {cut_before_item, new_worker, parse, merge, free_worker};
    struct qtd qtd = {0};
    qml_trace_init(&qtd.trace, reader);
    pieces_read(reader, &format, &qtd);
    qtd.trace.cut = !qtd.ended;
    if (qtd.trace.cut && !reader->refused)
        reader_warn(reader, qtd.lines, "the trace is cut short; kept the events that are whole");
    if (qtd.surplus_line)
        reader_warn(reader, qtd.surplus_line,
                    "there is more after the end of the trace; left out its %" PRIu64
                    " events: keep each trace in a file of its own",
                    qtd.surplus_events);
    id_map_free(&qtd.indexes);
    qml_trace_finish(&qtd.trace);
}

static bool recognise_qtd(struct span head) {
    head = span_trim_start(head);
    bool is_xml =
        span_starts_with(head, "<?xml") || span_starts_with(head, "<!--") || span_starts_with(head, "<trace");
    return is_xml && span_find(head, "<trace") &&
           (span_find(head, "traceStart") || span_find(head, "<eventData"));
}

const struct format qtd_format = {"qtd", .recognise = recognise_qtd, .read = read_qtd};
