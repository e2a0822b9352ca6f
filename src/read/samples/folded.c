// Folded stacks: lines of "outer;…;inner COUNT".
#include "prowl/read/lines.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/sampling.h"

struct folded {
    struct sampling sampling;
    id_vec frame_of_name; // by string id: the frame plus one, or 0
    id_vec frames;
    VEC(struct sample) sums;
    id_vec sum_of_node; // by stack node: the index in `sums` plus one, or 0
    uint64_t line_count, two_count_lines;
};

struct folded_line {
    struct span stack, count_text;
    int64_t count;
};

static bool is_ignored(struct span line) {
    line = span_trim_start(line);
    return !line.length || line.data[0] == '#';
}

static bool parse_line(struct span line, struct folded_line *parsed) {
    struct span stack = span_trim_start(line), count = span_take_last_word(&stack);
    *parsed = (struct folded_line){.stack = span_trim_end(stack), .count_text = count};
    return stack.length && is_digit(count.data[0]) && span_take_scaled(&count, 0, &parsed->count) &&
           !count.length;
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
            good++;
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

static uint32_t frame_named(struct folded *folded, struct span name) {
    struct profile *profile = folded->sampling.reader->profile;
    string_id id = profile_intern(profile, name.length ? name : SPAN("[unknown]"));
    if (id >= folded->frame_of_name.count)
        VEC_RESIZE(&folded->frame_of_name, (size_t)id + 1);
    if (!folded->frame_of_name.items[id]) {
        bool unknown = !name.length || span_is(name, "[unknown]");
        struct function function = {.name = id, .kind = unknown ? FUNCTION_UNRESOLVED : FUNCTION_PLAIN};
        folded->frame_of_name.items[id] =
            profile_function_frame(profile, profile_function(profile, function)) + 1;
    }
    return folded->frame_of_name.items[id] - 1;
}

// Repeats of a stack take no memory. A sum that is full makes way for another, and costing reports that.
static void add_to_sum(struct folded *folded, uint32_t node, int64_t count) {
    if (node >= folded->sum_of_node.count)
        VEC_RESIZE(&folded->sum_of_node, (size_t)node + 1);
    uint32_t *sum = &folded->sum_of_node.items[node];
    if (!*sum || folded->sums.items[*sum - 1].weight > INT64_MAX - count) {
        VEC_PUSH(&folded->sums, (struct sample){.node = node});
        *sum = (uint32_t)folded->sums.count;
    }
    folded->sums.items[*sum - 1].weight += count;
}

static void add_stack(struct folded *folded, const struct folded_line *line, uint64_t number) {
    struct sampling *sampling = &folded->sampling;
    folded->frames.count = 0;
    for (struct span rest = line->stack; rest.length;) {
        const char *separator = span_find_last(rest, ';');
        uint32_t frame = frame_named(folded, separator ? span_after(rest, separator) : rest);
        VEC_PUSH(&folded->frames, frame);
        if (!reader_allows_depth(sampling->reader, folded->frames.count, number))
            return;
        rest.length = separator ? (size_t)(separator - rest.data) : 0;
    }
    add_to_sum(folded, sampling_stack(sampling, folded->frames.items, folded->frames.count), line->count);
}

static void add_samples(struct folded *folded) {
    struct sampling *sampling = &folded->sampling;
    uint32_t part = sampling_thread(sampling, -1, -1, SPAN(""));
    uint32_t event = reader_event(sampling->reader, SPAN("samples"), "");
    VEC_EACH (const struct sample, sum, &folded->sums)
        sampling_add(sampling, part, event, *sum);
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
    if (lines->unterminated)
        reader_warn(reader, lines->number,
                    "the last line has no newline; if the file is cut, so is its count");
    if (span_find(parsed.count_text, "."))
        reader_warn(reader, lines->number, "a count has a fraction; it was rounded");
    add_stack(folded, &parsed, lines->number);
    if (folded->two_count_lines == folded->line_count++)
        folded->two_count_lines += parse_line(parsed.stack, &parsed);
}

static void read_folded(struct reader *reader) {
    struct folded folded = {.sampling = {.reader = reader}};
    struct lines lines = {.reader = reader};
    for (struct span line; !reader->refused && lines_next(&lines, &line);) {
        // Where files were joined, it would make a second function of the first name.
        span_skip(&line, BYTE_ORDER_MARK);
        if (!is_ignored(line))
            read_line(&folded, line, &lines);
    }
    if (folded.line_count > 1 && folded.two_count_lines == folded.line_count)
        reader_warn(reader, 0,
                    "every line has two counts, and the first was taken for part of a name; "
                    "compare two profiles with --base");
    if (folded.sums.count)
        add_samples(&folded);
    sampling_finish(&folded.sampling, NO_ID);
    lines_free(&lines);
    VEC_FREE(&folded.frame_of_name);
    VEC_FREE(&folded.frames);
    VEC_FREE(&folded.sums);
    VEC_FREE(&folded.sum_of_node);
}

// "JOBS = 4" is a folded stack too.
static bool is_likely(struct span head) {
    return span_find(head, ";") != NULL;
}

const struct format folded_format = {"folded stacks", .recognise = recognise, .read = read_folded,
                                     .is_likely = is_likely};
