#include "prowl/read/perfetto/packet.h"

enum { DEFINITION_ID = 1, DEFINITION_TEXT = 2 };

void sequence_clear(struct sequence *sequence) {
    id_map_free(&sequence->ids);
    VEC_FREE(&sequence->interned);
    VEC_FREE(&sequence->bytes);
    *sequence = (struct sequence){0};
}

// Ids may take all 64 bits, so two keys can be the same, though not by chance.
static uint64_t key_of(uint64_t kind, uint64_t id) {
    return id + kind * UINT64_C(0x9e3779b97f4a7c15);
}

struct interned *sequence_define(struct sequence *sequence, enum interned_kind kind, uint64_t id) {
    uint32_t index = id_map_intern(&sequence->ids, key_of(kind, id));
    VEC_RESIZE(&sequence->interned, sequence->ids.count);
    return &sequence->interned.items[index];
}

void packet_add_interned(struct packet *packet, struct span data) {
    struct sequence *sequence = packet->sequence;
    struct wire_message definition;
    for (struct wire_field field; wire_take_field(&data, &field) == WIRE_FIELD;) {
        if (field.number > INTERNED_ARGUMENT_VALUE || !field.content.length)
            continue;
        wire_parse(&definition, field.content, &packet->damaged);
        enum interned_kind kind = (enum interned_kind)field.number;
        *sequence_define(sequence, kind, wire_number(&definition, DEFINITION_ID)) =
            (struct interned){kind, sequence->bytes.count, field.content.length, .decoded = NO_ID};
        VEC_APPEND(&sequence->bytes, field.content.data, field.content.length);
    }
    packet->damaged |= data.length > 0;
}

uint32_t packet_interned(struct packet *packet, enum interned_kind kind, uint64_t id,
                         decode_function *decode) {
    struct sequence *sequence = packet->sequence;
    uint32_t index = id_map_find(&sequence->ids, key_of(kind, id));
    if (index == NO_ID || sequence->interned.items[index].kind != kind) {
        if (id)
            reader_warn(packet->trace->reader, 0,
                        "a name or a stack is used but never defined; it is shown as unknown");
        return 0;
    }
    struct interned *interned = &sequence->interned.items[index];
    if (interned->decoded == NO_ID) {
        struct wire_message definition;
        wire_parse(&definition, (struct span){sequence->bytes.items + interned->start, interned->length},
                   &packet->damaged);
        interned->decoded = decode(packet, &definition);
    }
    return interned->decoded;
}

static string_id decode_text(struct packet *packet, const struct wire_message *definition) {
    return packet_intern(packet, wire_bytes(definition, DEFINITION_TEXT));
}

string_id packet_interned_text(struct packet *packet, enum interned_kind kind, uint64_t id) {
    return packet_interned(packet, kind, id, decode_text);
}
