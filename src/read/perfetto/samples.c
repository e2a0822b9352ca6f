#include "prowl/read/perfetto/samples.h"

#include <inttypes.h>
#include <limits.h>

enum { SAMPLE_CPU = 1, SAMPLE_PID = 2, SAMPLE_TID = 3, SAMPLE_STACK_ID = 4, SAMPLE_LOST = 17 };
enum { STACK_FRAME_IDS = 2, MAPPING_PATH_IDS = 7 };
enum { FRAME_NAME_ID = 2, FRAME_MAPPING_ID = 3, FRAME_SOURCE_ID = 5, FRAME_LINE = 6 };

struct stamped_sample {
    struct stamp stamp;
    int32_t pid, tid, cpu;
    uint32_t node;
};

// As its path.
static string_id decode_mapping(struct packet *packet, const struct wire_message *mapping) {
    struct text path = {0};
    struct wire_list parts = wire_list(mapping, MAPPING_PATH_IDS);
    for (uint64_t id; path.length < PATH_MAX && wire_next_number(&parts, &id);) {
        struct span part = packet_string(packet, packet_interned_text(packet, INTERNED_PATH_PART, id));
        bool is_whole = !path.length && (span_starts_with(part, "/") || span_starts_with(part, "["));
        text_addf(&path, "%s%.*s", is_whole || !part.length ? "" : "/", (int)MIN(part.length, PATH_MAX),
                  part.data);
    }
    string_id object = packet_intern(packet, text_span(&path));
    text_free(&path);
    return object;
}

// One more than the profile's frame.
static uint32_t decode_frame(struct packet *packet, const struct wire_message *frame) {
    struct profile *profile = packet->trace->reader->profile;
    string_id name = packet_interned_text(packet, INTERNED_FUNCTION_NAME, wire_number(frame, FRAME_NAME_ID));
    string_id object =
        packet_interned(packet, INTERNED_MAPPING, wire_number(frame, FRAME_MAPPING_ID), decode_mapping);
    string_id file = packet_interned_text(packet, INTERNED_SOURCE_PATH, wire_number(frame, FRAME_SOURCE_ID));
    return 1 + stacks_frame(&profile->stacks,
                            (struct frame){sampling_function(profile, name, object, file), file,
                                           .line = known_line((int64_t)wire_number(frame, FRAME_LINE))});
}

// As its node.
static uint32_t decode_stack(struct packet *packet, const struct wire_message *stack) {
    struct reader *reader = packet->trace->reader;
    struct profile *profile = reader->profile;
    struct wire_list frames = wire_list(stack, STACK_FRAME_IDS);
    uint32_t node = STACK_ROOT;
    size_t depth = 0;
    for (uint64_t id; wire_next_number(&frames, &id) && reader_allows_depth(reader, ++depth, 0);) {
        uint32_t frame = packet_interned(packet, INTERNED_FRAME, id, decode_frame);
        node = stacks_push(&profile->stacks, node,
                           frame ? frame - 1
                                 : profile_function_frame(profile, sampling_function(profile, 0, 0, 0)));
    }
    return node;
}

void perfetto_samples_add(struct perfetto_samples *samples, struct packet *packet, struct span sample) {
    struct wire_message message;
    wire_parse(&message, sample, &packet->damaged);
    samples->lost += wire_number(&message, SAMPLE_LOST);
    if (!message.has[SAMPLE_STACK_ID] || packet->stamp.clock == NO_ID) {
        if (message.has[SAMPLE_TID]) {
            reader_warn(packet->trace->reader, 0,
                        "a sample was recorded without a stack or a time; skipped it");
            sampling_skip(&samples->sampling, 1, NO_ID, 0);
        }
        return;
    }
    uint32_t node =
        packet_interned(packet, INTERNED_STACK, wire_number(&message, SAMPLE_STACK_ID), decode_stack);
    samples->sampling.has_stacks |= node != STACK_ROOT;
    VEC_PUSH(&samples->waiting, (struct stamped_sample){
                                    packet->stamp, (int32_t)wire_number(&message, SAMPLE_PID),
                                    (int32_t)wire_number(&message, SAMPLE_TID),
                                    message.has[SAMPLE_CPU] ? (int32_t)wire_number(&message, SAMPLE_CPU) : -1,
                                    node == STACK_ROOT ? sampling_stack(&samples->sampling, NULL, 0) : node});
}

void perfetto_samples_place(struct perfetto_samples *samples, struct packet *context) {
    struct sampling *sampling = &samples->sampling;
    struct profile *profile = sampling->reader->profile;
    VEC_EACH (const struct stamped_sample, waiting, &samples->waiting) {
        struct sample sample = {.node = waiting->node};
        if (!clocks_convert(context->clocks, waiting->stamp, context->trace, &sample.time))
            continue;
        struct trace_thread *thread = trace_threads_find(context->threads, waiting->pid, waiting->tid);
        uint32_t part = trace_thread_part(context->threads, thread, context->trace);
        if (part == NO_ID)
            break;
        if (id_map_intern(&sampling->threads, part) == sampling->parts.count)
            VEC_PUSH(&sampling->parts, part);
        sample.labels = sampling_labels(sampling, packet_string(context, profile->parts.items[part].name),
                                        waiting->pid, waiting->cpu);
        sampling_add(sampling, part, NO_ID, sample);
    }
    if (sampling->counting && sampling->count_event != NO_ID)
        profile->events.list.items[sampling->count_event].own_stacks = true;
    if (samples->lost)
        reader_warn(sampling->reader, 0,
                    "%" PRIu64 " samples were lost while recording; raise ring_buffer_pages", samples->lost);
    VEC_FREE(&samples->waiting);
}
