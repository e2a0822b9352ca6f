#include "prowl/view/stored_table.h"
#include "prowl/view/views.h"

struct table *warnings_view(const struct result *result, const struct query *query) {
    (void)query;
    static const char *const severities[] = {"note", "warning", "error"};
    static const struct column columns[] = {
        {"severity", "Kind", .type = COLUMN_TEXT},   {"file", "File", COLUMN_PATH, .optional = true},
        {"line", "Line", .type = COLUMN_NUMBER},     {"count", "Times", .type = COLUMN_COUNT},
        {"message", "Message", .type = COLUMN_TEXT},
    };
    struct table *table = stored_table_new(result, columns, COUNT_OF(columns));
    struct diagnostics diagnostics = result_diagnostics(result);
    VEC_EACH (const struct diagnostic, found, &diagnostics.list)
        stored_table_add(table, ROW_DEFAULT,
                         (struct cell[]){TEXT_CELL(severities[found->severity]), TEXT_CELL(found->file),
                                         found->line ? INTEGER_CELL((int64_t)found->line) : NO_CELL,
                                         INTEGER_CELL((int64_t)found->count), TEXT_CELL(found->message)});
    diagnostics_free(&diagnostics);
    if (!table->item_count)
        text_add(&table->note, "The profile loaded without a warning.");
    return table;
}
