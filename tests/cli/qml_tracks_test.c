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
