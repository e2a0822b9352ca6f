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

static const char *first_detail(const struct profile *profile) {
    return profile_string(profile, profile->tracks.items[0].lanes.items[0].items[0].detail);
}

TEST(the_arguments_of_a_begin_and_its_end_are_joined) {
    struct profile *profile =
        load(SPAN("[{\"ph\":\"B\",\"ts\":0,\"args\":{\"url\":\"a\\/b\",\"at\":{\"xy\":[1,2],\"ok\":true}}},"
                  "{\"ph\":\"E\",\"ts\":1,\"args\":{\"status\":200}}]"));
    assert_string_equal(first_detail(profile), "url: a/b, at: {xy: [1, 2], ok: true}, status: 200");
    profile_free(profile);
}

TEST(long_arguments_are_cut_between_characters) {
    struct text content = {0};
    text_add(&content, "[{\"ph\":\"X\",\"ts\":0,\"dur\":1,\"args\":{\"ab\":\"");
    text_add_repeated(&content, "\xc3\xa9", DETAIL_BYTES);
    text_add(&content, "\"}}]");
    struct profile *profile = load(text_span(&content));
    assert_in_range(strlen(first_detail(profile)), DETAIL_BYTES - 1, DETAIL_BYTES);
    assert_true(span_ends_with(span_of(first_detail(profile)), "\xc3\xa9..."));
    profile_free(profile);
    text_free(&content);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_arguments_of_a_begin_and_its_end_are_joined),
        cmocka_unit_test(long_arguments_are_cut_between_characters),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
