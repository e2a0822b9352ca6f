// Java Flight Recorder: real recordings, and chunks written here for what those don't have.
#include "prowl/base/text.h"
#include "support/run.h"
#include "support/test.h"

#define JDK_8 "tests/data/runtimes/till-jdk8.jfr.gz"
#define JDK_25 "tests/data/runtimes/till-jdk25.jfr.gz"
#define REPOSITORY "tests/data/runtimes/repository"

static struct span unpacked(const char *path) {
    const char *plain = scratch_path("unpacked");
    output_of(RUN("sh", "-c", "gzip -dc \"$0\" >\"$1\"", path, plain));
    return file_content(plain);
}

TEST(totals_are_those_of_jfr_print) {
    assert_string_equal(REPORT("name total", "--report=events", JDK_8),
                        "samples|10\nallocated|14289672\nlock|286786839\nwait|1738407357\nsleep|264542960\n");
    assert_string_equal(REPORT("name total", "--report=events", JDK_25),
                        "samples|13\ncpu|90000000\nallocated|24776592\nlock|386664245\nwait|895597212\n"
                        "sleep|315888523\n");
    assert_contains(PROWL(JDK_25).err, "not again from the TLAB events");
}

TEST(a_lock_has_its_stack_its_class_and_its_line) {
    assert_string_equal(
        output_of(PROWL("--report=folded", "-e", "lock", JDK_25)),
        "java.lang.Thread.run;shop.Till.lambda$main$0;shop.Till.serve;shop.Till.post 386664245\n");
    const char *labels = REPORT("key value self", "--report=labels", "-e", "lock", JDK_25);
    assert_contains(labels, "class|shop.Till$Ledger|386664245\n");
    assert_contains(labels, "holder|clerk-");
    assert_contains(REPORT("value", "--report=labels", "-e", "allocated", JDK_25), "long[]\n");
    const char *summary = REPORT("name where", "--report=summary", JDK_25);
    assert_contains(summary, "387 ms; top: shop.Till.post|Till.java:24\n");
    // The wait is in the JDK, whose source isn't here.
    assert_contains(summary, "896 ms; top: shop.Till.main|Till.java:42\n");
}

TEST(only_samples_make_call_charts_or_are_too_few) {
    assert_string_equal(REPORT("track name start", "--report=slices", "-e", "lock", JDK_25),
                        REPORT("track name start", "--report=slices", JDK_25));
    assert_contains(output_of(PROWL("--report=summary", JDK_25)), "Only 13 samples");
    assert_lacks(output_of(PROWL("--report=summary", "-e", "lock", JDK_25)), "Only 13 samples");
}

TEST(the_environment_is_never_shown) {
    assert_non_null(span_find(unpacked(JDK_25), "hunter2"));
    static const char *const views[] = {"summary", "parts",  "labels",   "events",
                                        "tracks",  "slices", "callgrind"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        struct outcome outcome = PROWL(formatted("--report=%s", views[i]), JDK_25);
        assert_lacks(output_of(outcome), "hunter2");
        assert_lacks(outcome.err, "hunter2");
    }
}

TEST(a_source_is_found_under_its_root_and_in_no_other_package) {
    const char *recording = scratch_bytes("project/app.jfr", unpacked(JDK_25));
    const char *text = file_content("tests/data/runtimes/src/main/java/shop/Till.java").data;
    struct command source = {ARGUMENTS(prowl_path(), "--report=source", "-f", "price", recording),
                             .directory = scratch_path("project")};
    scratch_file("project/lib/other/shop/Till.java", "package other.shop;\n");
    assert_contains(output_of(run_command(source)), "is of another package");
    // More entries than the search for a name reads.
    for (int i = 0; i < 5000; i++)
        scratch_file(formatted("project/module/src/%d", i), "");
    scratch_file("project/module/src/main/java/shop/Till.java", text);
    assert_contains(output_of(run_command(source)), "sum = sum * 31");
}

TEST(the_files_of_a_repository_are_one_recording) {
    struct outcome outcome = PROWL("--format=tsv", "--report=events", REPOSITORY);
    assert_contains(columns_of(output_of(outcome), "name total"), "samples|55\n");
    assert_contains(outcome.err, "_09.jfr.gz: the JVM is still recording, or was killed");
    assert_string_equal(
        REPORT("name self", "--report=parts", REPOSITORY),
        "clerk-2|14\nclerk-3|18\nclerk-1|21\nJFR Periodic Tasks|0\nmain|2\nAttach Listener|0\n");
    // Other runs keep their own threads and clocks.
    assert_string_equal(
        REPORT("name", "--report=parts", JDK_25, JDK_8),
        formatted("%s%s", REPORT("name", "--report=parts", JDK_25), REPORT("name", "--report=parts", JDK_8)));
}

