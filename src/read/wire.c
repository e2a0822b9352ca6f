#include "prowl/read/wire.h"

enum { TYPE_BITS = 3, LONGEST_VARINT = 10 };

ALWAYS_INLINE enum wire_step take_varint(struct span *rest, uint64_t *value) {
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

ALWAYS_INLINE enum wire_step take_fixed(struct span *rest, size_t size, uint64_t *value) {
    if (rest->length < size)
        return WIRE_CUT;
    for (size_t i = 0; i < size; i++)
        *value |= (uint64_t)(unsigned char)rest->data[i] << (8 * i);
    *rest = span_from(*rest, size);
    return WIRE_FIELD;
}

ALWAYS_INLINE enum wire_step take_delimited(struct span *rest, struct span *content) {
    uint64_t length;
    enum wire_step step = take_varint(rest, &length);
    if (step != WIRE_FIELD)
        return step;
    *content = (struct span){rest->data, MIN(length, rest->length)};
    *rest = span_from(*rest, content->length);
    return content->length == length ? WIRE_FIELD : WIRE_CUT;
}

ALWAYS_INLINE enum wire_step take_field(struct span *rest, struct wire_field *field) {
    struct span scan = *rest;
    uint64_t tag;
    enum wire_step step = take_varint(&scan, &tag);
    *field = (struct wire_field){tag >> TYPE_BITS, (enum wire_type)(tag % (1U << TYPE_BITS)), 0, SPAN("")};
    if (step != WIRE_FIELD)
        return step;
    if (field->type == WIRE_VARINT)
        step = take_varint(&scan, &field->value);
    else if (field->type == WIRE_DELIMITED)
        step = take_delimited(&scan, &field->content);
    else if (field->type == WIRE_FIXED64 || field->type == WIRE_FIXED32)
        step = take_fixed(&scan, field->type == WIRE_FIXED64 ? 8 : 4, &field->value);
    else
        return WIRE_INVALID;
    if (!field->number)
        return WIRE_INVALID;
    if (step == WIRE_FIELD)
        *rest = scan;
    return step;
}

enum wire_step wire_take_field(struct span *rest, struct wire_field *field) {
    return take_field(rest, field);
}

void wire_parse(struct wire_message *message, struct span bytes, bool *damaged) {
    message->bytes = bytes;
    memset(message->has, 0, sizeof message->has);
    for (struct wire_field field; take_field(&bytes, &field) == WIRE_FIELD;) {
        if (field.number < WIRE_NUMBERS) {
            message->has[field.number] = true;
            message->fields[field.number] = field;
        }
    }
    *damaged |= bytes.length > 0;
}

double wire_double(const struct wire_message *message, unsigned number) {
    uint64_t bits = wire_number(message, number);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static bool next_field(struct wire_list *list, struct wire_field *field) {
    while (take_field(&list->rest, field) == WIRE_FIELD)
        if (field->number == list->number)
            return true;
    return false;
}

bool wire_next_bytes(struct wire_list *list, struct span *bytes) {
    struct wire_field field;
    bool found = next_field(list, &field);
    *bytes = found ? field.content : SPAN("");
    return found;
}

bool wire_next_message(struct wire_list *list, struct wire_message *message, bool *damaged) {
    struct span bytes;
    bool found = wire_next_bytes(list, &bytes);
    wire_parse(message, bytes, damaged);
    return found;
}

bool wire_next_number(struct wire_list *list, uint64_t *value) {
    for (struct wire_field field; !list->packed.length; list->packed = field.content) {
        if (!next_field(list, &field))
            return false;
        *value = field.value;
        if (field.type != WIRE_DELIMITED)
            return true;
    }
    return take_varint(&list->packed, value) == WIRE_FIELD;
}
