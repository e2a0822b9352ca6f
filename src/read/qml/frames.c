// Qt records no frames, only the ticks of animations and the stages of drawing. While something animates, a
// frame lasts from one tick to the next. Any other drawing is a frame that began with the work before it.
//
// A Timer ticks as well, with nothing drawn in between, and the threaded render loop reports the display's
// rate however late it is. So neither the gap nor the rate alone tells a freeze from a pause.
#include "prowl/base/sort.h"
#include "prowl/read/qml/build.h"

// The longest rest within an animation's frame, and that between a change and its drawing.
#define ANIMATION_REST (2 * REFRESH_NANOSECONDS)
#define UPDATE_REST (REFRESH_NANOSECONDS / 2)

struct framer {
    struct qml_trace *trace;
    VEC(struct window) busy;         // in order, and apart
    VEC(struct counter_point) ticks; // with their frame rates
    slice_vec frames;
};

static const struct track *track_at(const struct qml_trace *trace, uint32_t id) {
    return &trace->profile->tracks.items[id];
}

static void collect_busy_times(struct framer *framer, uint32_t running) {
    const uint32_t tracks[] = {running, framer->trace->gui_stages, framer->trace->render_stages};
    for (size_t i = 0; i < COUNT_OF(tracks); i++) {
        const struct track *track = track_at(framer->trace, tracks[i]);
        for (size_t lane = 0; lane < track->lanes.count && (lane == 0 || tracks[i] != running); lane++)
            VEC_EACH (const struct slice, slice, &track->lanes.items[lane])
                VEC_PUSH(&framer->busy, (struct window){slice->start, slice->end});
    }
    VEC_SORT_BY(&framer->busy, struct window, from);
    size_t kept = 0;
    VEC_EACH (const struct window, span, &framer->busy) {
        if (kept && span->from <= framer->busy.items[kept - 1].to)
            framer->busy.items[kept - 1].to = MAX(framer->busy.items[kept - 1].to, span->to);
        else
            framer->busy.items[kept++] = *span;
    }
    framer->busy.count = kept;
}

// When the work up to the end of `span` began, if no rest is longer than `rest`; not before its start.
static int64_t busy_since(const struct framer *framer, struct window span, int64_t rest) {
    int64_t since = span.to;
    for (size_t i = VEC_FIRST_FROM(&framer->busy, 0, struct window, from, span.to);
         i-- > 0 && since > span.from && framer->busy.items[i].to >= since - rest;)
        since = framer->busy.items[i].from;
    return MAX(since, span.from);
}

// Whether the gap that ends at this tick is short, or there is no such gap.
static bool is_smooth(const struct framer *framer, size_t tick) {
    return tick == 0 || tick >= framer->ticks.count ||
           framer->ticks.items[tick].time - framer->ticks.items[tick - 1].time <= 3 * REFRESH_NANOSECONDS;
}

static bool ends_frame(const struct framer *framer, size_t tick) {
    struct window gap = {framer->ticks.items[tick - 1].time, framer->ticks.items[tick].time};
    if (busy_since(framer, gap, ANIMATION_REST) - gap.from <= ANIMATION_REST)
        return true;
    // C++ code leaves no ranges. It shows as a gap that Qt's own rate confirms, amid steady ticks.
    double rate = framer->ticks.items[tick].value;
    return (double)(gap.to - gap.from - REFRESH_NANOSECONDS) * rate <= 1e9 && is_smooth(framer, tick - 1) &&
           is_smooth(framer, tick + 1);
}

static void add_frame(struct framer *framer, int64_t start, int64_t end) {
    slice_vec *frames = &framer->frames;
    while (frames->count && VEC_LAST(frames)->start >= start)
        frames->count--;
    if (frames->count)
        VEC_LAST(frames)->end = MIN(VEC_LAST(frames)->end, start);
    VEC_PUSH(frames, (struct slice){.start = start, .end = end});
}

