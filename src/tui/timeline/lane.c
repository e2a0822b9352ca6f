#include "prowl/tui/timeline/lane.h"

#include "prowl/view/format.h"
#include "prowl/view/shorten.h"

#include <math.h>

// In columns: a box that says enough, a run of one name that gets a label, and what a mixed run is cut to.
enum { AMPLE_BOX = 12, LEAST_RUN = 6, MIXED_RUN = 20 };

// A name labels a run from this share of its time, and is marked as one of several below the second.
#define LEAST_SHARE 0.2
#define SOLE_SHARE 0.9
// Shares of time: from which a run is drawn solid, and by which its neighbouring columns may differ.
#define DENSE_LOAD 0.7
#define LOAD_JUMP 0.6

static const style state_styles[STATE_NONE] = {PAINT_FALL, PAINT_WARNING, PAINT_DIM, PAINT_RISE};

static const char *state_glyph(struct area area, enum thread_state state) {
    const char *const glyphs[STATE_NONE] = {time_glyphs(area)->crowd[CROWD_LEVELS - 2], "~",
                                            time_glyphs(area)->asleep, "!"};
    return glyphs[state];
}

// Running is the plainest, and goes first when room is short.
void draw_state_legend(struct area row, int from) {
    int x = row.width + 1;
    for (enum thread_state state = 0; state < STATE_NONE; state++)
        x -= (int)strlen(thread_state_name(state)) + 4;
    enum thread_state state = x < from ? STATE_RUNNABLE : STATE_RUNNING;
    x += state ? (int)strlen(thread_state_name(STATE_RUNNING)) + 4 : 0;
    for (; x >= from && state < STATE_NONE; state++) {
        draw_text(row, x, 0, state_glyph(row, state), state_styles[state] | STYLE_BOLD);
        x = draw_text(row, x + 2, 0, thread_state_name(state), PAINT_DIM) + 2;
    }
}

static const struct profile *profile_of(const struct lane_painter *painter) {
    return painter->look->costs->profile;
}

// What stands for a column; NULL if it is empty.
static const struct slice *slice_at(const struct lane_painter *painter, int x) {
    bool any = x < painter->scale.columns && painter->columns[x].count;
    return any ? &painter->track->lanes.items[painter->lane].items[painter->columns[x].main] : NULL;
}

static enum function_kind kind_of(const struct lane_painter *painter, const struct slice *slice) {
    const struct profile *profile = profile_of(painter);
    return painter->track->kind == TRACK_THREAD
               ? profile->functions.items[stacks_function(&profile->stacks, slice->label)].kind
               : FUNCTION_PLAIN;
}

// Neighbours from one object would all look alike, so plain functions go by name.
static style slice_style(const struct lane_painter *painter, const struct slice *slice) {
    const struct track *track = painter->track;
    if (track->kind == TRACK_STATE)
        return state_styles[slice_run(profile_of(painter), track, slice)->state];
    if (track->kind == TRACK_IMAGES && track->loads.items[slice->detail].failed)
        return PAINT_ERROR;
    const struct lane_look *look = painter->look;
    enum function_kind kind = kind_of(painter, slice);
    bool selected = look->function != NO_ID && slice_function(look->costs, track, slice) == look->function;
    return (kind == FUNCTION_PLAIN ? palette_style(slice_name(profile_of(painter), track, slice))
                                   : kind_style(kind)) |
           (selected ? STYLE_BOLD : 0);
}

// For a label of that width.
static void add_label(struct text *out, const struct lane_painter *painter, const struct slice *slice,
                      int width) {
    struct span name = span_of(slice_name(profile_of(painter), painter->track, slice));
    size_t room = (size_t)MAX(width, 0);
    // A slice that is split by a path, as clang's "Source /usr/include/stdio.h", is known by its end.
    if (name.length > room && span_find(name, " /"))
        name = span_basename(name);
    else if (painter->track->kind == TRACK_THREAD)
        name = brief_name(name, kind_of(painter, slice) >= FUNCTION_PAINTING, room, room);
    text_add_span(out, name);
}

// The share of a column that slices cover.
static double load_at(const struct lane_painter *painter, int x) {
    return painter->columns[x].amount / (double)painter->scale.step;
}

