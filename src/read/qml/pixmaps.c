// Pixmap loads and the size of the pixmap cache. Events name only a URL, and one URL may be loaded many
// times at many sizes, so each event goes to the URL's oldest pixmap that is in a state to take it.
#include "prowl/base/checked.h"
#include "prowl/read/qml/build.h"

#include <inttypes.h>

enum { SIZE_KNOWN, REFERENCES_CHANGED, CACHE_COUNT_CHANGED, LOAD_STARTED, LOAD_FINISHED, LOAD_FAILED };
enum { WIDTH, HEIGHT, COUNT };

enum load_state { UNSTARTED, LOADING, LOADED, FAILED };
enum cache_state {
    UNCACHED,
    PENDING, // in the cache, size unknown
    CACHED,
    UNCACHEABLE, // failed to load
    CORRUPT,     // failed to load, but in the cache
};

struct pixmap {
    int64_t width, height, load_start, load_end;
    bool sized;
    enum load_state load;
    enum cache_state cache;
};

// What a pixmap is ready for.
enum role {
    TAKES_SIZE = 1 << 0,
    TAKES_START = 1 << 1,
    TAKES_FINISH = 1 << 2,
    TAKES_FAILURE = 1 << 3,
    TAKES_UNSTARTED_FAILURE = 1 << 4,
    TAKES_INSERTION = 1 << 5,
    TAKES_FAILED_INSERTION = 1 << 6,
    TAKES_REMOVAL = 1 << 7,
    TAKES_FAILED_REMOVAL = 1 << 8,
};

struct image {
    VEC(struct pixmap) pixmaps;
    // A binary tree whose leaves are the pixmaps' roles and whose other nodes are unions. An animation
    // can load one URL many thousand times, which is too many to search one by one.
    VEC(unsigned) roles;
    int64_t unspent_releases, previous_code;
};

struct cache {
    struct qml_trace *trace;
    struct id_map urls;
    VEC(struct image) images; // by id in `urls`
    struct track *size_track;
    int64_t pixels, count;
    bool has_counts, overflowed;
};

static unsigned roles_of(const struct pixmap *pixmap) {
    static const unsigned by_cache[] = {[UNCACHED] = TAKES_INSERTION | TAKES_SIZE,
                                        [PENDING] = TAKES_REMOVAL | TAKES_SIZE,
                                        [CACHED] = TAKES_REMOVAL,
                                        [UNCACHEABLE] = TAKES_FAILED_INSERTION,
                                        [CORRUPT] = TAKES_FAILED_REMOVAL};
    static const unsigned by_load[FAILED + 1] = {
        [UNSTARTED] = TAKES_START | TAKES_UNSTARTED_FAILURE, [LOADING] = TAKES_FINISH | TAKES_FAILURE};
    unsigned only_sizeless = TAKES_SIZE | TAKES_FAILURE | TAKES_UNSTARTED_FAILURE;
    return (by_cache[pixmap->cache] | by_load[pixmap->load]) & ~(pixmap->sized ? only_sizeless : 0);
}

static void update_roles(struct image *image, const struct pixmap *pixmap) {
    unsigned *roles = image->roles.items;
    size_t at = image->roles.count / 2 + (size_t)(pixmap - image->pixmaps.items);
    for (roles[at] = roles_of(pixmap), at /= 2; at > 0; at /= 2)
        roles[at] = roles[2 * at] | roles[2 * at + 1];
}

static struct pixmap *add_pixmap(struct image *image) {
    VEC_PUSH(&image->pixmaps, (struct pixmap){0});
    if (image->pixmaps.count > image->roles.count / 2) {
        size_t nodes = MAX(2 * image->roles.count, 2);
        image->roles.count = 0;
        VEC_RESIZE(&image->roles, nodes);
        VEC_EACH (const struct pixmap, pixmap, &image->pixmaps)
            update_roles(image, pixmap);
    }
    return VEC_LAST(&image->pixmaps);
}

// The oldest pixmap with the first role, else with the second, else a new one.
static struct pixmap *pick(struct image *image, enum role first, enum role second) {
    const unsigned *roles = image->roles.items;
    unsigned present = roles ? roles[1] : 0, role = present & first ? first : second;
    if (!(present & role))
        return add_pixmap(image);
    size_t at = 1, leaves = image->roles.count / 2;
    while (at < leaves)
        at = 2 * at + !(roles[2 * at] & role);
    return &image->pixmaps.items[at - leaves];
}

static void set_cache_state(struct cache *cache, struct pixmap *pixmap, enum cache_state state,
                            int64_t time) {
    if (state == CACHED || pixmap->cache == CACHED) {
        int64_t pixels = checked_multiply(pixmap->width, pixmap->height, &cache->overflowed);
        (state == CACHED ? checked_add : checked_subtract)(&cache->pixels, pixels, &cache->overflowed);
        VEC_PUSH(&cache->size_track->points, (struct counter_point){time, (double)cache->pixels});
    }
    pixmap->cache = state;
}

static struct pixmap *take_size(struct cache *cache, struct image *image, const struct qml_instant *event) {
    struct pixmap *pixmap = pick(image, TAKES_SIZE, TAKES_SIZE);
    pixmap->sized = true;
    pixmap->width = event->values[WIDTH];
    pixmap->height = event->values[HEIGHT];
    if (pixmap->cache == PENDING)
        set_cache_state(cache, pixmap, CACHED, event->time);
    return pixmap;
}

