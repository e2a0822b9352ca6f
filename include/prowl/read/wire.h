// Protocol buffers, read in place. protobuf-c takes a message whole or not at all, and allocates for each;
// this finds the part of a cut one that is whole, and suits a file of millions of small ones.
#ifndef PROWL_READ_WIRE_H
#define PROWL_READ_WIRE_H
#include "prowl/base/span.h"

enum wire_step { WIRE_FIELD, WIRE_CUT, WIRE_INVALID };
enum wire_type { WIRE_VARINT = 0, WIRE_FIXED64 = 1, WIRE_DELIMITED = 2, WIRE_FIXED32 = 5 };

struct wire_field {
    uint64_t number;
    enum wire_type type;
    uint64_t value;      // 0 in a delimited field
    struct span content; // of a delimited field, as far as it is there
};

// Consumes one field, if it is whole and valid.
enum wire_step wire_take_field(struct span *rest, struct wire_field *field);

enum { WIRE_NUMBERS = 144 };

// The last field of each number below WIRE_NUMBERS. It is large, and needs no initialising.
struct wire_message {
    struct span bytes;
    bool has[WIRE_NUMBERS];
    struct wire_field fields[WIRE_NUMBERS];
};

// Takes the fields up to the first that isn't whole; if there is one, it sets `*damaged`.
void wire_parse(struct wire_message *message, struct span bytes, bool *damaged);

// These give 0, or nothing, for a field that is missing or of the other kind.

static inline uint64_t wire_number(const struct wire_message *message, unsigned number) {
    return message->has[number] ? message->fields[number].value : 0;
}

static inline struct span wire_bytes(const struct wire_message *message, unsigned number) {
    return message->has[number] ? message->fields[number].content : SPAN("");
}

double wire_double(const struct wire_message *message, unsigned number);

// Steps through a repeated field.
struct wire_list {
    struct span rest, packed;
    unsigned number;
};

static inline struct wire_list wire_list(const struct wire_message *message, unsigned number) {
    return (struct wire_list){message->has[number] ? message->bytes : SPAN(""), SPAN(""), number};
}

bool wire_next_bytes(struct wire_list *list, struct span *bytes);
bool wire_next_message(struct wire_list *list, struct wire_message *message, bool *damaged);
// Whether the varints are packed or not.
bool wire_next_number(struct wire_list *list, uint64_t *value);

#endif
