#include "prowl/view/function_columns.h"

#include "prowl/model/names.h"

enum { MEMBERS_NAMED = 3 };

void function_columns_add_keys(struct table *table) {
    table_add_column(table, (struct column){"name", NULL, COLUMN_TEXT, .field = FIELD_NAME});
    table_add_column(table, (struct column){"file", NULL, COLUMN_TEXT, .field = FIELD_FILE});
    table_add_column(table, (struct column){"object", NULL, COLUMN_TEXT, .field = FIELD_OBJECT});
    if (table->result->selection.show_inlined)
        table_add_column(table, (struct column){"inlined", NULL, COLUMN_FLAG, .field = FIELD_INLINED});
}

void function_columns_add_titles(struct table *table) {
    const struct short_paths *paths = &table->result->loaded->short_paths;
    table_add_column(table, (struct column){NULL, "Function", COLUMN_NAME, FIELD_LABEL, .sort = SORT_NAME});
    if (paths->has_files)
        table_add_column(table, (struct column){NULL, "File", COLUMN_PATH, FIELD_SHORT_FILE, SORT_LOCATION,
                                                .optional = true});
    if (paths->has_objects)
        table_add_column(table, (struct column){NULL, "Object", COLUMN_PATH, FIELD_SHORT_OBJECT,
                                                SORT_LOCATION, .optional = true});
}

const char *function_status(const struct result *result, uint32_t function) {
    const struct costs *base = result->costs[SIDE_BASE];
    if (!base ||
        base->functions[function].present == result->costs[SIDE_CURRENT]->functions[function].present)
        return "";
    return base->functions[function].present ? "gone" : "new";
}

// Scripts get a split's value as it was recorded, even if that is a mangled name.
static const char *mangled_value(const struct profile *profile, const char *name) {
    const char *space = profile->demangle ? strstr(name, " _Z") : NULL;
    return space ? space + 1 : NULL;
}

static const char *label(struct table *table, uint32_t function) {
    const struct costs *costs = table->result->costs[SIDE_CURRENT];
    const char *name = costs_function_name(costs, function),
               *status = function_status(table->result, function);
    uint32_t cycle = costs->functions[function].cycle;
    bool inlined = costs->profile->functions.items[function].inlined;
    const char *value = mangled_value(costs->profile, name);
    if (name[0] && !inlined && !cycle && !status[0] && !value)
        return name;
    text_add_span(&table->scratch, value ? span_between(name, value) : span_of(name[0] ? name : "???"));
    if (value && !costs->profile->demangle(&table->scratch, span_of(value)))
        text_add(&table->scratch, value);
    text_add(&table->scratch, inlined ? INLINED_MARK : "");
    if (cycle)
        text_addf(&table->scratch, " <cycle %u>", cycle);
    if (status[0])
        text_addf(&table->scratch, " [%s]", status);
    return table->scratch.data;
}

static const char *short_file(struct table *table, const struct function *function) {
    const char *file = short_path(&table->result->loaded->short_paths, function->file);
    if (!function->line || !file[0])
        return file;
    text_addf(&table->scratch, "%s:%u", file, function->line);
    return table->scratch.data;
}

struct cell function_cell(struct table *table, uint32_t function, int field) {
    const struct result *result = table->result;
    const struct function *symbol = &result->profile->functions.items[function];
    switch (field) {
    case FIELD_NAME:
        return TEXT_CELL(costs_function_name(result->costs[SIDE_CURRENT], function));
    case FIELD_FILE:
        return TEXT_CELL(profile_string(result->profile, symbol->file));
    case FIELD_OBJECT:
        return TEXT_CELL(profile_string(result->profile, symbol->object));
    case FIELD_INLINED:
        return INTEGER_CELL(symbol->inlined);
    case FIELD_LABEL:
        return TEXT_CELL(label(table, function));
    case FIELD_SHORT_FILE:
        return TEXT_CELL(short_file(table, symbol));
    default:
        return TEXT_CELL(short_path(&result->loaded->short_paths, symbol->object));
    }
}

void cycle_add_label(struct text *out, const struct costs *costs, uint32_t cycle) {
    const id_vec *members = &costs->cycles.items[cycle - 1].members;
    text_addf(out, "<cycle %u>", cycle);
    for (size_t i = 0; i < MIN(members->count, MEMBERS_NAMED); i++) {
        text_add(out, i ? ", " : " ");
        text_add_span(out, name_qualified(span_of(costs_function_name(costs, members->items[i]))));
    }
    if (members->count > MEMBERS_NAMED)
        text_addf(out, " and %zu more", members->count - MEMBERS_NAMED);
}
