// A source file, as lines.
#ifndef PROWL_CODE_SOURCE_H
#define PROWL_CODE_SOURCE_H

#include "prowl/code/syntax.h"
#include "prowl/symbols/finder.h"

struct source {
    char *path;          // where it was found; NULL if it wasn't
    struct text problem; // why there are no lines; raw
    struct text tried;   // where it was looked for, if it wasn't found; raw
    int64_t modified;
    bool verified; // it was fetched by the id of the build
    char *bytes;
    VEC(struct span) lines;
    const struct language *language; // NULL if unknown
    VEC(syntax_state) states;        // at the start of each line, as far as they were asked for
};

// Never fails: a source that can't be shown has a `problem`.
struct source *source_load(struct finder *finder, const char *recorded);
// Likewise, for a file that has been found.
struct source *source_load_from(const char *path, const char *recorded);
// Takes NULL too.
void source_free(struct source *source);

// Line numbers start at 1.

static inline bool source_has_line(const struct source *source, uint32_t line) {
    return line >= 1 && line <= source->lines.count;
}

// Without its ending, and cut if it is too long to read. Empty if there is no such line.
struct span source_line(const struct source *source, uint32_t line);
syntax_state source_syntax_at(struct source *source, uint32_t line);

struct line_range {
    uint32_t first, last;
};

// The outermost indented block around an existing line, with its head and end: mostly, a function.
struct line_range source_block_around(const struct source *source, uint32_t line);

// Appends a line with spaces for its tabs.
void source_add_expanded(struct text *out, struct span line);

#endif
