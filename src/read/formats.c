#include "prowl/read/reader.h"

// Tried in order: formats with a signature first, and those that almost anything resembles last.
static const struct format *const formats[] = {
    NULL,
};

const struct format *format_recognise(struct span head) {
    for (const struct format *const *format = formats; *format; format++)
        if ((*format)->recognise(head))
            return *format;
    return NULL;
}
