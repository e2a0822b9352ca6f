#include "prowl/base/checked.h"
#include "prowl/view/stored_table.h"
#include "prowl/view/timeline/views.h"

#include <inttypes.h>

struct image {
    int64_t loads, time, failures;
    const struct image_load *largest;
    int64_t pixels;
    struct row longest;
};

struct images {
    struct id_map urls;
    VEC(struct image) list; // beside `urls`
    bool overflowed;
};

static void add_load(struct images *images, const struct track *track, const struct slice *slice) {
    const struct image_load *load = &track->loads.items[slice->detail];
    uint32_t id = id_map_intern(&images->urls, load->url);
    if (id >= images->list.count)
        VEC_PUSH(&images->list, (struct image){.largest = load, .longest = ROW_DEFAULT});
    struct image *image = &images->list.items[id];
    int64_t pixels = checked_multiply(load->width, load->height, &images->overflowed);
    if (pixels > image->pixels) {
        image->pixels = pixels;
        image->largest = load;
    }
    if (slice->end - slice->start >= image->longest.time.to - image->longest.time.from) {
        image->longest.timed = true;
        image->longest.time = (struct window){slice->start, slice->end};
        image->longest.part = track->part;
        image->longest.track = track->name;
    }
    image->loads++;
    image->failures += load->failed;
    checked_add(&image->time, slice->end - slice->start, &images->overflowed);
}

static void add_track(struct images *images, const struct track *track, struct window window) {
    VEC_EACH (const slice_vec, lane, &track->lanes) {
        struct index_range range = lane_range(lane, window);
        for (size_t i = range.first; i < range.end; i++)
            add_load(images, track, &lane->items[i]);
    }
}

struct table *pixmaps_view(const struct result *result, const struct query *query) {
    static const struct column columns[] = {
        {"url", NULL, COLUMN_TEXT, .sort = SORT_NAME},
        {"loads", "Loads", COLUMN_COUNT, .sort = SORT_CALLS},
        {"time", "Time", COLUMN_TIME, .sort = SORT_INCLUSIVE},
        {"pixels", NULL, .type = COLUMN_COUNT},
        {"failures", "Failed", .type = COLUMN_COUNT},
        {NULL, "Size", .type = COLUMN_TEXT},
        {NULL, "Image", COLUMN_PATH, .sort = SORT_NAME},
    };
    struct timeline *timeline = timeline_new(result->costs[SIDE_CURRENT], TIMELINE_RECORDED);
    struct images images = {0};
    VEC_EACH (const struct timeline_track, entry, &timeline->tracks)
        if (entry->track->kind == TRACK_IMAGES)
            add_track(&images, entry->track, result->selection.window);
    struct table *table = stored_table_new(result, columns, COUNT_OF(columns));
    struct text size = {0};
    VEC_EACH (const struct image, image, &images.list) {
        text_clear(&size);
        if (image->pixels)
            text_addf(&size, "%" PRId64 "x%" PRId64, image->largest->width, image->largest->height);
        struct cell url = TEXT_CELL(profile_string(result->profile, image->largest->url));
        stored_table_add(table, image->longest,
                         (struct cell[]){url, INTEGER_CELL(image->loads), INTEGER_CELL(image->time),
                                         INTEGER_CELL(image->pixels), INTEGER_CELL(image->failures),
                                         TEXT_CELL(text_string(&size)), url});
    }
    if (images.overflowed)
        warn_of_overflow(query->warnings);
    if (!table->item_count)
        text_add(&table->note, "No images were loaded here: only QML traces record that.\n");
    text_free(&size);
    VEC_FREE(&images.list);
    id_map_free(&images.urls);
    timeline_free(timeline);
    table_sort_by(table, query->sort, SORT_INCLUSIVE);
    return table;
}