TEST(the_empty_last_file_of_an_older_repository_gets_a_warning) {
    scratch_bytes("old/1.jfr", unpacked(JDK_8));
    scratch_file("old/2.jfr", "");
    scratch_file("old/2.part", "");
    struct outcome outcome = PROWL(scratch_path("old"));
    assert_contains(output_of(outcome), "samples 10");
    assert_contains(outcome.err, "2.part: is empty, as the JVM is still recording");
}

// Chunks written here

enum { LONG = 2, INT, BOOLEAN, STRING, THREAD, CLASS, METHOD, FRAME, STACK, SAMPLE, LOCK };

static void put(struct text *out, uint64_t number) {
    for (int i = 0; i < 8 && number >= 0x80; i++, number >>= 7)
        text_add_char(out, (char)(number | 0x80));
    text_add_char(out, (char)number);
}

#define PUT(out, ...)                                                                                        \
    put_all(out, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((const uint64_t[]){__VA_ARGS__})))

static void put_all(struct text *out, const uint64_t *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        put(out, numbers[i]);
}

static void put_string(struct text *out, struct span string) {
    PUT(out, 3, string.length);
    text_add_span(out, string);
}

// Its size takes three bytes, however small it is.
static void put_record(struct text *out, struct text *body) {
    size_t size = body->length + 3;
    text_add_span(out, (struct span){(char[]){(char)(size | 0x80), (char)(size >> 7 | 0x80), 0}, 3});
    text_add_span(out, text_span(body));
    text_free(body);
}

struct metadata {
    struct text strings, elements;
    uint64_t count;
};

// "NAME KEY=VALUE ...". Every word is a string of its own.
static void put_element(struct metadata *metadata, const char *element, uint64_t children) {
    struct span rest = span_of(element);
    uint64_t pairs = 0;
    for (const char *at = element; *at; at++)
        pairs += *at == '=';
    for (uint64_t i = 0; i <= 2 * pairs; i++) {
        put_string(&metadata->strings, span_take_until(&rest, i % 2 ? '=' : ' '));
        put(&metadata->elements, metadata->count++);
        if (!i)
            put(&metadata->elements, pairs);
    }
    put(&metadata->elements, children);
}

static void put_metadata(struct text *out) {
    static const struct {
        const char *name;
        struct {
            const char *name;
            int type;
        } fields[4];
    } types[] = {
        [LONG] = {.name = "long"},
        [INT] = {.name = "int"},
        [BOOLEAN] = {.name = "boolean"},
        [STRING] = {.name = "java.lang.String"},
        {"java.lang.Thread", {{"javaName", STRING}, {"osThreadId", LONG}, {"virtual", BOOLEAN}}},
        {"java.lang.Class", {{"name", STRING}}},
        {"jdk.types.Method",
         {{"type", CLASS}, {"name", STRING}, {"descriptor", STRING}, {"hidden", BOOLEAN}}},
        {"jdk.types.StackFrame", {{"lineNumber", INT}, {"method", METHOD}}},
        {"jdk.types.StackTrace", {{"truncated", BOOLEAN}, {"frames dimension=1", FRAME}}},
        {"jdk.ExecutionSample", {{"stackTrace", STACK}, {"sampledThread", THREAD}, {"startTime", LONG}}},
        {"jdk.JavaMonitorEnter", {{"stackTrace", STACK}, {"eventThread", THREAD}, {"duration", LONG}}},
    };
    struct metadata metadata = {0};
    put_element(&metadata, "metadata", COUNT_OF(types) - LONG);
    for (size_t id = LONG; id < COUNT_OF(types); id++) {
        uint64_t count = 0;
        while (count < COUNT_OF(types[id].fields) && types[id].fields[count].name)
            count++;
        put_element(&metadata, formatted("class name=%s id=%zu", types[id].name, id), count);
        for (size_t i = 0; i < count; i++) {
            int type = types[id].fields[i].type;
            put_element(&metadata,
                        formatted("field name=%s class=%d constantPool=%s", types[id].fields[i].name, type,
                                  type > STRING && type != FRAME ? "true" : "false"),
                        0);
        }
    }
    struct text body = {0};
    PUT(&body, 0, 0, 0, 0, metadata.count);
    text_add_span(&body, text_span(&metadata.strings));
    text_add_span(&body, text_span(&metadata.elements));
    put_record(out, &body);
    text_free(&metadata.strings);
    text_free(&metadata.elements);
}

static void put_method(struct text *body, uint64_t key, const char *name, const char *descriptor,
                       bool hidden) {
    PUT(body, key, key == 3 ? 2 : 1);
    put_string(body, span_of(name));
    put_string(body, span_of(descriptor));
    put(body, hidden);
}

