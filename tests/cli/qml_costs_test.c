// Functions and costs of QML traces.
#include "support/qtd.h"
#include "support/run.h"
#include "support/test.h"

#define DATA(name) ("tests/data/qml/" name)
#define OUTER_A_B                                                                                            \
    CODE(0, "Javascript", 1, 1, "outer"), CODE(1, "Javascript", 2, 1, "a"), CODE(2, "Javascript", 3, 1, "b")
#define HEAP(index, code) TYPE(index, "MemoryAllocation", FIELD("memoryEventType", #code))

TEST(functions_are_named_by_kind_label_and_place) {
    const char *file = QTD_FILE(
        CODE(0, "Compiling", 0, 0, ""), CODE(1, "Creating", 2, 1, "QtQuick/Text"),
        CODE(2, "Javascript", 3, 1, ""), CODE(3, "Binding", 4, 9, "unused: source"),
        CODE(4, "Javascript", 4, 9, "%entry"), CODE(5, "Javascript", 4, 9, "expression for width"),
        CODE(6, "HandlingSignal", 5, 1, "onClicked: go(a ? b : c)"), CODE(7, "HandlingSignal", 6, 1, ""),
        TYPE(8, "Painting", ""), RANGE(0, 0, 7), RANGE(1, 10, 6), RANGE(2, 20, 5), RANGE(3, 30, 4),
        RANGE(6, 40, 3), RANGE(7, 50, 2), RANGE(8, 60, 1));
    assert_string_equal(REPORT("name file", file), "compile main.qml|/app/main.qml\n"
                                                   "create Text (main.qml:2)|/app/main.qml\n"
                                                   "js <anonymous> (main.qml:3)|/app/main.qml\n"
                                                   "binding width (main.qml:4)|/app/main.qml\n"
                                                   "signal onClicked (main.qml:5)|/app/main.qml\n"
                                                   "signal (main.qml:6)|/app/main.qml\n"
                                                   "paint|\n");
}

TEST(equal_types_merge_and_a_column_tells_namesakes_apart) {
    const char *file =
        QTD_FILE(CODE(0, "Javascript", 1, 5, "f"), CODE(1, "Javascript", 1, 5, "f"),
                 CODE(2, "Javascript", 1, 9, "f"), RANGE(0, 0, 10), RANGE(1, 10, 10), RANGE(2, 20, 5));
    assert_string_equal(REPORT("name self calls", file),
                        "js f (main.qml:1:5)|20|2\njs f (main.qml:1:9)|5|1\n");
}

TEST(file_urls_are_decoded_and_resource_urls_stay) {
    const char *file =
        QTD_FILE(TYPE(0, "Compiling", FIELD("filename", "file:///my%20app/a%.qml")),
                 TYPE(1, "Compiling", FIELD("filename", "qrc:/ui/b.qml")), RANGE(0, 0, 2), RANGE(1, 5, 1));
    assert_string_equal(REPORT("file", file), "/my app/a%.qml\nqrc:/ui/b.qml\n");
}

TEST(children_may_come_before_their_parent) {
    const char *file = QTD_FILE(OUTER_A_B, RANGE(1, 10, 20), RANGE(2, 40, 5), RANGE(0, 0, 100));
    assert_string_equal(REPORT("self inclusive", file), "75|100\n20|20\n5|5\n");
}

TEST(compiling_does_not_nest_in_running_code) {
    const char *file = QTD_FILE(CODE(0, "Javascript", 1, 1, "load"), CODE(1, "Compiling", 0, 0, ""),
                                RANGE(0, 0, 100), RANGE(1, 10, 30));
    assert_string_equal(REPORT("name self", file), "js load (main.qml:1)|100\ncompile main.qml|30\n");
}

TEST(swapped_ends_are_restored_without_a_warning) {
    // a runs from 10 to 30 and b from 40 to 45, but each has the other's end.
    const char *file = QTD_FILE(OUTER_A_B, RANGE(0, 0, 100), RANGE(1, 10, 35), RANGE(2, 40, -10));
    assert_string_equal(REPORT("name self", file),
                        "js outer (main.qml:1)|75\njs a (main.qml:2)|20\njs b (main.qml:3)|5\n");
    const char *warnings = output_of(PROWL("--report=warnings", "--format=tsv", file));
    assert_contains(warnings, "note");
    assert_contains(warnings, "restored the end times");
}

TEST(a_repaired_trace_has_the_call_tree_that_qt_creator_recorded) {
    // Two runs of one program, so only the times differ.
    assert_string_equal(REPORT("name calls", "--report=callees", "--sort=name", "-f", "js fib",
                               DATA("recursion-qt6.4.qtd.gz")),
                        REPORT("name calls", "--report=callees", "--sort=name", "-f", "js fib",
                               DATA("recursion-creator.qzt")));
    assert_contains(REPORT("name", "--report=callees", "-f", "js fib", DATA("recursion-creator.qzt")),
                    "js fib (maths.js:3)");
}

TEST(allocations_go_to_the_innermost_running_range) {
    const char *file =
        QTD_FILE(OUTER_A_B, HEAP(3, 0), HEAP(4, 1), HEAP(5, 2), RANGE(0, 10, 90), RANGE(1, 20, 10),
                 INSTANT(5, 5, "amount='1'"), INSTANT(5, 20, "amount='32'"), INSTANT(4, 29, "amount='1000'"),
                 INSTANT(3, 25, "amount='4096'"), INSTANT(5, 30, "amount='64'"),
                 INSTANT(5, 40, "amount='-32'"), INSTANT(5, 100, "amount='2'"));
    assert_string_equal(REPORT("self inclusive", "-e", "memory", file), "1032|1032\n64|1096\n");
    assert_string_equal(REPORT("self inclusive", "-e", "allocations", file), "2|2\n1|3\n");
    assert_string_equal(REPORT("self inclusive", "-e", "memory", "--range=25ns..30ns", file),
                        "1000|1000\n0|1000\n");
}

TEST(both_formats_of_one_recording_give_the_same_reports) {
    static const char *const views[] = {"functions", "tree", "slices", "counters", "messages"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        const char *report = formatted("--report=%s", views[i]);
        assert_string_equal(output_of(PROWL(report, "--format=tsv", DATA("dashboard-creator.qzt"))),
                            output_of(PROWL(report, "--format=tsv", DATA("dashboard-creator.qtd.gz"))));
    }
}

TEST(each_trace_is_a_part) {
    assert_string_equal(
        REPORT("name", "--report=parts", DATA("gallery-creator.qzt"), DATA("gallery-qt6.4.qtd.gz")),
        "gallery-creator.qzt\ngallery-qt6.4.qtd.gz\n");
    // qmlprofiler's own sum of the outermost ranges, from the file's totalTime.
    assert_string_equal(REPORT("self", "--report=parts", DATA("gallery-qt6.4.qtd.gz")), "47636610\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(functions_are_named_by_kind_label_and_place),
        cmocka_unit_test(equal_types_merge_and_a_column_tells_namesakes_apart),
        cmocka_unit_test(file_urls_are_decoded_and_resource_urls_stay),
        cmocka_unit_test(children_may_come_before_their_parent),
        cmocka_unit_test(compiling_does_not_nest_in_running_code),
        cmocka_unit_test(swapped_ends_are_restored_without_a_warning),
        cmocka_unit_test(a_repaired_trace_has_the_call_tree_that_qt_creator_recorded),
        cmocka_unit_test(allocations_go_to_the_innermost_running_range),
        cmocka_unit_test(both_formats_of_one_recording_give_the_same_reports),
        cmocka_unit_test(each_trace_is_a_part),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
