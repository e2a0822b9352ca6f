// Where a .qtd file is cut into pieces, and how many threads read them, changes nothing.
#include "prowl/read/load.h"
#include "support/qtd.h"
#include "support/test.h"

#include <inttypes.h>

static void describe_track(const struct profile *profile, const struct track *track, struct text *out) {
    text_addf(out, "%s\n", profile_string(profile, track->name));
    VEC_EACH (const slice_vec, lane, &track->lanes) {
        VEC_EACH (const struct slice, slice, lane) {
            string_id name = slice->label;
            if (track->kind == TRACK_THREAD)
                name = profile->functions.items[stacks_function(&profile->stacks, slice->label)].name;
            text_addf(out, "%" PRId64 "..%" PRId64 " %s %s\n", slice->start, slice->end,
                      profile_string(profile, name), profile_string(profile, slice->detail));
        }
    }
    VEC_EACH (const struct counter_point, point, &track->points)
        text_addf(out, "%" PRId64 " %f\n", point->time, point->value);
}

// Every track, and the lines of the warnings.
static const char *describe_load(struct span file, struct read_tuning tuning) {
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_bytes(file, tuning, &diagnostics);
    assert_non_null(profile);
    struct text out = {0};
    VEC_EACH (const struct track, track, &profile->tracks)
        describe_track(profile, track, &out);
    VEC_EACH (const struct diagnostic, diagnostic, &diagnostics.list)
        text_addf(&out, "warning on line %" PRIu64 "\n", diagnostic->line);
    const char *description = formatted("%s", text_string(&out));
    text_free(&out);
    profile_free(profile);
    diagnostics_free(&diagnostics);
    return description;
}

static void assert_same_in_pieces(struct span file, const char *expected_part) {
    const char *whole = describe_load(file, (struct read_tuning){.threads = 1, .piece_bytes = 1 << 20});
    assert_contains(whole, expected_part);
    for (size_t bytes = 1; bytes < 5000; bytes *= 8)
        assert_string_equal(describe_load(file, (struct read_tuning){.threads = 3, .piece_bytes = bytes}),
                            whole);
}

TEST(real_traces_are_the_same_in_tiny_pieces) {
    assert_same_in_pieces(file_content("tests/data/qml/dashboard-creator.qtd.gz"), "température");
    assert_same_in_pieces(file_content("tests/data/qml/gallery-qt6.4.qtd.gz"), "logo.png 200x100");
}

TEST(so_is_a_damaged_one) {
    const char *file = QTD_UNFINISHED(CODE(0, "Javascript", 1, 1, "f"), RANGE(0, 0, 5), INSTANT(0, 6, "a=b"),
                                      RANGE(0, 10, 5), RANGE(9, 20, 5), RANGE(0, 30, 5), "<range sta");
    assert_same_in_pieces(
        span_of(file),
        "30..35 js f (main.qml:1) \nwarning on line 5\nwarning on line 7\nwarning on line 9\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(real_traces_are_the_same_in_tiny_pieces),
        cmocka_unit_test(so_is_a_damaged_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
