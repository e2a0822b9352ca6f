// Annotated source and assembly. The table's data is a `struct listing`, with an entry for each item.
#ifndef PROWL_VIEW_CODE_LISTING_H
#define PROWL_VIEW_CODE_LISTING_H

#include "prowl/view/code/annotation.h"
#include "prowl/view/table.h"

enum listing_mode { LISTING_SOURCE, LISTING_ASSEMBLY, LISTING_BOTH, LISTING_MODE_COUNT };

enum listing_field {
    LISTING_SELF,
    LISTING_INCLUSIVE,
    LISTING_FILE,
    LISTING_LINE,
    LISTING_ADDRESS,
    LISTING_GUTTER, // blanks, for a pane to draw the arrows of jumps in
    LISTING_TEXT,
};

enum entry_kind {
    ENTRY_FILE, // a heading
    ENTRY_GAP,  // stands for lines or instructions left out
    ENTRY_LINE,
    ENTRY_INSTRUCTION,
    ENTRY_CALL,
    ENTRY_JUMP,
};

enum { JUMP_LANES = 6 };

// How the arrows of jumps pass through one cell of the gutter.
enum gutter_flag { GUTTER_UP = 1, GUTTER_DOWN = 2, GUTTER_END = 4 };

struct entry {
    enum entry_kind kind;
    struct annotated_place annotated; // its callee is also the function that a jump leaves for
    const char *text;                 // raw; a call's is followed by the callee's name
    const char *remark;               // after the text; may be NULL
    const char *file;                 // as recorded
    const char *path;                 // of its source: where that was found, else as recorded; may be NULL
    const struct language *language;
    syntax_state syntax;
    uint8_t indent;

    bool jumps, is_target;
    struct place to;
    size_t target;              // the entry that it jumps to, or SIZE_MAX
    int lane;                   // of its arrow, counted outwards from the text; -1 for none
    uint8_t gutter[JUMP_LANES]; // by lane
};

struct listing {
    enum listing_mode mode;
    uint32_t function;
    bool for_people; // there are also headings, context, calls and jumps
    VEC(struct entry) entries;
    int lanes;         // in use
    bool adds_up;      // inclusive costs may be summed; recursion can put one stack on several lines
    bool stands_in;    // for the source of the function that was asked for: it is a caller's, or assembly
    bool lacks_code;   // it has neither a line's text nor an instruction
    struct text tried; // raw lines: what was missing, and where it was looked for
    struct arena texts;
};

// For a pane. Where the function has no source, it lists the nearest caller that has, starting at the line
// that leads to most of the function's cost, and its subject says so. Failing that it lists assembly.
struct table *listing_view_nearest(const struct result *result, const struct query *query,
                                   enum listing_mode mode);

// Appends raw lines: the chain of inlined calls that a row is part of, and what the listing has tried in
// vain. `row` may be SIZE_MAX. It may read debug information, so it is for jobs.
void listing_describe_row(const struct table *table, size_t row, struct text *out);

// TSV and JSON have no place for a table's note, so there it becomes a diagnostic.
void pass_note_to_scripts(const struct query *query, const struct table *table);

#endif