// qmlprofiler writes every count as 0. Qt evicts only what has been released, and a count that comes
// straight after a load is that pixmap's insertion.
static bool is_removal(struct cache *cache, struct image *image, const struct qml_instant *event) {
    if (cache->has_counts) {
        int64_t previous = cache->count;
        cache->count = event->values[COUNT];
        return cache->count < previous;
    }
    if (!image->unspent_releases || image->previous_code == LOAD_FINISHED)
        return false;
    image->unspent_releases--;
    return true;
}

static struct pixmap *take_count(struct cache *cache, struct image *image, const struct qml_instant *event) {
    if (is_removal(cache, image, event)) {
        struct pixmap *pixmap = pick(image, TAKES_FAILED_REMOVAL, TAKES_REMOVAL);
        set_cache_state(cache, pixmap, pixmap->cache == CORRUPT ? UNCACHEABLE : UNCACHED, event->time);
        return pixmap;
    }
    struct pixmap *pixmap = pick(image, TAKES_INSERTION, TAKES_FAILED_INSERTION);
    enum cache_state if_sound = pixmap->sized ? CACHED : PENDING;
    set_cache_state(cache, pixmap, pixmap->cache == UNCACHEABLE ? CORRUPT : if_sound, event->time);
    return pixmap;
}

static struct pixmap *start_load(struct image *image, int64_t time) {
    struct pixmap *pixmap = pick(image, TAKES_START, TAKES_START);
    pixmap->load = LOADING;
    pixmap->load_start = time;
    return pixmap;
}

static struct pixmap *end_load(const struct cache *cache, struct image *image, int64_t time, bool failed) {
    struct pixmap *pixmap =
        failed ? pick(image, TAKES_FAILURE, TAKES_UNSTARTED_FAILURE) : pick(image, TAKES_FINISH, TAKES_START);
    if (pixmap->load == UNSTARTED)
        pixmap->load_start = cache->trace->start;
    pixmap->load = failed ? FAILED : LOADED;
    pixmap->load_end = time;
    if (failed)
        pixmap->cache = pixmap->cache == PENDING ? CORRUPT : UNCACHEABLE;
    return pixmap;
}

static void take_event(struct cache *cache, const struct qml_type *type, const struct qml_instant *event) {
    uint32_t id = id_map_intern(&cache->urls, type->url);
    VEC_RESIZE(&cache->images, cache->urls.count);
    struct image *image = &cache->images.items[id];
    if (type->code == SIZE_KNOWN)
        update_roles(image, take_size(cache, image, event));
    else if (type->code == REFERENCES_CHANGED)
        image->unspent_releases++;
    else if (type->code == CACHE_COUNT_CHANGED)
        update_roles(image, take_count(cache, image, event));
    else if (type->code == LOAD_STARTED)
        update_roles(image, start_load(image, event->time));
    else if (type->code == LOAD_FINISHED || type->code == LOAD_FAILED)
        update_roles(image, end_load(cache, image, event->time, type->code == LOAD_FAILED));
    image->previous_code = type->code;
}

static void add_loads(struct qml_trace *trace, const struct image *image, string_id url,
                      struct track *track) {
    struct span name =
        span_basename(strings_span(&trace->profile->strings, qml_file_of(trace->profile, url)));
    struct text label = {0};
    slice_vec loads = {0};
    VEC_EACH (const struct pixmap, pixmap, &image->pixmaps) {
        if (pixmap->load == UNSTARTED)
            continue;
        text_add_span(&label, qml_label(name));
        if (pixmap->load == FAILED)
            text_add(&label, " failed");
        else if (pixmap->sized)
            text_addf(&label, " %" PRId64 "x%" PRId64, pixmap->width, pixmap->height);
        int64_t end = pixmap->load == LOADING ? trace->end : pixmap->load_end;
        VEC_PUSH(&loads, (struct slice){pixmap->load_start, end, qml_take_text(trace, &label),
                                        (uint32_t)track->loads.count});
        VEC_PUSH(&track->loads,
                 (struct image_load){url, pixmap->load == FAILED, pixmap->width, pixmap->height});
    }
    track_pack(track, &loads);
    text_free(&label);
}

static bool has_cache_counts(const struct qml_trace *trace) {
    VEC_EACH (const struct qml_instant, event, &trace->instants) {
        const struct qml_type *type = qml_type_of(trace, event->type);
        if (type->kind == QML_PIXMAP && type->code == CACHE_COUNT_CHANGED && event->values[COUNT])
            return true;
    }
    return false;
}

void qml_add_pixmaps(struct qml_trace *trace) {
    struct cache cache = {.trace = trace,
                          .size_track = qml_add_counter(trace, "Pixmap cache size", COUNTER_PIXELS),
                          .has_counts = has_cache_counts(trace)};
    VEC_EACH (const struct qml_instant, event, &trace->instants)
        if (qml_type_of(trace, event->type)->kind == QML_PIXMAP)
            take_event(&cache, qml_type_of(trace, event->type), event);
    if (cache.overflowed)
        reader_warn(trace->reader, 0, "the pixmap cache's size overflows 64 bits; its counter is wrong");
    if (!cache.has_counts && cache.size_track->points.count)
        reader_note(trace->reader,
                    "the pixmap cache's size is an estimate, since qmlprofiler doesn't save its counts");
    struct track *loads = qml_add_track(trace, TRACK_IMAGES, "Pixmap loads");
    VEC_EACH (struct image, image, &cache.images) {
        add_loads(trace, image, (string_id)cache.urls.keys[image - cache.images.items], loads);
        VEC_FREE(&image->pixmaps);
        VEC_FREE(&image->roles);
    }
    VEC_FREE(&cache.images);
    id_map_free(&cache.urls);
}
