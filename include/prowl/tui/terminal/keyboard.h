// Turns the bytes that a terminal sends into keystrokes. The only user of libtermkey.
#ifndef PROWL_TUI_TERMINAL_KEYBOARD_H
#define PROWL_TUI_TERMINAL_KEYBOARD_H

#include "prowl/tui/input/keys.h"

struct keyboard;

// `term` names the terminal's terminfo entry, which need not exist.
struct keyboard *keyboard_new(const char *term);
void keyboard_free(struct keyboard *keyboard);

// Returns how many of the bytes it had room for.
size_t keyboard_push(struct keyboard *keyboard, struct span bytes);

// False if there is no whole keystroke. With `force`, the start of a sequence counts as the keys it spells.
bool keyboard_take(struct keyboard *keyboard, bool force, struct keystroke *stroke);
// Whether bytes are held back because more of their sequence may follow, as after Escape.
bool keyboard_is_waiting(const struct keyboard *keyboard);

#endif
