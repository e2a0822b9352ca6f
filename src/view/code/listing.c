#include "prowl/view/code/builder.h"

#include "prowl/base/checked.h"
#include "prowl/view/views.h"

static struct cell cost_cell(const struct table *table, const struct entry *entry, int field,
                             enum side side) {
    const struct listing *listing = table->data;
    if (field == LISTING_SELF && entry->kind == ENTRY_CALL)
        return NO_CELL;
    const int64_t *costs = field == LISTING_SELF ? entry->annotated.self : entry->annotated.inclusive;
    // People read a column of costs faster without its zeros.
    bool is_blank = listing->for_people && !costs[SIDE_CURRENT] && !costs[SIDE_BASE] && !costs[side];
    return is_blank ? NO_CELL : INTEGER_CELL(costs[side]);
}

static const char *shown_text(struct table *table, const struct entry *entry) {
    const struct listing *listing = table->data;
    struct text *text = &table->scratch;
    text_add_repeated(text, " ", entry->indent);
    if (entry->kind == ENTRY_CALL || entry->kind == ENTRY_JUMP)
        text_add(text, "-> ");
    text_add(text, entry->text);
    if (entry->kind == ENTRY_CALL)
        text_add(text, costs_function_name(table->result->costs[SIDE_CURRENT], entry->annotated.callee));
    if (entry->remark)
        text_addf(text, "%s%s", text->length ? "  " : "", entry->remark);
    return listing->for_people ? text_string(text) : entry->text;
}

static struct cell listing_cell(struct table *table, size_t item, int field, enum side side) {
    const struct listing *listing = table->data;
    const struct entry *entry = &listing->entries.items[item];
    const struct place *place = &entry->annotated.place;
    switch (field) {
    case LISTING_FILE:
        return TEXT_CELL(entry->file);
    case LISTING_LINE:
        return entry->kind == ENTRY_LINE && (place->line || !listing->for_people) ? INTEGER_CELL(place->line)
                                                                                  : NO_CELL;
    case LISTING_ADDRESS:
        return entry->kind == ENTRY_INSTRUCTION ? INTEGER_CELL((int64_t)place->address) : NO_CELL;
    case LISTING_GUTTER:
        text_add_repeated(&table->scratch, " ", (size_t)listing->lanes + 1);
        return TEXT_CELL(text_string(&table->scratch));
    case LISTING_TEXT:
        return TEXT_CELL(shown_text(table, entry));
    default:
        return cost_cell(table, entry, field, side);
    }
}

static void describe_entry(struct table *table, size_t item, struct row *row) {
    const struct listing *listing = table->data;
    const struct entry *entry = &listing->entries.items[item];
    row->function = entry->annotated.callee != NO_ID ? entry->annotated.callee : listing->function;
    row->file = entry->path;
    row->line = entry->annotated.place.line;
    if (entry->kind == ENTRY_FILE)
        row->style = ROW_HEADING;
    else if (entry->kind == ENTRY_CALL || entry->kind == ENTRY_JUMP)
        row->style = ROW_CALL;
    else if (!annotated_has_cost(&entry->annotated))
        row->style = ROW_DIM;
}

static void free_listing(void *data) {
    struct listing *listing = data;
    VEC_FREE(&listing->entries);
    arena_free(&listing->texts);
    free(listing);
}

static const struct table_source listing_source = {listing_cell, describe_entry, free_listing};

static void add_columns(struct table *table, const struct listing_builder *builder) {
    static const char *const titles[] = {"Source", "Instruction", "Source and instructions"};
    enum listing_mode mode = builder->listing->mode;
    bool by_line = mode == LISTING_SOURCE;
    void (*add_cost)(struct table *, struct column) =
        builder->annotation.base_unplaced ? table_add_column : table_add_cost;
    add_cost(table, (struct column){"self", "Self", COLUMN_COST, LISTING_SELF, SORT_SELF, .main = true});
    add_cost(table, (struct column){"inclusive", "Incl", COLUMN_COST, LISTING_INCLUSIVE, SORT_INCLUSIVE,
                                    .optional = table->result->costs[SIDE_BASE] != NULL});
    if (by_line)
        table_add_column(table, (struct column){"file", NULL, COLUMN_PATH, .field = LISTING_FILE});
    if (mode != LISTING_ASSEMBLY)
        table_add_column(table, (struct column){"line", "Line", COLUMN_NUMBER, .field = LISTING_LINE});
    if (!by_line)
        table_add_column(table,
                         (struct column){"address", "Address", COLUMN_ADDRESS, .field = LISTING_ADDRESS});
    if (builder->query->interactive && builder->listing->lanes)
        table_add_column(table, (struct column){NULL, "", COLUMN_TEXT, .field = LISTING_GUTTER});
    table_add_column(table, (struct column){"text", titles[mode], COLUMN_TEXT, .field = LISTING_TEXT});
}

