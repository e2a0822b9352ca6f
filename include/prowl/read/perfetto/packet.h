// What a packet's content is read with: its time, and what earlier packets of its sequence have defined.
#ifndef PROWL_READ_PERFETTO_PACKET_H
#define PROWL_READ_PERFETTO_PACKET_H
#include "prowl/read/perfetto/clocks.h"
#include "prowl/read/trace/threads.h"
#include "prowl/read/wire.h"

// The fields of a packet's interned data. Each has ids of its own.
enum interned_kind {
    INTERNED_COUNTER = 0, // no field: the running sum of an incremental counter, by its track
    INTERNED_EVENT_NAME = 2,
    INTERNED_ARGUMENT_NAME = 3,
    INTERNED_LOCATION = 4,
    INTERNED_FUNCTION_NAME = 5,
    INTERNED_FRAME = 6,
    INTERNED_STACK = 7,
    INTERNED_PATH_PART = 17,
    INTERNED_SOURCE_PATH = 18,
    INTERNED_MAPPING = 19,
    INTERNED_ARGUMENT_VALUE = 29,
};

// A definition is decoded when it is first used, as it may refer to later ones.
struct interned {
    enum interned_kind kind;
    size_t start, length; // in the sequence's bytes
    uint32_t decoded;     // an id in the profile; NO_ID until then
    double sum;
};

// The packets of one writer, mostly a thread. A zeroed one has defined nothing.
struct sequence {
    bool is_intact; // no packet was lost since it began to define things anew
    uint32_t default_clock;
    uint64_t default_track;
    struct id_map ids;
    VEC(struct interned) interned; // beside `ids`
    byte_vec bytes;
};

struct packet {
    struct trace *trace;
    struct trace_threads *threads;
    struct clocks *clocks;
    struct sequence *sequence;
    struct stamp stamp; // its clock is NO_ID if the packet has no time
    bool damaged;
};

// Frees it, and leaves it zeroed.
void sequence_clear(struct sequence *sequence);
// The definition, added as an empty one if new. The pointer lasts until another is added.
struct interned *sequence_define(struct sequence *sequence, enum interned_kind kind, uint64_t id);

void packet_add_interned(struct packet *packet, struct span data);

typedef uint32_t decode_function(struct packet *packet, const struct wire_message *definition);
// What `decode` makes of a definition. 0 for the id 0, and, with a warning, for one that is not defined.
uint32_t packet_interned(struct packet *packet, enum interned_kind kind, uint64_t id,
                         decode_function *decode);
// Likewise, for the kinds that are text.
string_id packet_interned_text(struct packet *packet, enum interned_kind kind, uint64_t id);

static inline string_id packet_intern(const struct packet *packet, struct span text) {
    return profile_intern(packet->trace->reader->profile, text);
}

static inline struct span packet_string(const struct packet *packet, string_id id) {
    return strings_span(&packet->trace->reader->profile->strings, id);
}

#endif
