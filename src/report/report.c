#include "prowl/report/report.h"

#include "prowl/report/writers.h"
#include "prowl/view/views.h"

static const struct exporter exports[] = {
    {"callgrind", "the selected data as a Callgrind dump", write_callgrind},
    {"dot", "the call graph, for Graphviz", write_dot},
    {"folded", "one line for each stack, for flamegraph.pl", write_folded},
};

const struct exporter *export_at(size_t index) {
    return index < COUNT_OF(exports) ? &exports[index] : NULL;
}

static const struct exporter *export_find(const char *name) {
    for (size_t i = 0; i < COUNT_OF(exports); i++)
        if (strcmp(exports[i].name, name) == 0)
            return &exports[i];
    return NULL;
}

bool report_exists(const char *name) {
    return view_find(name) || export_find(name);
}

bool report_is_export(const char *name) {
    return export_find(name) != NULL;
}

void report_write_table(FILE *out, struct table *table, const struct report_request *request) {
    size_t rows = request->limit ? MIN(request->limit, table->rows.count) : table->rows.count;
    struct report_request fitted = *request;
    const struct view *view = view_find(request->view);
    if (view && view->width)
        fitted.width = request->width ? MIN(request->width, view->width) : view->width;
    if (request->format == REPORT_JSON)
        write_json(out, table, rows, request->view);
    else if (request->format == REPORT_TSV)
        write_tsv(out, table, rows);
    else
        write_text(out, table, rows, &fitted);
}

void report_write(FILE *out, const struct result *result, const struct query *query,
                  const struct report_request *request) {
    const struct view *view = view_find(request->view);
    const struct exporter *exporter = export_find(request->view);
    struct query asked = *query;
    asked.interactive = false;
    asked.for_scripts = request->format != REPORT_TEXT;
    asked.charset = asked.for_scripts ? CHARSET_ASCII : request->style.charset;
    asked.outline_rows = asked.for_scripts ? 0 : request->limit;
    if (exporter && (!view || request->format == REPORT_TEXT)) {
        exporter->write(out, result, &asked, request);
        return;
    }
    if (view->needs_function && asked.function == NO_ID)
        asked.function = result_costliest(result);
    struct table *table = view_build(view, result, &asked);
    report_write_table(out, table, request);
    table_free(table);
}
