#include "prowl/read/perfetto/perfetto.h"

#include "prowl/read/log_levels.h"
#include "prowl/read/perfetto/kernel.h"
#include "prowl/read/perfetto/samples.h"
#include "prowl/read/perfetto/track_events.h"

#include <inttypes.h>

enum {
    PACKET_KERNEL = 1,
    PACKET_PROCESSES = 2,
    PACKET_SNAPSHOT = 6,
    PACKET_TIME = 8,
    PACKET_SEQUENCE = 10,
    PACKET_EVENT = 11,
    PACKET_INTERNED = 12,
    PACKET_FLAGS = 13,
    PACKET_STATISTICS = 35,
    PACKET_CLEARS = 41,
    PACKET_FOLLOWS_LOSS = 42,
    PACKET_ZLIB = 50,
    PACKET_CLOCK = 58,
    PACKET_DEFAULTS = 59,
    PACKET_TRACK = 60,
    PACKET_SAMPLE = 66,
    PACKET_MACHINE = 98,
    PACKET_ZSTD = 133,
};
enum { TRACE_PACKETS = 1, DEFAULTS_CLOCK = 58, DEFAULTS_OF_EVENTS = 11, DEFAULTS_TRACK = 11 };
enum { STATISTICS_BUFFERS = 1, BUFFER_OVERWRITTEN = 3, BUFFER_DISCARDED = 18 };
enum { FLAG_CLEARS = 1, FLAG_NEEDS_DEFINITIONS = 2 };
enum { PACKETS_TO_RECOGNISE = 4 };

// What a user may miss. Those with advice hold costs.
static const struct {
    unsigned field;
    const char *what, *advice;
} unread[] = {
    {37, "heapprofd's heap profiles", "`traceconv profile` writes them as pprof, which prowl reads"},
    {56, "Java heap graphs", "open them at ui.perfetto.dev"},
    {54, "Chromium's native samples", "open them at ui.perfetto.dev"},
    {135, "stack samples that are not perf's", "open them at ui.perfetto.dev"},
    {117, "task states that are not ftrace's", "open them at ui.perfetto.dev"},
    {95, "Windows' kernel events", "open them at ui.perfetto.dev"},
    {53, "GPU stages", "open them at ui.perfetto.dev"},
    {61, "symbols added after recording", "`traceconv profile --perf` writes the samples with them as pprof"},
    {7, "system counters", NULL},
    {9, "process counters", NULL},
    {39, "Android's log", NULL},
    {76, "Android's frames", NULL},
};

struct perfetto {
    struct trace trace;
    struct trace_threads threads;
    struct clocks clocks;
    struct id_map sequence_ids;
    VEC(struct sequence) sequences; // beside `sequence_ids`
    struct track_events events;
    struct perfetto_samples samples;
    struct sched *sched;
    uint64_t offset; // of the packet being read, or of the compressed one around it
    struct {
        uint64_t packets, bytes;
    } unread[COUNT_OF(unread)];
    uint64_t undefined, other_kernel_events, overwritten, discarded;
};

static struct packet new_packet(struct perfetto *file) {
    return (struct packet){&file->trace, &file->threads, &file->clocks, .stamp.clock = NO_ID};
}

