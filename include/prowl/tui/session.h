// An explorer from its start to its end, and the step that keeps it going.
#ifndef PROWL_TUI_SESSION_H
#define PROWL_TUI_SESSION_H

#include "prowl/tui/explorer.h"

// Starts loading. Once the first result is there, it runs the request's config file and commands.
struct explorer *explorer_new(const struct explorer_request *request, int width, int height);
// Cancels all work, and waits for it.
void explorer_free(struct explorer *explorer);

// Takes in the jobs that have ended, acts on the keys that can be, and starts the jobs that are needed. It
// stops early at an effect. Then it waits up to that long for all jobs to end, going on as they do; -1 is for
// ever.
void explorer_advance(struct explorer *explorer, int milliseconds);

#endif
