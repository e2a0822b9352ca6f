// Reading a Callgrind file gives the same costs, sums and warnings however it is cut and on any number of
// threads, and the same costs without its lines.
#include "prowl/model/costs/compute.h"
#include "prowl/model/costs/graph_places.h"
#include "prowl/model/costs/place_costs.h"
#include "prowl/read/load.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>

static uint64_t hash_place(const struct profile *profile, struct place place) {
    return hash_mix(hash_span(strings_span(&profile->strings, place.file)) + place.line, place.address);
}

// Weights each figure by its place, so that neither order nor summing by place changes the result.
static uint64_t digest_of_sites(const struct costs *costs, uint32_t function) {
    const struct profile *profile = costs->profile;
    struct graph_places places = {0};
    VEC_EACH (const uint32_t, part, &costs->parts)
        graph_add_places(profile, *part, function, costs->event, &places);
    uint64_t digest = 0;
    VEC_EACH (const struct self_site, cost, &places.costs)
        digest += hash_place(profile, cost->place) * (uint64_t)cost->self;
    VEC_EACH (const struct call_site, call, &places.calls)
        digest += hash_mix(hash_place(profile, call->place), call->callee) *
                  (31 * (uint64_t)call->inclusive + (uint64_t)call->calls);
    VEC_EACH (const struct jump_site, jump, &places.jumps)
        digest +=
            hash_mix(hash_place(profile, jump->from) + jump->to_function, hash_place(profile, jump->to)) *
            (31 * (uint64_t)jump->taken + (uint64_t)jump->executed + jump->conditional);
    VEC_FREE(&places.costs);
    VEC_FREE(&places.calls);
    VEC_FREE(&places.jumps);
    return digest;
}

static void describe_event(const struct profile *profile, uint32_t event, bool with_places,
                           struct text *out) {
    struct selection selection;
    selection_init(&selection, profile, &(struct choices){0}, NULL);
    struct costs *costs = costs_compute(&selection, event, PROFILE_OWN);
    for (uint32_t id = 0; id < profile->functions.count; id++) {
        const struct function *function = &profile->functions.items[id];
        const struct function_cost *cost = &costs->functions[id];
        text_addf(out, "%s %s %s %" PRId64 " %" PRId64 " %" PRId64 " %u %" PRIx64 "\n",
                  profile_string(profile, function->name), profile_string(profile, function->file),
                  profile_string(profile, function->object), cost->self, cost->inclusive, cost->calls,
                  cost->cycle, with_places ? digest_of_sites(costs, id) : 0);
    }
    VEC_EACH (const struct edge_cost, edge, &costs->edges)
        text_addf(out, "%u calls %u %" PRId64 " %" PRId64 "\n", edge->caller, edge->callee, edge->inclusive,
                  edge->calls);
    costs_free(costs);
    selection_free(&selection);
}

static char *describe(struct span bytes, struct read_tuning tuning) {
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_bytes(bytes, tuning, &diagnostics);
    assert_non_null(profile);
    struct text out = {0};
    describe_event(profile, 0, true, &out);
    describe_event(profile, (uint32_t)profile->events.list.count - 1, true, &out);
    VEC_EACH (const struct part, part, &profile->parts)
        text_addf(&out, "part %" PRId64 " %" PRId64 " %s\n", part->number, part->tid,
                  profile_string(profile, part->trigger));
    VEC_EACH (const struct diagnostic, diagnostic, &diagnostics.list) {
        diagnostic_describe(diagnostic, &out);
        text_add_char(&out, '\n');
    }
    diagnostics_free(&diagnostics);
    profile_free(profile);
    return text_release(&out);
}

static void assert_same_lines(struct span a, struct span b) {
    while (a.length || b.length) {
        struct span first = span_take_line(&a), second = span_take_line(&b);
        if (!span_equals(first, second))
            fail_msg("%.*s\nis not\n%.*s", (int)first.length, first.data, (int)second.length, second.data);
    }
}

static char *describe_costs(const char *path, struct read_tuning tuning, bool without_places) {
    struct diagnostics diagnostics = {0};
    struct load_request request = {
        {(char *[]){(char *)path}, 1, 0}, .tuning = tuning, .without_places = without_places};
    struct profile *profile = load_profile(&request, &diagnostics, NULL);
    assert_non_null(profile);
    struct text out = {0};
    for (uint32_t event = 0; event < profile->events.list.count; event++)
        describe_event(profile, event, false, &out);
    diagnostics_free(&diagnostics);
    profile_free(profile);
    return text_release(&out);
}

static void assert_same_as(const char *expected, char *described) {
    assert_same_lines(span_of(described), span_of(expected));
    free(described);
}

static void assert_same_in_any_pieces(struct span bytes) {
    static const struct read_tuning tunings[] = {{1, 1}, {2, 37}, {3, 997}, {8, 4096}, {0, 0}};
    const struct read_tuning at_once = {1, 1 << 24};
    const char *path = scratch_bytes("callgrind.out", bytes);
    char *whole = describe(bytes, at_once), *costs = describe_costs(path, at_once, false);
    for (size_t i = 0; i < COUNT_OF(tunings); i++) {
        assert_same_as(whole, describe(bytes, tunings[i]));
        assert_same_as(costs, describe_costs(path, tunings[i], true));
    }
    free(whole);
    free(costs);
}

