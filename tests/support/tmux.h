// prowl in a real terminal: a tmux server of the test's own. Every wait polls, and fails the test after a
// generous time.
#ifndef TESTS_SUPPORT_TMUX_H
#define TESTS_SUPPORT_TMUX_H

#include "support/run.h"

// Starts sh in a new window of that size, in place of the last one. "$PROWL" names the program there.
void tmux_start(int width, int height);
// For cmocka's teardown.
int tmux_stop(void **state);

// Types a line for the shell, and Enter.
void tmux_type(const char *line);
// Keys as tmux names them: "j", "Enter", "C-z".
#define TMUX_KEYS(...) tmux_command(ARGUMENTS("send-keys", __VA_ARGS__))
const char *tmux_command(const char *const *arguments);

// Both return the screen.
const char *tmux_wait_for(const char *text);
const char *tmux_wait_until_gone(const char *text);
// Waits until a format of tmux, such as "#{alternate_on}", has a value.
void tmux_wait_for_state(const char *format, const char *value);

#endif
