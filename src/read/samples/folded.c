// Folded stacks: lines of "outer;…;inner COUNT".
#include "prowl/read/lines.h"
#include "prowl/read/publish.h"
#include "prowl/read/samples/folded_sums.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/sampling.h"

#include <inttypes.h>

struct folded {
    struct sampling sampling;
    id_vec frame_of_name; // by string id: the frame plus one, or 0
    id_vec frames;
    struct folded_sums sums;
    uint32_t part; // NO_ID until there is a stack
    uint64_t line_count, two_count_lines;
    size_t names, names_with_lines;
};

struct folded_line {
    struct span stack; // may be empty
    struct folded_count count;
};

static bool is_ignored(struct span line) {
    line = span_trim_start(line);
    return !line.length || line.data[0] == '#';
}

static bool parse_line(struct span line, struct folded_line *parsed) {
    struct span stack = span_trim_start(line), count = span_take_last_word(&stack);
    parsed->stack = span_trim_end(stack);
    return folded_count_parse(count, &parsed->count);
}

static bool recognise(struct span head) {
    if (memchr(head.data, '\0', head.length) || lines_end_in_cr(head))
        return false;
    bool whole = head.length < INPUT_HEAD_BYTES;
    size_t good = 0, nested = 0, bad = 0;
    while (head.length) {
        struct span line = span_take_line(&head);
        struct folded_line parsed;
        if (is_ignored(line))
            continue;
        if (parse_line(line, &parsed)) {
            good += parsed.stack.length > 0;
            nested += span_find(line, ";") != NULL;
        } else if (head.length || whole) {
            bad++;
        } else if (!good && !bad) {
            // One stack fills the head. Minified JSON or markup doesn't start like a name.
            return span_find(line, ";") && !strchr("{<", line.data[0]);
        }
    }
    // Much text has lines that end in a number, so without nesting every line must.
    return nested ? good >= bad : good && !bad;
}

// py-spy writes "NAME (FILE:LINE)".
static bool has_line(struct span name) {
    const char *colon = span_find_last(name, ':');
    int64_t line;
    return span_drop_suffix(&name, ")") && colon && span_find(name, " (") &&
           span_to_integer(span_after(name, colon), &line);
}

static bool has_lines(const struct folded *folded) {
    return 2 * folded->names_with_lines > folded->names;
}

static uint32_t frame_named(struct folded *folded, struct span name) {
    struct profile *profile = folded->sampling.reader->profile;
    string_id id = profile_intern(profile, name.length ? name : SPAN("[unknown]"));
    if (id >= folded->frame_of_name.count)
        VEC_RESIZE(&folded->frame_of_name, (size_t)id + 1);
    if (!folded->frame_of_name.items[id]) {
        folded->names++;
        folded->names_with_lines += has_line(name);
        bool unknown = !name.length || span_is(name, "[unknown]");
        struct function function = {.name = id, .kind = unknown ? FUNCTION_UNRESOLVED : FUNCTION_PLAIN};
        folded->frame_of_name.items[id] =
            profile_function_frame(profile, profile_function(profile, function)) + 1;
    }
    return folded->frame_of_name.items[id] - 1;
}

// Whether the semicolon before `after` is inside square brackets, as in Rust's "[u8; 32]". The bracket of a
// Java array, "[B", is never closed.
static bool is_in_brackets(size_t open, struct span after) {
    if (!open || span_starts_with(after, " "))
        return open;
    struct span inside = span_take_until(&after, ';');
    const char *closing = memchr(inside.data, ']', inside.length);
    return closing && !memchr(inside.data, '[', (size_t)(closing - inside.data));
}

static struct span take_name(struct span *rest) {
    struct span name = {rest->data, 0};
    size_t open = 0;
    do {
        struct span part = span_take_until(rest, ';');
        name = span_between(name.data, span_end(part));
        const char *at = open ? part.data : memchr(part.data, '[', part.length);
        for (; at && at != span_end(part); at++)
            open = *at == '[' ? open + 1 : open - (open && *at == ']');
    } while (rest->length && is_in_brackets(open, *rest));
    return name;
}