static void find_frames(struct framer *framer) {
    const struct qml_trace *trace = framer->trace;
    size_t tick = 0;
    VEC_EACH (const struct qml_instant, event, &trace->instants) {
        const struct qml_type *type = qml_type_of(trace, event->type);
        int64_t start = event->time;
        if (qml_is_tick(trace, event, true)) {
            if (tick && ends_frame(framer, tick))
                start = framer->ticks.items[tick - 1].time;
            tick++;
        } else if (type->kind == QML_SCENE_GRAPH && type->code == QML_RENDERED) {
            int64_t earliest = framer->frames.count ? VEC_LAST(&framer->frames)->end : trace->start;
            start = busy_since(framer, (struct window){earliest, event->time}, UPDATE_REST);
        }
        if (start < event->time)
            add_frame(framer, start, event->time);
    }
}

// Self time within one frame.
struct tally {
    int64_t *self; // by function; all 0 between frames
    id_vec touched;
};

static void charge(struct tally *tally, uint32_t function, int64_t time) {
    if (!tally->self[function])
        VEC_PUSH(&tally->touched, function);
    tally->self[function] += time;
}

// A binding or handler and its body count as one.
static uint32_t owner_of(const struct profile *profile, uint32_t node) {
    uint32_t function = stacks_function(&profile->stacks, node);
    return profile->functions.items[function].kind == FUNCTION_EXPRESSION
               ? stacks_function(&profile->stacks, profile->stacks.nodes.items[node].parent)
               : function;
}

static struct frame_work longest_function(const struct profile *profile, const struct track *track,
                                          struct window frame, struct tally *tally) {
    VEC_EACH (const slice_vec, lane, &track->lanes) {
        struct index_range range = lane_range(lane, frame);
        if (range.first == range.end)
            break;
        for (const struct slice *slice = lane->items + range.first; slice < lane->items + range.end;
             slice++) {
            struct window time = slice_clip(slice, frame);
            uint32_t parent = profile->stacks.nodes.items[slice->label].parent;
            charge(tally, owner_of(profile, slice->label), time.to - time.from);
            if (parent != STACK_ROOT)
                charge(tally, owner_of(profile, parent), time.from - time.to);
        }
    }
    struct frame_work longest = {NO_ID, 0};
    VEC_EACH (const uint32_t, function, &tally->touched) {
        if (tally->self[*function] > longest.self)
            longest = (struct frame_work){*function, tally->self[*function]};
        tally->self[*function] = 0;
    }
    tally->touched.count = 0;
    return longest;
}

static void label_frame(const struct qml_trace *trace, struct slice *frame, struct frame_work *work) {
    struct window span = {frame->start, frame->end};
    frame->label = work->function == NO_ID ? 0 : trace->profile->functions.items[work->function].name;
    const struct track *stages = track_at(trace, trace->render_stages);
    // Further lanes belong to further windows, of which a damaged file can have any number.
    for (size_t lane = 0; lane < MIN(stages->lanes.count, 4); lane++) {
        struct index_range range = lane_range(&stages->lanes.items[lane], span);
        for (size_t i = range.first; i < range.end; i++) {
            const struct slice *stage = &stages->lanes.items[lane].items[i];
            struct window time = slice_clip(stage, span);
            if (time.to - time.from > work->self) {
                *work = (struct frame_work){NO_ID, time.to - time.from};
                frame->label = stage->label;
            }
        }
    }
}

void qml_add_frames(struct qml_trace *trace, uint32_t running) {
    struct framer framer = {.trace = trace};
    VEC_EACH (const struct qml_instant, event, &trace->instants)
        if (qml_is_tick(trace, event, true))
            VEC_PUSH(&framer.ticks,
                     (struct counter_point){event->time, (double)event->values[QML_FRAME_RATE]});
    collect_busy_times(&framer, running);
    find_frames(&framer);

    struct track *track = qml_add_track(trace, TRACK_FRAMES, "Frames");
    struct tally tally = {.self = NEW_ARRAY(int64_t, trace->profile->functions.count)};
    VEC_EACH (struct slice, frame, &framer.frames) {
        struct frame_work work = longest_function(trace->profile, track_at(trace, running),
                                                  (struct window){frame->start, frame->end}, &tally);
        label_frame(trace, frame, &work);
        frame->detail = (uint32_t)track->frames.count;
        VEC_PUSH(&track->frames, work);
    }
    VEC_PUSH(&track->lanes, framer.frames);
    free(tally.self);
    VEC_FREE(&tally.touched);
    VEC_FREE(&framer.busy);
    VEC_FREE(&framer.ticks);
}
