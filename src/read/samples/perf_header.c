#include "prowl/read/samples/perf_header.h"

#include "prowl/read/samples/perf_line.h"
#include "prowl/read/samples/sampling.h"

// The columns that perf pads these to.
enum { THREAD_WIDTH = 5, PERIOD_WIDTH = 10 };
// Messages from perf's standard error, which `2>&1` puts first.
enum { MOST_LINES_BEFORE_SAMPLES = 20 };
enum { SAMPLES_FOR_LAYOUT = 100 };

#define RECORD_PREFIX "PERF_RECORD_"
// `perf record --off-cpu` stamps its sums from 2^64 - 2^32 ns on.
#define OFF_CPU_SECONDS INT64_C(18446744069)
#define NANOSECONDS INT64_C(1000000000)

static bool to_count(struct span word, int64_t *value) {
    return word.length && is_digit(word.data[0]) && span_to_integer(word, value);
}

static bool consists_of(struct span word, const char *characters) {
    for (size_t i = 0; i < word.length; i++)
        if (!word.data[i] || !strchr(characters, word.data[i]))
            return false;
    return word.length;
}

// Consumes the last word, and tells its width with the blanks before it.
static struct span take_last_column(struct span *text, size_t *width) {
    struct span word = span_take_last_word(text);
    *text = span_trim_end(*text);
    *width = (size_t)(span_end(word) - span_end(*text));
    return word;
}

// COMM [[PID/]TID] [[CPU]]. False if it is all COMM.
static bool parse_ids(struct span text, struct perf_layout layout, struct perf_header *header) {
    header->pid = header->tid = header->cpu = -1;
    struct span before = text;
    size_t width;
    struct span word = take_last_column(&before, &width);
    bool has_cpu =
        span_skip(&word, "[") && span_drop_suffix(&word, "]") && span_to_integer(word, &header->cpu);
    if (has_cpu)
        text = before;
    before = text;
    word = take_last_column(&before, &width);
    int64_t pid = -1, tid;
    bool found = span_take_integer(&word, &tid);
    if (found && span_skip(&word, "/")) {
        pid = tid;
        found = span_take_integer(&word, &tid);
    }
    header->has_thread = found && !word.length && (width >= THREAD_WIDTH || !layout.lacks_threads);
    if (header->has_thread) {
        header->pid = pid;
        header->tid = tid;
    }
    header->command = span_trim(header->has_thread ? before : text);
    return header->has_thread || has_cpu;
}

// All before the time.
static void parse_thread(struct span text, struct perf_layout layout, struct perf_header *header) {
    if (parse_ids(text, layout, header))
        return;
    struct span before = text, clock = span_take_last_word(&before), date = span_take_last_word(&before);
    if (date.length == strlen("2000-01-01") && consists_of(date, "0123456789-") &&
        consists_of(clock, "0123456789:.,"))
        text = before;
    before = text;
    bool may_be_misc = consists_of(span_take_last_word(&before), "KUHGgMESp");
    if (!may_be_misc || !parse_ids(before, layout, header))
        parse_ids(text, layout, header);
}

// Consumes the digits at the end, if they are few enough to be a number.
static size_t take_last_digits(struct span *text, int64_t *value) {
    size_t count = 0;
    *value = 0;
    for (int64_t unit = 1; text->length && is_digit(text->data[text->length - 1]) && count < 18; unit *= 10) {
        *value += unit * (text->data[--text->length] - '0');
        count++;
    }
    return count;
}

// Consumes a last word SECONDS.FRACTION, whose point is a comma in some locales.
static bool take_last_time(struct span *text, int64_t *time) {
    int64_t seconds, fraction;
    size_t digits = take_last_digits(text, &fraction);
    if (!digits || !(span_drop_suffix(text, ".") || span_drop_suffix(text, ",")) ||
        !take_last_digits(text, &seconds) || (text->length && !is_blank(text->data[text->length - 1])))
        return false;
    for (; digits < 9; digits++)
        fraction *= 10;
    for (; digits > 9; digits--)
        fraction /= 10;
    bool fits = seconds < LIMIT_TIME / NANOSECONDS;
    *time = fits ? seconds * NANOSECONDS + fraction : SAMPLE_NO_TIME;
    return fits || seconds >= OFF_CPU_SECONDS;
}

static void parse_event(struct span text, struct perf_header *header) {
    struct span rest = text, word = span_take_word(&rest);
    header->is_record = span_starts_with(word, RECORD_PREFIX);
    if (!header->is_record && span_drop_suffix(&word, ":")) {
        header->event = word;
        text = rest;
    }
    header->rest = span_trim(text);
    if (!header->rest.length || header->is_record)
        return;
    header->frame = perf_frame_find(text);
    // The columns are lost if the text was reflowed or written by another tool.
    struct perf_frame frame;
    struct span whole = perf_drop_trailer(header->rest);
    if (!header->frame.length && perf_frame_parse(whole, &frame) &&
        (frame.has_object || (frame.symbol.length && frame.symbol.data[0] != '|' && !span_find(whole, " |"))))
        header->frame = whole;
}

