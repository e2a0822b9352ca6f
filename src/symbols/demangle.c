#include "prowl/symbols/demangle.h"

#include <libiberty/demangle.h>
#include <setjmp.h>
#include <stdlib.h>

// The demanglers keep their work on the stack, and a short name can stand for an endless one.
enum { LONGEST_MANGLED = 1 << 14, LONGEST_DEMANGLED = 1 << 16 };

struct sink {
    struct text *out;
    size_t limit;
    jmp_buf too_long;
};

static void add_piece(const char *piece, size_t length, void *context) {
    struct sink *sink = context;
    if (sink->out->length + length > sink->limit)
        longjmp(sink->too_long, 1);
    text_add_span(sink->out, (struct span){piece, length});
}

static bool add_demangled(struct text *out, const char *symbol, int options) {
    const size_t start = out->length;
    struct sink sink = {out, .limit = start + LONGEST_DEMANGLED};
    if (setjmp(sink.too_long))
        return false;
    // Rust's older names are valid C++ names too.
    if (rust_demangle_callback(symbol, DMGL_NO_OPTS, add_piece, &sink))
        return true;
    text_truncate(out, start);
    return cplus_demangle_v3_callback(symbol, options, add_piece, &sink);
}

static size_t symbol_length(struct span name) {
    size_t length = 0;
    while (length < name.length && (is_letter(name.data[length]) || is_digit(name.data[length]) ||
                                    (name.data[length] && strchr("_$.", name.data[length]))))
        length++;
    // Folded stacks mark the kind of a frame as in "_[k]".
    return length - span_starts_with(span_from(name, length - 1), "_[");
}

static bool demangle_with(struct text *out, struct span name, int options) {
    if (span_starts_with(name, "__Z") || span_starts_with(name, "__R")) // from macOS
        name = span_from(name, 1);
    if ((!span_starts_with(name, "_Z") && !span_starts_with(name, "_R")) || name.length > LONGEST_MANGLED)
        return false;
    size_t start = out->length, length = symbol_length(name);
    char *symbol = span_copy((struct span){name.data, length});
    bool is_mangled = add_demangled(out, symbol, options) && out->length > start;
    free(symbol);
    if (is_mangled)
        text_add_span(out, span_from(name, length));
    else
        text_truncate(out, start);
    return is_mangled;
}

bool demangle(struct text *out, struct span name) {
    return demangle_with(out, name, DMGL_PARAMS | DMGL_ANSI | DMGL_VERBOSE) || demangle_briefly(out, name);
}

bool demangle_briefly(struct text *out, struct span name) {
    return demangle_with(out, name, DMGL_NO_OPTS);
}
