// What the parser of a body knows and has gathered, which its fast paths share.
#ifndef PROWL_READ_CALLGRIND_BODY_STATE_H
#define PROWL_READ_CALLGRIND_BODY_STATE_H

#include "prowl/base/diagnostics.h"
#include "prowl/base/vector.h"
#include "prowl/read/callgrind/repeats.h"
#include "prowl/read/callgrind/scan.h"
#include "prowl/read/callgrind/symbols.h"

// What the columns of a cost line mean.
struct layout {
    unsigned positions; // a bit for each that has a column
    unsigned event_count;
};

// The names in force. In a body, symbol N stands for whatever name N was at its start.
enum scope_name {
    SCOPE_OBJECT,
    SCOPE_FUNCTION_FILE,
    SCOPE_FILE,
    SCOPE_FUNCTION,
    SCOPE_CALLEE,
    SCOPE_UNKNOWN_FUNCTION, // never changes
    SCOPE_LASTING,          // those from here on last for one call or jump, and are otherwise NO_ID
    SCOPE_CALL_OBJECT = SCOPE_LASTING,
    SCOPE_CALL_FILE,
    SCOPE_JUMP_FILE,
    SCOPE_JUMP_FUNCTION,
    SCOPE_NAMES,
};

// What the next cost line is.
enum awaited { AWAIT_SELF, AWAIT_CALL, AWAIT_JUMP, AWAIT_SKIPPED };

// What is kept of a body. The costs of functions and calls are the same in each.
enum keeping {
    KEEP_LINES, // each, as it comes
    KEEP_SUMS,  // by line, where blocks repeat
    KEEP_TABLE, // no lines, instructions or jumps
};

// All that one line leaves for the next.
struct body_state {
    struct layout layout;
    enum keeping keeping;
    uint32_t scope[SCOPE_NAMES]; // symbols in a body; the profile's ids between bodies
    struct position base;
    bool base_unknown;
    enum awaited awaited;
    int64_t call_count;
    int64_t jump[JUMP_VALUES]; // with the target's address for a distance
};

// A zeroed body is ready to parse.
struct body {
    struct body_state state;
    struct symbols symbols;
    struct graph_writer writer;
    struct sums sums;
    struct repeats repeats;
    struct column_adder *adder;  // NULL until it is needed
    struct diagnostics warnings; // the body's first line is line 1
    const char *file_name;
    const char *end;  // of the text
    struct span rest; // from the header line that ended the body
    uint32_t line_count;
    size_t block_count, repeated_blocks;
    uint32_t last_site; // that a line was summed in; NO_ID if it was skipped
    bool counts_calls;
    bool takes_repeats;
    bool may_go_on;      // nothing that it has learnt depends on where its text lay
    bool nears_overflow; // so that sums need checking
    bool needs_base;     // it gave up at a position relative to an unknown base
};

ALWAYS_INLINE struct packed_names body_names_in_scope(const struct body *body) {
    return (struct packed_names){body->state.scope[SCOPE_FUNCTION], body->state.scope[SCOPE_FILE], 0, 0};
}

ALWAYS_INLINE bool body_is_between_calls(const struct body_state *state) {
    const uint32_t *scope = state->scope;
    return state->awaited == AWAIT_SELF && (scope[SCOPE_CALL_OBJECT] & scope[SCOPE_CALL_FILE] &
                                            scope[SCOPE_JUMP_FILE] & scope[SCOPE_JUMP_FUNCTION]) == NO_ID;
}

#endif