// The column after those that the slice in `x` stands for.
static int slice_end(const struct lane_painter *painter, int x) {
    const struct slice *slice = slice_at(painter, x);
    while (slice && slice_at(painter, x + 1) == slice)
        x++;
    return x + 1;
}

// A slice that covers half of no column is too short for a box.
static bool has_box(const struct lane_painter *painter, int x, int end) {
    for (const struct slice *slice = slice_at(painter, x); x < end; x++) {
        struct window time = slice_clip(slice, scale_span(painter->scale, x));
        if (time.to - time.from > (painter->scale.step - 1) / 2)
            return true;
    }
    return false;
}

// A column of slices that are too short for a box.
static void draw_sliver(const struct lane_painter *painter, int x, style paint) {

    int level = (int)(load_at(painter, x) * CROWD_LEVELS);
    bool is_alone = painter->columns[x].count == 1 && level < CROWD_LEVELS / 2;
    draw_text(painter->area, x, 0,
              is_alone ? area_glyphs(painter->area)->lines[LINE_VERTICAL]
                       : time_glyphs(painter->area)->crowd[MIN(level, CROWD_LEVELS - 1)],
              paint);
}

// Text that runs on to the next slice.
static void draw_caption(const struct lane_painter *painter, int x, int end, style paint) {
    int next = end;
    while (next < painter->scale.columns && !slice_at(painter, next))
        next++;
    if (next - end >= LEAST_RUN)
        draw_box_label(area_part(painter->area, end, 0, next - end - 1, 1),
                       slice_name(profile_of(painter), painter->track, slice_at(painter, x)), paint);
}

static void draw_mark(const struct lane_painter *painter, int x, int end) {
    enum mark_level level = track_message(painter->track, painter->columns[x].main).level;
    style paint = level >= LEVEL_CRITICAL  ? PAINT_ERROR
                  : level == LEVEL_WARNING ? PAINT_WARNING
                                           : PAINT_PLAIN;
    draw_text(painter->area, x, 0, area_glyphs(painter->area)->mark, paint);
    draw_caption(painter, x, end, paint == PAINT_PLAIN ? PAINT_DIM : paint);
}

// Half the height is the limit, so a slow frame has a full lower row to carry its time.
static void draw_frame(const struct lane_painter *painter, int x, int end) {
    const struct slice *frame = slice_at(painter, x);
    struct area area = painter->area;
    bool slow = frame_is_slow(frame), wide = end - x >= LEAST_RUN;
    end -= wide && slice_at(painter, end);
    for (int column = x; column < end; column++)
        draw_spark(area, column, (double)(frame->end - frame->start) / (2 * SLOW_FRAME_NANOSECONDS),
                   slow ? PAINT_RISE : PAINT_FALL);
    struct text time = {0};
    format_time(&time, frame->end - frame->start, area.canvas->charset);
    if (text_columns(area, time.data) <= end - x && (slow || area.height > 1))
        draw_text(area, x, slow ? area.height - 1 : 0, time.data,
                  slow ? PAINT_RISE | STYLE_FILLED : PAINT_DIM);
    text_free(&time);
}

static void draw_slice(const struct lane_painter *painter, int x, int end) {
    const struct slice *slice = slice_at(painter, x);
    struct time_scale scale = painter->scale;
    struct area cells = area_part(painter->area, x, 0, end - x, 1);
    style paint = slice_style(painter, slice);
    const struct run *run = slice_run(profile_of(painter), painter->track, slice);
    if (slice_is_idle(profile_of(painter), painter->track, slice)) {
        draw_fill(cells, time_glyphs(cells)->asleep, PAINT_DIM);
    } else if (run && run->state != STATE_RUNNING && cells.width < LEAST_RUN) {
        draw_fill(cells, state_glyph(cells, run->state), paint | STYLE_BOLD);
    } else if (has_box(painter, x, end)) {
        struct text label = {0};
        add_label(&label, painter, slice, cells.width - (cells.canvas->coloured ? 1 : 2));
        draw_box(cells, text_string(&label), paint,
                 (slice->start >= scale.from ? BOX_START : 0) |
                     (slice->end <= scale_time(scale, scale.columns) ? BOX_END : 0));
        text_free(&label);
    } else {
        for (int column = x; column < end; column++)
            draw_sliver(painter, column, paint);
    }
    if (painter->track->kind == TRACK_IMAGES && paint == PAINT_ERROR && cells.width < AMPLE_BOX)
        draw_caption(painter, x, end, paint);
}

