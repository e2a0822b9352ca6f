// Folded stacks, as flamegraph.pl and prowl read them.
#include "prowl/base/jobs.h"
#include "prowl/report/writers.h"
#include "prowl/view/paths/views.h"

#include <inttypes.h>

void write_folded(FILE *out, const struct result *result, const struct query *query,
                  const struct report_request *request) {
    struct query asked = *query;
    asked.for_scripts = true;
    struct table *table = folded_view(result, &asked);
    size_t rows = request->limit ? MIN(request->limit, table->rows.count) : table->rows.count;
    size_t name = table_find_column(table, COLUMN_PATH), self = table_find_column(table, COLUMN_COST);
    struct text line = {0};
    for (size_t row = 0; row < rows && !ferror(out) && !job_cancelled(); row++) {
        struct span stack = span_of(table_cell(table, row, name).text);
        text_clear(&line);
        // The line would be read as a comment.
        text_add(&line, span_skip(&stack, "#") ? "\\x23" : "");
        visible_add(&line, stack, CHARSET_UTF8);
        // Two counts make a differential flame graph.
        if (result->costs[SIDE_BASE])
            text_addf(&line, " %" PRId64, table_cell(table, row, self + 1).integer);
        fprintf(out, "%s %" PRId64 "\n", line.data, table_cell(table, row, self).integer);
    }
    text_free(&line);
    table_free(table);
}
