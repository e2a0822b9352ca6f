// The walk through samples and ranges, and what rests on it: labels, and weights of both signs.
#include "prowl/base/jobs.h"
#include "prowl/model/time/activity.h"
#include "prowl/model/time/slice_search.h"
#include "prowl/read/load.h"
#include "prowl/report/report.h"
#include "prowl/view/lists/labels.h"
#include "prowl/view/views.h"
#include "support/run.h"
#include "support/test.h"
#include "support/views.h"

static const struct code_paths no_paths;

static struct loaded *load(const char *content) {
    char *path = (char *)scratch_file("profile", content);
    struct diagnostics diagnostics = {0};
    struct profile *profile =
        load_profile(&(struct load_request){.names = {&path, 1, 0}}, &diagnostics, job_progress());
    assert_non_null(profile);
    return loaded_new(profile, &diagnostics);
}

static const struct result *under(struct loaded *loaded, enum rule_kind kind, const char *text) {
    struct choices choices = {0};
    choices_add(&choices, kind, text);
    const struct result *result = result_new(loaded, &choices, &no_paths);
    choices_free(&choices);
    return result;
}

static const char tenants[] =
    "[{\"ph\":\"X\",\"name\":\"ask\",\"ts\":0,\"dur\":4,\"args\":{\"who\":\"acme\"}},"
    "{\"ph\":\"X\",\"name\":\"ask\",\"ts\":4,\"dur\":2,\"args\":{\"who\":\"zeta\"}},"
    "{\"ph\":\"X\",\"name\":\"ask\",\"ts\":6,\"dur\":1,\"args\":{\"who\":\"mole\"}}]";

// Picks a row, and checks the flags and the total that follow.
static void assert_pick(struct loaded *loaded, struct choices *choices, size_t row, enum label_pick pick,
                        const char *flags, int64_t total) {
    for (int after = 0; after < 2; after++) {
        const struct result *result = result_new(loaded, choices, &no_paths);
        struct table *table = labels_view(result, &(struct query){NO_ID, .interactive = true});
        assert_int_equal(table->rows.count, 3);
        assert_int_equal(table->whole[SIDE_CURRENT], 7000);
        if (after)
            assert_int_equal(result->costs[SIDE_CURRENT]->total, total);
        else
            labels_pick_row(choices, table, row, pick);
        for (size_t i = 0; after && i < 3; i++)
            assert_int_equal(table_keyed_cell(table, i, "active").integer, flags[i] == 'x');
        table_free(table);
        result_release(result);
    }
}

TEST(a_picker_lists_every_value_whichever_are_kept) {
    struct loaded *loaded = load(tenants);
    struct choices choices = {0};
    assert_pick(loaded, &choices, 0, LABEL_TOGGLE, ".xx", 3000);
    assert_pick(loaded, &choices, 0, LABEL_TOGGLE, "xxx", 7000);
    assert_pick(loaded, &choices, 1, LABEL_ONLY, ".x.", 2000);
    assert_pick(loaded, &choices, 2, LABEL_TOGGLE, ".xx", 3000);
    assert_pick(loaded, &choices, 1, LABEL_TOGGLE, "..x", 1000);
    assert_pick(loaded, &choices, 0, LABEL_ALL, "xxx", 7000);
    assert_int_equal(choices.rules.count, 0);
    choices_free(&choices);
    loaded_release(loaded);
}

static double load_of(struct activity *activity, const struct result *result) {
    struct column_load whole;
    activity_select(activity, result->costs[SIDE_CURRENT], 1);
    activity_load(activity, 0, (struct time_scale){0, INT32_MAX, 1}, &whole);
    result_release(result);
    return whole.amount;
}

