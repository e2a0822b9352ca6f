#include "prowl/read/samples/perf_samples.h"

#include "prowl/base/checked.h"
#include "prowl/read/publish.h"
#include "prowl/read/samples/perf_stack.h"
#include "prowl/read/samples/sampling.h"
#include "prowl/read/sched/sched.h"

#include <inttypes.h>

enum phase {
    BETWEEN_SAMPLES,
    AFTER_HEADER,
    IN_CHAIN,
    SKIPPING, // the frames of a damaged sample
};

// What all headers with one source hash have in common.
struct source {
    string_id command, event_name; // the latter as printed
    uint32_t part, event, labels;  // NO_ID until a sample is added
    bool is_probe;
};

struct open_sample {
    uint64_t line;
    struct perf_header header; // its texts may be gone with their piece
    uint32_t source;
    uint64_t spacing; // blank lines under the header; as many between its frames don't end it
    bool interrupted; // by a stray line, which does harm only if frames follow
};

struct perf_samples {
    struct sampling sampling;
    struct perf_layout layout;
    struct perf_stack stack;
    struct sched *sched;
    uint64_t line;
    uint64_t blanks; // lines since the last header or frame
    enum phase phase;
    struct open_sample sample;
    struct id_map source_ids;
    VEC(struct source) sources;
    struct placed_sample shown; // the open sample, in the copy being published
    uint32_t main_event;
    bool unterminated; // this line is the last, and had no newline
    bool has_blank_after_chain;
    uint64_t count;
    size_t lost_stacks;
    int64_t lost_samples;
};

static int64_t weight_of(const struct perf_header *header) {
    return header->period < 0 ? 1 : header->period;
}

static struct source *source_of(const struct perf_samples *samples) {
    return &samples->sources.items[samples->sample.source];
}

static bool is_open(const struct perf_samples *samples) {
    return samples->phase == AFTER_HEADER || samples->phase == IN_CHAIN;
}

static void skip_sample(struct perf_samples *samples, uint64_t line) {
    if (samples->phase != SKIPPING) {
        reader_warn(samples->sampling.reader, line, "a sample is cut or damaged; it was skipped");
        sampling_skip(&samples->sampling, 1, is_open(samples) ? source_of(samples)->event : NO_ID,
                      weight_of(&samples->sample.header));
    }
    samples->phase = SKIPPING;
}

static void place_source(struct perf_samples *samples, struct source *source) {
    struct sampling *sampling = &samples->sampling;
    const struct strings *strings = &sampling->reader->profile->strings;
    const struct perf_header *header = &samples->sample.header;
    struct span name = source->event_name ? strings_span(strings, source->event_name) : SPAN("period");
    if (source->is_probe)
        source->event = reader_event(sampling->reader, name, "");
    else if (source->event_name || header->period >= 0)
        source->event = sampling_event(sampling, name, header->period >= 0);
    if (samples->main_event == NO_ID)
        samples->main_event = source->event;
    source->part = sampling_thread(sampling, header->tid, header->pid, SPAN(""));
    source->labels =
        sampling_labels(sampling, strings_span(strings, source->command), header->pid, header->cpu);
}

static struct placed_sample place_sample(struct perf_samples *samples, uint32_t node) {
    const struct perf_header *header = &samples->sample.header;
    struct source *source = source_of(samples);
    if (source->part == NO_ID)
        place_source(samples, source);
    if (source->part != NO_ID && source->command && header->has_thread)
        samples->sampling.reader->profile->parts.items[source->part].name = source->command;
    return (struct placed_sample){
        source->part, source->event, {header->time, weight_of(header), node, source->labels}};
}

static void add_sample(struct perf_samples *samples) {
    uint32_t node = perf_stack_node(&samples->stack, samples->phase == IN_CHAIN);
    samples->sampling.has_stacks |= node != STACK_ROOT;
    if (node == STACK_ROOT) {
        samples->lost_stacks += !samples->sample.header.rest.length;
        node = sampling_stack(&samples->sampling, NULL, 0);
    }
    struct placed_sample placed = place_sample(samples, node);
    sampling_add(&samples->sampling, placed.part, placed.event, placed.sample);
}

