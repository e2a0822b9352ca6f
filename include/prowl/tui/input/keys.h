// Keys, their written form, and what they are bound to.
#ifndef PROWL_TUI_INPUT_KEYS_H
#define PROWL_TUI_INPUT_KEYS_H

#include "prowl/base/text.h"
#include "prowl/base/vec.h"
#include "prowl/tui/input/actions.h"

// A code point or one of these, perhaps with modifiers.
typedef uint32_t keycode;

enum {
    K_ENTER = 0x110000,
    K_ESCAPE,
    K_TAB,
    K_BACKSPACE,
    K_DELETE,
    K_UP,
    K_DOWN,
    K_LEFT,
    K_RIGHT,
    K_HOME,
    K_END,
    K_PAGE_UP,
    K_PAGE_DOWN,
    K_MOUSE,
    K_F1, // the other function keys follow
    K_CONTROL = 1 << 24,
    K_SHIFT = 1 << 25,
};

enum mouse_kind { MOUSE_PRESS, MOUSE_DOUBLE, MOUSE_DRAG, MOUSE_RELEASE, MOUSE_WHEEL_UP, MOUSE_WHEEL_DOWN };

struct mouse {
    enum mouse_kind kind;
    int x, y;
};

struct keystroke {
    keycode key;
    struct mouse mouse; // with K_MOUSE; in the screen's coordinates
};

// Consumes one key of a non-empty span, written as in vim: "j", "<C-w>", "<Enter>", "<lt>".
// 0 if it is no key.
keycode key_take(struct span *written);
// Appends a key as people read it: "j", "C-w", "Enter".
void key_describe(keycode key, struct text *out);
// Appends the character that a key types. False if it types none.
bool key_add_character(keycode key, struct text *out);

struct key_sequence {
    keycode keys[4];
    size_t count;
};

bool key_sequence_parse(struct span written, struct key_sequence *sequence, struct text *error);
void key_sequence_describe(const struct key_sequence *sequence, struct text *out);

struct binding {
    struct key_sequence sequence;
    enum action action; // ACTION_COUNT for a command
    char *command;
};

struct keymap {
    VEC(struct binding) bindings;
};

// The defaults of the action table.
void keymap_init(struct keymap *keymap);
void keymap_free(struct keymap *keymap);

// Takes over the command, and replaces whatever would be in the binding's way.
void keymap_bind(struct keymap *keymap, struct binding binding);
// False if the keys were not bound.
bool keymap_unbind(struct keymap *keymap, const struct key_sequence *sequence);

// What `typed` means in the named pane. If nothing, `*incomplete` says whether more keys might.
const struct binding *keymap_find(const struct keymap *keymap, const struct key_sequence *typed,
                                  const char *pane, bool *incomplete);
// Appends up to `most` of an action's sequences, with commas between them.
void keymap_describe(const struct keymap *keymap, enum action action, size_t most, struct text *out);

#endif
