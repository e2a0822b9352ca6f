// The routines that this processor runs against their portable twins, and those against plain arithmetic.
#include "prowl/base/hash.h"
#include "prowl/base/text.h"
#include "prowl/base/vec.h"
#include "prowl/base/vector.h"
#include "support/run.h"
#include "support/test.h"

enum { MOST_COLUMNS = 12 };

static struct span padded(struct span text) {
    char *copy = alloc_zeroed(text.length + VECTOR_PADDING, 1);
    memcpy(copy, text.data, text.length);
    return (struct span){copy, text.length};
}

static struct column_adder *new_adder(unsigned labels, unsigned numbers) {
    return column_adder_new(
        &(struct column_rules){"0123456789+*", "+*xabc", {"jump", "jcnd"}, labels, numbers});
}

static void assert_same_numbered_lines(struct span text) {
    uint32_t *found = NEW_ARRAY(uint32_t, text.length / 2 + VECTOR_PADDING);
    const struct vector_routines *both[] = {&vector_portable, vector_best()};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        size_t count = both[i]->find_numbered_lines(text, found), expected = 0;
        for (size_t at = 1; at < text.length; at++)
            if (text.data[at - 1] == '\n' && is_digit(text.data[at]))
                assert_int_equal(found[expected++], at);
        assert_int_equal(count, expected);
    }
    free(found);
}

static void assert_same_sums(struct span text, unsigned labels, unsigned numbers) {
    struct column_adder *plain = new_adder(labels, numbers), *best = new_adder(labels, numbers);
    int64_t sums[2][MOST_COLUMNS] = {0};
    uint32_t lines[2] = {0};
    for (struct span rest = text; rest.length; span_take_line(&rest)) {
        const char *stop = vector_portable.add_columns(plain, rest.data, sums[0], &lines[0]);
        assert_ptr_equal(vector_best()->add_columns(best, rest.data, sums[1], &lines[1]), stop);
        assert_memory_equal(sums[0], sums[1], sizeof sums[0]);
        assert_int_equal(lines[0], lines[1]);
        rest = span_between(stop, span_end(text));
    }
    column_adder_free(plain);
    column_adder_free(best);
}

enum { MOST_HEADS = 2048 };

struct record_sums {
    int64_t rows[MOST_HEADS * 3];
    bool added[MOST_HEADS];
    uint64_t stops; // a digest of where and how
};

// Each unknown head gets the next row, and a record that isn't taken is skipped.
static void sum_records(const struct vector_routines *routines, struct span text, uint32_t numbers,
                        struct record_sums *sums) {
    uint32_t *offsets = NEW_ARRAY(uint32_t, text.length / 2 + VECTOR_PADDING), count = 0;
    struct record_adder adder = {NEW_ARRAY(struct known_head, 2 * (size_t)MOST_HEADS),
                                 2 * MOST_HEADS - 1,
                                 numbers,
                                 sums->rows,
                                 sums->added,
                                 text.data,
                                 offsets,
                                 offsets + routines->find_numbered_lines(text, offsets),
                                 .record = text.data};
    while (routines->add_records(&adder), adder.offsets != adder.offsets_end) {
        sums->stops = hash_mix(sums->stops + (adder.last_opener ? adder.last_opener->row : 0),
                               id_pair(*adder.offsets, adder.last ? adder.last->row : 0));
        if (adder.unknown && count < MOST_HEADS) {
            adder.unknown->row = count++;
            adder.unknown->scope = *adder.record > ' ' ? adder.scope : count;
            adder.unknown->length = adder.unknown_length;
        } else {
            struct span rest = span_from(text, *adder.offsets++);
            span_take_line(&rest);
            adder.record = rest.data;
            adder.scope = adder.scope_hash = 0;
        }
        adder.unknown = NULL;
    }
    free(adder.heads);
    free(offsets);
}

static void assert_same_records(struct span text, uint32_t numbers) {
    struct record_sums *sums = NEW_ARRAY(struct record_sums, 2);
    sum_records(&vector_portable, text, numbers, &sums[0]);
    sum_records(vector_best(), text, numbers, &sums[1]);
    assert_memory_equal(&sums[0], &sums[1], sizeof *sums);
    free(sums);
}

static void assert_twins_agree(struct span unpadded) {
    struct span text = padded(unpadded);
    assert_same_numbered_lines(text);
    assert_same_records(text, 1);
    assert_same_records(text, 2);
    for (unsigned labels = 0; labels <= 3; labels++)
        for (unsigned numbers = 0; numbers <= MOST_COLUMNS; numbers += 3)
            assert_same_sums(text, labels, numbers);
    free((char *)text.data);
}

