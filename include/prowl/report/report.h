// Writes a view, or an export of the selected data.
#ifndef PROWL_REPORT_REPORT_H
#define PROWL_REPORT_REPORT_H

#include "prowl/view/format.h"

#include <stdio.h>

enum report_format { REPORT_TEXT, REPORT_TSV, REPORT_JSON };

struct report_request {
    const char *view; // a view's or an export's name
    enum report_format format;
    size_t limit; // rows; 0 for all
    size_t width; // columns that text must fit in; 0 for no limit
    struct text_style style;
};

// Whether there is a view or an export of that name.
bool report_exists(const char *name);

// Whether its text is a file for other programs, which is not cut short by default.
bool report_is_export(const char *name);

// A view that needs a function gets the costliest if none is selected. The caller checks `out` for errors.
void report_write(FILE *out, const struct result *result, const struct query *query,
                  const struct report_request *request);

// Writes a table that is already built, sorted and filtered.
void report_write_table(FILE *out, struct table *table, const struct report_request *request);

#endif
