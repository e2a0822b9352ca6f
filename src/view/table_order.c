// Sorting and filtering, the same for every table.
#include "prowl/base/checked.h"
#include "prowl/base/jobs.h"
#include "prowl/base/parallel.h"
#include "prowl/base/sort.h"
#include "prowl/view/table.h"

enum {
    KEY_BYTES = sizeof(int64_t),
    NEAREST_ROWS = 100,
    PREFETCH_AHEAD = 12,
    FEW_TEXTS = 16,
    RECENT_PATHS = 256
};

struct keyed_item {
    int64_t key;
    uint32_t item;
};

// An integer that orders as the cell does.
static int64_t numeric_key(struct cell cell, bool by_size) {
    if (cell.kind == CELL_INTEGER)
        return by_size ? checked_magnitude(cell.integer) : cell.integer;
    if (cell.kind != CELL_REAL)
        return INT64_MIN;
    int64_t bits;
    memcpy(&bits, &cell.real, sizeof bits);
    return bits < 0 ? bits ^ INT64_MAX : bits;
}

static void sort_numbers(struct table *table, struct keyed_item *items) {
    const struct column *column = &table->columns.items[table->sort_column];
    const struct costs *costs = table->result->costs[SIDE_CURRENT];
    // The costs of a differential profile are changes too; but of a heap, what grew comes first.
    bool by_size =
        column->change || (column->type == COLUMN_COST && costs->whole != costs->total && !costs->is_growth);
    for (size_t i = 0; i < table->rows.count; i++) {
        int64_t key = numeric_key(table_item_cell(table, items[i].item, table->sort_column), by_size);
        items[i].key = column_rises(column) != table->reversed ? key : ~key;
    }
    sort_by_key(items, table->rows.count, sizeof *items, offsetof(struct keyed_item, key));
}

// Consumes up to eight bytes of a string, as an integer that orders as they do.
static int64_t take_text_key(struct span *text) {
    uint64_t key = 0;
    for (size_t i = 0; i < KEY_BYTES; i++)
        key = key << 8 | (i < text->length ? (unsigned char)text->data[i] : 0U);
    *text = span_from(*text, MIN(text->length, KEY_BYTES));
    return (int64_t)(key ^ UINT64_C(1) << 63);
}

// How many bytes all the texts begin with, in whole keys.
static size_t shared_length(const struct keyed_item *items, size_t count, const struct span *rest) {
    struct span shared = rest[items[0].item];
    for (size_t i = 1; i < count && shared.length; i++) {
        struct span text = rest[items[i].item];
        size_t most = MIN(shared.length, text.length), length = 0;
        while (length + KEY_BYTES <= most && memcmp(shared.data + length, text.data + length, KEY_BYTES) == 0)
            length += KEY_BYTES;
        shared.length = length;
    }
    return shared.length;
}

static void sort_few_texts(struct keyed_item *items, size_t count, const struct span *rest, bool reversed) {
    for (size_t i = 1; i < count; i++) {
        struct keyed_item moved = items[i];
        size_t at = i;
        for (; at > 0; at--) {
            int order = strcmp(rest[moved.item].data, rest[items[at - 1].item].data);
            if (reversed ? order <= 0 : order >= 0)
                break;
            items[at] = items[at - 1];
        }
        items[at] = moved;
    }
}

struct tie {
    size_t first, count;
};

typedef VEC(struct tie) tie_vec;

static void break_tie(struct keyed_item *items, struct tie tie, struct span *rest, bool reversed,
                      tie_vec *ties) {
    struct keyed_item *tied = items + tie.first;
    if (tie.count <= FEW_TEXTS) {
        sort_few_texts(tied, tie.count, rest, reversed);
        return;
    }
    size_t shared = shared_length(tied, tie.count, rest);
    for (size_t i = 0; i < tie.count; i++) {
        // The texts are scattered, so fetching them is most of the work.
        __builtin_prefetch(rest[tied[MIN(i + PREFETCH_AHEAD, tie.count - 1)].item].data + shared);
        rest[tied[i].item] = span_from(rest[tied[i].item], shared);
        tied[i].key = take_text_key(&rest[tied[i].item]) ^ -(int64_t)reversed;
    }
    sort_by_key(tied, tie.count, sizeof *tied, offsetof(struct keyed_item, key));
    for (size_t first = 0, end; first < tie.count; first = end) {
        for (end = first; end < tie.count && tied[end].key == tied[first].key;)
            end++;
        // A key's last byte is zero once its text has ended.
        bool goes_on = (uint8_t)(tied[first].key ^ -(int64_t)reversed) != 0;
        if (end - first > 1 && goes_on)
            VEC_PUSH(ties, (struct tie){tie.first + first, end - first});
    }
}

struct tie_job {
    struct keyed_item *items;
    struct span *rest;
    bool reversed;
    tie_vec ties;
    size_t size;
};

static void break_ties(void *context) {
    struct tie_job job = *(struct tie_job *)context;
    while (job.ties.count)
        break_tie(job.items, job.ties.items[--job.ties.count], job.rest, job.reversed, &job.ties);
    VEC_FREE(&job.ties);
}

