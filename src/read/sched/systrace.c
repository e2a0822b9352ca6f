// systrace's HTML: a viewer's code, then blocks of data, of which one is the kernel's trace text.
#include "prowl/read/lines.h"
#include "prowl/read/sched/ftrace.h"

#include <inttypes.h>
#include <strings.h>

#define SCRIPT_OPENING "<script class=\"trace-data\""
#define STRING_OPENING "var linuxPerfData = \""

enum block { BLOCK_NONE, BLOCK_SCRIPT, BLOCK_STRING };

struct systrace {
    struct sched *sched;
    enum block block;
    bool is_trace; // the block has shown itself to be trace text, not a process list or JSON
    uint64_t json_events, json_line; // in the other blocks; the line of the first
};

// The viewer's code mentions the openings too, but not at the start of a line.
static enum block take_opening(struct span *line) {
    *line = span_trim_start(*line);
    if (span_skip(line, SCRIPT_OPENING)) {
        span_take_until(line, '>');
        return BLOCK_SCRIPT;
    }
    return span_skip(line, STRING_OPENING) ? BLOCK_STRING : BLOCK_NONE;
}

// Cuts the line down to its data. True if the block ends with it.
static bool unwrap(enum block block, struct span *line) {
    *line = span_trim_end(*line);
    if (block == BLOCK_SCRIPT) {
        const char *end = span_find(*line, "</script>");
        if (end)
            *line = span_between(line->data, end);
        return end != NULL;
    }
    bool ends =
        !span_drop_suffix(line, "\\") && (span_drop_suffix(line, "\";") || span_drop_suffix(line, "\""));
    span_drop_suffix(line, "\\n");
    return ends;
}

// Tracing agents, such as Chrome's, add blocks of trace-event JSON.
static void count_json_events(struct systrace *systrace, struct span line, uint64_t number) {
    for (const char *key; (key = span_find(line, "\"ph\"")); line = span_after(line, key))
        if (!systrace->json_events++)
            systrace->json_line = number;
}

static void read_line(struct systrace *systrace, struct span line, uint64_t number) {
    if (systrace->block == BLOCK_NONE) {
        systrace->block = take_opening(&line);
        systrace->is_trace = false;
    }
    if (systrace->block == BLOCK_NONE)
        return;
    if (unwrap(systrace->block, &line))
        systrace->block = BLOCK_NONE;
    systrace->is_trace = systrace->is_trace || ftrace_begins_with(line);
    if (systrace->is_trace)
        ftrace_add_line(systrace->sched, line, number);
    else
        count_json_events(systrace, line, number);
}

static void read_systrace(struct reader *reader) {
    struct systrace systrace = {.sched = sched_new(reader)};
    struct lines lines = {.reader = reader};
    for (struct span line; lines_next(&lines, &line);)
        read_line(&systrace, line, lines.number);
    if (systrace.block != BLOCK_NONE && !reader->refused)
        reader_warn(reader, lines.number,
                    "the trace data is never closed, so the file is cut; kept what was whole");
    if (systrace.json_events)
        reader_note(reader,
                    "left out %" PRIu64 " of the events, which are JSON, from line %" PRIu64
                    " on; save that block as a file of its own to open it",
                    systrace.json_events, systrace.json_line);
    lines_free(&lines);
    ftrace_finish(systrace.sched);
}

static bool is_html(struct span head) {
    static const char *const starts[] = {"<!doctype html", "<html", "<!--", "<script"};
    head = span_trim_start(head);
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (head.length >= strlen(starts[i]) && strncasecmp(head.data, starts[i], strlen(starts[i])) == 0)
            return true;
    return false;
}

// The viewer may push the data far past the head, and then only the title tells.
static bool recognise(struct span head) {
    return is_html(head) && !lines_end_in_cr(head) &&
           (span_find(head, "Android System Trace") || span_find(head, "trace-data") ||
            span_find(head, "linuxPerfData"));
}

const struct format systrace_format = {"systrace", .recognise = recognise, .read = read_systrace};
