// Warnings and errors about input, kept until someone shows them. Not for use by two threads at once.
#ifndef PROWL_BASE_DIAGNOSTICS_H
#define PROWL_BASE_DIAGNOSTICS_H

#include "prowl/base/text.h"
#include "prowl/base/vec.h"

enum severity {
    SEVERITY_NOTE,    // worth knowing; the numbers are not in doubt
    SEVERITY_WARNING, // something was skipped, guessed or cut
    SEVERITY_ERROR,   // the file is unreadable or refused
};

struct diagnostic {
    enum severity severity;
    const char *kind; // the format string: messages from one place in the code are repeats
    char *file;       // may be empty
    uint64_t line;    // of the first occurrence; 0 if unknown
    char *message;    // of the first occurrence; raw, so it may hold control codes
    uint64_t count;
};

// A zeroed list is empty.
struct diagnostics {
    VEC(struct diagnostic) list;
};

// Adds "what is wrong; what to do", or counts it if `file` has one of this kind. `format` must be a literal.
PRINTF_LIKE(5)
void diagnostics_add(struct diagnostics *diagnostics, enum severity severity, const char *file, uint64_t line,
                     const char *format, ...);
void diagnostics_add_formatted(struct diagnostics *diagnostics, enum severity severity, const char *file,
                               uint64_t line, const char *format, va_list arguments);

// Moves all of `from` into `into`, with `line_offset` added to known line numbers.
void diagnostics_merge(struct diagnostics *into, struct diagnostics *from, uint64_t line_offset);

// Moves all of `from`, quickly however long `into` is: only a message about no file may count as a repeat.
void diagnostics_append(struct diagnostics *into, struct diagnostics *from);
void diagnostics_add_copies(struct diagnostics *into, const struct diagnostics *from);
// Appends a copy of each.
void diagnostics_copy(struct diagnostics *into, const struct diagnostics *from);
bool diagnostics_have(const struct diagnostics *diagnostics, enum severity severity);
void diagnostics_free(struct diagnostics *diagnostics);

// Appends "FILE:LINE: message (N times)", raw.
void diagnostic_describe(const struct diagnostic *diagnostic, struct text *out);

#endif
