#include "prowl/tui/list/layout.h"
#include "prowl/view/details.h"
#include "prowl/view/shorten.h"

static bool look_alike(const struct row_label *a, const struct row_label *b) {
    bool same_thing = a->function == b->function && strcmp(a->name, b->name) == 0;
    return !same_thing && span_equals(text_span(&a->shown), text_span(&b->shown)) &&
           span_equals(text_span(&a->tag), text_span(&b->tag));
}

static size_t common_length(const char *a, const char *b) {
    size_t length = 0;
    while (a[length] && a[length] == b[length])
        length++;
    return length;
}

// Whether a column of files or objects is in view, and tells two rows apart.
static bool differ_in_place(const struct list_page *page, size_t first, size_t second) {
    struct table *table = page->list->table;
    struct text a = {0}, b = {0};
    bool differ = false;
    VEC_EACH (const struct list_column, placed, &page->list->placed) {
        if (table->columns.items[placed->column].type != COLUMN_PATH)
            continue;
        text_clear(&a);
        text_clear(&b);
        format_cell(&a, table, page->list->scroller.top + first, placed->column, page->style);
        format_cell(&b, table, page->list->scroller.top + second, placed->column, page->style);
        // A path is cut from the left.
        size_t width = (size_t)MAX(placed->width - 1, 0);
        differ |= !span_equals(visible_tail(text_span(&a), width), visible_tail(text_span(&b), width));
    }
    text_free(&a);
    text_free(&b);
    return differ;
}

// Of the labels that look like this one, that whose name is closest; NULL if there is none.
static const struct row_label *find_twin(const struct list_page *page, const struct row_label *labels,
                                         size_t count, const struct row_label *label) {
    const struct row_label *twin = NULL;
    for (const struct row_label *other = labels; other < labels + count; other++)
        if (look_alike(label, other) &&
            (strcmp(label->name, other->name) != 0 ||
             !differ_in_place(page, (size_t)(label - labels), (size_t)(other - labels))) &&
            (!twin || common_length(label->name, other->name) > common_length(label->name, twin->name)))
            twin = other;
    return twin;
}

static struct span base_name(const struct profile *profile, string_id path) {
    return span_basename(strings_span(&profile->strings, path));
}

// What tells two functions of one name apart.
static void describe_difference(const struct profile *profile, uint32_t function, uint32_t other,
                                struct text *out) {
    const struct function *own = &profile->functions.items[function];
    const struct function *twin = &profile->functions.items[other];
    bool same_file = span_equals(base_name(profile, own->file), base_name(profile, twin->file));
    if (same_file && own->object != twin->object) {
        text_add_span(out, base_name(profile, own->object));
    } else if (same_file && own->file != twin->file) {
        const char *path = profile_string(profile, own->file);
        size_t start = common_length(path, profile_string(profile, twin->file));
        while (start > 0 && path[start - 1] != '/')
            start--;
        text_add(out, path + start);
    } else {
        text_add_span(out, base_name(profile, own->file));
        if (own->line)
            text_addf(out, ":%u", own->line);
    }
}

static void shorten_label(struct row_label *label, const char *other, enum charset charset) {
    size_t tag = label->tag.length ? visible_width(text_span(&label->tag)) + 1 : 0;
    size_t width = (size_t)label->width - MIN(tag, (size_t)label->width);
    text_clear(&label->shown);
    if (label->is_text)
        shorten_text(&label->shown, label->name, width, charset);
    else if (other && strcmp(other, label->name) != 0)
        shorten_name_apart(&label->shown, label->name, other, width, charset);
    else
        shorten_name(&label->shown, label->name, width, charset);
}

static void tell_apart(const struct list_page *page, struct row_label *label, const struct row_label *twin) {
    const struct costs *costs = page->list->table->result->costs[SIDE_CURRENT];
    bool namesakes =
        strcmp(label->name, twin->name) == 0 && label->function != NO_ID && twin->function != NO_ID;
    const char *owner = namesakes ? costs_function_name(costs, label->function) : NULL;
    // One line of source may be part of two functions.
    if (owner && strcmp(owner, costs_function_name(costs, twin->function)) != 0) {
        shorten_name(&label->tag, owner, (size_t)label->width / 2, page->style->charset);
    } else if (owner) {
        const struct profile *profile = costs->profile;
        struct text difference = {0};
        size_t spare = (size_t)label->width - MIN(strlen(label->name) + 1, (size_t)label->width),
               width = MAX((size_t)label->width / 2, spare);
        if (profile->functions.items[label->function].mangled !=
            profile->functions.items[twin->function].mangled)
            describe_parameters(&difference, profile, label->function);
        if (difference.length) {
            shorten_name(&label->tag, difference.data, width, page->style->charset);
        } else {
            describe_difference(profile, label->function, twin->function, &difference);
            shorten_path(&label->tag, text_string(&difference), width, page->style->charset);
        }
        text_free(&difference);
    }
    shorten_label(label, twin->name, page->style->charset);
}

static void separate_twins(const struct list_page *page, struct row_label *labels) {
    const struct row_label **twins = NEW_ARRAY(const struct row_label *, page->count);
    for (size_t i = 0; i < page->count; i++)
        twins[i] = find_twin(page, labels, page->count, &labels[i]);
    for (size_t i = 0; i < page->count; i++)
        if (twins[i])
            tell_apart(page, &labels[i], twins[i]);
    // Where even that fails, the row's number does it.
    for (size_t i = 0; i < page->count; i++) {
        if (!twins[i] || !find_twin(page, labels, i, &labels[i]))
            continue;
        text_clear(&labels[i].tag);
        text_addf(&labels[i].tag, "#%zu", page->list->scroller.top + i + 1);
        shorten_label(&labels[i], twins[i]->name, page->style->charset);
    }
    free(twins);
}

struct row_label *list_make_labels(const struct list_page *page, size_t column, int width) {
    struct table *table = page->list->table;
    struct row_label *labels = NEW_ARRAY(struct row_label, page->count);
    uint32_t shallowest = UINT32_MAX, deepest = 0;
    for (size_t i = 0; i < page->count; i++) {
        uint32_t indent = table_row(table, page->list->scroller.top + i).indent;
        shallowest = MIN(shallowest, indent);
        deepest = MAX(deepest, indent);
    }
    // Deep in a tree, the indentation that all rows share says nothing.
    uint32_t most = (uint32_t)width / 2 / INDENT_COLUMNS;
    uint32_t shared = deepest > most ? MIN(shallowest, deepest - most) : 0;
    for (size_t i = 0; i < page->count; i++) {
        struct row row = table_row(table, page->list->scroller.top + i);
        struct cell cell = table_cell(table, page->list->scroller.top + i, column);
        labels[i].name = alloc_string(cell.kind == CELL_TEXT ? cell.text : "");
        labels[i].function = row.function;
        labels[i].is_text = row.is_text;
        labels[i].indent = (int)MIN(row.indent - shared, most) * INDENT_COLUMNS;
        labels[i].width = width - labels[i].indent;
        shorten_label(&labels[i], NULL, page->style->charset);
    }
    separate_twins(page, labels);
    return labels;
}

void list_free_labels(struct row_label *labels, size_t count) {
    for (size_t i = 0; labels && i < count; i++) {
        free(labels[i].name);
        text_free(&labels[i].shown);
        text_free(&labels[i].tag);
    }
    free(labels);
}
