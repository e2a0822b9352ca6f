// From keystrokes to actions and commands, in the order typed.
//
// A key never waits for a job, but its effect may. Keys that were typed ahead act only once the work begun by
// earlier ones has ended, so that they mean the same however slow the machine is. Once the user has seen the
// screen, motions act on the figures that it shows, and keys that need no figures act at once.
#ifndef PROWL_TUI_INPUT_DISPATCH_H
#define PROWL_TUI_INPUT_DISPATCH_H

#include "prowl/tui/explorer.h"

// Only notes the key; `explorer_advance` acts on it.
void explorer_key(struct explorer *explorer, struct keystroke stroke);
// Acts on the first key or command that is held, unless that has to wait.
bool explorer_take_input(struct explorer *explorer);
void explorer_drop_input(struct explorer *explorer);

#endif