// Optimised C++ has most of its cost in code inlined from headers, but its author looks for their own lines.
static size_t own_entry_count(const struct result *result, const struct listing *listing) {
    string_id own_file = result->profile->functions.items[listing->function].file;
    size_t count = 0;
    bool has_lines = false;
    for (; count < listing->entries.count; count++) {
        const struct entry *entry = &listing->entries.items[count];
        if (entry->kind == ENTRY_FILE && entry->annotated.place.file != own_file)
            break;
        has_lines |=
            entry->kind == ENTRY_LINE && entry->annotated.place.line && annotated_has_cost(&entry->annotated);
    }
    return has_lines && listing->mode == LISTING_SOURCE ? count : listing->entries.count;
}

// In a function that does next to nothing itself, the place to look at is its costliest call.
static size_t hottest_entry(const struct result *result, const struct listing *listing, bool by_change) {
    size_t hottest[2] = {0};
    int64_t heaviest[2] = {0};
    for (size_t i = 0, count = own_entry_count(result, listing); i < count; i++) {
        const struct entry *entry = &listing->entries.items[i];
        bool is_placed =
            entry->kind == ENTRY_INSTRUCTION || (entry->kind == ENTRY_LINE && entry->annotated.place.line);
        for (int inclusive = 0; is_placed && inclusive < 2; inclusive++) {
            const int64_t *costs = inclusive ? entry->annotated.inclusive : entry->annotated.self;
            int64_t weight =
                by_change ? annotated_weight(result, &entry->annotated, inclusive) : costs[SIDE_CURRENT];
            if (weight > heaviest[inclusive]) {
                heaviest[inclusive] = weight;
                hottest[inclusive] = i;
            }
        }
    }
    return hottest[heaviest[0] <= heaviest[1] / 20];
}

static bool adds_up(const struct annotation *annotation) {
    const struct costs *costs = annotation->result->costs[SIDE_CURRENT];
    int64_t sum = 0;
    bool overflowed = false;
    VEC_EACH (const struct annotated_place, annotated, &annotation->places)
        if (annotated->callee == NO_ID)
            checked_add(&sum, annotated->inclusive[SIDE_CURRENT], &overflowed);
    return !overflowed && sum <= costs->functions[annotation->function].inclusive;
}

static struct table *finish_table(struct listing_builder *builder) {
    const struct result *result = builder->annotation.result;
    struct listing *listing = builder->listing;
    struct table *table = table_new(result, &listing_source, listing, listing->entries.count);
    add_columns(table, builder);
    if (builder->query->relative)
        table_relate_to(table, listing->function, 0);
    table->fixed_order = listing->for_people;
    if (!listing->for_people && builder->query->sort != SORT_DEFAULT)
        table_sort_by(table, builder->query->sort, SORT_DEFAULT);
    table->start_row = hottest_entry(result, listing, true);
    if (!table->start_row)
        table->start_row = hottest_entry(result, listing, false);
    text_add(&table->subject, costs_function_name(result->costs[SIDE_CURRENT], listing->function));
    text_add(&builder->note, text_string(&builder->annotation.caveats));
    size_t room = builder->query->outline_rows;
    if (room && room < listing->entries.count) {
        listing_abridge(table, room);
        text_addf(&builder->note, "(the costliest of %zu rows; -n 0 shows all)", listing->entries.count);
    }
    text_add_span(&table->note, span_trim_end(text_span(&builder->note)));
    return table;
}

void pass_note_to_scripts(const struct query *query, const struct table *table) {
    struct text joined = {0};
    for (struct span rest = text_span(&table->note); query->for_scripts && rest.length;) {
        text_add(&joined, joined.length ? ". Also, " : "");
        text_add_span(&joined, span_take_line(&rest));
    }
    if (joined.length && query->warnings)
        diagnostics_add(query->warnings, SEVERITY_NOTE, "", 0, "%s", joined.data);
    text_free(&joined);
}

struct table *listing_view(const struct result *result, const struct query *query, enum listing_mode mode) {
    struct code_cache *code = result->loaded->code;
    code_cache_begin(code, &result->code_paths);
    struct listing *listing = NEW(struct listing);
    *listing = (struct listing){mode, query->function, .for_people = !query->for_scripts};
    struct listing_builder builder = {.listing = listing, .query = query};
    annotation_open(&builder.annotation, result, query->function, listing_grain(listing));
    if (mode == LISTING_SOURCE)
        listing_add_source(&builder);
    else
        listing_add_assembly(&builder);
    listing_link_jumps(listing);
    listing->adds_up = adds_up(&builder.annotation);
    VEC_EACH (struct entry, entry, &listing->entries)
        entry->file = code_cache_file_name(code, entry->annotated.place.file);

    struct table *table = finish_table(&builder);
    pass_note_to_scripts(query, table);
    annotation_free(&builder.annotation);
    code_cache_end(code);
    text_free(&builder.note);
    text_free(&builder.scratch);
    return table;
}

struct table *source_view(const struct result *result, const struct query *query) {
    return listing_view(result, query, LISTING_SOURCE);
}

struct table *asm_view(const struct result *result, const struct query *query) {
    return listing_view(result, query, LISTING_ASSEMBLY);
}

struct table *mixed_view(const struct result *result, const struct query *query) {
    return listing_view(result, query, LISTING_BOTH);
}