// Without frames, it takes two fields to tell a sample from a stray line.
static bool is_stray(const struct perf_samples *samples) {
    const struct perf_header *header = &samples->sample.header;
    return samples->phase == AFTER_HEADER && !samples->stack.entries.count &&
           header->has_thread + header->timed + (header->event.length > 0) + (header->period >= 0) < 2;
}

static void close_sample(struct perf_samples *samples) {
    if (is_stray(samples))
        reader_warn(samples->sampling.reader, samples->sample.line,
                    "not a sample, or one without a stack; skipped");
    else if (is_open(samples) && perf_stack_is_whole(&samples->stack))
        add_sample(samples);
    else if (is_open(samples))
        skip_sample(samples, samples->sample.line);
    samples->phase = BETWEEN_SAMPLES;
}

// Only "(ADDRESS)" or "FIELD=VALUE" after it tells the probe `mine:up` from an event with modifiers.
static bool is_probe(const struct perf_header *header) {
    struct span name = header->event, rest = header->rest, first = span_take_word(&rest);
    span_take_until(&name, ':');
    return name.length && !span_find(name, ":") && (span_starts_with(first, "(") || span_find(first, "="));
}

static void open_sample(struct perf_samples *samples, const struct scanned_header *scanned) {
    struct profile *profile = samples->sampling.reader->profile;
    const struct perf_header *header = &scanned->fields;
    uint32_t source = id_map_intern(&samples->source_ids, scanned->source_hash);
    if (source == samples->sources.count)
        VEC_PUSH(&samples->sources, (struct source){profile_intern(profile, header->command),
                                                    profile_intern(profile, header->event), NO_ID, NO_ID,
                                                    NO_ID, is_probe(header)});
    samples->sample = (struct open_sample){samples->line, *header, .source = source};
    samples->count++;
    samples->phase = AFTER_HEADER;
    samples->blanks = 0;
    samples->stack.entries.count = 0;
    samples->stack.outer = (struct known_chain){0};
}

// Mail and pasting may put a blank line after every line.
static void read_blank_line(struct perf_samples *samples) {
    if (++samples->blanks > samples->sample.spacing && samples->phase != AFTER_HEADER) {
        samples->has_blank_after_chain |= samples->phase == IN_CHAIN;
        close_sample(samples);
    }
}

// A blank line under a header ends the sample, unless frames come next.
static void close_if_no_frames_came(struct perf_samples *samples) {
    if (samples->phase == AFTER_HEADER && samples->blanks)
        close_sample(samples);
}

static void read_stray_line(struct perf_samples *samples, struct span text) {
    struct reader *reader = samples->sampling.reader;
    close_if_no_frames_came(samples);
    VEC_EACH (struct stack_entry, entry, &samples->stack.entries)
        entry->chain_hash = 0; // recalling the chain would pass over this line
    if (samples->unterminated ? is_open(samples) : text.data[0] == '\t') {
        skip_sample(samples, samples->line);
    } else if (samples->unterminated) {
        reader_warn(reader, samples->line,
                    "the file is cut in the middle of a line; whole samples were kept");
    } else if (span_skip(&text, "#")) {
        if (span_is(span_trim(span_take_until(&text, ':')), "cmdline"))
            profile_recording(reader->profile)->command = profile_intern(reader->profile, span_trim(text));
    } else {
        samples->sample.interrupted = true;
        reader_warn(reader, samples->line, "not a sample or a frame: \"%.*s\"; skipped", SPAN_QUOTE(text));
    }
}

// False if the line can't be part of a whole sample.
static bool continue_sample(struct perf_samples *samples, bool is_frame) {
    if (samples->phase == BETWEEN_SAMPLES && samples->layout.lacks_headers)
        open_sample(samples,
                    &(struct scanned_header){.fields = {.pid = -1, .tid = -1, .cpu = -1, .period = -1}});
    bool continues = is_open(samples) && !samples->sample.interrupted;
    if (!continues) {
        skip_sample(samples, samples->line);
    } else if (is_frame && samples->phase == AFTER_HEADER) {
        samples->stack.entries.count = 0; // what the header had was an address of data
        samples->sample.spacing = samples->blanks;
        samples->phase = IN_CHAIN;
    }
    samples->blanks = 0;
    return continues;
}

