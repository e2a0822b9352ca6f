// What `simpleperf report-sample --protobuf` writes: a signature, then records that each follow their length.
// Files and threads are named after the samples, so those wait until the end.
#include "prowl/base/limits.h"
#include "prowl/read/samples/formats.h"
#include "prowl/read/samples/sampling.h"

#include "simpleperf.pb-c.h"

#include <errno.h>
#include <inttypes.h>

#define SIGNATURE "SIMPLEPERF"

struct waiting_sample {
    int64_t time, weight;
    uint32_t part, event_index;
    size_t depth;
};

struct listed_file {
    Simpleperf__Record *record;
    string_id path;
};

struct simpleperf {
    struct sampling sampling;
    byte_vec record;
    id_vec events; // by index
    VEC(struct waiting_sample) samples;
    struct id_map symbols; // of a file id and a symbol index
    id_vec stacks;         // of all samples in a row, innermost first: ids in `symbols`, later frames
    struct id_map file_ids;
    VEC(struct listed_file) files;
    VEC(Simpleperf__Record *) threads;
};

static bool recognise(struct span head) {
    return span_starts_with(head, SIGNATURE) && memchr(head.data, '\0', head.length);
}

static bool read_bytes(struct simpleperf *state, size_t size) {
    input_read_up_to(state->sampling.reader->input, &state->record, size);
    return state->record.count == size;
}

static bool read_little_endian(struct simpleperf *state, size_t size, uint32_t *value) {
    if (!read_bytes(state, size))
        return false;
    *value = 0;
    while (size--)
        *value = *value << 8 | (unsigned char)state->record.items[size];
    return true;
}

static void keep_sample(struct simpleperf *state, const Simpleperf__Sample *sample) {
    if (sample->time > LIMIT_TIME || sample->count > INT64_MAX) {
        reader_warn(state->sampling.reader, 0, "a sample's time or count is out of range; it was skipped");
        sampling_skip(&state->sampling, 1, NO_ID, 0);
        return;
    }
    if (!reader_allows_depth(state->sampling.reader, sample->n_frames, 0))
        return;
    for (size_t i = 0; i < sample->n_frames; i++) {
        uint64_t symbol = id_pair(sample->frames[i]->file, (uint32_t)sample->frames[i]->symbol);
        VEC_PUSH(&state->stacks, id_map_intern(&state->symbols, symbol));
    }
    VEC_PUSH(&state->samples,
             (struct waiting_sample){.time = (int64_t)sample->time,
                                     .weight = sample->has_count ? (int64_t)sample->count : 1,
                                     .part = sampling_thread(&state->sampling, sample->thread, -1, SPAN("")),
                                     .event_index = sample->event,
                                     .depth = sample->n_frames});
}

static void read_meta(struct simpleperf *state, const Simpleperf__Meta *meta) {
    struct reader *reader = state->sampling.reader;
    state->events.count = 0;
    for (size_t i = 0; i < meta->n_events && !reader->refused; i++)
        VEC_PUSH(&state->events, meta->events[i][0]
                                     ? sampling_event(&state->sampling, span_of(meta->events[i]), true)
                                     : NO_ID);
    profile_recording(reader->profile)->command = profile_intern(reader->profile, span_of(meta->package));
}

// Takes over the record.
static void use_record(struct simpleperf *state, Simpleperf__Record *record) {
    if (record->sample)
        keep_sample(state, record->sample);
    if (record->meta)
        read_meta(state, record->meta);
    if (record->lost && record->lost->samples)
        reader_warn(state->sampling.reader, 0,
                    "%" PRIu64 " samples were lost while recording; lower the rate with -f to avoid that",
                    record->lost->samples);
    if (record->file && id_map_intern(&state->file_ids, record->file->id) == state->files.count)
        VEC_PUSH(&state->files, (struct listed_file){record, profile_intern(state->sampling.reader->profile,
                                                                            span_of(record->file->path))});
    else if (record->thread)
        VEC_PUSH(&state->threads, record);
    else
        simpleperf__record__free_unpacked(record, NULL);
}

