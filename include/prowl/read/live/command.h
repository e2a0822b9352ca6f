// The command of --run. It is held before its exec, so that sampling sees all of it.
#ifndef PROWL_READ_LIVE_COMMAND_H
#define PROWL_READ_LIVE_COMMAND_H

#include "prowl/base/text.h"

#include <stdatomic.h>
#include <sys/types.h>

// A zeroed one has not been started.
struct live_command {
    pid_t pid;
    int gate;              // a socket to the held process
    char *output_path;     // NULL unless its output is hidden
    atomic_bool has_ended; // any thread may ask, and then read the status
    int status;            // as `waitpid` gives it
    bool was_stopped;      // by `live_command_stop`
};

// With `hides_output` it has no terminal or input, and writes to a new temporary file. Otherwise it has
// prowl's input, and writes to prowl's standard error. It is ended when the calling thread ends.
bool live_command_prepare(struct live_command *command, char *const arguments[], bool hides_output,
                          struct text *error);
// Lets it exec. Returns the error, or 0.
int live_command_release(struct live_command *command);

// Never waits.
bool live_command_check_end(struct live_command *command);
// Asks it to end unless it seems to be ending anyway, and waits for that a short while.
void live_command_stop(struct live_command *command, bool is_ending);
// Appends "exited with status 3" or the like. False if it hasn't ended.
bool live_command_describe_end(const struct live_command *command, struct text *out);

#endif