// Eight bytes at a time, because C++ names share long beginnings that comparing would read again and again.
static void sort_texts(struct table *table, struct keyed_item *items) {
    struct span *rest = NEW_ARRAY(struct span, table->item_count);
    struct arena copies = {0};
    for (size_t i = 0; i < table->rows.count; i++) {
        struct cell cell = table_item_cell(table, items[i].item, table->sort_column);
        const char *text = cell.kind == CELL_TEXT && cell.text[0] ? cell.text : "";
        rest[items[i].item] = span_of(table->scratch.length ? arena_copy(&copies, span_of(text)) : text);
    }
    tie_vec ties = {0};
    break_tie(items, (struct tie){0, table->rows.count}, rest, table->reversed, &ties);
    struct tie_job first = {items, rest, .reversed = table->reversed}, second = first;
    VEC_EACH (const struct tie, tie, &ties) {
        struct tie_job *smaller = first.size <= second.size ? &first : &second;
        VEC_PUSH(&smaller->ties, *tie);
        smaller->size += tie->count;
    }
    parallel_pair((struct task){break_ties, &first}, (struct task){break_ties, &second}, second.size);
    VEC_FREE(&ties);
    arena_free(&copies);
    free(rest);
}

void table_sort(struct table *table, size_t column, bool reversed) {
    if (table->fixed_order || column >= table->columns.count)
        return;
    table->sort_column = column;
    table->reversed = reversed;
    // Start from the items' own order, so that ties don't depend on earlier sorts.
    bool *shown = NEW_ARRAY(bool, table->item_count);
    VEC_EACH (const uint32_t, item, &table->rows)
        shown[*item] = true;
    struct keyed_item *items = NEW_ARRAY(struct keyed_item, table->rows.count);
    for (uint32_t item = 0, row = 0; item < table->item_count; item++)
        if (shown[item])
            items[row++].item = item;
    (column_is_text(&table->columns.items[column]) ? sort_texts : sort_numbers)(table, items);
    for (size_t row = 0; row < table->rows.count; row++)
        table->rows.items[row] = items[row].item;
    free(items);
    free(shown);
}

// The column that people see is preferred, since a pane marks it.
static size_t column_for(const struct table *table, enum sort_key key) {
    size_t found = SIZE_MAX;
    for (size_t i = 0; key != SORT_DEFAULT && i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        if (column->sort == key &&
            (found == SIZE_MAX || (column->title && !table->columns.items[found].title)))
            found = i;
    }
    return found;
}

void table_sort_by(struct table *table, enum sort_key key, enum sort_key fallback) {
    size_t column = column_for(table, key);
    table_sort(table, column != SIZE_MAX ? column : column_for(table, fallback), false);
}

// Files and objects repeat, and a text that isn't built in the scratch stays where it is.
struct matcher {
    const struct pattern *pattern;
    struct {
        const char *path;
        bool matches;
    } recent[RECENT_PATHS];
};

static bool path_matches(struct matcher *matcher, const char *path) {
    size_t slot = hash_mix(0, (uintptr_t)path) % RECENT_PATHS;
    if (matcher->recent[slot].path != path) {
        matcher->recent[slot].path = path;
        matcher->recent[slot].matches = pattern_matches(matcher->pattern, path);
    }
    return matcher->recent[slot].matches;
}

static bool item_matches(struct table *table, size_t item, struct matcher *matcher) {
    for (size_t i = 0; i < table->columns.count; i++) {
        const struct column *column = &table->columns.items[i];
        if (!column->title || !column_is_text(column))
            continue;
        struct cell cell = table_item_cell(table, item, i);
        bool repeats = column->type == COLUMN_PATH && !table->scratch.length;
        if (cell.kind == CELL_TEXT &&
            (repeats ? path_matches(matcher, cell.text) : pattern_matches(matcher->pattern, cell.text)))
            return true;
    }
    return false;
}

bool table_row_matches(struct table *table, size_t row, const struct pattern *pattern) {
    return item_matches(table, table->rows.items[row], &(struct matcher){.pattern = pattern});
}

struct match_task {
    struct table table; // a copy, for the sake of its scratch
    struct matcher matcher;
    struct index_range items;
    bool *matches;
};

static void match_some(void *context) {
    struct match_task *task = context;
    task->table.scratch = (struct text){0};
    for (size_t item = task->items.first; item < task->items.end && !job_cancelled(); item++)
        task->matches[item] = !task->matcher.pattern || item_matches(&task->table, item, &task->matcher);
    text_free(&task->table.scratch);
}

// By item; to be freed.
static bool *match_all(const struct table *table, const struct pattern *pattern) {
    bool *matches = NEW_ARRAY(bool, table->item_count);
    size_t half = table->item_count / 2;
    struct match_task first = {*table, {.pattern = pattern}, {0, half}, matches}, second = first;
    second.items = (struct index_range){half, table->item_count};
    parallel_pair((struct task){match_some, &first}, (struct task){match_some, &second},
                  table->texts_are_shareable ? half : 0);
    return matches;
}

// Past the nearest rows it is several times faster to try all items, in the order that they lie in memory.
size_t table_find_match(struct table *table, const struct pattern *pattern, size_t start, bool backwards) {
    size_t count = table->rows.count, found = SIZE_MAX;
    bool *matches = NULL;
    struct matcher matcher = {.pattern = pattern};
    for (size_t i = 0; i < count && found == SIZE_MAX && !job_cancelled(); i++) {
        if (i == NEAREST_ROWS + table->item_count / 16)
            matches = match_all(table, pattern);
        size_t row = (start + (backwards ? count - i : i)) % count;
        if (matches ? matches[table->rows.items[row]] : item_matches(table, table->rows.items[row], &matcher))
            found = row;
    }
    free(matches);
    return found;
}

void table_filter(struct table *table, const struct pattern *pattern) {
    bool *matches = match_all(table, pattern);
    if (job_cancelled()) {
        free(matches);
        return;
    }
    table->rows.count = 0;
    for (uint32_t item = 0; item < table->item_count; item++)
        if (matches[item])
            VEC_PUSH(&table->rows, item);
    free(matches);
    table_sort(table, table->sort_column, table->reversed);
}
