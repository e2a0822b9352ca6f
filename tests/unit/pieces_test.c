// The input layer's splitting, tried with a format that copies its pieces.
#include "prowl/base/limits.h"
#include "prowl/read/pieces.h"
#include "support/test.h"

struct copy {
    struct reader reader;
    struct diagnostics diagnostics;
    struct text text;
    size_t pieces, workers, broken_records;
    bool unterminated;
};

static void *new_worker(void *copy) {
    ((struct copy *)copy)->workers++;
    return copy;
}

static void parse(void *unused, struct piece *piece) {
    (void)unused;
    for (struct span rest = piece->text; rest.length;) {
        struct span line = span_take_line(&rest);
        piece->line_count++;
        if (span_is(line, "odd"))
            reader_warn(&piece->reader, piece->line_count, "an odd line");
        if (span_is(line, "fatal"))
            reader_refuse(&piece->reader, piece->line_count, "a fatal line");
    }
}

static void merge(void *worker, struct piece *piece) {
    struct copy *copy = worker;
    text_add_span(&copy->text, piece->text);
    copy->pieces++;
    copy->unterminated |= piece->unterminated;
    copy->broken_records +=
        !piece->last && !span_ends_with(piece->text, "\n\n") && !span_ends_with(piece->text, "\n\r\n");
}

static void keep_worker(void *unused) {
    (void)unused;
}

static struct copy *copy_of(struct span bytes, size_t (*cut)(struct span), struct read_tuning tuning) {
    struct copy *copy = NEW(struct copy);
    copy->reader = (struct reader){.name = "text", .diagnostics = &copy->diagnostics, .tuning = tuning};
    copy->reader.input = input_from_memory(bytes, "text", &copy->diagnostics);
    pieces_read(&copy->reader, &(struct piece_format){cut, new_worker, parse, merge, keep_worker}, copy);
    input_close(copy->reader.input);
    return copy;
}

static void copy_free(struct copy *copy) {
    text_free(&copy->text);
    diagnostics_free(&copy->diagnostics);
    free(copy);
}

TEST(pieces_merge_in_file_order_on_any_number_of_threads) {
    struct text text = {0};
    for (int i = 0; i < 2000; i++)
        text_addf(&text, "%d\n", i * i);
    for (unsigned threads = 1; threads <= 9; threads += 2) {
        struct copy *copy = copy_of(text_span(&text), NULL, (struct read_tuning){threads, 16});
        assert_string_equal(text_string(&copy->text), text.data);
        assert_true(copy->pieces > 500);
        copy_free(copy);
    }
    text_free(&text);
}

TEST(records_longer_than_a_piece_stay_whole) {
    struct text text = {0};
    text_add_repeated(&text, "first\nsecond\nthird\n\nfirst\r\nsecond\r\n\r\n", 100);
    struct copy *copy = copy_of(text_span(&text), pieces_cut_after_blank_line, (struct read_tuning){3, 4});
    assert_string_equal(text_string(&copy->text), text.data);
    assert_true(copy->pieces > 50);
    assert_int_equal(copy->broken_records, 0);
    copy_free(copy);
    text_free(&text);
}

TEST(a_small_input_needs_one_worker_and_gets_its_last_newline) {
    struct copy *copy = copy_of(SPAN("one\ntwo"), NULL, (struct read_tuning){4, 0});
    assert_string_equal(text_string(&copy->text), "one\ntwo\n");
    assert_true(copy->unterminated);
    assert_int_equal(copy->workers, 1);
    copy_free(copy);
}

TEST(warnings_count_lines_from_the_top_and_a_refusal_ends_the_reading) {
    struct text text = {0};
    text_add_repeated(&text, "fine\n", 99);
    text_add_repeated(&text, "odd\n", 50);
    text_add(&text, "fatal\n");
    text_add_repeated(&text, "odd\n", 1000);
    struct copy *copy = copy_of(text_span(&text), NULL, (struct read_tuning){4, 1});
    assert_true(copy->reader.refused);
    assert_int_equal(copy->diagnostics.list.count, 2);
    const struct diagnostic *said = copy->diagnostics.list.items;
    assert_int_equal(said[0].line, 100);
    assert_in_range(said[0].count, 50, 52);
    assert_int_equal(said[1].line, 150);
    copy_free(copy);
    text_free(&text);
}

TEST(a_line_past_the_limit_is_refused) {
    size_t length = LIMIT_LINE_BYTES + 100;
    char *bytes = memset(alloc_resize(NULL, length, 1), 'x', length);
    bytes[1] = '\n';
    struct copy *copy = copy_of((struct span){bytes, length}, NULL, (struct read_tuning){2, 0});
    assert_true(copy->reader.refused);
    assert_int_equal(copy->diagnostics.list.items[0].line, 2);
    assert_contains(copy->diagnostics.list.items[0].message, "longer than 64 MiB");
    copy_free(copy);
    free(bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pieces_merge_in_file_order_on_any_number_of_threads),
        cmocka_unit_test(records_longer_than_a_piece_stay_whole),
        cmocka_unit_test(a_small_input_needs_one_worker_and_gets_its_last_newline),
        cmocka_unit_test(warnings_count_lines_from_the_top_and_a_refusal_ends_the_reading),
        cmocka_unit_test(a_line_past_the_limit_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
