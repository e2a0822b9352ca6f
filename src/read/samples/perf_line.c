#include "prowl/read/samples/perf_line.h"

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

static bool is_hex(struct span word) {
    uint64_t value;
    return span_take_hex(&word, &value) && !word.length;
}

// FROM/TO/P/-/-/CYCLES
static bool has_branch(struct span text) {
    return span_find(text, "/-/") || span_find(text, "/X/A/");
}

static bool starts_trailer(struct span word) {
    return span_starts_with(word, "ABI:") || span_is(word, "ilen:") || span_is(word, "insn:") ||
           span_is(word, "IPC:") || span_is(word, "=>");
}

static bool is_page_size(struct span word) {
    int64_t size;
    return span_is(word, "N/A") || (span_take_integer(&word, &size) && word.length == 1 &&
                                    is_letter(word.data[0]) && word.data[0] < 'a');
}

// The end of the last " (/FILE)" or " ([NAME])" that is a word of its own, or NULL.
static const char *find_object_end(struct span text) {
    for (struct span rest = text; rest.length; span_take_last_word(&rest)) {
        rest = span_trim_end(rest);
        const char *group = find_last_group(rest);
        if (group && (group[1] == '/' || group[1] == '['))
            return span_end(rest);
        if (!group && span_ends_with(rest, ")")) // searching on could take quadratic time
            return NULL;
    }
    return NULL;
}

static struct span up_to_trailer_word(struct span text) {
    struct span rest = text;
    for (struct span word; (word = span_take_word(&rest)).length;)
        if (starts_trailer(word))
            return span_trim_end(span_between(text.data, word.data));
    return span_trim_end(text);
}

struct span perf_drop_trailer(struct span frame) {
    frame = up_to_trailer_word(frame);
    const char *end = find_object_end(frame);
    if (end)
        return span_between(frame.data, end);
    for (;;) {
        struct span before = frame, word = span_take_last_word(&before);
        size_t width = frame.length - span_trim_end(before).length;
        bool is_physical_address = width == PERF_ADDRESS_WIDTH && is_hex(word);
        if (!is_physical_address && !is_page_size(word) && !has_branch(word))
            return frame;
        frame = span_trim_end(before);
    }
}

bool perf_is_trailer(struct span line) {
    return span_starts_with(line, " ") && !perf_frame_find(line).length &&
           (!perf_drop_trailer(line).length || (has_branch(line) && !span_starts_with(line, "  ")));
}

// perf prints the sampled address last, after a blank and padded, and a symbol after one more blank.
struct span perf_frame_find(struct span columns) {
    struct span rest = columns = perf_drop_trailer(columns), found = {span_end(columns), 0};
    bool has_object = find_last_group(columns);
    for (;;) {
        const char *start = rest.data;
        struct span word = span_take_word(&rest), after = rest, next = span_take_word(&after);
        if (!word.length)
            return found;
        bool is_padded = word.data - start > 1, is_wide = rest.data - start > PERF_ADDRESS_WIDTH;
        bool has_symbol = next.data == rest.data + 1 && next.length && next.data[0] != '|';
        // In a tracepoint's text, a kernel address may stand anywhere.
        bool is_likely = has_object
                             ? has_symbol && (is_wide || is_padded)
                             : is_wide && (!next.length || (has_symbol && (is_padded || !after.length)));
        if (is_likely && is_hex(word))
            found = span_between(word.data, span_end(columns));
    }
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
    if (!colon || !span_to_integer(span_after(rest, colon), &number))
        return source->inlined || (span_ends_with(rest, "]") && !span_find(rest, " [")) ||
               span_ends_with(rest, ":?");
    struct span file = span_between(rest.data, colon);
    if (number > 0 && number <= UINT32_MAX && file.length && !span_is(file, "??")) {
        source->file = file;
        source->line = (uint32_t)number;
    }
    return true;
}

bool perf_is_stack_line(struct span line) {
    struct perf_frame frame;
    struct perf_source source;
    return (perf_frame_parse(line, &frame) && frame.has_object) ||
           perf_source_parse(perf_drop_trailer(line), &source);
}

// "|12   code", "\tADDRESS\tINSTRUCTION" or "\tSYMBOL:".
bool perf_is_listing(struct span line) {
    if (span_skip(&line, "|"))
        return line.length && is_digit(line.data[0]);
    if (!span_skip(&line, "\t"))
        return false;
    struct span column = span_take_until(&line, '\t');
    return (line.length && column.length == PERF_ADDRESS_WIDTH && is_hex(column)) ||
           (span_ends_with(column, ":") && !is_blank(column.data[0]));
}

static bool take_address(struct span *rest, const char *before, uint64_t *value) {
    if (!span_skip(rest, before))
        return false;
    span_skip(rest, "0x"); // zero has no prefix
    return span_take_hex(rest, value);
}

// PERF_RECORD_MMAP2 7/7: [0x401000(0x1000) @ 0x1000 fe:00 1234 0]: r-xp /bin/app
// With --buildid-mmap, <ID> follows the offset.
bool perf_mapping_parse(struct span rest, struct perf_mapping *mapping) {
    if (!span_starts_with(rest, "PERF_RECORD_MMAP"))
        return false;
    span_take_until(&rest, '[');
    if (!take_address(&rest, "", &mapping->start) || !take_address(&rest, "(", &mapping->length) ||
        !take_address(&rest, ") @ ", &mapping->offset))
        return false;
    struct span file = span_take_until(&rest, ']');
    span_take_until(&file, '<');
    mapping->build_id = span_take_until(&file, '>');
    span_skip(&rest, ":");
    struct span protection = span_take_word(&rest);
    mapping->object = span_trim(rest);
    return span_find(protection, "x") && mapping->object.length;
}
