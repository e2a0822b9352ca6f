// What a trace-event slice keeps of its arguments.
#include "support/test.h"

#include "prowl/read/load.h"
#include "prowl/read/trace/trace.h"

static struct profile *load(struct span content) {
    struct diagnostics diagnostics = {0};
    struct profile *profile = load_bytes(content, (struct read_tuning){0}, &diagnostics);
    diagnostics_free(&diagnostics);
    assert_non_null(profile);
    return profile;
}

static void add_first_detail(struct text *out, const struct profile *profile) {
    label_set_describe(out, &profile->labels, &profile->strings,
                       profile->tracks.items[0].lanes.items[0].items[0].detail);
}

TEST(the_arguments_of_a_begin_and_its_end_are_joined) {
    struct profile *profile =
        load(SPAN("[{\"ph\":\"B\",\"ts\":0,\"args\":{\"url\":\"a\\/b\",\"at\":{\"xy\":[1,2],\"ok\":true}}},"
                  "{\"ph\":\"E\",\"ts\":1,\"args\":{\"status\":200}}]"));
    struct text detail = {0};
    add_first_detail(&detail, profile);
    assert_string_equal(text_string(&detail), "url: a/b, at: {xy: [1, 2], ok: true}, status: 200");
    text_free(&detail);
    profile_free(profile);
}

TEST(long_arguments_are_cut_between_characters) {
    struct text content = {0};
    text_add(&content, "[{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"args\":{\"ab\":\"");
    text_add_repeated(&content, "\xc3\xa9", LABEL_BYTES);
    text_add(&content, "\"}}]");
    struct profile *profile = load(text_span(&content));
    text_clear(&content);
    add_first_detail(&content, profile);
    assert_in_range(content.length - strlen("ab: "), LABEL_BYTES - 1, LABEL_BYTES);
    assert_true(span_ends_with(text_span(&content), "\xc3\xa9..."));
    profile_free(profile);
    text_free(&content);
}

TEST(plain_arguments_are_labels_and_a_clang_trace_suggests_its_split) {
    struct profile *profile = load(SPAN("[{\"ph\":\"X\",\"name\":\"Source\",\"ts\":0,\"dur\":1,"
                                        "\"args\":{\"detail\":\"a.h\",\"nested\":{\"b\":1}}}]"));
    uint32_t set = profile->tracks.items[0].lanes.items[0].items[0].detail;
    string_id key = profile->recordings.items[0].split_key;
    assert_string_equal(profile_string(profile, key), "detail");
    assert_string_equal(profile_string(profile, label_set_value(&profile->labels, set, key)), "a.h");
    assert_int_equal(label_set_at(&profile->labels, set, 1).key, 0);
    profile_free(profile);
}

TEST(ids_that_all_differ_do_not_crowd_out_a_late_value_of_another_key) {
    struct text content = {0};
    text_add(&content, "[");
    const char *event = "{\"ph\":\"i\",\"ts\":0,\"args\":{\"id\":\"%0900d\",\"tenant\":\"%s\"}},";
    for (int i = 0; i < 40000; i++)
        text_addf(&content, event, i, i < 39999 ? "early" : "late");
    struct profile *profile = load(text_span(&content));
    text_clear(&content);
    uint32_t set = VEC_LAST(&profile->tracks.items[0].lanes.items[0])->detail;
    label_set_describe(&content, &profile->labels, &profile->strings, set);
    assert_string_equal(text_string(&content), "tenant: late");
    profile_free(profile);
    text_free(&content);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arguments_of_a_begin_and_its_end_are_joined),
        cmocka_unit_test(long_arguments_are_cut_between_characters),
        cmocka_unit_test(plain_arguments_are_labels_and_a_clang_trace_suggests_its_split),
        cmocka_unit_test(ids_that_all_differ_do_not_crowd_out_a_late_value_of_another_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
