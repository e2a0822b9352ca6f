// Signals while the explorer has the terminal. One that ends the process, like `fatal`, restores the terminal
// first; the others are noted for the main loop.
#ifndef PROWL_TUI_TERMINAL_SIGNALS_H
#define PROWL_TUI_TERMINAL_SIGNALS_H

#include "prowl/base/common.h"

#include <termios.h>

// What puts the terminal back, with nothing but `write` and `tcsetattr`.
struct rescue {
    int descriptor;
    struct termios modes;
    char sequence[256];
};

// Returns a descriptor that is readable while signals are noted.
int signals_catch(const struct rescue *rescue);
void signals_release(void);
// Takes the signals noted: a resize, a stop or a continue. True if a stop is among them.
bool signals_take_stop(void);

#endif
