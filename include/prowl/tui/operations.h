// Things to be done to a pane, each in its turn, once the pane is up to date.
#ifndef PROWL_TUI_OPERATIONS_H
#define PROWL_TUI_OPERATIONS_H

#include "prowl/tui/pane.h"

struct explorer;

struct operation {
    // Touches only the pane. False if it has declined.
    bool (*run)(struct pane *pane, const struct operation *operation);
    // Then, on the key loop; may be NULL.
    void (*otherwise)(struct explorer *explorer, struct pane *pane, const struct operation *operation);
    bool quick; // it runs on the key loop, even on old figures; else as a job

    struct request request;
    struct mouse mouse;
    size_t row;
    char *text;              // owned; may be NULL
    struct pattern *pattern; // likewise
};

// Runs it, and lets the pane know if its list's cursor has moved.
bool operation_run(const struct operation *operation, struct pane *pane);
void operation_free(struct operation *operation);

typedef bool operation_function(struct pane *pane, const struct operation *operation);

// Offers the request to the pane, then to its list.
operation_function offer_request;
// Declines a double click that should open the row.
operation_function offer_mouse;
// To the row, unless the pane's cursor selects, and so has found its row already.
operation_function return_to_row;
// To the row that is line `row` of the file named by the text.
operation_function go_to_line;
// With `row` set, a function's row is taken to say nothing that the function doesn't.
operation_function order_details;
// For the line under the cursor, or else the function's.
operation_function order_editor;

#endif