// Finds the packet's sequence, and takes what the packet defines for it. Then its time can be told.
static void follow_sequence(struct perfetto *file, struct packet *packet,
                            const struct wire_message *message) {
    uint32_t id = (uint32_t)wire_number(message, PACKET_SEQUENCE),
             index = id_map_intern(&file->sequence_ids, id);
    bool is_new = index == file->sequences.count;
    VEC_RESIZE(&file->sequences, file->sequence_ids.count);
    struct sequence *sequence = packet->sequence = &file->sequences.items[index];
    if (wire_number(message, PACKET_FOLLOWS_LOSS) && !is_new) {
        sequence->is_intact = false;
        reader_warn(file->trace.reader, 0,
                    "packets were lost before byte %" PRIu64 ", so slices may be missing or too long; record "
                    "with a larger buffer",
                    file->offset);
    }
    if (wire_number(message, PACKET_FLAGS) & FLAG_CLEARS || wire_number(message, PACKET_CLEARS)) {
        sequence_clear(sequence);
        sequence->is_intact = true;
    }
    if (message->has[PACKET_DEFAULTS]) {
        struct wire_message defaults;
        wire_parse(&defaults, wire_bytes(message, PACKET_DEFAULTS), &packet->damaged);
        sequence->default_clock = (uint32_t)wire_number(&defaults, DEFAULTS_CLOCK);
        wire_parse(&defaults, wire_bytes(&defaults, DEFAULTS_OF_EVENTS), &packet->damaged);
        sequence->default_track = wire_number(&defaults, DEFAULTS_TRACK);
    }
    if (message->has[PACKET_INTERNED])
        packet_add_interned(packet, wire_bytes(message, PACKET_INTERNED));
    uint32_t clock = (uint32_t)wire_number(message, PACKET_CLOCK);
    if (message->has[PACKET_SNAPSHOT])
        clocks_add_snapshot(&file->clocks, id, wire_bytes(message, PACKET_SNAPSHOT), &packet->damaged);
    else if (message->has[PACKET_TIME])
        packet->stamp = clocks_stamp(&file->clocks, id, clock ? clock : sequence->default_clock,
                                     wire_number(message, PACKET_TIME));
}

// Each report counts from the start.
static void read_statistics(struct perfetto *file, struct packet *packet, struct span statistics) {
    struct wire_message message;
    wire_parse(&message, statistics, &packet->damaged);
    file->overwritten = file->discarded = 0;
    for (struct wire_list buffers = wire_list(&message, STATISTICS_BUFFERS);
         wire_next_message(&buffers, &message, &packet->damaged);) {
        file->overwritten += wire_number(&message, BUFFER_OVERWRITTEN);
        file->discarded += wire_number(&message, BUFFER_DISCARDED);
    }
}

static void count_unread(struct perfetto *file, const struct wire_message *message) {
    for (size_t i = 0; i < COUNT_OF(unread); i++) {
        file->unread[i].packets += message->has[unread[i].field];
        file->unread[i].bytes += wire_bytes(message, unread[i].field).length;
    }
}

static void read_packet(struct perfetto *file, const struct wire_message *message, bool damaged) {
    struct packet packet = new_packet(file);
    follow_sequence(file, &packet, message);
    if (wire_number(message, PACKET_FLAGS) & FLAG_NEEDS_DEFINITIONS && !packet.sequence->is_intact &&
        (message->has[PACKET_EVENT] || message->has[PACKET_SAMPLE]))
        file->undefined++;
    else if (message->has[PACKET_EVENT])
        track_events_add(&file->events, &packet, wire_bytes(message, PACKET_EVENT));
    else if (message->has[PACKET_TRACK])
        track_events_describe(&file->events, &packet, wire_bytes(message, PACKET_TRACK));
    else if (message->has[PACKET_KERNEL])
        file->other_kernel_events +=
            kernel_add_bundle(file->sched, &packet, wire_bytes(message, PACKET_KERNEL));
    else if (message->has[PACKET_PROCESSES])
        kernel_add_processes(&packet, wire_bytes(message, PACKET_PROCESSES));
    else if (message->has[PACKET_SAMPLE])
        perfetto_samples_add(&file->samples, &packet, wire_bytes(message, PACKET_SAMPLE));
    else if (message->has[PACKET_STATISTICS])
        read_statistics(file, &packet, wire_bytes(message, PACKET_STATISTICS));
    else
        count_unread(file, message);
    if (wire_number(message, PACKET_MACHINE))
        reader_warn(
            file->trace.reader, 0,
            "a packet is from another machine; its clocks, threads and CPUs are taken for the first one's");
    if (damaged || packet.damaged)
        reader_warn(file->trace.reader, 0,
                    "the packet at byte %" PRIu64 " is damaged; kept what was whole in it", file->offset);
}

// The packets of a file, or those inside a compressed one.
struct packet_stream {
    struct input *input;
    byte_vec buffer;
    struct span rest; // of the buffer
    uint64_t offset;  // of `rest`
};

