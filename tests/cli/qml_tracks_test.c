// The timeline tracks of QML traces.
#include "support/qtd.h"
#include "support/run.h"
#include "support/test.h"

#define SLICES(keys, track, file) REPORT(keys, "--report=slices", "--track", track, file)
#define COUNTER(track, file) REPORT("time value", "--report=counters", "--track", track, file)

// One image. The types' indexes are Qt's codes.
#define PIXMAP(code)                                                                                         \
    TYPE(code, "PixmapCache", FIELD("filename", "qrc:/art/logo.png") FIELD("cacheEventType", #code))
#define PIXMAP_FILE(...)                                                                                     \
    QTD_FILE(PIXMAP(0), PIXMAP(1), PIXMAP(2), PIXMAP(3), PIXMAP(4), PIXMAP(5), __VA_ARGS__)
#define SIZE(time, width, height) INSTANT(0, time, "width='" #width "' height='" #height "'")
#define RELEASE(time) INSTANT(1, time, "")
#define COUNT(time, count) INSTANT(2, time, "refCount='" #count "'")
#define START(time) INSTANT(3, time, "")
#define FINISH(time) INSTANT(4, time, "")
#define FAIL(time) INSTANT(5, time, "")

TEST(messages_have_a_level_a_text_and_a_place) {
    const char *file =
        QTD_FILE(TYPE(0, "DebugMessage",
                      FIELD("filename", "file:///app/main.qml") FIELD("line", "7") FIELD("level", "1")),
                 TYPE(1, "DebugMessage", FIELD("displayname", "DebugMessage:2")), INSTANT(1, 20, ""),
                 INSTANT(0, 10, "text='a &lt; b'"));
    assert_string_equal(SLICES("start name detail", "Messages", file),
                        "10|warning: a < b|/app/main.qml:7\n20|critical|\n");
}

TEST(input_says_which_key_or_button) {
    const char *file =
        QTD_FILE(TYPE(0, "Event", FIELD("keyEvent", "2")), TYPE(1, "Event", FIELD("mouseEvent", "1")),
                 INSTANT(0, 1, "type='0' data1='66' data2='67108864'"),
                 INSTANT(0, 2, "type='1' data1='16777216'"), INSTANT(1, 3, "type='3' data1='2'"),
                 INSTANT(1, 4, "type='5' data1='50' data2='90'"), INSTANT(1, 5, "type='-4'"));
    assert_string_equal(SLICES("name detail", "Input", file), "key press|Ctrl+B (key code 0x42)\n"
                                                              "key release|Escape (key code 0x1000000)\n"
                                                              "mouse press|right button\n"
                                                              "mouse move|to x 50, y 90\n"
                                                              "input|\n");
}

TEST(a_large_item_counts_in_both_heap_counters) {
    const char *file =
        QTD_FILE(TYPE(0, "MemoryAllocation", FIELD("memoryEventType", "0")),
                 TYPE(1, "MemoryAllocation", FIELD("memoryEventType", "1")),
                 TYPE(2, "MemoryAllocation", FIELD("memoryEventType", "2")), INSTANT(0, 1, "amount='4096'"),
                 INSTANT(2, 2, "amount='32'"), INSTANT(1, 3, "amount='1000'"), INSTANT(2, 4, "amount='-32'"));
    assert_string_equal(COUNTER("heap size", file), "1|4096\n3|5096\n");
    assert_string_equal(COUNTER("heap used", file), "2|32\n3|1032\n4|1000\n");
}

TEST(animation_frames_give_two_counters) {
    const char *file = QTD_FILE(TYPE(0, "Event", FIELD("animationFrame", "3")),
                                INSTANT(0, 16, "framerate='62' animationcount='3' thread='0'"));
    assert_string_equal(REPORT("track time value", "--report=counters", file),
                        "Frame rate|16|62\nAnimations|16|3\n");
}

TEST(the_render_thread_s_animations_have_counters_of_their_own) {
    const char *file = QTD_FILE(TYPE(0, "Event", FIELD("animationFrame", "3")),
                                INSTANT(0, 16, "framerate='10' animationcount='5' thread='0'"),
                                INSTANT(0, 17, "framerate='60' animationcount='1' thread='1'"));
    assert_string_equal(
        REPORT("track value unit", "--report=counters", file),
        "Frame rate|10|fps\nAnimations|5|\nRender thread frame rate|60|fps\nRender thread animations|1|\n");
}

// These take milliseconds.
#define TICK(time, rate)                                                                                     \
    formatted("<range startTime='%d000000' eventIndex='0' framerate='%d'/>\n", time, rate)
#define DRAWN(time, render)                                                                                  \
    formatted("<range startTime='%d000000' eventIndex='1' timing2='%d000000'/>\n", time, render)
#define CALL(index, time, duration)                                                                          \
    formatted("<range startTime='%d000000' duration='%d000000' eventIndex='%d'/>\n", time, duration, index)
#define FRAMES(...)                                                                                          \
    REPORT("start duration slow self name", "--report=frames",                                               \
           QTD_FILE(TYPE(0, "Event", FIELD("animationFrame", "3")),                                          \
                    TYPE(1, "SceneGraph", FIELD("sgEventType", "3")), CODE(2, "Javascript", 1, 1, "outer"),  \
                    CODE(3, "Javascript", 2, 1, "inner"), __VA_ARGS__))

TEST(a_freeze_is_one_frame_whatever_rate_qt_reports) {
    assert_string_equal(
        FRAMES(TICK(10, 62), TICK(26, 62), CALL(2, 30, 500), CALL(3, 40, 300), TICK(535, 62)),
        "26000000|509000000|true|300000000|js inner (main.qml:2)\n10000000|16000000|false|0|\n");
}

TEST(a_gap_without_ranges_is_a_frame_only_if_qt_confirms_it_amid_steady_ticks) {
    assert_contains(FRAMES(TICK(10, 62), TICK(26, 62), TICK(226, 5), TICK(242, 62)),
                    "26000000|200000000|true");
    assert_lacks(FRAMES(TICK(10, 62), TICK(26, 62), TICK(226, 62), TICK(242, 62)), "true");
    assert_string_equal(FRAMES(TICK(200, 5), TICK(400, 5), TICK(600, 5), TICK(800, 5)), "");
}

TEST(without_animation_a_frame_begins_with_the_work_before_it_is_drawn) {
    assert_string_equal(
        FRAMES(CALL(2, 10, 5), CALL(2, 100, 60), DRAWN(167, 2), DRAWN(400, 30)),
        "100000000|67000000|true|60000000|js outer (main.qml:1)\n370000000|30000000|true|30000000|render\n");
}

TEST(an_image_s_loads_add_up) {
    const char *file = PIXMAP_FILE(START(10), SIZE(29, 4, 2), FINISH(30), START(40), FAIL(45), START(50),
                                   SIZE(51, 2, 1), FINISH(52));
    assert_string_equal(REPORT("url loads time pixels failures", "--report=pixmaps", file),
                        "qrc:/art/logo.png|3|27|8|1\n");
    assert_string_equal(REPORT("loads time", "--report=pixmaps", "--range=35ns..", file), "2|7\n");
}

TEST(slices_of_one_function) {
    const char *file = QTD_FILE(CODE(0, "Javascript", 1, 1, "f"), CODE(1, "Javascript", 2, 1, "g"),
                                RANGE(0, 0, 100), RANGE(1, 10, 20), RANGE(1, 200, 5));
    assert_string_equal(REPORT("start depth", "--report=slices", "-f", "js g", file), "10|1\n200|0\n");
}

TEST(a_second_trace_in_the_file_is_named_and_measured) {
    const char *one = QTD(CODE(0, "Javascript", 1, 1, "f"), RANGE(0, 0, 100), RANGE(0, 200, 5));
    assert_contains(PROWL("--report", scratch_file("two.qtd", formatted("%s%s", one, one))).err,
                    "left out its 2 events");
    const char *qzt = "tests/data/qml/gallery-creator.qzt", *two = scratch_path("two.qzt");
    output_of(RUN("sh", "-c", "cat \"$0\" \"$0\" >\"$1\"", qzt, two));
    assert_string_equal(REPORT("name self", two), REPORT("name self", qzt));
    assert_contains(
        PROWL("--report", two).err,
        formatted("another trace follows this one; left out its %zu bytes", file_content(qzt).length));
}

TEST(allocations_outside_all_code_are_counted_but_for_the_opening_balance) {
    const char *file =
        QTD_FILE(CODE(0, "Javascript", 1, 1, "f"), TYPE(1, "MemoryAllocation", FIELD("memoryEventType", "2")),
                 INSTANT(1, 1, "amount='4096'"), RANGE(0, 10, 10), INSTANT(1, 15, "amount='8'"),
                 INSTANT(1, 30, "amount='32'"));
    assert_contains(PROWL("--report", file).err, "left out 1 of the allocations (32 bytes)");
}

TEST(scene_graph_stages_end_at_their_event) {
    const char *file = QTD_FILE(TYPE(0, "SceneGraph", FIELD("sgEventType", "6")),
                                TYPE(1, "SceneGraph", FIELD("sgEventType", "1")),
                                INSTANT(0, 100, "timing1='10' timing2='20' timing3='-5' timing4='30'"),
                                INSTANT(1, 200, "timing1='90' timing2='7'"));
    assert_string_equal(SLICES("name start duration", "GUI", file),
                        "polish|40|10\nwait|50|20\nanimations|70|30\n");
    assert_string_equal(SLICES("name start duration detail", "details", file),
                        "glyph render|193|7|glyphs: 90\n");
}

TEST(a_binding_inside_itself_is_a_loop_but_recursive_javascript_is_not) {
    const char *file =
        QTD_FILE(CODE(0, "Binding", 1, 1, "x: y"), CODE(1, "Javascript", 2, 1, "f"), RANGE(0, 0, 100),
                 RANGE(1, 10, 80), RANGE(1, 20, 60), RANGE(0, 30, 5), RANGE(0, 100, 10));
    assert_string_equal(SLICES("name start duration", "Binding loops", file),
                        "binding x (main.qml:1)|30|5\n");
}

TEST(loads_of_one_image_end_in_the_order_they_began) {
    const char *file = PIXMAP_FILE(START(10), START(20), START(25), SIZE(29, 4, 2), FINISH(30), FAIL(50));
    assert_string_equal(SLICES("name start duration detail", "Pixmap", file),
                        "logo.png 4x2|10|20|qrc:/art/logo.png\n"
                        "logo.png failed|20|30|qrc:/art/logo.png\n"
                        "logo.png|25|975|qrc:/art/logo.png\n");
}

TEST(a_load_without_a_start_began_with_the_trace) {
    assert_string_equal(SLICES("start duration", "Pixmap", PIXMAP_FILE(FINISH(30))), "0|30\n");
}

TEST(a_pixmap_counts_once_it_is_cached_and_its_size_is_known) {
    const char *file =
        PIXMAP_FILE(COUNT(10, 1), SIZE(20, 4, 2), SIZE(30, 10, 10), COUNT(40, 2), COUNT(50, 1), COUNT(60, 0));
    assert_string_equal(COUNTER("Pixmap", file), "20|8\n40|108\n50|100\n60|0\n");
}

TEST(a_failed_pixmap_is_evicted_first_and_frees_nothing) {
    const char *file = PIXMAP_FILE(START(1), SIZE(2, 4, 2), FINISH(3), COUNT(4, 1), START(5), FAIL(6),
                                   COUNT(7, 2), COUNT(8, 1), COUNT(9, 0));
    assert_string_equal(COUNTER("Pixmap", file), "4|8\n9|0\n");
}

TEST(without_counts_evictions_are_estimated_from_releases) {
    const char *file = PIXMAP_FILE(START(1), SIZE(2, 4, 2), FINISH(3), COUNT(4, 0), RELEASE(5), COUNT(6, 0));
    assert_string_equal(COUNTER("Pixmap", file), "4|8\n6|0\n");
    assert_contains(PROWL("--report", file).err, "is an estimate");
}

TEST(the_estimate_matches_what_qt_creator_counted) {
    const char *counted =
        REPORT("value", "--report=counters", "--track=Pixmap", "tests/data/qml/gallery-creator.qzt");
    assert_contains(counted, "333000\n");
    assert_string_equal(
        REPORT("value", "--report=counters", "--track=Pixmap", "tests/data/qml/gallery-qt6.4.qtd.gz"),
        counted);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(messages_have_a_level_a_text_and_a_place),
        cmocka_unit_test(input_says_which_key_or_button),
        cmocka_unit_test(a_large_item_counts_in_both_heap_counters),
        cmocka_unit_test(animation_frames_give_two_counters),
        cmocka_unit_test(the_render_thread_s_animations_have_counters_of_their_own),
        cmocka_unit_test(a_freeze_is_one_frame_whatever_rate_qt_reports),
        cmocka_unit_test(a_gap_without_ranges_is_a_frame_only_if_qt_confirms_it_amid_steady_ticks),
        cmocka_unit_test(without_animation_a_frame_begins_with_the_work_before_it_is_drawn),
        cmocka_unit_test(an_image_s_loads_add_up),
        cmocka_unit_test(slices_of_one_function),
        cmocka_unit_test(a_second_trace_in_the_file_is_named_and_measured),
        cmocka_unit_test(allocations_outside_all_code_are_counted_but_for_the_opening_balance),
        cmocka_unit_test(scene_graph_stages_end_at_their_event),
        cmocka_unit_test(a_binding_inside_itself_is_a_loop_but_recursive_javascript_is_not),
        cmocka_unit_test(loads_of_one_image_end_in_the_order_they_began),
        cmocka_unit_test(a_load_without_a_start_began_with_the_trace),
        cmocka_unit_test(a_pixmap_counts_once_it_is_cached_and_its_size_is_known),
        cmocka_unit_test(a_failed_pixmap_is_evicted_first_and_frees_nothing),
        cmocka_unit_test(without_counts_evictions_are_estimated_from_releases),
        cmocka_unit_test(the_estimate_matches_what_qt_creator_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
