// DHAT's files and V8's heap profiles. The totals of DHAT's are those that it printed.
#include "support/run.h"
#include "support/test.h"

#define TOTALS(file) REPORT("name unit total", "--report=events", file)

TEST(dhat_s_counts_are_events_and_its_malloc_is_left_out) {
    assert_string_equal(TOTALS("tests/data/dumps/cache.dhat.json"),
                        "peak|bytes|965234\nleaked|bytes|4098\nallocated|bytes|1329762\n"
                        "allocations||1272\nread|bytes|264210\nwritten|bytes|1070196\n");
    assert_string_equal(
        REPORT("name file self", "-e", "leaked", "-n", "2", "tests/data/dumps/cache.dhat.json"),
        "strdup|strdup.c|3090\ntree_build|cache.c|1008\n");
    assert_string_equal(REPORT("line inclusive", "--report=source", "-e", "allocated", "-f", "cache_fill",
                               "tests/data/dumps/cache.dhat.json"),
                        "31|102400\n32|3090\n33|700000\n");
}

TEST(dhat_s_other_modes_have_two_events) {
    assert_string_equal(TOTALS("tests/data/dumps/copy.dhat.json"), "allocated|bytes|1285\nallocations||33\n");
    assert_string_equal(REPORT("name self", "-n", "1", "tests/data/dumps/copy.dhat.json"), "serve|1000\n");
    assert_contains(PROWL("tests/data/dumps/copy.dhat.json").err, "bytes that were copied");
    assert_string_equal(TOTALS("tests/data/dumps/ad-hoc.dhat.json"), "units||30\nevents||10\n");
}

TEST(rust_s_dhat_has_columns_and_an_allocator_of_its_own) {
    const char *file = scratch_file(
        "rust.json",
        "{\"dhatFileVersion\": 2, \"mode\": \"rust-heap\", \"pps\": [{\"tb\": 9, \"tbk\": 2, \"gb\": 5, "
        "\"eb\": 1, \"fs\": [1, 2, 3]},"
        "{\"tb\": 4, \"tbk\": 1, \"gb\": 4, \"eb\": 0, \"fs\": []}], \"ftbl\": [\"[root]\","
        "\"0x10: <dhat::Alloc as core::alloc::global::GlobalAlloc>::alloc (dhat/src/lib.rs:1176:9)\","
        "\"0x20: __rust_alloc (src/main.rs:2:15)\", \"0x30: app::fill (src/main.rs:7:21)\"]}");
    assert_string_equal(REPORT("name file self", file), "app::fill|src/main.rs|5\n[unknown]||4\n");
    assert_string_equal(REPORT("line self", "--report=source", "-f", "app::fill", file), "7|5\n");
}

TEST(a_cut_dhat_file_keeps_its_whole_points_and_another_version_is_refused) {
    struct outcome outcome =
        PROWL("--report=folded",
              scratch_file("cut.json",
                           "{\"dhatFileVersion\":2,\"pps\":[{\"tb\":9,\"fs\":[1]},{\"tb\":4,\"fs\":[1"));
    assert_string_equal(outcome.out, "[unknown] 9\n");
    assert_contains(outcome.err, "the file is cut");
    outcome = PROWL(scratch_file("old.json", "{\"dhatFileVersion\":1,\"aps\":[]}"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "version \"1\";");
}

TEST(a_heap_profile_of_v8_counts_its_tree) {
    assert_string_equal(TOTALS("tests/data/dumps/carts.heapprofile"), "live|bytes|9838136\n");
    assert_string_equal(REPORT("name self inclusive", "-n", "2", "tests/data/dumps/carts.heapprofile"),
                        "fillCart|6941192|9621648\nmakeItem|2613976|2613976\n");
}

// As the inspector's reply holds it.
static const char *v8_heap(const char *name, const char *size) {
    return scratch_file(
        name,
        formatted("{\"profile\":{\"head\":{\"callFrame\":{\"functionName\":\"(root)\"},\"selfSize\":0,"
                  "\"children\":["
                  "{\"callFrame\":{\"functionName\":\"hitCount\",\"url\":\"file:///"
                  "a.js\",\"lineNumber\":0},\"selfSize\":500},"
                  "{\"callFrame\":{\"functionName\":\"\",\"url\":\"file:///"
                  "a.js\",\"lineNumber\":6},\"selfSize\":%s}]},\"samples\":[{\"size\":1,\"nodeId\":1}]}}",
                  size));
}

TEST(two_heap_profiles_of_v8_are_compared_and_not_added_in_silence) {
    const char *older = v8_heap("1.json", "10"), *newer = v8_heap("2.json", "90");
    assert_string_equal(REPORT("name delta_self", "-n", "1", newer, "--base", older),
                        "(anonymous a.js:7)|80\n");
    assert_contains(PROWL(older, newer).err, "--base");
    assert_contains(PROWL(v8_heap("3.json", "NaN")).err, "not a usable number");
}

// Its cell is empty, but lies in a buffer that the next one moves.
TEST(a_name_that_starts_with_nul_can_be_sorted) {
    const char *file = scratch_file(
        "nul.json", "{\"dhatFileVersion\":2,\"pps\":[{\"tb\":9,\"fs\":[0]},{\"tb\":8,\"fs\":[1]},"
                    "{\"tb\":4,\"fs\":[2]}],\"ftbl\":[\"0x1: f (a.c:1)\",\"0x2: \\u0000g (a.c:2)\","
                    "\"0x3: a_name_that_needs_more_room_than_the_first (a.c:3)\"]}");
    assert_contains(output_of(PROWL("--report=lines", "--sort=name", file)), "a_name_that_needs_more_room");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dhat_s_counts_are_events_and_its_malloc_is_left_out),
        cmocka_unit_test(dhat_s_other_modes_have_two_events),
        cmocka_unit_test(rust_s_dhat_has_columns_and_an_allocator_of_its_own),
        cmocka_unit_test(a_cut_dhat_file_keeps_its_whole_points_and_another_version_is_refused),
        cmocka_unit_test(a_heap_profile_of_v8_counts_its_tree),
        cmocka_unit_test(two_heap_profiles_of_v8_are_compared_and_not_added_in_silence),
        cmocka_unit_test(a_name_that_starts_with_nul_can_be_sorted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
