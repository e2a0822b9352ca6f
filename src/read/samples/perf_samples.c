#include "prowl/read/samples/perf_samples.h"

static uint32_t event_of_sample(struct perf_samples *script) {
    const struct open_sample *sample = &script->sample;
    struct span name = text_span(&sample->event);
    if (!name.length && sample->header.period < 0)
        return NO_ID;
    if (!name.length)
        name = SPAN("period");
    if (!span_equals(name, text_span(&script->last_event_name))) {
        text_clear(&script->last_event_name);
        text_add_span(&script->last_event_name, name);
        script->last_event = sampling_event(&script->sampling, name, sample->header.period >= 0);
    }
    if (script->main_event == NO_ID)
        script->main_event = script->last_event;
    return script->last_event;
}

static void skip_sample(struct perf_samples *script, uint64_t line) {
    if (script->phase != SKIPPING)
        reader_warn(script->sampling.reader, line, "a sample is cut or damaged; it was skipped");
    script->phase = SKIPPING;
}

static void add_sample(struct perf_samples *script) {
    struct sampling *sampling = &script->sampling;
    const struct open_sample *sample = &script->sample;
    const id_vec *frames = &script->stack.frames;
    script->has_frames |= frames->count > 0;
    script->lost_stacks += !frames->count && !sample->header.rest.length;
    script->untimed = !sample->header.timed;
    uint32_t event = event_of_sample(script);
    uint32_t part =
        sampling_thread(sampling, sample->header.tid, sample->header.pid, text_span(&sample->command));
    uint32_t node = sampling_stack(sampling, frames->items, frames->count);
    uint32_t labels =
        sampling_labels(sampling, text_span(&sample->command), sample->header.pid, sample->header.cpu);
    int64_t weight = sample->header.period < 0 ? 1 : sample->header.period;
    sampling_add(sampling, part, event, (struct sample){sample->header.time, weight, node, labels});
}

static void close_sample(struct perf_samples *script) {
    if (script->phase == AFTER_HEADER && !script->sample.header.timed && !script->sample.event.length)
        reader_warn(script->sampling.reader, script->sample.line,
                    "not a sample: it has no time, event or stack; skipped");
    else if (script->phase == AFTER_HEADER || script->phase == IN_CHAIN) {
        bool fits_clock = script->sample.header.timed ? !script->untimed : !script->sampling.extent.known;
        if (fits_clock && perf_stack_resolve(&script->stack, script->phase == IN_CHAIN))
            add_sample(script);
        else
            skip_sample(script, script->sample.line);
    }
    script->phase = BETWEEN_SAMPLES;
}

static void read_comment(struct perf_samples *script, struct span text) {
    struct profile *profile = script->sampling.reader->profile;
    struct span key = span_trim(span_take_until(&text, ':'));
    text = span_trim(text);
    if (span_is(key, "cmdline"))
        profile_recording(profile)->command = profile_intern(profile, text);
    else if (span_is(key, "time of first sample"))
        span_take_scaled(&text, 9, &script->stated_first);
    else if (span_is(key, "time of last sample"))
        span_take_scaled(&text, 9, &script->stated_last);
}

// Mail and pasting may put a blank line after every line.
static void read_blank_line(struct perf_samples *script) {
    if (++script->blanks > script->sample.spacing && script->phase != AFTER_HEADER) {
        script->has_blank_after_chain |= script->phase == IN_CHAIN;
        close_sample(script);
    }
}

// A blank line under a header ends the sample, unless frames come next.
static void close_if_no_frames_came(struct perf_samples *script) {
    if (script->phase == AFTER_HEADER && script->blanks)
        close_sample(script);
}

static void read_other_line(struct perf_samples *script, struct span text) {
    if (!span_trim(text).length && !(script->unterminated && text.length)) {
        read_blank_line(script);
        return;
    }
    close_if_no_frames_came(script);
    if (script->unterminated) {
        script->sample.interrupted = true;
        reader_warn(script->sampling.reader, script->line,
                    "the file is cut in the middle of a line; whole samples were kept");
    } else if (span_skip(&text, "#")) {
        read_comment(script, text);
    } else if (text.data[0] == '\t') {
        skip_sample(script, script->line);
    } else {
        script->sample.interrupted = true;
        reader_warn(script->sampling.reader, script->line, "not a sample or a frame: \"%.*s\"; skipped",
                    SPAN_QUOTE(text));
    }
}

static void read_stack_line(struct perf_samples *script, uint32_t line) {
    struct perf_stack *stack = &script->stack;
    if (script->phase == BETWEEN_SAMPLES || script->phase == SKIPPING || script->sample.interrupted) {
        skip_sample(script, script->line);
    } else if (!stack->lines.items[line].is_source) {
        if (script->phase == AFTER_HEADER) {
            stack->entries.count = 0;
            script->sample.spacing = script->blanks;
        }
        script->phase = IN_CHAIN;
        VEC_PUSH(&stack->entries, (struct stack_entry){line, 0});
        reader_allows_depth(script->sampling.reader, stack->entries.count, script->line);
    } else if (stack->entries.count) {
        VEC_LAST(&stack->entries)->source = line;
    }
    script->blanks = 0;
}