static void read_other_line(struct perf_samples *samples, const struct scanned_line *line) {
    struct perf_stack *stack = &samples->stack;
    uint32_t id = perf_stack_learn(stack, line);
    if (id == NO_ID) {
        read_stray_line(samples, scanned_text(line));
        return;
    }
    bool is_frame = !stack->lines.items[id].is_source;
    if (!continue_sample(samples, is_frame))
        return;
    if (is_frame) {
        bool is_plain = !samples->sample.spacing;
        VEC_PUSH(&stack->entries,
                 (struct stack_entry){id, NO_ID, .chain_hash = is_plain ? line->chain_hash : 0});
        reader_allows_depth(samples->sampling.reader, stack->entries.count, samples->line);
    } else if (stack->entries.count) {
        VEC_LAST(&stack->entries)->source = id;
    }
}

// Reads the call chain that starts at `line`, if an outer part of it is known. Returns the next line to read.
static const struct scanned_line *read_known_chain(struct perf_samples *samples,
                                                   const struct scanned_line *line) {
    struct known_chain outer;
    const struct scanned_line *known = perf_stack_recall(&samples->stack, line, &outer), *end = known;
    if (!known)
        return line;
    while (end->chain_hash)
        end++;
    if (end - line > LIMIT_STACK_DEPTH)
        return line;
    for (; line != known; line++) {
        samples->line++;
        read_other_line(samples, line);
    }
    if (perf_stack_is_inlined_into(&samples->stack, outer))
        return known;
    samples->line++;
    if (continue_sample(samples, true))
        samples->stack.outer = outer;
    samples->line += (uint64_t)(end - known) - 1;
    return end;
}

// What `--show-mmap-events` and its like print between the samples.
static void read_record(struct perf_samples *samples, struct span text) {
    struct perf_mapping mapping;
    int64_t lost;
    if (perf_mapping_parse(text, &mapping))
        perf_addresses_map(&samples->stack.addresses, &mapping);
    else if (span_skip(&text, "PERF_RECORD_LOST lost ") && span_to_integer(text, &lost))
        samples->lost_samples = saturated_sum(samples->lost_samples, lost);
}

static void read_header(struct perf_samples *samples, const struct scanned_header *scanned,
                        const struct scanned_line *line) {
    const struct perf_header *header = &scanned->fields;
    close_sample(samples);
    if (header->is_record) {
        read_record(samples, header->rest);
        return;
    }
    bool timed = header->timed && samples->layout.timed && header->time != SAMPLE_NO_TIME;
    if (timed)
        extent_include(&samples->sampling.extent, header->time);
    if (timed && header->rest.length && header->has_thread) // scheduler events draw the timeline as well
        sched_add(samples->sched,
                  &(struct sched_line){header->command, header->pid, header->tid, header->cpu, header->time,
                                       header->event, header->rest, .number = samples->line});
    open_sample(samples, scanned);
    uint32_t frame = line->length ? perf_stack_learn(&samples->stack, line) : NO_ID;
    if (frame != NO_ID)
        VEC_PUSH(&samples->stack.entries, (struct stack_entry){.line = frame, .source = NO_ID});
}

struct perf_samples *perf_samples_new(struct reader *reader, struct perf_layout layout) {
    struct perf_samples *samples = NEW(struct perf_samples);
    *samples = (struct perf_samples){.sampling = {.reader = reader},
                                     .layout = layout,
                                     .stack = {.addresses = {.profile = reader->profile}},
                                     .sched = sched_new(reader),
                                     .main_event = NO_ID};
    return samples;
}

void perf_samples_add(struct perf_samples *samples, const struct perf_scan *scan, bool unterminated) {
    const struct scanned_header *header = scan->headers.items;
    const struct scanned_line *next = scan->lines.items, *end = next + scan->lines.count;
    while (next != end && !samples->sampling.reader->refused) {
        const struct scanned_line *line = next++;
        samples->line++;
        samples->unterminated = unterminated && next == end;
        if (line->kind == PERF_LINE_HEADER) {
            read_header(samples, header++, line);
            if (next != end && samples->phase == AFTER_HEADER)
                next = read_known_chain(samples, next);
            if (end - next > 2)
                perf_stack_prefetch(&samples->stack, next + 2);
        } else if (line->kind == PERF_LINE_OTHER) {
            read_other_line(samples, line);
        } else if (samples->unterminated && line->length &&
                   !(line->kind == PERF_LINE_TRAILER && samples->phase == IN_CHAIN)) {
            read_stray_line(samples, scanned_text(line));
        } else if (line->kind != PERF_LINE_LISTING) {
            read_blank_line(samples);
        }
    }
}

