// Feeds a .qtd file to expat. XML parsers stop at the first fault, so after one a new parse begins at the
// next item, behind a made-up opening of the document.
#include "prowl/base/fatal.h"
#include "prowl/base/limits.h"
#include "prowl/read/qml/formats.h"
#include "prowl/read/qml/qtd_elements.h"

enum { CHUNK_BYTES = 64 << 10, MOST_FAULTS = 100 };

struct feeder {
    struct qtd qtd;
    int64_t fed, parsed; // bytes, since the parse began
    unsigned faults;
    bool skipping; // to the next item
};

static uint64_t count_lines(struct span text) {
    uint64_t count = 0;
    for (size_t i = 0; i < text.length; i++)
        count += text.data[i] == '\n';
    return count;
}

static bool feed(struct feeder *feeder, struct span bytes, bool last) {
    feeder->fed += (int64_t)bytes.length;
    bool fine = XML_Parse(feeder->qtd.parser, bytes.data, (int)bytes.length, last) == XML_STATUS_OK;
    if (XML_GetErrorCode(feeder->qtd.parser) == XML_ERROR_NO_MEMORY)
        fatal("out of memory");
    int64_t index = XML_GetCurrentByteIndex(feeder->qtd.parser);
    feeder->parsed = MAX(feeder->parsed, index);
    return fine;
}

// Drops what comes before the next item, and begins a new parse if there is one.
static void resume(struct feeder *feeder, struct span *rest) {
    const char *range = span_find(*rest, "<range ");
    const char *type = span_find(span_between(rest->data, range ? range : span_end(*rest)), "<event ");
    const char *item = type ? type : range;
    struct span skipped = span_between(rest->data, item ? item : span_end(*rest));
    feeder->qtd.lines_before += count_lines(skipped);
    *rest = span_from(*rest, skipped.length);
    if (!item)
        return;
    XML_ParserReset(feeder->qtd.parser, NULL);
    qtd_attach(&feeder->qtd);
    feeder->fed = feeder->parsed = 0;
    feeder->skipping = false;
    feed(feeder, type ? SPAN("<trace><eventData>") : SPAN("<trace><profilerDataModel>"), false);
}

// Whether it is worth reading on.
static bool report_fault(struct feeder *feeder) {
    struct qtd *qtd = &feeder->qtd;
    struct reader *reader = qtd->trace.reader;
    if (reader->refused)
        return false;
    if (qtd->ended) {
        reader_warn(reader, qtd_line(qtd), "there is more after the end of the trace; ignored it");
        return false;
    }
    reader_warn(reader, qtd_line(qtd),
                "bad XML: %s; skipped to the next event, so costs near it may be wrong",
                XML_ErrorString(XML_GetErrorCode(qtd->parser)));
    if (++feeder->faults == MOST_FAULTS)
        reader_warn(reader, qtd_line(qtd), "the XML has %d faults; ignored the rest of the file",
                    MOST_FAULTS);
    return feeder->faults < MOST_FAULTS;
}

static bool read_chunk(struct feeder *feeder, struct span rest) {
    while (rest.length) {
        if (feeder->skipping) {
            resume(feeder, &rest);
            continue;
        }
        int64_t chunk_start = feeder->fed;
        if (feed(feeder, rest, false))
            break;
        if (!report_fault(feeder))
            return false;
        size_t fault = (size_t)CLAMP(feeder->parsed - chunk_start, 0, (int64_t)rest.length);
        rest = span_from(rest, fault);
        // A fault at a tag's start is that tag's, unless the one before it lacked its end.
        if (XML_GetErrorCode(feeder->qtd.parser) != XML_ERROR_INVALID_TOKEN)
            span_skip(&rest, "<");
        feeder->qtd.lines_before = qtd_line(&feeder->qtd) - 1;
        feeder->skipping = true;
    }
    return true;
}

// False if it stopped before the end of the input.
static bool read_chunks(struct feeder *feeder) {
    struct reader *reader = feeder->qtd.trace.reader;
    VEC(char) buffer = {0};
    bool going = true;
    for (bool first = true; going; first = false) {
        // expat scans an unfinished tag again with each chunk, so chunks grow with it.
        size_t unfinished = feeder->skipping ? 0 : (size_t)(feeder->fed - feeder->parsed);
        if (unfinished > LIMIT_LINE_BYTES) {
            going = reader_refuse(reader, qtd_line(&feeder->qtd),
                                  "has a tag of over %zu MB, which is the limit", LIMIT_LINE_BYTES >> 20);
            break;
        }
        size_t size = CLAMP(unfinished, CHUNK_BYTES, LIMIT_LINE_BYTES / 4);
        VEC_RESERVE(&buffer, size);
        struct span chunk = {buffer.items, input_read(reader->input, buffer.items, size)};
        if (!chunk.length)
            break;
        if (first) {
            // Nothing may come before an XML declaration.
            chunk = span_trim_start(chunk);
            feeder->qtd.lines_before = count_lines(span_between(buffer.items, chunk.data));
        }
        going = read_chunk(feeder, chunk);
    }
    VEC_FREE(&buffer);
    return going;
}

static void read_qtd(struct reader *reader) {
    struct feeder feeder = {.qtd.parser = XML_ParserCreate(NULL)};
    struct qtd *qtd = &feeder.qtd;
    if (!qtd->parser)
        fatal("out of memory");
    qml_trace_init(&qtd->trace, reader);
    qtd_attach(qtd);
    if (read_chunks(&feeder) && !feeder.skipping && !feed(&feeder, SPAN(""), true) && !qtd->ended)
        reader_warn(reader, qtd_line(qtd), "the trace is cut short; kept the events that are whole");
    qtd->trace.cut = !qtd->ended;
    XML_ParserFree(qtd->parser);
    id_map_free(&qtd->indexes);
    text_free(&qtd->content);
    qml_trace_finish(&qtd->trace);
}

static bool recognise_qtd(struct span head) {
    head = span_trim_start(head);
    bool is_xml =
        span_starts_with(head, "<?xml") || span_starts_with(head, "<!--") || span_starts_with(head, "<trace");
    return is_xml && span_find(head, "<trace") &&
           (span_find(head, "traceStart") || span_find(head, "<eventData"));
}

const struct format qtd_format = {"qtd", recognise_qtd, read_qtd};