// False if the period is out of range.
static bool parse_after_time(struct span text, struct perf_header *header) {
    struct span rest = text, word = span_take_word(&rest), after = rest, next = span_take_word(&after);
    // Without an event's name, only its width tells a period from an address of decimal digits.
    bool has_event = span_ends_with(next, ":");
    bool may_be_period = has_event || text.length - rest.length < PERF_ADDRESS_WIDTH;
    bool has_period = may_be_period && to_count(word, &header->period);
    parse_event(has_period ? rest : text, header);
    return has_period || !has_event || !consists_of(word, "0123456789");
}

// The time is the first that follows a thread, else the first. Sets `after` to what follows it.
static bool parse_up_to_time(struct span line, struct perf_layout layout, struct perf_header *header,
                             struct span *after) {
    for (struct span rest = line; rest.length && !header->has_thread;) {
        const char *colon = span_end(span_take_until(&rest, ':'));
        struct span before = span_between(line.data, colon);
        struct perf_header found = *header;
        if (colon == span_end(line) || (rest.length && !is_blank(rest.data[0])) ||
            !take_last_time(&before, &found.time))
            continue;
        parse_thread(before, layout, &found);
        if (found.has_thread || !header->timed) {
            *header = found;
            header->timed = true;
            *after = rest;
        }
    }
    return header->timed;
}

// Only its width tells a period from a thread id.
static void parse_thread_and_period(struct span text, struct perf_layout layout, struct perf_header *header) {
    struct span before = text;
    size_t width;
    struct span word = take_last_column(&before, &width);
    header->period = -1;
    bool has_period = width + !before.length > PERIOD_WIDTH && to_count(word, &header->period);
    parse_thread(has_period ? before : text, layout, header);
}

// `perf record --per-thread` keeps no times.
static bool parse_untimed(struct span line, struct perf_layout layout, struct perf_header *header) {
    struct span frame = perf_frame_find(line);
    struct span fields = frame.length ? span_between(line.data, frame.data) : line, rest = fields;
    for (struct span word; (word = span_take_word(&rest)).length;) {
        bool is_record = span_starts_with(word, RECORD_PREFIX);
        if (!is_record && !span_ends_with(word, ":"))
            continue;
        parse_thread_and_period(span_between(line.data, word.data), layout, header);
        bool is_tracepoint = memchr(word.data, ':', word.length - 1);
        if (is_record || is_tracepoint || header->has_thread || !span_trim(rest).length) {
            parse_event(span_between(word.data, span_end(line)), header);
            return is_record || !layout.timed;
        }
    }
    parse_thread_and_period(fields, layout, header);
    header->rest = header->frame = frame;
    return !layout.timed && !layout.has_events && (frame.length || !perf_is_stack_line(line));
}

bool perf_header_parse(struct span line, struct perf_layout layout, struct perf_header *header) {
    struct span nothing = {span_end(line), 0}, after = nothing;
    *header = (struct perf_header){.period = -1, .event = nothing, .rest = nothing, .frame = nothing};
    if (parse_up_to_time(line, layout, header, &after))
        return parse_after_time(after, header);
    if (line.length && line.data[0] == '#') // a thread's name may start so too, but then it has a time
        return false;
    return line.length && (!layout.timed || span_find(line, RECORD_PREFIX)) && !perf_is_trailer(line) &&
           parse_untimed(line, layout, header);
}

// Whether a line is a frame of a call chain, as no other text would have it.
static bool is_surely_frame(struct span line) {
    struct perf_frame frame;
    return span_starts_with(line, "\t") && perf_frame_parse(line, &frame) &&
           (frame.has_object || perf_frame_find(line).data == span_trim_start(line).data);
}

// A thread and a time are proof enough. Any other header needs a frame, in it or under it.
static bool is_proven(const struct perf_header *header, struct span line, struct span next) {
    if (header->has_thread && (header->timed || header->is_record))
        return true;
    bool is_telling = header->has_thread && header->command.length;
    struct perf_frame frame;
    if (!header->frame.length)
        return is_surely_frame(next) || (is_telling && perf_frame_parse(next, &frame) &&
                                         (frame.has_object || span_starts_with(next, "\t")));
    if (!perf_frame_parse(header->frame, &frame) || frame.has_object)
        return frame.has_object;
    // Else the next line's address must stand in the same column.
    struct span own = header->frame, other = perf_frame_find(next);
    return frame.symbol.length && other.length &&
           span_end(span_take_word(&own)) - line.data == span_end(span_take_word(&other)) - next.data;
}

bool perf_layout_find(struct span head, struct perf_layout *layout) {
    *layout = (struct perf_layout){0};
    size_t strays = 0, headers = 0, frames = 0;
    while (head.length && headers < SAMPLES_FOR_LAYOUT &&
           (headers || frames || strays <= MOST_LINES_BEFORE_SAMPLES)) {
        struct span line = span_take_line(&head), after = head;
        struct perf_header header;
        if (is_surely_frame(line)) {
            frames++;
        } else if (perf_may_be_header(line) && perf_header_parse(line, (struct perf_layout){0}, &header) &&
                   is_proven(&header, line, span_take_line(&after))) {
            headers++;
            layout->timed |= header.timed;
            layout->has_events |= header.event.length > 0;
            layout->lacks_threads |= !header.has_thread;
        } else {
            strays += span_trim(line).length && line.data[0] != '#';
        }
    }
    layout->lacks_headers = !headers;
    return headers || frames > strays;
}