static void complete(struct reader *copy, void *context) {
    const struct perf_samples *samples = context;
    const struct placed_sample *shown = &samples->shown;
    if (shown->part != NO_ID)
        sampling_add(&(struct sampling){.reader = copy}, shown->part, shown->event, shown->sample);
    sampling_hint_at_symbols(&samples->sampling, copy, samples->main_event);
}

static void forget_stacks(void *context) {
    struct perf_samples *samples = context;
    samples->shown.part = NO_ID;
    samples->sampling.nodes.count = 0;
    perf_stack_forget_chains(&samples->stack);
}

void perf_samples_publish(struct perf_samples *samples) {
    struct reader *reader = samples->sampling.reader;
    struct growth growth = {samples->sampling.extent,
                            .samples = samples->count,
                            .lost = (uint64_t)samples->lost_samples,
                            .complete = complete,
                            .forget_stacks = samples->sampling.timeless.count ? NULL : forget_stacks,
                            .context = samples};
    // Only the next line ends a sample without a call chain, and in a stream that may be long in coming.
    samples->shown.part = NO_ID;
    if (samples->phase == AFTER_HEADER && samples->stack.entries.count && !samples->has_blank_after_chain &&
        samples->sample.header.time != SAMPLE_NO_TIME && perf_stack_is_whole(&samples->stack) &&
        reader_is_due(reader, growth) && reader->publisher->in_stream)
        samples->shown = place_sample(samples, perf_stack_node(&samples->stack, false));
    growth.main_event = samples->main_event;
    reader_publish(reader, growth);
}

static bool is_surely_cut(const struct perf_samples *samples) {
    if (samples->phase == IN_CHAIN)
        return input_broken(samples->sampling.reader->input) || samples->sample.interrupted;
    if (samples->phase != AFTER_HEADER || samples->stack.entries.count)
        return false;
    return samples->has_blank_after_chain ||
           (samples->unterminated && (samples->sampling.has_stacks || !samples->sample.header.event.length));
}

// No line closed the last sample. It is skipped if it is surely cut, and kept with a warning if it may be.
static void close_last_sample(struct perf_samples *samples) {
    struct reader *reader = samples->sampling.reader;
    close_if_no_frames_came(samples);
    if (is_surely_cut(samples) || (is_open(samples) && !perf_stack_is_whole(&samples->stack)))
        skip_sample(samples, samples->sample.line);
    else if (samples->phase == IN_CHAIN && (samples->has_blank_after_chain || samples->unterminated))
        reader_warn(
            reader, samples->line,
            "no blank line ends the last sample; if the file is cut, that stack lacks its outer frames");
    else if (samples->phase == AFTER_HEADER && samples->unterminated)
        reader_warn(reader, samples->line, "the last line has no newline, so the file may be cut");
    close_sample(samples);
}

void perf_samples_finish(struct perf_samples *samples) {
    struct reader *reader = samples->sampling.reader;
    if (!reader->refused)
        close_last_sample(samples);
    if (samples->lost_samples)
        reader_warn(reader, 0,
                    "%" PRId64 " samples were lost while recording; a lower -F or a larger -m avoids that",
                    samples->lost_samples);
    if (samples->lost_stacks)
        reader_note(reader,
                    "perf printed no stack for %zu of the samples, which count as [unknown]; open the "
                    "perf.data itself, or %s",
                    samples->lost_stacks,
                    samples->sampling.has_stacks ? "build with -fno-omit-frame-pointer"
                                                 : "add ip,sym,dso to -F");
    perf_stack_finish(&samples->stack);
    sched_finish(samples->sched, samples->sampling.extent.end);
    sampling_finish(&samples->sampling, samples->main_event);
    id_map_free(&samples->source_ids);
    VEC_FREE(&samples->sources);
    free(samples);
}
