// Moves records from the kernel's buffers into a pipe and a file, in rounds. A slow reader loses nothing
// until a large backlog is full.
#ifndef PROWL_READ_LIVE_PUMP_H
#define PROWL_READ_LIVE_PUMP_H

#include "prowl/read/live/counters.h"

struct pump {
    struct counters *counters;
    int pipe;       // doesn't block; -1 once its reader has gone
    int file;       // -1 if there is none
    int file_error; // the first; 0 if all is written
    int stop;       // readable when the pump is to stop
    byte_vec backlog;
    size_t sent, saved; // of the backlog
};

enum pump_state { PUMP_RUNNING, PUMP_STOPPED, PUMP_NO_TASKS };

// Waits up to that long, or until a buffer fills, and passes on what has come.
enum pump_state pump_turn(struct pump *pump, int milliseconds);
// Stops the counters and saves their last records.
void pump_stop(struct pump *pump);
// Waits until the reader has all of the backlog, or until `is_unwanted`. Closes the pipe.
void pump_finish(struct pump *pump, const atomic_bool *is_unwanted);

#endif