TEST(the_load_follows_the_labels) {
    struct loaded *ranges = load(tenants),
                  *samples = load("a 1 1.0: 5 cycles:\n\t1 f (/a)\n\nb 1 1.5: 7 cycles:\n\t1 f (/a)\n\n");
    struct activity *of_ranges = activity_new(ranges->profile), *of_samples = activity_new(samples->profile);
    assert_int_equal(load_of(of_ranges, under(ranges, RULE_LABEL, "who=zeta")), 2000);
    assert_int_equal(load_of(of_ranges, under(ranges, RULE_PARTS, "all")), 7000);
    assert_int_equal(load_of(of_samples, under(samples, RULE_LABEL, "comm=b")), 7);
    activity_free(of_ranges);
    activity_free(of_samples);
    loaded_release(ranges);
    loaded_release(samples);
}

TEST(a_search_looks_at_arguments) {
    struct loaded *loaded = load(tenants);
    const struct result *result = under(loaded, RULE_PARTS, "all");
    struct timeline *timeline = timeline_new(result->costs[SIDE_CURRENT], TIMELINE_RECORDED);
    static const char *const sought[] = {"^acme$", "zet", "who: mole"};
    for (size_t i = 0; i < COUNT_OF(sought); i++) {
        struct pattern *pattern = pattern_new(sought[i], NULL);
        struct slice_search search = {timeline, .pattern = pattern};
        struct slice_ref ref;
        assert_true(slice_search_longest(&search, WINDOW_ALL, &ref));
        assert_int_equal(ref.index, i);
        slice_search_free(&search);
        pattern_free(pattern);
    }
    timeline_free(timeline);
    result_release(result);
    loaded_release(loaded);
}

TEST(a_split_is_kept_for_the_next_result_and_undone_without_a_load) {
    struct loaded *loaded = load(tenants);
    const struct result *split = under(loaded, RULE_SPLIT, "who"),
                        *again = under(split->loaded, RULE_SPLIT, "who"),
                        *undone = under(split->loaded, RULE_PARTS, "all");
    assert_ptr_equal(again->profile, split->profile);
    assert_ptr_equal(undone->profile, loaded->profile);
    loaded_release(loaded);
    result_release(undone);
    result_release(split);
    assert_string_equal(costs_function_name(again->costs[SIDE_CURRENT], result_costliest(again)), "ask acme");
    result_release(again);
}

// A range of no length may lie where one parent ends and the next begins.
TEST(every_range_is_walked_once_and_a_split_keeps_the_total) {
    for (uint64_t seed = 1; seed <= 50; seed++) {
        struct text json = {0};
        int64_t opened = 0;
        uint64_t dice = seed;
        for (unsigned step = 0, depth = 0, time = 0; step < 60 || depth; step++) {
            dice = hash_mix(dice, 1);
            bool opens = step < 60 && (!depth || dice & 1);
            time += (dice >> 1) % 3 == 0;
            text_addf(&json, "%c{\"ts\":%u,\"ph\":\"%c\",\"name\":\"f%u\"", step ? ',' : '[', time,
                      opens ? 'B' : 'E', (unsigned)(dice >> 8) % 2);
            text_addf(&json, opens && dice >> 16 & 1 ? ",\"args\":{\"k\":%u}}" : "}",
                      (unsigned)(dice >> 24) % 3);
            depth = opens ? depth + 1 : depth - 1;
            opened += opens;
        }
        text_add(&json, "]");
        struct loaded *loaded = load(json.data);
        const struct result *results[] = {under(loaded, RULE_SPLIT, "k"), under(loaded, RULE_PARTS, "all"),
                                          under(loaded, RULE_LABEL, "k=1"),
                                          under(loaded, RULE_LABEL, "k!=1")};
        int64_t calls[COUNT_OF(results)] = {0}, totals[COUNT_OF(results)];
        for (size_t i = 0; i < COUNT_OF(results); i++) {
            VEC_EACH (const struct tree_node, node, &results[i]->costs[SIDE_CURRENT]->tree) {
                calls[i] += node->calls;
                assert_true(node->self >= 0);
            }
            totals[i] = results[i]->costs[SIDE_CURRENT]->total;
            result_release(results[i]);
        }
        assert_true(calls[0] == opened && calls[1] == opened && calls[2] + calls[3] == opened);
        assert_true(totals[0] == totals[1] && totals[2] + totals[3] == totals[1]);
        loaded_release(loaded);
        text_free(&json);
    }
}