// The id of a frame or source line, or 0.
static inline uint32_t stack_line_of(struct perf_samples *script, const struct perf_scan *scan,
                                     uint32_t token) {
    if (token == NO_ID)
        return 0;
    uint32_t *id = &script->line_ids.items[token];
    if (!*id && scan->lines.items[token].text.length)
        *id = perf_stack_learn(&script->stack, scan->lines.items[token].text);
    return *id;
}

// What `--show-mmap-events` and its like print between the samples.
static void read_record(struct perf_samples *script, struct span text) {
    struct perf_mapping mapping;
    if (perf_mapping_parse(text, &mapping))
        perf_addresses_map(&script->stack.addresses, &mapping);
    else if (span_starts_with(text, "PERF_RECORD_LOST "))
        reader_warn(script->sampling.reader, 0,
                    "samples were lost while recording; a lower -F or a larger -m avoids that");
}

static void read_header(struct perf_samples *script, const struct perf_scan *scan,
                        const struct scanned_header *scanned) {
    const struct perf_header *header = &scanned->header;
    close_sample(script);
    if (!header->event.length && span_starts_with(header->rest, "PERF_RECORD_")) {
        read_record(script, header->rest);
        return;
    }
    bool timed = header->timed && !script->untimed;
    if (timed)
        extent_include(&script->sampling.extent, header->time);
    if (timed && header->rest.length) // scheduler events draw the timeline as well
        sched_add(script->sched,
                  &(struct sched_line){header->command, header->pid, header->tid, header->cpu, header->time,
                                       header->event, header->rest, script->line});
    struct open_sample *sample = &script->sample;
    *sample = (struct open_sample){script->line, *header, .command = sample->command, .event = sample->event};
    text_clear(&sample->command);
    text_add_span(&sample->command, header->command);
    text_clear(&sample->event);
    text_add_span(&sample->event, header->event);
    script->phase = AFTER_HEADER;
    script->blanks = 0;
    script->stack.entries.count = 0;
    uint32_t frame = stack_line_of(script, scan, scanned->frame);
    if (frame)
        VEC_PUSH(&script->stack.entries, (struct stack_entry){frame, 0});
}

void perf_samples_add(struct perf_samples *script, const struct perf_scan *scan, bool unterminated) {
    const struct scanned_header *header = scan->headers.items;
    perf_stack_recall(&script->stack, scan, &script->line_ids);
    for (size_t i = 0; i < scan->tokens.count && !script->sampling.reader->refused; i++) {
        script->line++;
        script->unterminated = unterminated && i + 1 == scan->tokens.count;
        uint32_t token = scan->tokens.items[i], line = stack_line_of(script, scan, token);
        if (line)
            read_stack_line(script, line);
        else if (token == PERF_TOKEN_HEADER)
            read_header(script, scan, header++);
        else
            read_other_line(script, scan->lines.items[token].text);
    }
}

static bool is_surely_cut(const struct perf_samples *script) {
    if (script->phase == IN_CHAIN)
        return input_broken(script->sampling.reader->input) || script->sample.interrupted;
    if (script->phase != AFTER_HEADER || script->stack.entries.count)
        return false;
    return script->has_blank_after_chain ||
           (script->unterminated && (script->has_frames || !script->sample.event.length));
}

// No line closed the last sample. It is skipped if it is surely cut, and kept with a warning if it may be.
static void close_last_sample(struct perf_samples *script) {
    struct reader *reader = script->sampling.reader;
    close_if_no_frames_came(script);
    bool is_chain = script->phase == IN_CHAIN, is_open = is_chain || script->phase == AFTER_HEADER;
    if (is_surely_cut(script) || (is_open && !perf_stack_resolve(&script->stack, is_chain)))
        skip_sample(script, script->sample.line);
    else if (is_chain && (script->has_blank_after_chain || script->unterminated))
        reader_warn(
            reader, script->line,
            "no blank line ends the last sample; if the file is cut, that stack lacks its outer frames");
    else if (script->phase == AFTER_HEADER && script->unterminated)
        reader_warn(reader, script->line, "the last line has no newline, so the file may be cut");
    close_sample(script);
}

void perf_samples_finish(struct perf_samples *script) {
    if (!script->sampling.reader->refused)
        close_last_sample(script);
    perf_stack_finish(&script->stack);
    sched_finish(script->sched, script->sampling.extent.end);
    sampling_finish(&script->sampling, script->main_event);
    VEC_FREE(&script->line_ids);
    text_free(&script->sample.command);
    text_free(&script->sample.event);
    text_free(&script->last_event_name);
}
