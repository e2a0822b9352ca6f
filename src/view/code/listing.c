#include "prowl/view/code/builder.h"

#include "prowl/base/checked.h"
#include "prowl/view/code/hottest.h"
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
    row->function = entry->annotated.callee != NO_ID && !entry->annotated.inlined ? entry->annotated.callee
                                                                                  : listing->function;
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
    text_free(&listing->tried);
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

// 0 if there is none.
static size_t entry_at_place(const struct listing *listing, const struct place *place) {
    enum entry_kind kind = listing->mode == LISTING_SOURCE ? ENTRY_LINE : ENTRY_INSTRUCTION;
    for (size_t i = 0; place && i < listing->entries.count; i++)
        if (listing->entries.items[i].kind == kind &&
            !place_compare(&listing->entries.items[i].annotated.place, place, listing_grain(listing)))
            return i;
    return 0;
}

static bool lacks_code(const struct listing *listing) {
    enum entry_kind kind = listing->mode == LISTING_SOURCE ? ENTRY_LINE : ENTRY_INSTRUCTION;
    VEC_EACH (const struct entry, entry, &listing->entries)
        if (entry->kind == kind && entry->text[0])
            return false;
    return true;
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

static struct table *finish_table(struct listing_builder *builder, const struct place *start) {
    const struct result *result = builder->annotation.result;
    struct listing *listing = builder->listing;
    struct table *table = table_new(result, &listing_source, listing, listing->entries.count);
    add_columns(table, builder);
    if (builder->query->relative)
        table_relate_to(table, listing->function, 0);
    table->fixed_order = listing->for_people;
    if (!listing->for_people && builder->query->sort != SORT_DEFAULT)
        table_sort_by(table, builder->query->sort, SORT_DEFAULT);
    const struct annotated_place *hottest = annotation_hottest(&builder->annotation, listing_grain(listing));
    table->start_row = entry_at_place(listing, start || !hottest ? start : &hottest->place);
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

struct table *listing_build(const struct result *result, const struct query *query, enum listing_mode mode,
                            const struct place *start) {
    struct code_cache *code = result->loaded->code;
    struct listing *listing = NEW(struct listing);
    *listing = (struct listing){mode, query->function, .for_people = !query->for_scripts};
    struct listing_builder builder = {.listing = listing, .query = query};
    annotation_open(&builder.annotation, result, query->function, listing_grain(listing));
    if (mode == LISTING_SOURCE)
        listing_add_source(&builder);
    else
        listing_add_assembly(&builder);
    listing_add_interrupts(&builder);
    listing_link_jumps(listing);
    listing->lacks_code = lacks_code(listing);
    listing->adds_up = adds_up(&builder.annotation);
    VEC_EACH (struct entry, entry, &listing->entries)
        entry->file = code_cache_file_name(code, entry->annotated.place.file);

    struct table *table = finish_table(&builder, start);
    pass_note_to_scripts(query, table);
    annotation_free(&builder.annotation);
    text_free(&builder.note);
    text_free(&builder.scratch);
    return table;
}

static struct table *listing_view(const struct result *result, const struct query *query,
                                  enum listing_mode mode) {
    code_cache_begin(result->loaded->code, &result->code_paths);
    struct table *table = listing_build(result, query, mode, NULL);
    code_cache_end(result->loaded->code);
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
