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

struct open_sample {
    uint64_t line;
    struct perf_header header; // its texts may be gone with their piece
    string_id command;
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
    struct text event_name; // as last printed
    uint32_t event;         // of that name; NO_ID until a sample needs it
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

static uint32_t event_of_sample(struct perf_samples *samples) {
    bool has_period = samples->sample.header.period >= 0;
    struct span name = text_span(&samples->event_name);
    if (!name.length && !has_period)
        return NO_ID;
    if (samples->event == NO_ID)
        samples->event = sampling_event(&samples->sampling, name.length ? name : SPAN("period"), has_period);
    if (samples->main_event == NO_ID)
        samples->main_event = samples->event;
    return samples->event;
}

static bool is_open(const struct perf_samples *samples) {
    return samples->phase == AFTER_HEADER || samples->phase == IN_CHAIN;
}

static void skip_sample(struct perf_samples *samples, uint64_t line) {
    if (samples->phase != SKIPPING) {
        reader_warn(samples->sampling.reader, line, "a sample is cut or damaged; it was skipped");
        sampling_skip(&samples->sampling, 1, is_open(samples) ? samples->event : NO_ID,
                      weight_of(&samples->sample.header));
    }
    samples->phase = SKIPPING;
}

static struct placed_sample place_sample(struct perf_samples *samples, uint32_t node) {
    struct sampling *sampling = &samples->sampling;
    const struct perf_header *header = &samples->sample.header;
    struct span command = strings_span(&sampling->reader->profile->strings, samples->sample.command);
    uint32_t event = event_of_sample(samples);
    uint32_t part =
        sampling_thread(sampling, header->tid, header->pid, header->has_thread ? command : SPAN(""));
    uint32_t labels = sampling_labels(sampling, command, header->pid, header->cpu);
    return (struct placed_sample){part, event, {header->time, weight_of(header), node, labels}};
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

static void open_sample(struct perf_samples *samples, const struct perf_header *header) {
    struct profile *profile = samples->sampling.reader->profile;
    string_id command = samples->sample.command;
    if (!span_equals(strings_span(&profile->strings, command), header->command))
        command = profile_intern(profile, header->command);
    samples->sample = (struct open_sample){samples->line, *header, .command = command};
    if (!span_equals(text_span(&samples->event_name), header->event)) {
        text_clear(&samples->event_name);
        text_add_span(&samples->event_name, header->event);
        samples->event = NO_ID;
    }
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
    if (is_open(samples) && samples->unterminated) {
        skip_sample(samples, samples->line);
    } else if (samples->unterminated) {
        reader_warn(reader, samples->line,
                    "the file is cut in the middle of a line; whole samples were kept");
    } else if (span_skip(&text, "#")) {
        if (span_is(span_trim(span_take_until(&text, ':')), "cmdline"))
            profile_recording(reader->profile)->command = profile_intern(reader->profile, span_trim(text));
    } else if (text.data[0] == '\t') {
        skip_sample(samples, samples->line);
    } else {
        samples->sample.interrupted = true;
        reader_warn(reader, samples->line, "not a sample or a frame: \"%.*s\"; skipped", SPAN_QUOTE(text));
    }
}

// False if the line can't be part of a whole sample.
static bool continue_sample(struct perf_samples *samples, bool is_frame) {
    if (samples->phase == BETWEEN_SAMPLES && samples->layout.lacks_headers)
        open_sample(samples, &(struct perf_header){.pid = -1, .tid = -1, .cpu = -1, .period = -1});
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

static void read_header(struct perf_samples *samples, const struct perf_header *header,
                        const struct scanned_line *line) {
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
    open_sample(samples, header);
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
                                     .event = NO_ID,
                                     .main_event = NO_ID};
    return samples;
}

void perf_samples_add(struct perf_samples *samples, const struct perf_scan *scan, bool unterminated) {
    const struct perf_header *header = scan->headers.items;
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
        } else if (samples->unterminated && line->length) {
            read_stray_line(samples, scanned_text(line));
        } else if (line->kind != PERF_LINE_LISTING) {
            read_blank_line(samples);
        }
    }
}

static void add_to_copy(struct reader *copy, void *context) {
    const struct placed_sample *placed = context;
    sampling_add(&(struct sampling){.reader = copy}, placed->part, placed->event, placed->sample);
}

void perf_samples_publish(struct perf_samples *samples) {
    struct reader *reader = samples->sampling.reader;
    struct growth growth = {samples->sampling.extent, .samples = samples->count,
                            .lost = (uint64_t)samples->lost_samples};
    // Only the next line ends a sample without a call chain, and in a stream that may be long in coming.
    struct placed_sample open;
    if (samples->phase == AFTER_HEADER && samples->stack.entries.count && !samples->has_blank_after_chain &&
        samples->sample.header.time != SAMPLE_NO_TIME && perf_stack_is_whole(&samples->stack) &&
        reader_is_due(reader, growth) && reader->publisher->in_stream) {
        open = place_sample(samples, perf_stack_node(&samples->stack, false));
        growth.complete = add_to_copy;
        growth.context = &open;
    }
    growth.main_event = samples->main_event;
    reader_publish(reader, growth);
}

static bool is_surely_cut(const struct perf_samples *samples) {
    if (samples->phase == IN_CHAIN)
        return input_broken(samples->sampling.reader->input) || samples->sample.interrupted;
    if (samples->phase != AFTER_HEADER || samples->stack.entries.count)
        return false;
    return samples->has_blank_after_chain ||
           (samples->unterminated && (samples->sampling.has_stacks || !samples->event_name.length));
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

size_t perf_samples_finish(struct perf_samples *samples) {
    struct reader *reader = samples->sampling.reader;
    if (!reader->refused)
        close_last_sample(samples);
    if (samples->lost_samples)
        reader_warn(reader, 0,
                    "%" PRId64 " samples were lost while recording; a lower -F or a larger -m avoids that",
                    samples->lost_samples);
    perf_stack_finish(&samples->stack);
    sched_finish(samples->sched, samples->sampling.extent.end);
    sampling_finish(&samples->sampling, samples->main_event);
    size_t lost = samples->lost_stacks;
    text_free(&samples->event_name);
    free(samples);
    return lost;
}
