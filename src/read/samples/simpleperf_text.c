// What `simpleperf report-sample` prints: blocks of indented "key: value" lines.
#include "prowl/base/limits.h"
#include "prowl/read/lines.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/sampling.h"

#include <inttypes.h>

enum block { BLOCK_OTHER, BLOCK_META, BLOCK_SAMPLE, BLOCK_LOST };

struct open_sample {
    uint64_t line;
    uint32_t event;
    int64_t time, weight, tid; // the time is -1 until it is read
    bool damaged;
    bool in_frame; // a frame has begun, and its symbol is still to come
};

struct simpleperf_text {
    struct sampling sampling;
    struct lines lines;
    enum block block;
    uint32_t main_event;
    struct open_sample sample;
    struct text thread_name;
    string_id file; // of the frame being read
    id_vec frames;
};

static bool recognise(struct span head) {
    head = span_trim_start(head);
    struct span first = span_trim_end(span_take_line(&head));
    return (span_is(first, "meta_info:") || span_is(first, "sample:")) && span_find(head, "  event_type: ");
}

static void close_sample(struct simpleperf_text *state) {
    struct sampling *sampling = &state->sampling;
    const struct open_sample *sample = &state->sample;
    if (sample->damaged || sample->in_frame || sample->time < 0 || !state->frames.count) {
        reader_warn(sampling->reader, sample->line, "a sample is cut or damaged; it was skipped");
        sampling_skip(sampling, 1, sample->event, MAX(sample->weight, 0));
        return;
    }
    if (state->main_event == NO_ID)
        state->main_event = sample->event;
    uint32_t part = sampling_thread(sampling, sample->tid, -1, text_span(&state->thread_name));
    uint32_t node = sampling_stack(sampling, state->frames.items, state->frames.count);
    extent_include(&sampling->extent, sample->time);
    uint32_t labels = sampling_labels(sampling, text_span(&state->thread_name), -1, -1);
    sampling_add(sampling, part, sample->event, (struct sample){sample->time, sample->weight, node, labels});
}

static void open_block(struct simpleperf_text *state, struct span line) {
    if (!span_ends_with(line, ":")) {
        reader_warn(state->sampling.reader, state->lines.number, "not a block or a field: \"%.*s\"; skipped",
                    SPAN_QUOTE(line));
        state->sample.damaged |= !state->lines.unterminated;
        return;
    }
    if (state->block == BLOCK_SAMPLE)
        close_sample(state);
    state->block = span_is(line, "sample:")           ? BLOCK_SAMPLE
                   : span_is(line, "meta_info:")      ? BLOCK_META
                   : span_is(line, "lost_situation:") ? BLOCK_LOST
                                                      : BLOCK_OTHER;
    state->sample =
        (struct open_sample){.line = state->lines.number, .event = NO_ID, .time = -1, .weight = 1, .tid = -1};
    state->frames.count = 0;
    text_clear(&state->thread_name);
}

static void add_frame(struct simpleperf_text *state, struct span symbol) {
    struct profile *profile = state->sampling.reader->profile;
    uint32_t function = sampling_function(profile, profile_intern(profile, symbol), state->file, 0);
    VEC_PUSH(&state->frames, profile_function_frame(profile, function));
    reader_allows_depth(state->sampling.reader, state->frames.count, state->lines.number);
    state->sample.in_frame = false;
    state->file = 0;
}

// False if the value is not what the key calls for.
static bool read_sample_field(struct simpleperf_text *state, struct span key, struct span value) {
    struct open_sample *sample = &state->sample;
    if (span_is(key, "time")) // a second one means that the next sample's heading is lost
        return sample->time < 0 && span_to_integer(value, &sample->time) && sample->time <= LIMIT_TIME;
    if (span_is(key, "event_count"))
        return span_to_integer(value, &sample->weight) && sample->weight >= 0;
    if (span_is(key, "thread_id"))
        return span_to_integer(value, &sample->tid);
    if (span_is(key, "vaddr_in_file"))
        sample->in_frame = true;
    else if (span_is(key, "file"))
        state->file = profile_intern(state->sampling.reader->profile, value);
    else if (span_is(key, "symbol"))
        add_frame(state, value);
    else if (span_is(key, "thread_name"))
        text_add_span(&state->thread_name, value);
    else if (span_is(key, "event_type") && value.length)
        sample->event = sampling_event(&state->sampling, value, true);
    return true;
}

static void read_field(struct simpleperf_text *state, struct span line) {
    struct reader *reader = state->sampling.reader;
    struct span rest = span_trim_start(line), key = span_take_until(&rest, ':'),
                value = span_trim_start(rest);
    int64_t lost;
    if (state->block == BLOCK_SAMPLE) {
        bool has_colon = span_end(key) != span_end(line);
        state->sample.damaged |= !has_colon || !read_sample_field(state, key, value);
    } else if (state->block == BLOCK_META && span_is(key, "event_type") && value.length) {
        uint32_t event = sampling_event(&state->sampling, value, true);
        if (state->main_event == NO_ID)
            state->main_event = event;
    } else if (state->block == BLOCK_META && span_is(key, "app_package_name")) {
        profile_recording(reader->profile)->command = profile_intern(reader->profile, value);
    } else if (span_is(key, "event_count")) {
        reader_warn(reader, state->lines.number, "a sample's heading is damaged; it was skipped");
        sampling_skip(&state->sampling, 1, NO_ID, 0);
    } else if (span_is(key, "lost_count") && span_to_integer(value, &lost) && lost > 0) {
        reader_warn(reader, state->lines.number,
                    "%" PRId64 " samples were lost while recording; lower the rate with -f to avoid that",
                    lost);
    }
}

static void read_simpleperf_text(struct reader *reader) {
    struct simpleperf_text state = {
        .sampling = {.reader = reader}, .lines = {.reader = reader}, .main_event = NO_ID};
    for (struct span line; !reader->refused && lines_next(&state.lines, &line);) {
        line = span_trim_end(line);
        if (line.length)
            (is_blank(line.data[0]) ? read_field : open_block)(&state, line);
    }
    if (state.block == BLOCK_SAMPLE && !reader->refused) {
        state.sample.damaged |= input_broken(reader->input);
        if (state.lines.unterminated && !state.sample.damaged && !state.sample.in_frame)
            reader_warn(reader, state.lines.number,
                        "the last line has no newline; if the file is cut, so is its stack");
        close_sample(&state);
    }
    sampling_finish(&state.sampling, state.main_event);
    lines_free(&state.lines);
    text_free(&state.thread_name);
    VEC_FREE(&state.frames);
}

const struct format simpleperf_text_format = {"simpleperf text", .recognise = recognise,
                                              .read = read_simpleperf_text};