#define SAMPLE(name) file_content("tests/data/callgrind/" name)

TEST(instructions_and_jumps_read_the_same) {
    assert_same_in_any_pieces(SAMPLE("instr-jumps.callgrind"));
}

TEST(many_events_read_the_same) {
    assert_same_in_any_pieces(SAMPLE("cache-branch.callgrind"));
}

TEST(several_dumps_in_a_compressed_file_read_the_same) {
    assert_same_in_any_pieces(SAMPLE("combined-threads.callgrind.gz"));
}

TEST(a_block_for_every_call_reads_the_same) {
    assert_same_in_any_pieces(SAMPLE("xdebug.cachegrind.gz"));
}

TEST(positions_that_are_relative_across_functions_read_the_same) {
    assert_same_in_any_pieces(SAMPLE("go-pprof.callgrind"));
}

TEST(names_without_ids_read_the_same) {
    assert_same_in_any_pieces(SAMPLE("ruby-wall.callgrind"));
}

TEST(runs_that_redefine_ids_and_change_columns_read_the_same) {
    struct text text = {0};
    text_add_span(&text, SAMPLE("cycles.callgrind"));
    text_add_span(&text, SAMPLE("go-pprof.callgrind"));
    text_add_span(&text, SAMPLE("pyprof2calltree.callgrind"));
    assert_same_in_any_pieces(text_span(&text));
    text_free(&text);
}

TEST(a_damaged_file_gives_the_same_warnings) {
    struct span sample = SAMPLE("instr-jumps.callgrind");
    char *bytes = span_copy(sample);
    for (size_t at = 500; at < 40000; at += 211)
        bytes[at] = "\n?(7 -"[at % 6];
    assert_same_in_any_pieces((struct span){bytes, 40000});
    free(bytes);
}

// Now and then a line that changes what later records mean, or that only the parser can take.
static void add_oddity(struct text *text, uint64_t random) {
    static const char *const oddities[] = {
        "fn=(3) renamed\n", "fl=(1) moved.php\n", "ob=plugin\n",          "ob=\n",
        "fi=(2)\n",         "+1 4 -8\n",          "9 123456789 1\n",      "9 1\n",
        "cob=library\n",    "# note\n",           "calls=3 0 0\n7 1 1\n", "fn=without_id\n",
        "nonsense\n"};
    if (random % 300 < COUNT_OF(oddities))
        text_add(text, oddities[random % 300]);
}

static char *random_blocks(const char *creator, size_t calm_blocks) {
    struct text text = {0};
    text_addf(&text, "creator: %s\nevents: Time Memory\nfl=(1) a.php\nfl=(2) b.php\n", creator);
    for (int id = 1; id <= 6; id++)
        text_addf(&text, "fn=(%d) f%d\n", id, id);
    uint64_t random = 0;
    for (size_t block = 0; block < 4000; block++) {
        unsigned bits = (unsigned)(random = hash_mix(random, 1));
        text_addf(&text, "\nfl=(%u)\nfn=(%u)\n%u %u 0\n", 1 + bits % 2, 1 + bits % 6, 10 + bits % 5 / 4,
                  bits >> (9 + bits % 23));
        for (unsigned call = bits % 7 / 2; call > 0; call--) {
            add_oddity(&text, block % 1000 < calm_blocks ? 299 : hash_mix(random, call));
            text_addf(&text, "cfl=(%u)\ncfn=(%u)\ncalls=1 0 0\n%u %u 40\n", 1 + call % 2, 1 + call, 20 + call,
                      bits >> 20);
        }
    }
    text_add(&text, "summary: 0 0\n");
    return text_release(&text);
}

// Only Xdebug's files are summed from their first line, so in one piece the other is parsed line by line.
TEST(known_records_mean_what_the_parser_makes_of_them) {
    for (size_t calm_blocks = 0; calm_blocks <= 1000; calm_blocks += 500) {
        char *repeated = random_blocks("xdebug 3", calm_blocks), *plain = random_blocks("other", calm_blocks);
        char *expected = describe(span_of(plain), (struct read_tuning){1, 1 << 24});
        assert_same_as(expected, describe(span_of(repeated), (struct read_tuning){2, 3000}));
        assert_same_in_any_pieces(span_of(repeated));
        free(expected);
        free(repeated);
        free(plain);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(instructions_and_jumps_read_the_same),
        cmocka_unit_test(many_events_read_the_same),
        cmocka_unit_test(several_dumps_in_a_compressed_file_read_the_same),
        cmocka_unit_test(a_block_for_every_call_reads_the_same),
        cmocka_unit_test(positions_that_are_relative_across_functions_read_the_same),
        cmocka_unit_test(names_without_ids_read_the_same),
        cmocka_unit_test(runs_that_redefine_ids_and_change_columns_read_the_same),
        cmocka_unit_test(known_records_mean_what_the_parser_makes_of_them),
        cmocka_unit_test(a_damaged_file_gives_the_same_warnings),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
