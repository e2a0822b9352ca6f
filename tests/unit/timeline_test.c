#include "prowl/model/costs/compute.h"
#include "prowl/model/nesting.h"
#include "prowl/model/time/activity.h"
#include "prowl/model/time/call_chart.h"
#include "prowl/model/time/occurrences.h"
#include "prowl/model/time/slice_links.h"
#include "prowl/model/time/slice_search.h"
#include "support/test.h"

// One thread of ranges or samples.
struct trace {
    struct profile *profile;
    slice_vec ranges;
    struct selection selection;
    struct costs *costs;
    struct timeline *timeline;
};

static struct trace begin_trace(void) {
    struct trace trace = {.profile = profile_new()};
    profile_begin_recording(trace.profile, (struct recording){.format = "test"});
    events_record(&trace.profile->events, SPAN("time"), "ns");
    profile_add_part(trace.profile);
    return trace;
}

static uint32_t function_named(struct trace *trace, char name) {
    string_id id = profile_intern(trace->profile, (struct span){&name, 1});
    return profile_function(trace->profile, (struct function){.name = id});
}

static void add_range(struct trace *trace, char name, int64_t start, int64_t end) {
    uint32_t frame = profile_function_frame(trace->profile, function_named(trace, name));
    VEC_PUSH(&trace->ranges, (struct slice){start, end, .label = frame});
}

// A letter for each frame, outermost first, all at the same line.
static void add_sample(struct trace *trace, int64_t time, const char *stack, uint32_t line) {
    uint32_t node = STACK_ROOT;
    for (; *stack; stack++) {
        struct frame frame = {function_named(trace, *stack), .line = line};
        node = stacks_push(&trace->profile->stacks, node, stacks_frame(&trace->profile->stacks, frame));
    }
    profile_add_sample(trace->profile, 0, 0, (struct sample){time, 1, .node = node});
}

static void finish_trace(struct trace *trace, int64_t end) {
    if (trace->ranges.count) {
        size_t cut = 0;
        trace->profile->parts.items[0].range_event = 0;
        nest_ranges(trace->profile, profile_add_track(trace->profile, TRACK_THREAD, SPAN("main"), 0),
                    &trace->ranges, &cut);
    }
    profile_set_clock(trace->profile, 0, end);
    profile_finish(trace->profile);
    selection_init(&trace->selection, trace->profile, &(struct choices){0}, NULL);
    trace->costs = costs_compute(&trace->selection, 0, PROFILE_OWN);
    trace->timeline = timeline_new(trace->costs, TIMELINE_WITH_CHARTS);
}

static void free_trace(struct trace *trace) {
    timeline_free(trace->timeline);
    costs_free(trace->costs);
    selection_free(&trace->selection);
    profile_free(trace->profile);
}

// Such as "a0-30 | b0-10 c10-30", lane by lane.
static void assert_lanes(const struct profile *profile, const struct track *track, const char *expected) {
    struct text text = {0};
    VEC_EACH (const slice_vec, lane, &track->lanes) {
        text_add(&text, text.length ? " |" : "");
        VEC_EACH (const struct slice, slice, lane)
            text_addf(&text, "%s%s%d-%d", text.length ? " " : "", slice_name(profile, track, slice),
                      (int)slice->start, (int)slice->end);
    }
    assert_string_equal(text_string(&text), expected);
    text_free(&text);
}

TEST(a_chart_keeps_frames_open_while_the_stack_up_to_them_repeats) {
    struct trace trace = begin_trace();
    add_sample(&trace, 0, "abx", 1);
    add_sample(&trace, 10, "abx", 2);
    add_sample(&trace, 20, "acx", 3);
    add_sample(&trace, 30, "", 0);
    add_sample(&trace, 40, "a", 4);
    add_sample(&trace, 50, "ab", 5);
    finish_trace(&trace, 50);
    assert_lanes(trace.profile, timeline_track(trace.timeline, 0),
                 "a0-30 a40-50 | b0-20 c20-30 b50-50 | x0-20 x20-30");
    free_trace(&trace);
}

