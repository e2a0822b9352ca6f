// What must hold for every profile: tried on each sample, and on seeded random ones.
#include "prowl/model/costs/breakdown.h"
#include "prowl/model/part_rules.h"
#include "prowl/read/load.h"
#include "prowl/report/report.h"
#include "support/run.h"
#include "support/test.h"

#include <glob.h>
#include <inttypes.h>

enum { RANDOM_PROFILES = 30, FUNCTIONS = 7, CUTS = 23 };

static VEC(struct span) samples;
static size_t recorded_count;
static const struct code_paths no_paths;

static unsigned roll(uint64_t *dice, unsigned sides) {
    *dice = hash_mix(*dice, 1);
    return (unsigned)(*dice % sides);
}

// Two threads of properly nested calls among a few functions, so that recursion is common.
static struct span random_trace(uint64_t dice) {
    struct text json = {0};
    text_add(&json, "[");
    for (int thread = 1; thread <= 2; thread++) {
        for (unsigned step = 0, depth = 0, time = 0; step < 80 || depth; step++, time += roll(&dice, 9)) {
            bool opens = step < 80 && (!depth || roll(&dice, 2));
            text_addf(&json, "{\"pid\":1,\"tid\":%d,\"ts\":%u,\"ph\":\"%c\",\"name\":\"f%u\"},\n", thread,
                      time, opens ? 'B' : 'E', roll(&dice, FUNCTIONS));
            depth = opens ? depth + 1 : depth - 1;
        }
    }
    struct span kept = span_of(formatted("%s", json.data));
    text_free(&json);
    return kept;
}

static int gather_samples(void **state) {
    (void)state;
    glob_t found;
    glob("tests/data/{callgrind,qml,stacks,traces}/*.*", GLOB_BRACE, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        if (!span_ends_with(span_of(found.gl_pathv[i]), ".md"))
            VEC_PUSH(&samples, file_content(found.gl_pathv[i]));
    globfree(&found);
    recorded_count = samples.count;
    for (uint64_t seed = 1; seed <= RANDOM_PROFILES; seed++)
        VEC_PUSH(&samples, random_trace(seed));
    return recorded_count < 20;
}

// NULL if it is refused, which must come with a cause.
static const struct result *try_open(struct span bytes) {
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_bytes(bytes, (struct read_tuning){0}, &diagnostics);
    assert_int_equal(!profile, diagnostics_have(&diagnostics, SEVERITY_ERROR));
    struct loaded *loaded = profile ? loaded_new(profile, &diagnostics) : NULL;
    const struct result *result = loaded ? result_new(loaded, &(struct choices){0}, &no_paths) : NULL;
    loaded_release(loaded);
    diagnostics_free(&diagnostics);
    return result;
}

static void for_each_profile(void (*check)(const struct result *result)) {
    VEC_EACH (const struct span, sample, &samples) {
        const struct result *result = try_open(*sample);
        assert_non_null(result);
        check(result);
        result_release(result);
    }
}

#define WITH(result, ...) with_rules(result, (struct rule[]){__VA_ARGS__, {0}})

static const struct result *with_rules(const struct result *result, const struct rule *rules) {
    struct choices choices = {0};
    for (; rules->text; rules++)
        choices_add(&choices, rules->kind, rules->text);
    result = result_new(result->loaded, &choices, &no_paths);
    choices_free(&choices);
    return result;
}

static int64_t self_sum(const struct costs *costs) {
    int64_t sum = 0;
    for (size_t id = 0; id < costs->profile->functions.count; id++)
        sum += costs->functions[id].self;
    return sum;
}

static void check_self_sums(const struct result *result) {
    VEC_EACH (const struct event, event, &result->profile->events.list) {
        const struct result *other = WITH(result, {RULE_EVENT, event->name});
        assert_string_equal(result_event(other)->name, event->name);
        assert_int_equal(self_sum(other->costs[SIDE_CURRENT]), other->costs[SIDE_CURRENT]->total);
        result_release(other);
    }
}

TEST(self_costs_sum_to_the_total_in_every_event) {
    for_each_profile(check_self_sums);
}

static void check_reshaping(const struct result *result) {
    const struct result *reshaped =
        WITH(result, {RULE_HIDE, "[a-e13]$"}, {RULE_MERGE_TEMPLATES, ""}, {RULE_FOLD_RECURSION, ""});
    assert_int_equal(reshaped->misfit.length, 0);
    assert_int_equal(self_sum(reshaped->costs[SIDE_CURRENT]), result->costs[SIDE_CURRENT]->total);
    result_release(reshaped);
}

TEST(hiding_merging_and_folding_keep_the_total) {
    for_each_profile(check_reshaping);
}

static void check_bounds(const struct result *result) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    for (size_t id = 0; id < result->profile->functions.count; id++)
        assert_in_range(costs->functions[id].inclusive, costs->functions[id].self, costs->total);
}

TEST(inclusive_is_between_self_and_the_total) {
    for_each_profile(check_bounds);
}

// Frees the halves.
static void assert_halves_add_up(const struct costs *whole, const struct result *a, const struct result *b) {
    const struct costs *first = a->costs[SIDE_CURRENT], *second = b->costs[SIDE_CURRENT];
    for (size_t id = 0; id < whole->profile->functions.count; id++) {
        assert_int_equal(first->functions[id].self + second->functions[id].self, whole->functions[id].self);
        if (!whole->has_graph)
            assert_int_equal(first->functions[id].inclusive + second->functions[id].inclusive,
                             whole->functions[id].inclusive);
    }
    result_release(a);
    result_release(b);
}

