#include "prowl/base/diagnostics.h"

#include <inttypes.h>

static struct diagnostic *find_repeat(struct diagnostics *diagnostics, const char *kind, const char *file) {
    VEC_EACH (struct diagnostic, known, &diagnostics->list)
        if (known->kind == kind && strcmp(known->file, file) == 0)
            return known;
    return NULL;
}

void diagnostics_add_formatted(struct diagnostics *diagnostics, enum severity severity, const char *file,
                               uint64_t line, const char *format, va_list arguments) {
    struct diagnostic *repeat = find_repeat(diagnostics, format, file);
    if (repeat) {
        repeat->count++;
        return;
    }
    struct text message = {0};
    text_add_formatted(&message, format, arguments);
    VEC_PUSH(&diagnostics->list,
             (struct diagnostic){severity, format, alloc_string(file), line, text_release(&message), 1});
}

void diagnostics_add(struct diagnostics *diagnostics, enum severity severity, const char *file, uint64_t line,
                     const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    diagnostics_add_formatted(diagnostics, severity, file, line, format, arguments);
    va_end(arguments);
}

static void diagnostic_free(struct diagnostic *diagnostic) {
    free(diagnostic->file);
    free(diagnostic->message);
}

// Takes over the message.
static void adopt(struct diagnostics *into, struct diagnostic *moved, bool may_repeat) {
    struct diagnostic *repeat = may_repeat ? find_repeat(into, moved->kind, moved->file) : NULL;
    if (repeat) {
        repeat->count += moved->count;
        diagnostic_free(moved);
    } else {
        VEC_PUSH(&into->list, *moved);
    }
}

void diagnostics_merge(struct diagnostics *into, struct diagnostics *from, uint64_t line_offset) {
    VEC_EACH (struct diagnostic, moved, &from->list) {
        moved->line += moved->line ? line_offset : 0;
        adopt(into, moved, true);
    }
    VEC_FREE(&from->list);
}

void diagnostics_append(struct diagnostics *into, struct diagnostics *from) {
    VEC_EACH (struct diagnostic, moved, &from->list)
        adopt(into, moved, !moved->file[0]);
    VEC_FREE(&from->list);
}

void diagnostics_add_copies(struct diagnostics *into, const struct diagnostics *from) {
    VEC_EACH (const struct diagnostic, original, &from->list) {
        struct diagnostic copy = *original;
        copy.file = alloc_string(original->file);
        copy.message = alloc_string(original->message);
        VEC_PUSH(&into->list, copy);
    }
}

void diagnostics_copy(struct diagnostics *into, const struct diagnostics *from) {
    VEC_EACH (const struct diagnostic, original, &from->list) {
        VEC_PUSH(&into->list, *original);
        VEC_LAST(&into->list)->file = alloc_string(original->file);
        VEC_LAST(&into->list)->message = alloc_string(original->message);
    }
}

bool diagnostics_have(const struct diagnostics *diagnostics, enum severity severity) {
    VEC_EACH (const struct diagnostic, diagnostic, &diagnostics->list)
        if (diagnostic->severity == severity)
            return true;
    return false;
}

void diagnostics_free(struct diagnostics *diagnostics) {
    VEC_EACH (struct diagnostic, diagnostic, &diagnostics->list)
        diagnostic_free(diagnostic);
    VEC_FREE(&diagnostics->list);
}

void diagnostic_describe(const struct diagnostic *diagnostic, struct text *out) {
    if (diagnostic->file[0] && diagnostic->line)
        text_addf(out, "%s:%" PRIu64 ": ", diagnostic->file, diagnostic->line);
    else if (diagnostic->file[0])
        text_addf(out, "%s: ", diagnostic->file);
    text_add(out, diagnostic->message);
    if (diagnostic->count > 1)
        text_addf(out, " (%" PRIu64 " times)", diagnostic->count);
}