TEST(a_chart_of_deep_stacks_closes_each_frame_when_it_goes) {
    struct trace trace = begin_trace();
    char stack[301] = {0};
    memset(stack, 'a', sizeof stack - 1);
    // 300, 100, 200 and no frames.
    static const size_t skipped[] = {0, 200, 100, 300};
    for (size_t i = 0; i < COUNT_OF(skipped); i++)
        add_sample(&trace, (int64_t)i, stack + skipped[i], 1);
    finish_trace(&trace, 3);
    const struct track *chart = timeline_track(trace.timeline, 0);
    assert_int_equal(chart->lanes.count, 300);
    for (size_t depth = 0; depth < chart->lanes.count; depth++) {
        const slice_vec *lane = &chart->lanes.items[depth];
        assert_int_equal(lane->count, depth >= 100 && depth < 200 ? 2 : 1);
        assert_int_equal(lane->items[0].end, depth < 100 ? 3 : 1);
        assert_int_equal(VEC_LAST(lane)->label, depth + 1);
    }
    free_trace(&trace);
}

TEST(a_chart_without_room_ends_at_a_whole_sample_and_says_so) {
    struct trace trace = begin_trace();
    add_sample(&trace, 0, "ab", 1);
    add_sample(&trace, 10, "cd", 1);
    add_sample(&trace, 20, "cd", 1);
    finish_trace(&trace, 20);
    struct chart_builder builder = {.profile = trace.profile, .event = trace.costs->event, .room = 3};
    struct track chart = {.kind = TRACK_THREAD};
    call_chart_build(&builder, &chart);
    assert_true(builder.cut);
    assert_lanes(trace.profile, &chart, "a0-10 | b0-10");
    track_free(&chart);
    chart_builder_free(&builder);
    free_trace(&trace);
}

static struct trace random_ranges(size_t count) {
    struct trace trace = begin_trace();
    int64_t time = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t random = hash_mix(7, i);
        int64_t length = (int64_t)(random % (i % 100 ? 10 : 3000));
        add_range(&trace, (random >> 20) % 200 ? 'a' : 'b', time, time + length);
        time += length + 1 + (int64_t)((random >> 40) % 5);
    }
    finish_trace(&trace, time);
    return trace;
}

// What a column holds, the slow way.
static struct column_content count_slowly(const slice_vec *lane, struct window span) {
    struct column_content content = {.main = SIZE_MAX};
    int64_t longest = -1;
    for (size_t i = 0; i < lane->count; i++) {
        if (lane->items[i].start >= span.to ||
            (lane->items[i].end <= span.from && lane->items[i].start < span.from))
            continue;
        int64_t length = MIN(lane->items[i].end, span.to) - MAX(lane->items[i].start, span.from);
        content.count++;
        content.amount += (double)length;
        content.main = length > longest ? i : content.main;
        longest = MAX(longest, length);
    }
    return content;
}

TEST(indexed_columns_agree_with_a_plain_count_at_every_zoom) {
    struct trace trace = random_ranges(5000);
    const struct track *track = timeline_track(trace.timeline, 0);
    struct range_index index = {0};
    for (int64_t step = 1; step < 300000; step *= 3) {
        struct time_scale scale = {step % 1000, step, 20};
        struct column_content columns[20];
        lane_columns(trace.profile, track, 0, &index, scale, columns);
        for (int i = 0; i < scale.columns; i++) {
            struct column_content expected = count_slowly(&track->lanes.items[0], scale_span(scale, i));
            assert_int_equal(columns[i].count, expected.count);
            assert_int_equal(columns[i].main, expected.main);
            assert_int_equal(columns[i].amount, expected.amount);
        }
    }
    range_index_free(&index);
    free_trace(&trace);
}

TEST(the_load_of_all_columns_is_the_total_cost) {
    struct trace trace = random_ranges(5000);
    struct activity *activity = activity_new(trace.profile);
    activity_select(activity, trace.costs, 1);
    struct column_load loads[7];
    activity_load(activity, 0, (struct time_scale){0, trace.profile->duration / 7 + 1, 7}, loads);
    double sum = 0;
    for (size_t i = 0; i < COUNT_OF(loads); i++)
        sum += loads[i].amount;
    assert_int_equal(sum, trace.costs->total);
    activity_free(activity);
    free_trace(&trace);
}

static void assert_runs_in(struct trace *trace, char name, const char *expected) {
    struct occurrences occurrences = occurrences_find(trace->costs, (uint32_t)(name - 'a' + 1));
    double columns[6] = {0};
    occurrences_mark(&occurrences, (struct time_scale){0, 10, 6}, columns);
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        assert_int_equal(columns[i] > 0 ? '#' : '.', expected[i]);
    occurrences_free(&occurrences);
}