// Stack 1 is `name` under hidden methods, stack 2 is native and truncated, and stack 3 lacks its method.
static void put_constants(struct text *out, const char *name) {
    struct text body = {0};
    PUT(&body, 1, 0, 0, 0, 1, 5, STRING, 1, 7);
    put_string(&body, SPAN("a/b/Outer$Inner"));
    PUT(&body, CLASS, 2, 1, 2, 7, 2);
    put_string(&body, SPAN("libc.so.6"));
    // Names in UTF-16, in the JVM's UTF-8 and in Latin-1.
    PUT(&body, THREAD, 4, UINT64_MAX, 4, 3, 0xe9, 0xd83d, 0xde00, 11, 0, 2);
    put_string(&body, SPAN("\xed\xa0\xbd\xed\xb8\x80"));
    PUT(&body, 12, 0, 3, 5, 1);
    text_add_char(&body, '\xe9');
    PUT(&body, 13, 0, 4, 1, 0, 1, METHOD, 3);
    put_method(&body, 1, name, "()V", false);
    put_method(&body, 2, "glue", "()V", true);
    put_method(&body, 3, "write", "(Lk;)L;", false);
    PUT(&body, STACK, 3, 1, 0, 5, 40, 1, UINT64_MAX, 2, UINT32_MAX, 2, 1, 2, 300, 2);
    PUT(&body, 2, 1, 1, 0, 3, 3, 0, 1, 5, 99);
    put_record(out, &body);
}

static void put_event(struct text *out, uint64_t type, uint64_t stack, uint64_t thread, uint64_t ticks) {
    struct text body = {0};
    PUT(&body, type, stack, thread, ticks);
    put_record(out, &body);
}

enum { VERSION = 5, METADATA_OFFSET = 31, STATE = 64, FLAGS = 67 };

// Takes over the records. Its clock has 2.5 ticks in a nanosecond, and is at 0 after `start` nanoseconds.
static void put_chunk(struct text *out, struct text *records, uint64_t start) {
    const uint64_t words[] = {UINT64_C(0x464c520000020001), 68 + records->length, 0, 68, start, 0, 0,
                              UINT64_C(2500000000)};
    for (size_t i = 0; i < sizeof words; i++)
        text_add_char(out, (char)(words[i / 8] >> (56 - i % 8 * 8)));
    text_add_span(out, SPAN("\0\0\0\1"));
    text_add_span(out, text_span(records));
    text_free(records);
}

// One sample in `name`, before its types and constants.
static void put_plain_chunk(struct text *out, const char *name, uint64_t start) {
    struct text records = {0};
    put_event(&records, SAMPLE, 1, 2, 25);
    put_metadata(&records);
    put_constants(&records, name);
    put_chunk(out, &records, start);
}

static const char *saved(struct text *bytes) {
    const char *path = scratch_bytes("made.jfr", text_span(bytes));
    text_free(bytes);
    return path;
}

TEST(names_come_in_every_encoding_and_keys_may_lead_nowhere) {
    struct text file = {0}, records = {0};
    put_metadata(&records);
    put_event(&records, SAMPLE, 1, UINT64_MAX, 0);
    put_event(&records, SAMPLE, 2, 2, 0);
    put_event(&records, SAMPLE, 3, 3, 0);
    put_event(&records, SAMPLE, 99, 4, 0);
    put_event(&records, 999, 0, 0, 0);
    put_event(&records, LOCK, 1, 99, 2500000004);
    put_constants(&records, "run");
    put_chunk(&file, &records, 0);
    const char *path = saved(&file);
    assert_string_equal(REPORT("name file object self", path),
                        "[unknown]|||2\na.b.Outer$Inner.run|a/b/Outer.java||1\nwrite||libc.so.6|1\n");
    assert_string_equal(REPORT("name tid", "--report=parts", path),
                        "é😀|11\n😀|12\né|13\nvirtual threads|0\n[unknown]|\n");
    assert_string_equal(REPORT("line self", "--report=source", "-e", "lock", "-f", "run", path),
                        "40|1000000001\n");
    assert_contains(PROWL(path).err, "-XX:FlightRecorderOptions:stackdepth");
}

TEST(keys_and_ticks_hold_for_one_chunk) {
    struct text file = {0};
    put_plain_chunk(&file, "first", 1000);
    put_plain_chunk(&file, "first", 2000);
    put_plain_chunk(&file, "other", 3000);
    const char *path = saved(&file);
    assert_string_equal(REPORT("name self", path), "a.b.Outer$Inner.first|2\na.b.Outer$Inner.other|1\n");
    assert_string_equal(REPORT("name self", "--range=1000ns..2000ns", path), "a.b.Outer$Inner.first|1\n");
}

