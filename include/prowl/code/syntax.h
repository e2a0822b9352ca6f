// Just enough of each language to tell comments, strings and keywords from the rest.
#ifndef PROWL_CODE_SYNTAX_H
#define PROWL_CODE_SYNTAX_H

#include "prowl/base/span.h"

struct language;

// By the file's extension; NULL if unknown.
const struct language *language_of(const char *path);

// What is open at the start of a line: nothing, a comment or a string.
typedef uint8_t syntax_state;
#define SYNTAX_START 0

enum token_kind { TOKEN_PLAIN, TOKEN_COMMENT, TOKEN_STRING, TOKEN_KEYWORD };

struct token {
    enum token_kind kind;
    struct span text;
};

// Consumes at least one byte of a line's non-empty `rest`, and never part of a character.
struct token syntax_take(const struct language *language, syntax_state *state, struct span *rest);

// The state at the start of the next line.
syntax_state syntax_skip_line(const struct language *language, syntax_state state, struct span line);

#endif