static void check_parts(const struct result *result) {
    const struct result *halves[2];
    bool *active = NEW_ARRAY(bool, result->profile->parts.count);
    for (size_t half = 0; half < 2; half++) {
        struct choices choices = {0};
        for (size_t part = 0; part < result->profile->parts.count; part++)
            active[part] = part % 2 == half;
        choices_pick_parts(&choices, result->profile, active, half);
        halves[half] = result_new(result->loaded, &choices, &no_paths);
        choices_free(&choices);
    }
    free(active);
    assert_halves_add_up(result->costs[SIDE_CURRENT], halves[0], halves[1]);
}

TEST(parts_add_up) {
    for_each_profile(check_parts);
}

static void check_windows(const struct result *result) {
    for (int64_t fifth = 0; result->profile->duration && fifth <= 5; fifth++) {
        int64_t border = result->profile->duration * fifth / 5;
        assert_halves_add_up(result->costs[SIDE_CURRENT],
                             WITH(result, {RULE_RANGE, (char *)formatted("..%" PRId64 "ns", border)}),
                             WITH(result, {RULE_RANGE, (char *)formatted("%" PRId64 "ns..", border)}));
    }
}

TEST(adjoining_windows_add_up) {
    for_each_profile(check_windows);
}

static void check_breakdown(const struct result *result) {
    result = WITH(result, {RULE_IGNORE, "f2|r$"});
    const struct costs *costs = result->costs[SIDE_CURRENT];
    for (uint32_t id = 0; id < result->profile->functions.count; id += 1 + id / 4) {
        struct breakdown breakdown;
        bool overflow = false;
        breakdown_init(&breakdown, costs, &result->selection, id);
        struct breakdown_cost cost = breakdown_of(&breakdown, result->selection.event, NO_ID, &overflow);
        assert_int_equal(cost.total, costs->total);
        assert_int_equal(cost.self, costs->functions[id].self);
        assert_int_equal(cost.inclusive, costs->functions[id].inclusive);
        breakdown_free(&breakdown);
    }
    result_release(result);
}

TEST(a_breakdown_agrees_with_the_function_list) {
    for_each_profile(check_breakdown);
}

// Of every function with self cost: the sum of hashes of its file, object and cost, and its name's start.
static uint64_t self_digest(const struct result *result) {
    const struct profile *profile = result->profile;
    uint64_t digest = 0;
    for (size_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        struct span name = strings_span(&profile->strings, function->name);
        uint64_t hash = hash_mix(hash_span(span_take_word(&name)),
                                 hash_span(strings_span(&profile->strings, function->file)));
        int64_t self = result->costs[SIDE_CURRENT]->functions[id].self;
        digest += self
                      ? hash_mix(hash_mix(hash, hash_span(strings_span(&profile->strings, function->object))),
                                 (uint64_t)self)
                      : 0;
    }
    return digest;
}

static void check_round_trip(const struct result *result) {
    char *bytes = NULL;
    size_t length = 0;
    FILE *out = open_memstream(&bytes, &length);
    report_write(out, result, &QUERY_DEFAULT, &(struct report_request){.view = "callgrind"});
    fclose(out);
    const struct result *imported = try_open((struct span){bytes, length});
    assert_non_null(imported);
    assert_false(diagnostics_have(&imported->loaded->diagnostics, SEVERITY_WARNING));
    assert_int_equal(self_digest(imported), self_digest(result));
    result_release(imported);
    free(bytes);
}

TEST(export_then_import_changes_no_self_cost) {
    for_each_profile(check_round_trip);
}

static void check_cuts(struct span sample, bool compressed) {
    for (size_t cut = 1; cut < CUTS; cut++) {
        const struct result *result = try_open((struct span){sample.data, sample.length * cut / CUTS});
        if (!result)
            continue;
        assert_int_equal(self_sum(result->costs[SIDE_CURRENT]), result->costs[SIDE_CURRENT]->total);
        assert_true(!compressed || diagnostics_have(&result->loaded->diagnostics, SEVERITY_WARNING));
        result_release(result);
    }
}

TEST(a_sample_cut_anywhere_loads_what_is_whole_or_is_refused_with_the_cause) {
    for (size_t i = 0; i < recorded_count; i++) {
        bool compressed = span_starts_with(samples.items[i], "\x1f\x8b");
        check_cuts(samples.items[i], compressed);
        if (!compressed)
            continue;
        output_of(RUN("gzip", "-df", scratch_bytes("sample.gz", samples.items[i])));
        check_cuts(file_content(scratch_path("sample")), false);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(self_costs_sum_to_the_total_in_every_event),
        cmocka_unit_test(hiding_merging_and_folding_keep_the_total),
        cmocka_unit_test(inclusive_is_between_self_and_the_total),
        cmocka_unit_test(parts_add_up),
        cmocka_unit_test(adjoining_windows_add_up),
        cmocka_unit_test(a_breakdown_agrees_with_the_function_list),
        cmocka_unit_test(export_then_import_changes_no_self_cost),
        cmocka_unit_test(a_sample_cut_anywhere_loads_what_is_whole_or_is_refused_with_the_cause),
    };
    return cmocka_run_group_tests(tests, gather_samples, NULL);
}
