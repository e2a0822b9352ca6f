// A view's answer: columns and rows. Reports write it and panes draw it, so they can't disagree.
// Cells are made on demand. A table keeps its result alive.
#ifndef PROWL_VIEW_TABLE_H
#define PROWL_VIEW_TABLE_H

#include "prowl/view/query.h"

enum column_type {
    COLUMN_TEXT,
    COLUMN_NAME,    // a function's name: indented, and shortened from the middle
    COLUMN_PATH,    // shortened from the left
    COLUMN_COST,    // in an event's unit; written as a percentage or absolute
    COLUMN_AMOUNT,  // a cost that is never a percentage
    COLUMN_COUNT,   // digits grouped for people
    COLUMN_NUMBER,  // a line, an id or a depth: bare digits
    COLUMN_TIME,    // nanoseconds
    COLUMN_INSTANT, // nanoseconds from the start, written to a thousandth of the window
    COLUMN_ADDRESS,
    COLUMN_REAL,
    COLUMN_FLAG,
};

struct column {
    const char *key;   // for JSON and TSV; NULL if the column is only for people
    const char *title; // for text reports and panes; NULL if the column is only for scripts
    enum column_type type;
    int field;          // the view's own name for it, passed to `cell`
    enum sort_key sort; // the key that orders rows by it; SORT_DEFAULT for none
    enum side side;
    const struct ratio *ratio; // if it shows one; on a ratio's `side`, the table does the dividing
    bool change;               // current minus base
    bool main;     // the cost that gets the bar and the heat colour, unless rows are sorted by another
    bool optional; // dropped first when room is short
};

static inline bool column_is_text(const struct column *column) {
    return column->type == COLUMN_TEXT || column->type == COLUMN_NAME || column->type == COLUMN_PATH;
}

// Whether its cells line up on the right.
static inline bool column_is_numeric(const struct column *column) {
    return !column_is_text(column) && column->type != COLUMN_FLAG;
}

// Its order unless reversed. Text, and numbers that say where a row is rather than what it costs, rise.
static inline bool column_rises(const struct column *column) {
    return column_is_text(column) || column->type == COLUMN_NUMBER || column->type == COLUMN_ADDRESS ||
           column->type == COLUMN_INSTANT;
}

enum cell_kind { CELL_NONE, CELL_INTEGER, CELL_REAL, CELL_TEXT };

struct cell {
    enum cell_kind kind; // CELL_NONE is null for scripts and blank for people
    union {
        int64_t integer;
        double real;
        const char *text; // raw; valid until the table's next cell is asked for
    };
};

#define NO_CELL ((struct cell){.kind = CELL_NONE})
#define INTEGER_CELL(value) ((struct cell){.kind = CELL_INTEGER, .integer = (value)})
#define REAL_CELL(value) ((struct cell){.kind = CELL_REAL, .real = (value)})
#define TEXT_CELL(value) ((struct cell){.kind = CELL_TEXT, .text = (value)})

// For ids that are negative when unknown.
static inline struct cell id_cell(int64_t id) {
    return id < 0 ? NO_CELL : INTEGER_CELL(id);
}

// Blank if the divisor is 0.
struct cell ratio_cell(const struct ratio *ratio, struct cell dividend, struct cell divisor);

// What must go before a text cell that may reach a spreadsheet: an apostrophe if it would be taken for a
// formula, else nothing.
const char *formula_guard(const char *text);

enum row_style {
    ROW_PLAIN,
    ROW_DIM,     // context, or an inactive part
    ROW_HEADING, // such as a file's name above its lines
    ROW_CALL,    // a call line under a source line
};

// What a row stands for, so that it can be followed, opened or toggled. Ids are NO_ID where they don't apply.
struct row {
    enum row_style style;
    uint32_t function;
    uint32_t cycle; // not 0 on a cycle's own row
    uint32_t part;
    uint32_t event;  // the unit of its costs, if that is not the shown event
    uint32_t indent; // of the name column
    const char *file;
    uint32_t line;
    bool is_text; // its name column holds source code or words, which are cut from the right
    bool timed;
    struct window time;
    string_id track;    // with `part`, the timeline track that it is on; 0 for none
    int64_t whole;      // what 100% is on this row; 0 for the table's
    int64_t base_whole; // likewise in the baseline, if `event` is set
};