static void add_stack(struct folded *folded, const struct folded_line *line, uint64_t number) {
    struct sampling *sampling = &folded->sampling;
    struct span rest = line->stack;
    span_skip(&rest, ";");
    folded->frames.count = 0;
    for (bool more = line->stack.length;
         more && reader_allows_depth(sampling->reader, folded->frames.count + 1, number);) {
        struct span name = take_name(&rest);
        more = span_end(name) != span_end(line->stack);
        uint32_t frame = frame_named(folded, name);
        VEC_PUSH(&folded->frames, frame);
    }
    id_vec_reverse(&folded->frames, 0);
    if (folded->part == NO_ID)
        folded->part = sampling_thread(sampling, -1, -1, SPAN(""));
    if (!sampling->reader->refused)
        folded_sums_add(&folded->sums, sampling_stack(sampling, folded->frames.items, folded->frames.count),
                        line->count);
}

// Ruby has frames such as "#<Class:App>#run".
static void read_comment(struct folded *folded, struct span line, uint64_t number) {
    struct folded_line parsed;
    if (!span_starts_with(span_trim_start(line), "# ") && span_find(line, ";") && parse_line(line, &parsed))
        reader_warn(folded->sampling.reader, number,
                    "a stack that starts with # is a comment; its count of %" PRId64 " was left out",
                    parsed.count.whole);
}

static void read_line(struct folded *folded, struct span line, const struct lines *lines) {
    struct reader *reader = folded->sampling.reader;
    struct folded_line parsed;
    if (lines->unterminated && input_broken(reader->input))
        return;
    if (!parse_line(line, &parsed)) {
        if (lines->unterminated)
            reader_warn(reader, lines->number, "the file is cut in the middle of a stack; it was skipped");
        else
            reader_warn(reader, lines->number, "not a stack and a count below 2^63: \"%.*s\"; skipped",
                        SPAN_QUOTE(line));
        return;
    }
    add_stack(folded, &parsed, lines->number);
    if (lines->unterminated && !has_lines(folded)) // py-spy never writes one
        reader_warn(reader, lines->number,
                    "the last line has no newline; if the file is cut, so is its count");
    if (folded->two_count_lines == folded->line_count++)
        folded->two_count_lines += parse_line(parsed.stack, &parsed) && parsed.stack.length;
}

static uint32_t add_samples(const struct folded *folded, struct reader *reader) {
    profile_recording(reader->profile)->lines_are_frames = has_lines(folded);
    return folded->part == NO_ID ? NO_ID : folded_sums_to_samples(&folded->sums, reader, folded->part);
}

static void complete(struct reader *copy, void *folded) {
    add_samples(folded, copy);
}

// A file is mostly sorted by stack, so the start of one would mislead.
static void publish(void *context) {
    struct folded *folded = context;
    struct reader *reader = folded->sampling.reader;
    if (reader->publisher && reader->publisher->in_stream)
        reader_publish(reader, (struct growth){.main_event = NO_ID,
                                               .samples = folded->line_count,
                                               .complete = complete,
                                               .context = folded});
}

static void read_folded(struct reader *reader) {
    struct folded folded = {.sampling = {.reader = reader}, .part = NO_ID};
    struct lines lines = {.reader = reader, .caught_up = publish, .context = &folded};
    for (struct span line; !reader->refused && lines_next(&lines, &line);) {
        // Where files were joined, it would make a second function of the first name.
        span_skip(&line, BYTE_ORDER_MARK);
        if (is_ignored(line))
            read_comment(&folded, line, lines.number);
        else
            read_line(&folded, line, &lines);
    }
    if (folded.line_count > 1 && folded.two_count_lines == folded.line_count)
        reader_warn(reader, 0,
                    "every line has two counts, and the first was taken for part of a name; "
                    "compare two profiles with --base");
    sampling_finish(&folded.sampling, add_samples(&folded, reader));
    folded_sums_free(&folded.sums);
    lines_free(&lines);
    VEC_FREE(&folded.frame_of_name);
    VEC_FREE(&folded.frames);
}

// "JOBS = 4" is a folded stack too.
static bool is_likely(struct span head) {
    return span_find(head, ";") != NULL;
}

const struct format folded_format = {"folded stacks", .recognise = recognise, .read = read_folded,
                                     .is_likely = is_likely, .grows = true};
