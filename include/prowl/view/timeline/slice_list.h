// The slices behind a table's rows.
#ifndef PROWL_VIEW_TIMELINE_SLICE_LIST_H
#define PROWL_VIEW_TIMELINE_SLICE_LIST_H

#include "prowl/model/time/timeline.h"
#include "prowl/view/table.h"

// A smaller `struct slice_ref`, as there can be millions.
struct listed_slice {
    uint32_t track, lane, index;
};

struct slice_list {
    struct timeline *timeline;
    VEC(struct listed_slice) slices;
};

struct slice_list *slice_list_new(const struct result *result, enum timeline_content content);
// Takes a `struct slice_list`.
void slice_list_free(void *list);

// Appends a track's slices within a window, by start, and the outer of two that start together first.
void slice_list_add_track(struct slice_list *list, uint32_t track, struct window window);
// Keeps the slices that pass a test.
void slice_list_keep(struct slice_list *list,
                     bool (*passes)(const void *context, const struct timeline *timeline,
                                    struct slice_ref ref),
                     const void *context);

static inline struct slice_ref slice_list_at(const struct slice_list *list, size_t item) {
    struct listed_slice listed = list->slices.items[item];
    return (struct slice_ref){listed.track, listed.lane, listed.index};
}

// For a `struct table_source` whose data is the list. The time is clipped to the window.
void slice_list_describe(struct table *table, size_t item, struct row *row);
// The table takes over the list.
struct table *slice_list_table(const struct result *result, struct slice_list *list,
                               const struct table_source *source, const struct column *columns,
                               size_t column_count);

#endif