TEST(regular_lines_are_summed_by_column_up_to_the_first_other) {
    struct span text = padded(SPAN("0xab 1 2 30\njump=1 2\n* 0 \n+4 7 123456789 1 5\r\n3\n+1 1 6 x\n"));
    const struct vector_routines *both[] = {&vector_portable, vector_best()};
    for (size_t i = 0; i < COUNT_OF(both); i++) {
        struct column_adder *adder = new_adder(2, 3);
        int64_t sums[VECTOR_COLUMNS] = {0}, expected[VECTOR_COLUMNS] = {2 * INT64_C(123456791), 62, 10};
        uint32_t lines = 0;
        for (int round = 0; round < 2; round++)
            assert_string_equal(both[i]->add_columns(adder, text.data, sums, &lines), "+1 1 6 x\n");
        assert_memory_equal(sums, expected, sizeof sums);
        assert_int_equal(lines, 10);
        column_adder_free(adder);
    }
    free((char *)text.data);
}

TEST(records_are_summed_by_head_and_scope) {
    struct span text = padded(SPAN("\nfl=(1)\nfn=(1)\n3 1 2\ncfl=(1)\ncfn=(2)\ncalls=1 0 0\n4 12345678 7\r\n"
                                   "\nfl=(1)\nfn=(2)\n3 5 0\ncfl=(1)\ncfn=(2)\ncalls=1 0 0\n4 9 9\n"
                                   "\nfl=(1)\nfn=(1)\n3 10 20\ncfl=(1)\ncfn=(2)\ncalls=1 0 0\n4 2 3\n"
                                   "\nfl=(1)\nfn=(1)\n3 123456789 1\n"));
    struct record_sums *sums = NEW(struct record_sums);
    sum_records(vector_best(), text, 2, sums);
    const int64_t expected[] = {0, 11, 22, 2, 12345680, 10, 0, 5, 0, 1, 9, 9, 0, 0, 0};
    assert_memory_equal(sums->rows, expected, sizeof expected);
    free(sums);
    free((char *)text.data);
}

TEST(the_twins_agree_on_random_records) {
    static const char *const heads[] = {"\nfl=(1)\nfn=(2)\n",
                                        "\nfl=(12)\nfn=(345)\n",
                                        "cfl=(1)\ncfn=(2)\ncalls=1 0 0\n",
                                        "cfl=(111111111)\ncfn=(1111111)\ncalls=1 0 0\n",
                                        "",
                                        "cfl=(1111111111111111)\ncfn=(1111111)\ncalls=1 0 0\n"};
    static const char *const ends[] = {" 0\n",   " 40\n",        " 99999999\n", " 1\r\n", "\n",     " -8\n",
                                       " 1 1\n", " 100000000\n", "\t1\n",       " \n",    " 1\r1\n"};
    struct text text = {0};
    uint64_t random = 0;
    for (int record = 0; record < 20000; record++) {
        unsigned bits = (unsigned)(random = hash_mix(random, 1));
        text_addf(&text, "%s%u %u%s", heads[bits % COUNT_OF(heads)], bits / 8 % 3 * 9, bits >> (random >> 59),
                  ends[(random >> 32) % COUNT_OF(ends)]);
    }
    assert_twins_agree(text_span(&text));
    text_free(&text);
}

TEST(the_twins_agree_on_long_runs_of_the_largest_digits) {
    struct text text = {0};
    text_add_repeated(&text, "1 99999999 9999999\n", 2000);
    text_add_repeated(&text, "1\n", 200);
    assert_twins_agree(text_span(&text));
    text_free(&text);
}

TEST(the_twins_agree_on_random_lines) {
    static const char *const starts[] = {"+3",     "*",    "0xabc12", "17",
                                         "jump=1", "jcnd", "",        "123456789012345678901"};
    static const char odd[] = " \r\t\n-+.x:/\x80\xb5\xff";
    struct text text = {0};
    uint64_t random = 0;
    for (int line = 0; line < 30000; line++) {
        random = hash_mix(random, 1);
        text_add(&text, starts[random % COUNT_OF(starts)]);
        for (uint64_t column = (random >> 8) % 11; column > 0; column--) {
            uint64_t value = hash_mix(random, column);
            text_addf(&text, " %llu", (unsigned long long)(value >> (value % 5 ? 61 : 24 + value % 37)));
        }
        if ((random >> 16) % 8 == 0 && text.length > 40)
            text.data[text.length - 1 - (random >> 24) % 40] = odd[(random >> 32) % sizeof odd];
        text_add(&text, "\n");
    }
    assert_twins_agree(text_span(&text));
    text_free(&text);
}

TEST(the_twins_agree_on_real_files) {
    assert_twins_agree(file_content("tests/data/callgrind/instr-jumps.callgrind"));
    assert_twins_agree(file_content("tests/data/callgrind/cache-branch.callgrind"));
    assert_twins_agree(span_of(output_of(RUN("gzip", "-dc", "tests/data/callgrind/xdebug.cachegrind.gz"))));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(regular_lines_are_summed_by_column_up_to_the_first_other),
        cmocka_unit_test(records_are_summed_by_head_and_scope),
        cmocka_unit_test(the_twins_agree_on_random_records),
        cmocka_unit_test(the_twins_agree_on_long_runs_of_the_largest_digits),
        cmocka_unit_test(the_twins_agree_on_random_lines),
        cmocka_unit_test(the_twins_agree_on_real_files),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