TEST(a_function_runs_wherever_it_is_on_the_stack) {
    struct trace ranges = begin_trace();
    add_range(&ranges, 'a', 0, 40);
    add_range(&ranges, 'b', 15, 30);
    add_range(&ranges, 'b', 50, 50);
    finish_trace(&ranges, 59);
    assert_runs_in(&ranges, 'a', "####..");
    assert_runs_in(&ranges, 'b', ".##..#");
    free_trace(&ranges);

    struct trace samples = begin_trace();
    add_sample(&samples, 0, "ab", 1);
    add_sample(&samples, 20, "a", 1);
    add_sample(&samples, 49, "abc", 1);
    finish_trace(&samples, 59);
    assert_runs_in(&samples, 'b', "#...#.");
    free_trace(&samples);
}

TEST(a_counter_holds_its_value_and_a_column_shows_its_peak) {
    struct counter_point points[] = {{10, 1}, {12, 9}, {14, 2}, {30, 5}};
    struct track track = {.kind = TRACK_COUNTER, .points = {points, COUNT_OF(points), 0}};
    struct range_index index = {0};
    struct column_content columns[4];
    counter_columns(&track, &index, (struct time_scale){0, 10, 4}, columns);
    assert_int_equal(columns[0].main, SIZE_MAX);
    assert_int_equal(columns[1].amount, 9);
    assert_int_equal(columns[2].amount, 2);
    assert_int_equal(columns[3].amount, 5);
}

TEST(a_slice_of_no_length_between_two_parents_belongs_to_its_own) {
    struct trace trace = begin_trace();
    add_range(&trace, 'a', 0, 10);
    add_range(&trace, 'b', 10, 20);
    add_range(&trace, 'c', 10, 10);
    finish_trace(&trace, 20);
    struct slice_ref ref = {0, 1, 0}, first = {0, 0, 0};
    assert_true(slice_parent(trace.timeline, &ref));
    assert_int_equal(ref.index, 1);
    assert_false(slice_parent(trace.timeline, &ref));
    assert_true(slice_longest_child(trace.timeline, &ref));
    assert_false(slice_longest_child(trace.timeline, &first));
    free_trace(&trace);
}

TEST(a_search_visits_every_match_once_in_either_direction) {
    struct trace trace = begin_trace();
    add_range(&trace, 'x', 0, 30);
    add_range(&trace, 'x', 0, 10);
    add_range(&trace, 'a', 10, 20);
    add_range(&trace, 'x', 12, 15);
    add_range(&trace, 'x', 30, 40);
    finish_trace(&trace, 40);
    struct text error = {0};
    struct pattern *pattern = pattern_new("x", &error);
    struct slice_search search = {.timeline = trace.timeline, .pattern = pattern};
    const uint32_t lanes[] = {0, 1, 2, 0};
    struct slice_ref ref = {0};
    for (size_t i = 1; i < COUNT_OF(lanes); i++) {
        assert_true(slice_search_next(&search, timeline_slice(trace.timeline, ref)->start, &ref, false));
        assert_int_equal(ref.lane, lanes[i]);
    }
    assert_false(slice_search_next(&search, 30, &ref, false));
    for (size_t i = COUNT_OF(lanes) - 1; i-- > 0;) {
        assert_true(slice_search_next(&search, timeline_slice(trace.timeline, ref)->start, &ref, true));
        assert_int_equal(ref.lane, lanes[i]);
    }
    assert_false(slice_search_next(&search, 0, &ref, true));
    slice_search_free(&search);
    pattern_free(pattern);
    free_trace(&trace);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_chart_keeps_frames_open_while_the_stack_up_to_them_repeats),
        cmocka_unit_test(a_chart_of_deep_stacks_closes_each_frame_when_it_goes),
        cmocka_unit_test(a_chart_without_room_ends_at_a_whole_sample_and_says_so),
        cmocka_unit_test(indexed_columns_agree_with_a_plain_count_at_every_zoom),
        cmocka_unit_test(the_load_of_all_columns_is_the_total_cost),
        cmocka_unit_test(a_function_runs_wherever_it_is_on_the_stack),
        cmocka_unit_test(a_counter_holds_its_value_and_a_column_shows_its_peak),
        cmocka_unit_test(a_slice_of_no_length_between_two_parents_belongs_to_its_own),
        cmocka_unit_test(a_search_visits_every_match_once_in_either_direction),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