// False at the end, where `rest` holds what is no packet. The last packet's bytes are then gone.
static bool next_packet(struct packet_stream *stream, struct wire_message *message, bool *damaged) {
    struct wire_field field;
    struct span rest = stream->rest;
    enum wire_step step;
    while ((step = wire_take_field(&rest, &field)) == WIRE_CUT && !input_ended(stream->input) &&
           rest.length <= LIMIT_LINE_BYTES) {
        size_t kept = rest.length;
        if (stream->buffer.items)
            memmove(stream->buffer.items, rest.data, kept);
        VEC_RESERVE(&stream->buffer, kept + INPUT_HEAD_BYTES);
        stream->rest = rest =
            (struct span){stream->buffer.items,
                          kept + input_read(stream->input, stream->buffer.items + kept, INPUT_HEAD_BYTES)};
    }
    if (step != WIRE_FIELD || field.number != TRACE_PACKETS || field.type != WIRE_DELIMITED)
        return false;
    stream->offset += stream->rest.length - rest.length;
    stream->rest = rest;
    *damaged = false;
    wire_parse(message, field.content, damaged);
    return true;
}

static void end_stream(struct perfetto *file, struct packet_stream *stream) {
    uint64_t left = stream->rest.length;
    while (left && !input_ended(stream->input) && !file->trace.reader->refused) {
        input_read_up_to(stream->input, &stream->buffer, INPUT_HEAD_BYTES);
        left += stream->buffer.count;
    }
    if (left)
        reader_warn(file->trace.reader, 0,
                    "is cut or damaged at byte %" PRIu64 "; left out %" PRIu64
                    " bytes that are no whole packets",
                    file->offset, left);
    VEC_FREE(&stream->buffer);
}

static ptrdiff_t take_bytes(void *context, char *buffer, size_t size) {
    struct span *rest = context;
    size = MIN(size, rest->length);
    memcpy(buffer, rest->data, size);
    *rest = span_from(*rest, size);
    return (ptrdiff_t)size;
}

static struct span compressed_part(const struct wire_message *message) {
    return wire_bytes(message, message->has[PACKET_ZLIB] ? PACKET_ZLIB : PACKET_ZSTD);
}

static void read_compressed(struct perfetto *file, struct span bytes) {
    struct reader *reader = file->trace.reader;
    struct packet_stream stream = {
        input_from_member(reader->input, reader->name, reader->diagnostics, take_bytes, &bytes),
        .rest = SPAN("")};
    struct wire_message message;
    for (bool damaged; !reader->refused && next_packet(&stream, &message, &damaged);) {
        if (compressed_part(&message).length)
            reader_refuse(reader, 0,
                          "the packet at byte %" PRIu64 " is compressed twice, which is not allowed",
                          file->offset);
        read_packet(file, &message, damaged);
    }
    end_stream(file, &stream);
    input_close(stream.input);
    reader->refused |= diagnostics_have(reader->diagnostics, SEVERITY_ERROR);
}

static void report_left_out(const struct perfetto *file) {
    struct reader *reader = file->trace.reader;
    if (file->overwritten || file->discarded)
        reader_warn(reader, 0,
                    "the buffer was full, so %" PRIu64
                    " chunks of packets are missing at the %s; record with a larger one",
                    file->overwritten + file->discarded, file->overwritten ? "start" : "end");
    if (file->undefined)
        reader_warn(reader, 0,
                    "left out %" PRIu64 " events and samples whose names and clocks were in lost packets; "
                    "record with a larger buffer",
                    file->undefined);
    struct text costly = {0}, costless = {0};
    for (size_t i = 0; i < COUNT_OF(unread); i++) {
        struct text *list = unread[i].advice ? &costly : &costless;
        if (file->unread[i].packets)
            text_addf(list, "%s%s (%" PRIu64 " packets, %" PRIu64 " bytes%s%s)", list->length ? ", " : "",
                      unread[i].what, file->unread[i].packets, file->unread[i].bytes,
                      unread[i].advice ? "; " : "", unread[i].advice ? unread[i].advice : "");
    }
    if (file->other_kernel_events)
        text_addf(&costless, "%s%" PRIu64 " kernel events of other kinds", costless.length ? ", " : "",
                  file->other_kernel_events);
    if (costly.length)
        reader_warn(reader, 0, "left out %s", costly.data);
    if (costless.length)
        reader_note(reader, "left out what has no cost: %s", costless.data);
    text_free(&costly);
    text_free(&costless);
}

