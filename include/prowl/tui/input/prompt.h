// The line that the user types at the bottom of the screen, with its history and completion.
#ifndef PROWL_TUI_INPUT_PROMPT_H
#define PROWL_TUI_INPUT_PROMPT_H

#include "prowl/tui/draw/canvas.h"
#include "prowl/tui/input/keys.h"

enum prompt_kind { PROMPT_NONE, PROMPT_COMMAND, PROMPT_SEARCH, PROMPT_FILTER, PROMPT_KINDS };

// What could stand in a line from byte `start` on.
struct completions {
    size_t start;
    string_vec words;
};

// A zeroed prompt is closed.
struct prompt {
    enum prompt_kind kind;
    struct text line;
    size_t cursor; // in bytes
    string_vec history[PROMPT_KINDS];
    size_t recalled; // the line of the history on show; its count for none
    struct completions completions;
    size_t completed; // the word on show; their count for none
};

enum prompt_result { PROMPT_EDITED, PROMPT_MOVED, PROMPT_ACCEPTED, PROMPT_CANCELLED, PROMPT_WANTS_WORDS };

void prompt_open(struct prompt *prompt, enum prompt_kind kind, const char *line);
// The caller closes it, by setting its kind, once it is accepted or cancelled.
enum prompt_result prompt_key(struct prompt *prompt, keycode key);
// Answers PROMPT_WANTS_WORDS, once `completions` is filled.
void prompt_complete(struct prompt *prompt);
// Draws on the last row, and completions on the one above. Returns the cursor's column.
int prompt_draw(const struct prompt *prompt, struct area area);
void prompt_free(struct prompt *prompt);

#endif