// `keep` allocates 100 bytes and frees 30; `scratch` allocates 50 and frees them.
static struct loaded *heap(void) {
    struct profile *profile = profile_new();
    profile_begin_recording(profile, (struct recording){.format = "test"});
    events_record(&profile->events, SPAN("live"), "bytes");
    profile_add_part(profile);
    static const struct {
        const char *function;
        int64_t bytes;
    } log[] = {{"keep", 100}, {"scratch", 50}, {"scratch", -50}, {"keep", -30}};
    for (size_t i = 0; i < COUNT_OF(log); i++) {
        uint32_t node = STACK_ROOT;
        for (int depth = 0; depth < 2; depth++) {
            struct function function = {
                .name = profile_intern(profile, span_of(depth ? log[i].function : "main"))};
            node = stacks_push(&profile->stacks, node,
                               profile_function_frame(profile, profile_function(profile, function)));
        }
        profile_add_sample(profile, 0, 0, (struct sample){(int64_t)i, log[i].bytes, .node = node});
    }
    profile_set_clock(profile, 0, 3);
    profile_finish(profile);
    return loaded_new(profile, &(struct diagnostics){0});
}

TEST(a_free_is_a_negative_weight_in_every_report) {
    static const struct {
        const char *window, *folded;
        int64_t total;
    } cases[] = {{"..", "main;keep 70\n", 70},
                 {"..2ns", "main;keep 100\nmain;scratch 50\n", 150},
                 {"1ns..3ns", "", 0},
                 {"2ns..", "main;keep -30\nmain;scratch -50\n", -80}};
    struct loaded *loaded = heap();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct result *result = under(loaded, RULE_RANGE, cases[i].window);
        assert_int_equal(result->costs[SIDE_CURRENT]->total, cases[i].total);
        for (size_t view = 0; report_option(view); view++) {
            char *report;
            size_t length;
            FILE *out = open_memstream(&report, &length);
            struct report_request request = {.view = strchr(report_option(view), '=') + 1,
                                             .style.costs = COST_BOTH};
            report_write(out, result, &(struct query){.function = result_costliest(result)}, &request);
            fclose(out);
            assert_lacks(report, "nan");
            assert_lacks(report, "inf%");
            if (strcmp(request.view, "folded") == 0)
                assert_string_equal(report, cases[i].folded);
            free(report);
        }
        result_release(result);
    }
    loaded_release(loaded);
}

TEST(a_cancelled_filter_leaves_the_rows) {
    struct loaded *loaded = heap();
    const struct result *result = under(loaded, RULE_PARTS, "all");
    struct table *table = functions_view(result, &QUERY_DEFAULT);
    struct pattern *pattern = pattern_new("keep", NULL);
    job_join(&(struct progress){.cancelled = true});
    table_filter(table, pattern);
    job_join(NULL);
    assert_int_equal(table->rows.count, 2);
    table_filter(table, pattern);
    assert_int_equal(table->rows.count, 1);
    pattern_free(pattern);
    table_free(table);
    result_release(result);
    loaded_release(loaded);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_picker_lists_every_value_whichever_are_kept),
        cmocka_unit_test(the_load_follows_the_labels),
        cmocka_unit_test(a_search_looks_at_arguments),
        cmocka_unit_test(a_split_is_kept_for_the_next_result_and_undone_without_a_load),
        cmocka_unit_test(every_range_is_walked_once_and_a_split_keeps_the_total),
        cmocka_unit_test(a_free_is_a_negative_weight_in_every_report),
        cmocka_unit_test(a_cancelled_filter_leaves_the_rows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
