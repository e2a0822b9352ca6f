#include "prowl/read/sched/ftrace.h"

#include "prowl/base/limits.h"
#include "prowl/read/lines.h"
#include "prowl/read/sched/log.h"

#include <inttypes.h>

// The CPU field begins within this many bytes; a file's first event within this many lines that are not
// comments.
enum { TASK_COLUMN_BYTES = 200, PREAMBLE_LINES = 8 };

static struct span take_last_digits(struct span *rest) {
    const char *end = span_end(*rest);
    while (rest->length && is_digit(rest->data[rest->length - 1]))
        rest->length--;
    return span_between(span_end(*rest), end);
}

// COMM-TID or COMM-TID (TGID), read from the right since COMM may hold anything.
static bool parse_task(struct span task, struct sched_line *line) {
    task = span_trim(task);
    line->pid = -1;
    if (span_ends_with(task, ")")) {
        const char *open = span_find_last(task, '(');
        if (!open)
            return false;
        if (!span_to_integer(span_trim(span_between(open + 1, span_end(task) - 1)), &line->pid))
            line->pid = -1;
        task = span_trim_end(span_between(task.data, open));
    }
    if (!span_to_integer(take_last_digits(&task), &line->tid) || !span_ends_with(task, "-"))
        return false;
    line->comm = (struct span){task.data, task.length - 1};
    return true;
}

// Seconds with a fraction. A clock that counts cycles or events prints none, and is no use here.
static bool parse_time(struct span word, int64_t *time) {
    return span_find(word, ".") && is_digit(word.data[0]) && span_take_scaled(&word, 9, time) &&
           span_is(word, ":") && *time <= LIMIT_TIME;
}

// CPU] FLAGS SECONDS: EVENT: PAYLOAD, with or without FLAGS.
static bool parse_after_bracket(struct span rest, struct sched_line *line) {
    if (!span_take_integer(&rest, &line->cpu) || line->cpu < 0 || !span_skip(&rest, "]"))
        return false;
    struct span word = span_take_word(&rest);
    if (!parse_time(word, &line->time)) {
        // The third flag tells of a hard or soft interrupt, or an NMI.
        line->in_interrupt = word.length > 2 && word.data[2] && strchr("hHszZ", word.data[2]);
        if (!parse_time(span_take_word(&rest), &line->time))
            return false;
    }
    line->event = span_take_word(&rest);
    span_drop_suffix(&line->event, ":");
    line->payload = rest;
    return true;
}

static bool parse_event(struct span text, struct sched_line *line) {
    text = span_trim_start(text);
    for (size_t at = 0; at < MIN(text.length, TASK_COLUMN_BYTES); at++)
        if (text.data[at] == '[' && parse_task((struct span){text.data, at}, line) &&
            parse_after_bracket(span_from(text, at + 1), line))
            return true;
    return false;
}

bool ftrace_begins_with(struct span line) {
    struct sched_line event;
    // perf prints an exiting task as ":-1 -1" or ":-1 -1/-1", which would pass for COMM-TID.
    return span_starts_with(span_trim_start(line), "# tracer:") ||
           (parse_event(line, &event) && !span_ends_with(event.comm, " ") &&
            !span_ends_with(event.comm, " -1/"));
}

// What the tools print before the events, and the stacks that may follow one.
static bool is_filler(struct span line) {
    static const char *const starts[] = {"#", "=> ", "cpus=", "version = ", "TRACE:", "capturing trace"};
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        if (span_starts_with(line, starts[i]))
            return true;
    return !line.length || (span_starts_with(line, "CPU ") && span_ends_with(line, " is empty"));
}

static void check_buffer_counts(struct reader *reader, struct span counts, uint64_t number) {
    int64_t kept, written;
    if (span_take_integer(&counts, &kept) && span_skip(&counts, "/") &&
        span_take_integer(&counts, &written) && kept >= 0 && written > kept)
        reader_warn(reader, number,
                    "the kernel overwrote the oldest %" PRId64 " events; record with a larger buffer",
                    written - kept);
}

