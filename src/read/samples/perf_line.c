#include "prowl/read/samples/perf_line.h"

#include "prowl/base/limits.h"

// The columns that perf pads a period and an address to.
enum { PERIOD_WIDTH = 10, ADDRESS_WIDTH = 16 };

#define RECORD_PREFIX "PERF_RECORD_"

static bool to_count(struct span word, int64_t *value) {
    return word.length && is_digit(word.data[0]) && span_to_integer(word, value);
}

// COMM [PID/]TID [[CPU]], read from the right because COMM may hold anything.
static bool parse_thread(struct span text, struct perf_header *header) {
    header->pid = header->cpu = -1;
    struct span word = span_take_last_word(&text);
    if (span_skip(&word, "[")) {
        if (!span_drop_suffix(&word, "]") || !span_to_integer(word, &header->cpu))
            return false;
        word = span_take_last_word(&text);
    }
    if (!span_take_integer(&word, &header->tid))
        return false;
    if (span_skip(&word, "/")) {
        header->pid = header->tid;
        if (!span_take_integer(&word, &header->tid))
            return false;
    }
    if (word.length)
        return false;
    header->command = span_trim(text);
    return true;
}

static bool parse_time(struct span word, int64_t *time) {
    return is_digit(word.data[0]) && word.data[word.length - 1] == ':' &&
           memchr(word.data, '.', word.length) && span_take_scaled(&word, 9, time) && word.length == 1 &&
           *time <= LIMIT_TIME;
}

static void parse_event(struct span text, struct perf_header *header) {
    struct span rest = text, word = span_take_word(&rest);
    bool is_event = !span_starts_with(word, RECORD_PREFIX) && span_drop_suffix(&word, ":");
    if (is_event)
        header->event = word;
    header->rest = span_trim(is_event ? rest : text);
}

static void parse_after_time(struct span text, struct perf_header *header) {
    struct span rest = text, word = span_take_word(&rest), after = rest, next = span_take_word(&after);
    // Without an event's name, only its width tells a period from an address of decimal digits.
    bool may_be_period =
        text.length - rest.length < ADDRESS_WIDTH || !next.length || span_ends_with(next, ":");
    int64_t period;
    if (may_be_period && to_count(word, &period)) {
        header->period = period;
        text = rest;
    }
    parse_event(text, header);
}

// COMM [PID/]TID [[CPU]] [PERIOD]. Only its width tells a period from a thread id.
static bool parse_thread_and_period(struct span text, struct perf_header *header) {
    struct span before = text = span_trim_end(text), word = span_take_last_word(&before);
    bool is_wide = text.length - span_trim_end(before).length > PERIOD_WIDTH;
    int64_t period;
    if (is_wide && to_count(word, &period) && parse_thread(before, header)) {
        header->period = period;
        return true;
    }
    return parse_thread(text, header);
}

static bool is_empty_or_frame(struct span text) {
    struct span word = span_take_word(&text);
    uint64_t address;
    return !word.length || (span_take_hex(&word, &address) && !word.length);
}

// `perf record --per-thread` keeps no times. The event is then the anchor, or else the line's end.
static bool parse_untimed(struct span line, struct perf_header *header) {
    struct span rest = line;
    for (struct span word; (word = span_take_word(&rest)).length;) {
        bool is_anchor =
            span_starts_with(word, RECORD_PREFIX) || (span_ends_with(word, ":") && is_empty_or_frame(rest));
        if (is_anchor && parse_thread_and_period(span_between(line.data, word.data), header)) {
            parse_event(span_between(word.data, span_end(line)), header);
            return header->command.length;
        }
    }
    return parse_thread_and_period(line, header) && header->command.length;
}

