#include "prowl/read/samples/wire.h"

enum { TYPE_VARINT = 0, TYPE_DELIMITED = 2, TYPE_BITS = 3, LONGEST_VARINT = 10 };

static enum wire_step take_varint(struct span *rest, uint64_t *value) {
    *value = 0;
    for (size_t i = 0; i < LONGEST_VARINT; i++) {
        if (i == rest->length)
            return WIRE_CUT;
        unsigned char byte = (unsigned char)rest->data[i];
        *value |= (uint64_t)(byte & 0x7f) << (7 * i);
        if (byte < 0x80) {
            *rest = span_from(*rest, i + 1);
            return WIRE_FIELD;
        }
    }
    return WIRE_INVALID;
}

enum wire_step wire_take_field(struct span *rest, struct wire_field *field) {
    struct span scan = *rest;
    uint64_t tag, value;
    enum wire_step step = take_varint(&scan, &tag);
    if (step != WIRE_FIELD)
        return step;
    uint64_t type = tag & ((1U << TYPE_BITS) - 1);
    *field = (struct wire_field){tag >> TYPE_BITS, type == TYPE_DELIMITED, SPAN("")};
    if (!field->number || (type != TYPE_VARINT && type != TYPE_DELIMITED))
        return WIRE_INVALID;
    if ((step = take_varint(&scan, &value)) != WIRE_FIELD)
        return step;
    if (field->delimited) {
        if (value > scan.length)
            return WIRE_CUT;
        field->content = (struct span){scan.data, value};
    }
    *rest = span_from(scan, field->content.length);
    return WIRE_FIELD;
}
