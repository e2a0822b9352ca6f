#include "prowl/read/perfetto/arguments.h"

#include <inttypes.h>

enum {
    ARGUMENT_NAME_ID = 1,
    ARGUMENT_BOOLEAN = 2,
    ARGUMENT_UNSIGNED = 3,
    ARGUMENT_INTEGER = 4,
    ARGUMENT_DOUBLE = 5,
    ARGUMENT_TEXT = 6,
    ARGUMENT_POINTER = 7,
    ARGUMENT_JSON = 9,
    ARGUMENT_NAME = 10,
    ARGUMENT_MEMBERS = 11,
    ARGUMENT_ITEMS = 12,
    ARGUMENT_TEXT_ID = 17,
};

enum { MOST_ARGUMENTS = 64, DEEPEST = 8 };

// No more is copied than a label can show.
static void add_text(struct text *out, struct span text) {
    text_add_span(out, (struct span){text.data, MIN(text.length, LABEL_BYTES + 1)});
}

static struct span text_or_interned(struct packet *packet, const struct wire_message *argument,
                                    unsigned field, enum interned_kind kind, unsigned id_field) {
    return argument->has[field]
               ? wire_bytes(argument, field)
               : packet_string(packet, packet_interned_text(packet, kind, wire_number(argument, id_field)));
}

static struct span name_of(struct packet *packet, const struct wire_message *argument) {
    return text_or_interned(packet, argument, ARGUMENT_NAME, INTERNED_ARGUMENT_NAME, ARGUMENT_NAME_ID);
}

// False if it is none.
static bool describe_scalar(struct packet *packet, const struct wire_message *argument, struct text *out) {
    if (argument->has[ARGUMENT_TEXT] || argument->has[ARGUMENT_TEXT_ID])
        add_text(out, text_or_interned(packet, argument, ARGUMENT_TEXT, INTERNED_ARGUMENT_VALUE,
                                       ARGUMENT_TEXT_ID));
    else if (argument->has[ARGUMENT_BOOLEAN])
        text_add(out, wire_number(argument, ARGUMENT_BOOLEAN) ? "true" : "false");
    else if (argument->has[ARGUMENT_UNSIGNED])
        text_addf(out, "%" PRIu64, wire_number(argument, ARGUMENT_UNSIGNED));
    else if (argument->has[ARGUMENT_INTEGER])
        text_addf(out, "%" PRId64, (int64_t)wire_number(argument, ARGUMENT_INTEGER));
    else if (argument->has[ARGUMENT_POINTER])
        text_addf(out, "0x%" PRIx64, wire_number(argument, ARGUMENT_POINTER));
    else if (argument->has[ARGUMENT_DOUBLE])
        text_addf(out, "%.15g", wire_double(argument, ARGUMENT_DOUBLE));
    else
        return false;
    return true;
}

// Writes "NAME: {NAME: [1, 2]}", as far as free text is kept. It uses `value` for each value inside.
static void describe_nested(struct packet *packet, struct wire_message *value, struct text *out) {
    struct wire_list open[DEEPEST];
    size_t depth = 0, end = out->length + FREE_TEXT_BYTES;
    do {
        struct span name = name_of(packet, value);
        add_text(out, name);
        text_add(out, name.length ? ": " : "");
        bool has_members = value->has[ARGUMENT_MEMBERS];
        bool opens = depth < DEEPEST && (has_members || value->has[ARGUMENT_ITEMS]);
        if (opens) {
            open[depth++] = wire_list(value, has_members ? ARGUMENT_MEMBERS : ARGUMENT_ITEMS);
            text_add(out, has_members ? "{" : "[");
        } else if (!describe_scalar(packet, value, out)) {
            add_text(out, value->has[ARGUMENT_JSON] ? wire_bytes(value, ARGUMENT_JSON) : SPAN("..."));
        }
        while (depth && !wire_next_message(&open[depth - 1], value, &packet->damaged))
            text_add(out, open[--depth].number == ARGUMENT_MEMBERS ? "}" : "]");
        text_add(out, depth && !opens ? ", " : "");
    } while (depth && out->length <= end);
}

uint32_t arguments_labels(struct packet *packet, struct wire_list arguments, string_id posted_from) {
    struct trace_argument labels[MOST_ARGUMENTS + 1];
    struct text *values = &packet->trace->scratch;
    text_clear(values);
    size_t count = 0;
    for (struct wire_message argument; wire_next_message(&arguments, &argument, &packet->damaged); count++) {
        if (count == MOST_ARGUMENTS) {
            reader_note(packet->trace->reader, "an event has over %d arguments; left out the rest",
                        MOST_ARGUMENTS);
            break;
        }
        size_t start = values->length;
        bool is_scalar = describe_scalar(packet, &argument, values);
        labels[count].key = is_scalar ? name_of(packet, &argument) : SPAN("");
        if (!is_scalar)
            describe_nested(packet, &argument, values);
        labels[count].value.length = values->length - start;
    }
    for (size_t i = 0; i < count; i++)
        labels[i].value.data = i ? span_end(labels[i - 1].value) : text_string(values);
    if (posted_from)
        labels[count++] = (struct trace_argument){SPAN("posted_from"), packet_string(packet, posted_from)};
    return count ? trace_labels(packet->trace, labels, count) : 0;
}

struct span arguments_json(struct packet *packet, struct wire_list arguments) {
    struct wire_message argument;
    wire_next_message(&arguments, &argument, &packet->damaged);
    return wire_bytes(&argument, ARGUMENT_JSON);
}