static void add_event(struct sched *sched, const struct sched_line *event) {
    if (!sched_add(sched, event) && !sched->other_events++)
        text_add_span(&sched->first_other_event, event->event);
}

void ftrace_add_line(struct sched *sched, struct span line, uint64_t number) {
    struct reader *reader = sched->trace.reader;
    struct sched_line event = {.number = number};
    bool is_comment = span_starts_with(line, "#");
    line = span_trim(line);
    if (!is_comment && parse_event(line, &event))
        add_event(sched, &event);
    else if (span_skip(&line, "# entries-in-buffer/entries-written: "))
        check_buffer_counts(reader, line, number);
    else if (span_starts_with(line, "CPU:") && span_find(line, "EVENTS"))
        reader_warn(reader, number, "the kernel lost events here; record with a larger buffer");
    else if (!is_filler(line))
        reader_warn(reader, number, "not a trace event: \"%.*s\"; skipped it", SPAN_QUOTE(line));
}

void ftrace_add_text(struct sched *sched, struct span text) {
    while (text.length)
        ftrace_add_line(sched, span_take_line(&text), 0);
}

void ftrace_finish(struct sched *sched) {
    struct reader *reader = sched->trace.reader;
    struct extent extent = sched_extent(sched);
    if (extent.known && !sched->events.count)
        reader_warn(reader, 0,
                    "has no scheduler, power or marker events; enable sched_switch and sched_waking");
    sched_finish(sched, extent.end);
    profile_set_clock(reader->profile, extent.origin, extent.end);
}

static void read_text(struct reader *reader) {
    struct sched *sched = sched_new(reader);
    struct lines lines = {.reader = reader};
    for (struct span line; lines_next(&lines, &line);) {
        if (lines.unterminated && span_trim(line).length)
            reader_warn(reader, lines.number, "the last line has no newline; the file may be cut");
        ftrace_add_line(sched, line, lines.number);
    }
    lines_free(&lines);
    ftrace_finish(sched);
}

// `atrace -z` prints "TRACE:" and then a zlib stream. Returns where that starts, or 0.
static size_t packed_start(struct span head) {
    struct span rest = head;
    for (int line = 0; line < PREAMBLE_LINES && rest.length; line++)
        if (span_ends_with(span_trim(span_take_line(&rest)), "TRACE:"))
            return span_starts_with(rest, "\x78\x9c") ? head.length - rest.length : 0;
    return 0;
}

// A terminal between the device and the file puts a CR before every LF, even in the stream, and Windows
// adds a second. The line before the stream shows how many. Returns the new length.
static size_t undo_line_ends(char *bytes, size_t start, size_t length) {
    size_t added = 0, kept = start;
    while (bytes[start - 2 - added] == '\r')
        added++;
    for (size_t i = start, returns = 0; i < length; i++) {
        if (bytes[i] == '\n')
            kept -= MIN(added, returns);
        returns = bytes[i] == '\r' ? returns + 1 : 0;
        bytes[kept++] = bytes[i];
    }
    return kept;
}

static void read_ftrace(struct reader *reader) {
    struct input *stored = reader->input;
    size_t start = packed_start(input_head(stored));
    if (!start) {
        read_text(reader);
        return;
    }
    byte_vec bytes = {0};
    input_read_up_to(stored, &bytes, SIZE_MAX);
    struct span packed = {bytes.items + start, undo_line_ends(bytes.items, start, bytes.count) - start};
    reader->input = input_from_memory(packed, reader->name, reader->diagnostics);
    read_text(reader);
    input_close(reader->input);
    reader->input = stored;
    VEC_FREE(&bytes);
}

static bool recognise(struct span head) {
    if (packed_start(head))
        return true;
    if (lines_end_in_cr(head))
        return false;
    for (int others = 0; head.length && others < PREAMBLE_LINES;) {
        struct span line = span_take_line(&head);
        if (ftrace_begins_with(line))
            return true;
        others += !is_filler(span_trim(line));
    }
    return false;
}

const struct format ftrace_format = {"ftrace", .recognise = recognise, .read = read_ftrace};