// NO_ID unless the slice in a column is too narrow to name itself.
static string_id crowded_name(const struct lane_painter *painter, int x) {
    const struct slice *slice = slice_at(painter, x);
    if (!slice || slice_is_idle(profile_of(painter), painter->track, slice))
        return NO_ID;
    size_t width = (size_t)(slice_end(painter, x) - x);
    string_id name = slice_name_id(profile_of(painter), painter->track, slice);
    return width >= AMPLE_BOX || width > strings_span(&profile_of(painter)->strings, name).length + 1 ? NO_ID
                                                                                                      : name;
}

// A label must not hide a long call among short ones.
static bool load_jumps_at(const struct lane_painter *painter, int x) {
    return x < painter->scale.columns && fabs(load_at(painter, x) - load_at(painter, x - 1)) > LOAD_JUMP;
}

// The column after the narrow slices of one name that begin at `x`.
static int namesakes_end(const struct lane_painter *painter, int x) {
    string_id name = crowded_name(painter, x);
    int end = x;
    while (name != NO_ID && crowded_name(painter, end) == name && (end == x || !load_jumps_at(painter, end)))
        end = slice_end(painter, end);
    return end;
}

// Such a run if it is wide enough for a label; else narrower ones together.
static int run_end(const struct lane_painter *painter, int x) {
    int end = namesakes_end(painter, x);
    bool is_mixed = end > x && end - x < LEAST_RUN;
    for (int next; is_mixed && end - x < MIXED_RUN && !load_jumps_at(painter, end); end = next)
        if ((next = namesakes_end(painter, end)) == end || next - end >= LEAST_RUN)
            break;
    return end;
}

// Its first column is shaded, which tells it from a single call.
static void label_run(const struct lane_painter *painter, int x, int end) {
    struct window span = {scale_time(painter->scale, x), scale_time(painter->scale, end)};
    struct dominant dominant = lane_dominant(profile_of(painter), painter->track, painter->lane, span);
    bool is_mixed = dominant.share < SOLE_SHARE;
    if (dominant.share < LEAST_SHARE || (is_mixed && end - x < LEAST_RUN + 2))
        return;
    style paint = slice_style(painter, dominant.slice);
    double load = 0;
    for (int column = x; column < end; column++) {
        load += load_at(painter, column) / (end - x);
        draw_sliver(painter, column, paint);
    }
    struct area inside = area_part(painter->area, x + 1, 0, end - x - 1, 1);
    if (load > DENSE_LOAD && inside.canvas->coloured) {
        draw_text(painter->area, x, 0, time_glyphs(inside)->crowd[1], paint);
        draw_fill(inside, " ", paint |= STYLE_FILLED);
    }
    struct text label = {0};
    text_add(&label, is_mixed ? "~" : "");
    add_label(&label, painter, dominant.slice, inside.width - is_mixed);
    // Thin letters in the paler colours are hard to read on white.
    draw_box_label(inside, text_string(&label), paint & STYLE_FILLED ? paint : paint & STYLE_BOLD);
    text_free(&label);
}

void draw_lane(const struct lane_painter *painter) {
    enum track_kind kind = painter->track->kind;
    int columns = painter->scale.columns;
    for (int x = 0; x < columns; x = slice_end(painter, x))
        if (slice_at(painter, x))
            (kind == TRACK_MARKS    ? draw_mark
             : kind == TRACK_FRAMES ? draw_frame
                                    : draw_slice)(painter, x, slice_end(painter, x));
    for (int x = 0, end; x < columns && (kind == TRACK_THREAD || kind == TRACK_CPU || kind == TRACK_ASYNC);
         x = end) {
        end = MAX(run_end(painter, x), slice_end(painter, x));
        if (end - x >= LEAST_RUN && end > slice_end(painter, x))
            label_run(painter, x, end);
    }
    struct slice_search *search = painter->look->search;
    for (int x = 0; search && x < columns; x++)
        if (slice_at(painter, x) && slice_search_matches(search, painter->track, slice_at(painter, x)))
            draw_emphasis(area_part(painter->area, x, painter->area.height - 1, 1, 1), STYLE_MATCH);
}
