#include "prowl/view/timeline/findings.h"

#include "prowl/view/format.h"
#include "prowl/view/timeline/time_text.h"
#include "prowl/view/timeline/views.h"

#include <inttypes.h>

struct survey {
    const struct result *result;
    size_t most;
    void (*take)(void *context, const struct finding *finding);
    void *context;
    struct text what, where; // of the next finding; `what` follows its name
};

static void report(struct survey *survey, struct finding finding) {
    struct text name = {0};
    text_addf(&name, "%s%s", finding.name, text_string(&survey->what));
    finding.name = text_string(&name);
    finding.row.is_text = survey->what.length;
    finding.where = text_string(&survey->where);
    survey->take(survey->context, &finding);
    text_free(&name);
    text_clear(&survey->what);
    text_clear(&survey->where);
}

static int64_t number(struct table *table, size_t row, const char *key) {
    return table_keyed_cell(table, row, key).integer;
}

static void add_start(struct survey *survey, struct table *table, size_t row) {
    text_add(&survey->where, "at ");
    format_moment(&survey->where, number(table, row, "start"), result_span(survey->result));
}

static void find_frames(struct survey *survey, struct table *frames) {
    size_t slow = 0;
    while (slow < frames->rows.count && number(frames, slow, "slow"))
        slow++;
    if (frames->rows.count) {
        struct row heading = ROW_DEFAULT;
        heading.style = ROW_HEADING;
        text_addf(&survey->what, "%zu of %zu are slow", slow, frames->rows.count);
        report(survey, (struct finding){"frame", "Frames", heading, "", .time = NO_CELL});
    }
    for (size_t row = 0; row < MIN(slow, survey->most); row++) {
        add_start(survey, frames, row);
        const char *name = table_keyed_cell(frames, row, "name").text;
        report(survey,
               (struct finding){"frame", "Frames", table_row(frames, row), name[0] ? name : "(no QML code)",
                                .time = table_keyed_cell(frames, row, "duration")});
    }
    table_free(frames);
}

static void find_growth(struct survey *survey, const struct track *track) {
    struct index_range range = counter_range(track, survey->result->selection.window);
    if (range.end - range.first < 2)
        return;
    const struct counter_point *points = track->points.items, *peak = &points[range.first];
    for (size_t i = range.first; i < range.end; i++)
        peak = points[i].value > peak->value ? &points[i] : peak;
    if (peak->value <= 0)
        return;
    text_add(&survey->what, ": ");
    format_counter_value(&survey->what, points[range.first].value, track->unit);
    text_add(&survey->what, " to ");
    format_counter_value(&survey->what, points[range.end - 1].value, track->unit);
    if (peak->value > points[range.end - 1].value) {
        text_add(&survey->where, "peak ");
        format_counter_value(&survey->where, peak->value, track->unit);
    }
    struct row row = ROW_DEFAULT;
    row.part = track->part;
    row.track = track->name;
    row.timed = true;
    row.time = (struct window){peak->time, peak->time};
    report(survey, (struct finding){"heap", "Heap", row, profile_string(survey->result->profile, track->name),
                                    .time = NO_CELL});
}

static void find_heaps(struct survey *survey) {
    struct timeline *timeline = timeline_new(survey->result->costs[SIDE_CURRENT], TIMELINE_RECORDED);
    size_t found = 0;
    VEC_EACH (const struct timeline_track, entry, &timeline->tracks)
        if (entry->track->unit == COUNTER_BYTES && found++ < survey->most)
            find_growth(survey, entry->track);
    timeline_free(timeline);
}

static void report_image(struct survey *survey, struct table *images, size_t row) {
    int64_t loads = number(images, row, "loads"), failures = number(images, row, "failures");
    if (failures == loads && loads == 1)
        text_add(&survey->where, "failed");
    else if (failures)
        text_addf(&survey->where, "failed %" PRId64 " of %" PRId64 " times", failures, loads);
    else
        text_addf(&survey->where, "loaded %" PRId64 " times", loads);
    const char *name = span_basename(span_of(table_keyed_cell(images, row, "url").text)).data;
    report(survey, (struct finding){"image", "Images", table_row(images, row), name,
                                    .time = table_keyed_cell(images, row, "time")});
}

// Failures come first.
static void find_images(struct survey *survey, struct table *images) {
    size_t found = 0;
    for (size_t row = 0; row < images->rows.count; row++)
        if (number(images, row, "failures") && found++ < survey->most)
            report_image(survey, images, row);
    for (size_t row = 0; row < images->rows.count; row++)
        if (!number(images, row, "failures") && number(images, row, "loads") > 1 && found++ < survey->most)
            report_image(survey, images, row);
    table_free(images);
}

static void find_runners(struct survey *survey, struct table *threads) {
    for (size_t row = 0; row < MIN(threads->rows.count, survey->most) && number(threads, row, "running");
         row++) {
        text_addf(&survey->where, "thread %" PRId64, number(threads, row, "tid"));
        report(survey, (struct finding){"runner", "Running", table_row(threads, row),
                                        table_keyed_cell(threads, row, "name").text,
                                        .time = table_keyed_cell(threads, row, "running")});
    }
    table_free(threads);
}

static void find_waits(struct survey *survey, struct table *waits) {
    for (size_t row = 0; row < MIN(waits->rows.count, survey->most); row++) {
        add_start(survey, waits, row);
        struct cell holder = table_keyed_cell(waits, row, "holder");
        if (holder.kind == CELL_TEXT)
            text_addf(&survey->what, ": %s held CPU %" PRId64, holder.text, number(waits, row, "cpu"));
        report(survey, (struct finding){"wait", "Waits", table_row(waits, row),
                                        table_keyed_cell(waits, row, "name").text,
                                        .time = table_keyed_cell(waits, row, "duration")});
    }
    table_free(waits);
}

void timeline_findings(const struct result *result, size_t most,
                       void (*take)(void *context, const struct finding *finding), void *context) {
    struct survey survey = {result, most, take, .context = context};
    const struct query query = QUERY_DEFAULT;
    find_frames(&survey, frames_view(result, &query));
    find_heaps(&survey);
    find_images(&survey, pixmaps_view(result, &query));
    find_runners(&survey, threads_view(result, &query));
    find_waits(&survey, waits_view(result, &query));
    text_free(&survey.what);
    text_free(&survey.where);
}