bool perf_header_parse(struct span line, struct perf_header *header) {
    struct span nothing = {span_end(line), 0};
    *header = (struct perf_header){.period = -1, .event = nothing, .rest = nothing};
    struct span rest = line;
    for (struct span word; (word = span_take_word(&rest)).length;) {
        if (parse_time(word, &header->time) && parse_thread(span_between(line.data, word.data), header)) {
            header->timed = true;
            parse_after_time(rest, header);
            return true;
        }
    }
    header->time = 0;
    return parse_untimed(line, header);
}

// Drops a final "+0xHEX" and gives its value, or 0.
static uint64_t drop_offset(struct span *text) {
    struct span stem = *text;
    while (stem.length && hex_digit(stem.data[stem.length - 1]) >= 0)
        stem.length--;
    struct span digits = span_from(*text, stem.length);
    uint64_t offset = 0;
    if (span_drop_suffix(&stem, "+0x") && span_take_hex(&digits, &offset))
        *text = stem;
    return offset;
}

// The opening of the last balanced group, if that ends the text and follows a space.
static const char *find_last_group(struct span text) {
    if (!span_ends_with(text, ")"))
        return NULL;
    size_t depth = 0;
    for (size_t i = text.length; i-- > 1;) {
        depth += text.data[i] == ')';
        if (text.data[i] == '(' && --depth == 0)
            return is_blank(text.data[i - 1]) ? text.data + i : NULL;
    }
    return NULL;
}

bool perf_frame_parse(struct span line, struct perf_frame *frame) {
    *frame = (struct perf_frame){.object = SPAN("")};
    struct span rest = span_trim(line);
    if (!span_take_hex(&rest, &frame->address) || (rest.length && !is_blank(rest.data[0])))
        return false;
    const char *group = find_last_group(rest);
    if (group) {
        struct span inside = span_between(group + 1, span_end(rest) - 1);
        rest = span_between(rest.data, group);
        frame->inlined = span_is(inside, "inlined");
        frame->has_object = !frame->inlined;
        frame->object_offset = drop_offset(&inside);
        if (frame->has_object)
            frame->object = inside;
    }
    frame->symbol = span_trim(rest);
    drop_offset(&frame->symbol);
    return true;
}

bool perf_source_parse(struct span line, struct perf_source *source) {
    *source = (struct perf_source){.file = SPAN("")};
    struct span rest = span_trim_end(line);
    if (!span_skip(&rest, "  ") || is_blank(rest.data[0]))
        return false;
    source->inlined = span_drop_suffix(&rest, " (inlined)");
    const char *note = span_find(rest, " (discriminator ");
    if (note)
        rest = span_between(rest.data, note);
    const char *colon = span_find_last(rest, ':');
    int64_t number;
    if (!colon || !to_count(span_after(rest, colon), &number))
        return source->inlined || span_ends_with(rest, "]") || span_ends_with(rest, ":?");
    struct span file = span_between(rest.data, colon);
    if (number > 0 && number <= UINT32_MAX && file.length && !span_is(file, "??")) {
        source->file = file;
        source->line = (uint32_t)number;
    }
    return true;
}

static bool take_address(struct span *rest, const char *before, uint64_t *value) {
    if (!span_skip(rest, before))
        return false;
    span_skip(rest, "0x"); // zero has no prefix
    return span_take_hex(rest, value);
}

// PERF_RECORD_MMAP2 7/7: [0x401000(0x1000) @ 0x1000 fe:00 1234 0]: r-xp /bin/app
bool perf_mapping_parse(struct span rest, struct perf_mapping *mapping) {
    if (!span_starts_with(rest, RECORD_PREFIX "MMAP"))
        return false;
    span_take_until(&rest, '[');
    if (!take_address(&rest, "", &mapping->start) || !take_address(&rest, "(", &mapping->length) ||
        !take_address(&rest, ") @ ", &mapping->offset))
        return false;
    span_take_until(&rest, ']');
    span_skip(&rest, ":");
    struct span protection = span_take_word(&rest);
    mapping->object = span_trim(rest);
    return span_find(protection, "x") && mapping->object.length;
}
