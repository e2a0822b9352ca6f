// Writes a perf.data by hand, so that a test knows the address of every sample.
#ifndef TESTS_SUPPORT_RECORDING_H
#define TESTS_SUPPORT_RECORDING_H

#include <stddef.h>

struct made_sample {
    unsigned weight;
    // Labels of the binary, innermost first. The first is sampled; the others stand after calls.
    const char *stack[4];
};

// A recording of the event "cycles" in a position-independent binary, with its build id. Returns its path.
const char *made_recording(const char *name, const char *binary, const struct made_sample *samples,
                           size_t count);

#define RECORDING(name, binary, ...)                                                                         \
    made_recording(name, binary, (const struct made_sample[]){__VA_ARGS__},                                  \
                   sizeof((const struct made_sample[]){__VA_ARGS__}) / sizeof(struct made_sample))

#endif