#define ROW_DEFAULT ((struct row){.function = NO_ID, .part = NO_ID, .event = NO_ID})

static inline struct row function_row(uint32_t function) {
    struct row row = ROW_DEFAULT;
    row.function = function;
    return row;
}

struct table;

// `item` is a row's number before sorting and filtering.
struct table_source {
    // `side` only matters for costs. Changes and the scaling of the baseline are the table's job.
    struct cell (*cell)(struct table *table, size_t item, int field, enum side side);
    // Optional. `row` arrives as ROW_DEFAULT.
    void (*describe)(struct table *table, size_t item, struct row *row);
    // Optional. Frees `data`.
    void (*free)(void *data);
};

struct table {
    const struct result *result;
    const struct table_source *source;
    void *data; // the view's
    VEC(struct column) columns;
    size_t item_count;
    id_vec rows;               // the items shown, in order
    int64_t whole[SIDE_COUNT]; // what 100% is; that of the costs, unless the view changes it
    bool fixed_order;          // sorting would make nonsense of it
    bool texts_are_shareable;  // making a text cell changes only `scratch`, so two threads can do it
    size_t sort_column;        // SIZE_MAX if the items are in their own order
    bool reversed;
    size_t start_row;    // where a pane puts its cursor, such as the hottest line
    struct text subject; // raw; follows the view's name in a title, such as the function or file
    struct text note;    // raw lines for people: why it is empty, what is estimated, what to do
    struct text scratch; // for `cell` to build text in
};

// Building

struct table *table_new(const struct result *result, const struct table_source *source, void *data,
                        size_t item_count);
void table_add_column(struct table *table, struct column column);
void table_add_columns(struct table *table, const struct column *columns, size_t count);
// Adds a cost column, with its base and change columns when comparing (keys `base_KEY`, `delta_KEY`)
// and its second-event column when one is chosen, and one for each ratio (`NAME_KEY`). The key must be "self"
// or "inclusive".
void table_add_cost(struct table *table, struct column column);
// Makes 100% the inclusive cost of a function, or of its cycle if `cycle` is not 0.
void table_relate_to(struct table *table, uint32_t function, uint32_t cycle);
void table_free(struct table *table);

// Reading. `row` counts what is shown.

// A cell by item, whatever the order and filter.
struct cell table_item_cell(struct table *table, size_t item, size_t column);

struct cell table_cell(struct table *table, size_t row, size_t column);
// NO_CELL if no column has that key.
struct cell table_keyed_cell(struct table *table, size_t row, const char *key);
struct row table_row(struct table *table, size_t row);
// The first column of a type, or SIZE_MAX.
size_t table_find_column(const struct table *table, enum column_type type);
// The first row that stands for a function, or for a cycle if that is not 0; else SIZE_MAX.
size_t table_find_function(struct table *table, uint32_t function, uint32_t cycle);

// Ordering and filtering

// Numbers fall, changes fall by size, and text rises, unless `reversed`. Ties keep the items' own order.
void table_sort(struct table *table, size_t column, bool reversed);
// By the column for `key`, else that for `fallback`; when comparing, by its change.
void table_sort_by(struct table *table, enum sort_key key, enum sort_key fallback);
// Whether a name, path or text that people see on the row matches.
bool table_row_matches(struct table *table, size_t row, const struct pattern *pattern);
// The first row that matches, from `start` onwards or backwards and round the end; SIZE_MAX if there is none.
size_t table_find_match(struct table *table, const struct pattern *pattern, size_t start, bool backwards);
// Shows only the items that match, or all with NULL, in the current order. In a cancelled job it
// changes nothing.
void table_filter(struct table *table, const struct pattern *pattern);

#endif
