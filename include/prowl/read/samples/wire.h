// Steps over the fields of a protocol buffer without decoding them. protobuf-c takes a message whole or not
// at all; this finds the part of a cut one that is whole.
#ifndef PROWL_READ_SAMPLES_WIRE_H
#define PROWL_READ_SAMPLES_WIRE_H
#include "prowl/base/span.h"

enum wire_step { WIRE_FIELD, WIRE_CUT, WIRE_INVALID };

struct wire_field {
    uint64_t number;
    bool delimited;      // else it is a varint: the fixed-width types count as invalid
    struct span content; // of a delimited field
};

// Consumes one field, if it is whole and valid.
enum wire_step wire_take_field(struct span *rest, struct wire_field *field);

#endif
