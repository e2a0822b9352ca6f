// A frame as Valgrind's tools write it.
#ifndef PROWL_READ_HEAP_VALGRIND_FRAME_H
#define PROWL_READ_HEAP_VALGRIND_FRAME_H
#include "prowl/base/span.h"

// The spans borrow from the text, and are empty if unknown.
struct valgrind_frame {
    uint64_t address; // at run time
    struct span name, file, object;
    uint32_t line;
};

// "0xADDRESS: NAME", and perhaps " (FILE:LINE)" or " (in OBJECT)". False if there is no address.
bool valgrind_frame_parse(struct span text, struct valgrind_frame *frame);

#endif