static void build(struct perfetto *file) {
    struct trace *trace = &file->trace;
    struct profile *profile = trace->reader->profile;
    struct packet context = new_packet(file);
    struct async_log async = {0};
    report_left_out(file);
    track_events_finish(&file->events, &context, &async);
    sched_share_names(file->sched, &file->threads);
    trace_threads_add_parts(&file->threads, trace);
    // Samples would make their own event the default.
    VEC_EACH (const struct trace_thread, thread, &file->threads.list)
        if (!range_log_is_empty(&thread->ranges))
            profile_suggest_event(profile, reader_event(trace->reader, SPAN("time"), "ns"));
    trace_samples_finish(&file->events.scripts);
    perfetto_samples_place(&file->samples, &context);
    trace_threads_add_tracks(&file->threads, trace);
    async_log_pair(&async, trace);
    sched_finish(file->sched, trace->extent.end);
    sampling_finish(&file->samples.sampling, NO_ID);
    profile_set_clock(profile, trace->extent.origin, trace->extent.end);
    log_levels_from_names(profile);
    // The scheduler's events have added parts too.
    for (size_t id = profile->first.part; id < profile->parts.count; id++)
        profile->parts.items[id].description =
            task_names_find(&file->threads.by_pid, profile->parts.items[id].pid);
}

static void read_perfetto(struct reader *reader) {
    struct perfetto file = {.trace = {.reader = reader, .is_unordered = true},
                            .samples.sampling.reader = reader,
                            .sched = sched_new(reader)};
    file.events.scripts = (struct trace_samples){.trace = &file.trace, .threads = &file.threads};
    sched_expect_any_order(file.sched);
    struct packet_stream stream = {reader->input, .rest = SPAN("")};
    struct wire_message message;
    for (bool damaged; !reader->refused && next_packet(&stream, &message, &damaged);
         file.offset = stream.offset) {
        if (compressed_part(&message).length)
            read_compressed(&file, compressed_part(&message));
        else
            read_packet(&file, &message, damaged);
    }
    end_stream(&file, &stream);
    VEC_EACH (struct sequence, sequence, &file.sequences)
        sequence_clear(sequence);
    VEC_FREE(&file.sequences);
    id_map_free(&file.sequence_ids);
    build(&file);
    clocks_free(&file.clocks);
    trace_threads_free(&file.threads);
    trace_free(&file.trace);
}

// Whether it could be a packet, or the start of one. `telling` is set by what other protocol buffers lack.
static bool resembles_packet(struct span bytes, bool is_cut, bool *telling) {
    for (struct wire_field field; bytes.length;) {
        enum wire_step step = wire_take_field(&bytes, &field);
        bool is_number = field.number == PACKET_TIME || field.number == PACKET_SEQUENCE;
        bool is_large = field.number == PACKET_ZLIB || field.number == PACKET_ZSTD ||
                        field.number == PACKET_TRACK ||
                        (field.number == PACKET_KERNEL && span_starts_with(field.content, "\x08"));
        if (step == WIRE_INVALID || (is_number && field.type != WIRE_VARINT) ||
            ((is_large || field.number <= PACKET_PROCESSES) && field.type != WIRE_DELIMITED))
            return false;
        *telling |= is_number || is_large;
        if (step == WIRE_CUT)
            return is_cut;
    }
    return true;
}

// There is no signature, and a packet starts with the byte of a newline. Text has none of the bytes below a
// tab, which small numbers and lengths are.
static bool recognise(struct span head) {
    bool telling = false, is_binary = false;
    enum wire_step step = WIRE_FIELD;
    for (int count = 0;
         head.length && step == WIRE_FIELD && !(count >= PACKETS_TO_RECOGNISE && telling && is_binary);
         count++) {
        struct wire_field field;
        if (head.data[0] != '\n' || (step = wire_take_field(&head, &field)) == WIRE_INVALID ||
            !resembles_packet(field.content, step == WIRE_CUT, &telling))
            return false;
        for (size_t i = 0; i < field.content.length; i++)
            is_binary |= (unsigned char)field.content.data[i] < '\t';
    }
    return telling && is_binary;
}

const struct format perfetto_format = {"Perfetto", .recognise = recognise, .read = read_perfetto};
