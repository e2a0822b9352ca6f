// The three forms of a table, and the exports, which have forms of their own.
#ifndef PROWL_REPORT_WRITERS_H
#define PROWL_REPORT_WRITERS_H

#include "prowl/report/report.h"

// Each writes the first `rows` rows.
void write_text(FILE *out, struct table *table, size_t rows, const struct report_request *request);
void write_tsv(FILE *out, struct table *table, size_t rows);
void write_json(FILE *out, struct table *table, size_t rows, const char *view);

// An export named like a view is that view's text form; any other ignores the format.
struct exporter {
    const char *name;
    const char *help;
    void (*write)(FILE *out, const struct result *result, const struct query *query,
                  const struct report_request *request);
};

void write_callgrind(FILE *out, const struct result *result, const struct query *query,
                     const struct report_request *request);
void write_dot(FILE *out, const struct result *result, const struct query *query,
               const struct report_request *request);
void write_folded(FILE *out, const struct result *result, const struct query *query,
                  const struct report_request *request);

// NULL past the last.
const struct exporter *export_at(size_t index);

#endif