// False if the file ends before its closing mark.
static bool read_records(struct simpleperf *state) {
    struct reader *reader = state->sampling.reader;
    uint32_t version, size;
    if (!read_bytes(state, strlen(SIGNATURE)) || !read_little_endian(state, 2, &version))
        return false;
    if (version != 1)
        reader_refuse(reader, 0, "is simpleperf's format %" PRIu32 "; only format 1 is known", version);
    while (!reader->refused) {
        if (!read_little_endian(state, 4, &size) || size > LIMIT_LINE_BYTES || !read_bytes(state, size))
            return false;
        if (!size)
            break;
        errno = 0;
        Simpleperf__Record *record =
            simpleperf__record__unpack(NULL, size, (const uint8_t *)state->record.items);
        if (record) {
            use_record(state, record);
        } else {
            alloc_check_errno();
            reader_warn(reader, 0, "a record is damaged, perhaps a sample; it was skipped");
        }
    }
    // This also reaches the checksum of compressed data.
    size_t ignored = 0;
    for (bool more = !reader->refused; more; ignored += state->record.count)
        more = read_bytes(state, INPUT_HEAD_BYTES);
    if (ignored)
        reader_warn(reader, 0, "there is more after the end of the recording; %zu bytes were left out",
                    ignored);
    return true;
}

static uint32_t frame_of_symbol(struct simpleperf *state, uint64_t key) {
    struct reader *reader = state->sampling.reader;
    uint32_t row = id_map_find(&state->file_ids, key >> 32), index = (uint32_t)key;
    const Simpleperf__File *file = row == NO_ID ? NULL : state->files.items[row].record->file;
    bool named = file && index < file->n_symbols;
    if (!file || (!named && index != UINT32_MAX))
        reader_warn(reader, 0, "a frame's file or symbol is never listed; it is shown without a name");
    string_id symbol = named ? profile_intern(reader->profile, span_of(file->symbols[index])) : 0;
    uint32_t function =
        sampling_function(reader->profile, symbol, file ? state->files.items[row].path : 0, 0);
    return profile_function_frame(reader->profile, function);
}

static void name_frames(struct simpleperf *state) {
    uint32_t *frames = alloc_ids(state->symbols.count);
    for (size_t i = 0; i < state->symbols.count; i++)
        frames[i] = frame_of_symbol(state, state->symbols.keys[i]);
    VEC_EACH (uint32_t, entry, &state->stacks)
        *entry = frames[*entry];
    free(frames);
}

static void name_threads(struct simpleperf *state) {
    VEC_EACH (Simpleperf__Record *, record, &state->threads) {
        const Simpleperf__Thread *thread = (*record)->thread;
        if (id_map_find(&state->sampling.threads, (uint64_t)(int64_t)thread->id) != NO_ID)
            sampling_thread(&state->sampling, thread->id, thread->has_process ? thread->process : -1,
                            span_of(thread->name));
    }
}

static void add_samples(struct simpleperf *state) {
    struct sampling *sampling = &state->sampling;
    const struct profile *profile = sampling->reader->profile;
    size_t first = 0;
    VEC_EACH (const struct waiting_sample, sample, &state->samples) {
        uint32_t node =
            sampling_stack(sampling, sample->depth ? &state->stacks.items[first] : NULL, sample->depth);
        first += sample->depth;
        uint32_t event =
            sample->event_index < state->events.count ? state->events.items[sample->event_index] : NO_ID;
        if (event == NO_ID)
            reader_warn(sampling->reader, 0,
                        "a sample's event is never listed; it counts only in \"samples\"");
        extent_include(&sampling->extent, sample->time);
        const struct part *thread = &profile->parts.items[sample->part];
        uint32_t labels =
            sampling_labels(sampling, strings_span(&profile->strings, thread->name), thread->pid, -1);
        sampling_add(sampling, sample->part, event,
                     (struct sample){sample->time, sample->weight, node, labels});
    }
}

static void simpleperf_free(struct simpleperf *state) {
    VEC_EACH (struct listed_file, file, &state->files)
        simpleperf__record__free_unpacked(file->record, NULL);
    VEC_EACH (Simpleperf__Record *, record, &state->threads)
        simpleperf__record__free_unpacked(*record, NULL);
    id_map_free(&state->symbols);
    id_map_free(&state->file_ids);
    VEC_FREE(&state->record);
    VEC_FREE(&state->events);
    VEC_FREE(&state->samples);
    VEC_FREE(&state->stacks);
    VEC_FREE(&state->files);
    VEC_FREE(&state->threads);
}

static void read_simpleperf(struct reader *reader) {
    struct simpleperf state = {.sampling = {.reader = reader}};
    if (!read_records(&state))
        reader_warn(reader, 0,
                    "is cut or damaged; whole samples were kept, but names stand at the file's end");
    if (!reader->refused) {
        name_frames(&state);
        name_threads(&state);
        add_samples(&state);
    }
    sampling_finish(&state.sampling, state.events.count ? state.events.items[0] : NO_ID);
    simpleperf_free(&state);
}

const struct format simpleperf_binary_format = {"simpleperf", .recognise = recognise,
                                                .read = read_simpleperf};