TEST(a_baseline_in_which_nothing_waited_for_a_lock_counts_as_zero) {
    struct text file = {0};
    put_plain_chunk(&file, "calm", 1000);
    struct outcome outcome = PROWL("--format=tsv", "-e", "lock", "-n", "1", "--base", saved(&file), JDK_8);
    assert_string_equal(columns_of(output_of(outcome), "base_self"), "0\n");
    assert_contains(outcome.err, "the baseline has no lock");
}

TEST(a_cut_chunk_is_kept_up_to_its_last_flush) {
    struct text file = {0}, records = {0};
    put_plain_chunk(&file, "run", 0);
    size_t first = file.length;
    put_event(&records, SAMPLE, 1, 2, 0);
    put_metadata(&records);
    put_constants(&records, "run");
    size_t flushed = first + 68 + records.length;
    put_event(&records, SAMPLE, 1, 2, 0);
    put_constants(&records, "run");
    put_chunk(&file, &records, 0);
    const size_t cuts[][2] = {
        {first + 10, 1}, {first + 68, 1}, {flushed - 1, 1}, {flushed, 2}, {file.length - 1, 2}};
    for (size_t i = 0; i < COUNT_OF(cuts); i++) {
        struct outcome outcome =
            PROWL("--format=tsv", scratch_bytes("cut", (struct span){file.data, cuts[i][0]}));
        assert_string_equal(columns_of(output_of(outcome), "self"), formatted("%zu\n", cuts[i][1]));
        assert_contains(outcome.err, "is cut or damaged at byte");
    }
    assert_string_equal(REPORT("self", saved(&file)), "3\n");
}

TEST(an_unfinished_chunk_may_have_another_after_it_or_half_a_flush) {
    struct text file = {0};
    for (int i = 0; i < 2; i++) {
        size_t start = file.length;
        put_plain_chunk(&file, "run", 0);
        file.data[start + STATE] = 2;
    }
    put_event(&file, SAMPLE, 1, 2, 0);
    struct outcome outcome = PROWL("--format=tsv", saved(&file));
    assert_string_equal(columns_of(output_of(outcome), "self"), "2\n");
    assert_contains(outcome.err, "still recording");
    assert_lacks(outcome.err, "damaged");
}

static struct outcome open_with_byte(size_t offset, char value) {
    struct text file = {0};
    put_plain_chunk(&file, "run", 0);
    file.data[offset] = value;
    return PROWL(saved(&file));
}

TEST(what_is_unreadable_is_refused_with_its_cause) {
    assert_contains(open_with_byte(VERSION, 1).err, "of version 1.1, which prowl can't read");
    assert_contains(open_with_byte(FLAGS, 0).err, "without packed integers");
    struct outcome outcome = open_with_byte(METADATA_OFFSET, 0);
    assert_contains(outcome.err, "was never finished");
    assert_int_equal(outcome.status, 1);
    // The count of the metadata's strings.
    assert_contains(open_with_byte(68 + 7 + 7, 1).err,
                    "the types or constants of the chunk at byte 0 are damaged");
}

TEST(a_damaged_record_is_skipped_with_a_warning) {
    struct text file = {0}, records = {0}, body = {0};
    put_metadata(&records);
    put_event(&records, LOCK, 1, 2, 25);
    put_event(&records, LOCK, 1, 2, UINT64_MAX - 25);
    PUT(&body, LOCK, 1);
    put_record(&records, &body);
    put_constants(&records, "run");
    put_chunk(&file, &records, 0);
    struct outcome outcome = PROWL("--format=tsv", saved(&file));
    assert_string_equal(columns_of(output_of(outcome), "self"), "10\n");
    assert_contains(outcome.err, "is damaged; it was skipped (2 times)");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(totals_are_those_of_jfr_print),
        cmocka_unit_test(a_lock_has_its_stack_its_class_and_its_line),
        cmocka_unit_test(only_samples_make_call_charts_or_are_too_few),
        cmocka_unit_test(the_environment_is_never_shown),
        cmocka_unit_test(a_source_is_found_under_its_root_and_in_no_other_package),
        cmocka_unit_test(the_files_of_a_repository_are_one_recording),
        cmocka_unit_test(the_empty_last_file_of_an_older_repository_gets_a_warning),
        cmocka_unit_test(names_come_in_every_encoding_and_keys_may_lead_nowhere),
        cmocka_unit_test(keys_and_ticks_hold_for_one_chunk),
        cmocka_unit_test(a_baseline_in_which_nothing_waited_for_a_lock_counts_as_zero),
        cmocka_unit_test(a_cut_chunk_is_kept_up_to_its_last_flush),
        cmocka_unit_test(an_unfinished_chunk_may_have_another_after_it_or_half_a_flush),
        cmocka_unit_test(what_is_unreadable_is_refused_with_its_cause),
        cmocka_unit_test(a_damaged_record_is_skipped_with_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
