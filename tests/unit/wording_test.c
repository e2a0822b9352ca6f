// Names and numbers as people read them.
#include "prowl/model/names.h"
#include "prowl/view/format.h"
#include "prowl/view/shorten.h"
#include "support/run.h"
#include "support/test.h"

#include <locale.h>

static const char *taken(struct text *text) {
    const char *result = formatted("%s", text_string(text));
    text_free(text);
    return result;
}

#define MADE(function, ...) (function(&text, __VA_ARGS__), taken(&text))

static const char *class_of(const char *name) {
    struct span found = name_class(span_of(name));
    return formatted("%.*s", (int)found.length, found.data);
}

TEST(a_class_is_found_with_brackets_in_mind) {
    assert_string_equal(class_of("main"), "");
    assert_string_equal(class_of("(below main)"), "");
    assert_string_equal(class_of("int geo::total<a::b>(std::vector<int> const&)"), "geo");
    assert_string_equal(class_of("std::map<a::b, c>::find(a::b) const"), "std::map<a::b, c>");
    assert_string_equal(class_of("(anonymous namespace)::Cache::get(int)"), "(anonymous namespace)::Cache");
    assert_string_equal(class_of("Box::operator<(Box const&)"), "Box");
    assert_string_equal(class_of("Box::operator std::string() const"), "Box");
    assert_string_equal(class_of("run(int)::{lambda(int)#1}::operator()(int) const"),
                        "run(int)::{lambda(int)#1}");
    assert_string_equal(class_of("Shop\\Cart->add"), "Shop\\Cart");
    assert_string_equal(class_of("php::PDO->query"), "PDO");
    assert_string_equal(class_of("main.(*Index).Add"), "main.(*Index)");
    assert_string_equal(class_of("<T as core::fmt::Debug>::fmt::h0123456789abcdef"),
                        "<T as core::fmt::Debug>");
    assert_string_equal(class_of("A::f'B::g'main"), "A");
    assert_string_equal(class_of("java.util.HashMap$Node.<init>"), "java.util.HashMap$Node");
    assert_string_equal(class_of("github.com/Shop/cart.add"), "");
    assert_string_equal(class_of("Parse.part.0"), "");
}

TEST(instantiations_of_a_template_share_a_generic_name) {
    struct text text = {0};
    assert_string_equal(MADE(name_add_generic, SPAN("int geo::total<int>(int)")), "geo::total<...>");
    assert_string_equal(MADE(name_add_generic, SPAN("V<P<a>>::operator<<(int)")), "V<...>::operator<<");
    assert_string_equal(MADE(name_add_generic, SPAN("f(std::vector<int>)")), "f(std::vector<int>)");
    assert_string_equal(MADE(name_add_generic, SPAN("js <anonymous> (a.js:3)")), "js <anonymous> (a.js:3)");
}

TEST(a_long_name_loses_its_innermost_brackets_first) {
    const char *name = "std::vector<std::pair<int, long>>::push_back(std::pair<int, long> const&)";
    struct text text = {0};
    assert_string_equal(MADE(shorten_name, name, 99, CHARSET_UTF8), name);
    assert_string_equal(MADE(shorten_name, name, 60, CHARSET_UTF8),
                        "std::vector<std::pair<…>>::push_back(std::pair<…> const&)");
    assert_string_equal(MADE(shorten_name, name, 30, CHARSET_UTF8), "std::vector<…>::push_back(…)");
    assert_string_equal(MADE(shorten_name, name, 20, CHARSET_ASCII), "~ector<~>::push_back");
}

TEST(a_name_with_a_location_loses_the_file_first) {
    struct text text = {0};
    assert_string_equal(MADE(shorten_name, "create Rectangle (main.qml:32)", 20, CHARSET_UTF8),
                        "create Rectangle:32");
}

// Names as compilers and runtimes write them, each with the word that a user would look for.
static const char *const real_names[][2] = {
    {"std::vector<int, std::allocator<int> >::push_back(int const&)", "push_back"},
    {"llvm::SelectionDAGISel::SelectAllBasicBlocks(llvm::Function const&)", "SelectAllBasicBlocks"},
    {"void std::__introsort_loop<int*, long>(int*, int*, long)", "__introsort_loop"},
    {"(anonymous namespace)::Parser::expression() const", "expression"},
    {"core::slice::sort::merge_sort::h0123456789abcdef", "merge_sort"},
    {"<alloc::vec::Vec<T,A> as core::ops::drop::Drop>::drop", "drop"},
    {"tokio::runtime::scheduler::multi_thread::worker::Context::run_task", "run_task"},
    {"encoding/json.(*encodeState).marshal", "marshal"},
    {"net/http.(*conn).serve", "serve"},
    {"github.com/lib/pq.(*conn).simpleQuery", "simpleQuery"},
    {"google.golang.org/protobuf/internal/impl.consumeMessageSliceInfo", "consumeMessageSliceInfo"},
    {"runtime.gcBgMarkWorker", "gcBgMarkWorker"},
    {"java.util.concurrent.ThreadPoolExecutor.runWorker", "runWorker"},
    {"java/util/concurrent/locks/AbstractQueuedSynchronizer.acquireSharedInterruptibly",
     "acquireSharedInterruptibly"},
    {"Symfony\\Component\\HttpKernel\\HttpKernel->handleRaw", "handleRaw"},
    {"Illuminate\\Support\\Facades\\Facade::resolveFacadeInstance", "resolveFacadeInstance"},
    {"php::preg_replace_callback", "preg_replace_callback"},
    {"django.db.models.sql.compiler.SQLCompiler.execute_sql", "execute_sql"},
    {"raw_decode (json/decoder.py:353)", "raw_decode"},
    {"jdk.internal.misc.Unsafe.allocateUninitializedArray", "allocateUninitializedArray"},
    {"java.lang.invoke.MethodHandles$Lookup.<init>", "<init>"},
};

TEST(a_function_keeps_its_own_name_wherever_there_is_room_for_that) {
    struct text text = {0};
    for (size_t i = 0; i < COUNT_OF(real_names); i++) {
        const char *name = real_names[i][0], *own = real_names[i][1];
        for (size_t width = 1; width <= strlen(name); width++) {
            const char *shown = MADE(shorten_name, name, width, CHARSET_UTF8);
            assert_true(visible_width(span_of(shown)) <= width);
            // A line number or folded brackets may take a little more.
            if (width >= strlen(own) + (strpbrk(name, "<(") ? 5 : 1))
                assert_contains(shown, own);
            struct span brief = brief_name(span_of(name), false, width, width);
            assert_non_null(span_find(brief, own));
            assert_true(brief.data == name || strchr(":.>/ ", brief.data[-1]));
        }
    }
}

TEST(nothing_shortened_is_wider_than_asked) {
    const char *name = "日本語::operator<<(a<b<c>>, \033)'(below main)";
    struct text text = {0};
    for (size_t width = 0; width < 50; width++) {
        assert_true(visible_width(span_of(MADE(shorten_name, name, width, CHARSET_UTF8))) <= width);
        assert_true(visible_width(span_of(MADE(shorten_name_apart, name, "日本語::operator<<(a<x", width,
                                               CHARSET_UTF8))) <= width);
        assert_true(visible_width(span_of(MADE(shorten_path, name, width, CHARSET_UTF8))) <= width);
    }
}

TEST(names_that_differ_inside_brackets_stay_apart) {
    const char *ints = "std::vector<int, std::allocator<int>>::push_back(int)";
    const char *longs = "std::vector<long, std::allocator<long>>::push_back(long)";
    struct text text = {0};
    assert_contains(MADE(shorten_name_apart, ints, longs, 30, CHARSET_UTF8), "<int");
    assert_contains(MADE(shorten_name_apart, longs, ints, 30, CHARSET_UTF8), "<long");
    assert_contains(
        MADE(shorten_name_apart, "operator delete(void*)", "operator delete(void*, long)", 20, CHARSET_UTF8),
        "delete(void*)");
}

TEST(numbers_have_groups_units_and_no_false_zero) {
    struct text text = {0};
    assert_string_equal(MADE(format_count, -1234567), "-1,234,567");
    assert_string_equal(MADE(format_time, 999, CHARSET_ASCII), "999 ns");
    assert_string_equal(MADE(format_time, 999600, CHARSET_ASCII), "1.00 ms");
    assert_string_equal(MADE(format_time, 1840000000, CHARSET_ASCII), "1.84 s");
    assert_string_equal(MADE(format_instant, 1369086000), "1.369086s");
    assert_string_equal(MADE(format_bytes, 1536), "1.50 KiB");
    assert_string_equal(MADE(format_percent, 1, 8, 2), "12.50%");
    assert_string_equal(MADE(format_percent, 1, 100000, 1), "<0.1%");
    assert_string_equal(MADE(format_percent, 3, 2, 0), "!150%");
}

TEST(progress_shows_the_rate_and_the_time_left) {
    struct text text = {0};
    // 100 of 400 MiB in 2 s is 50 MiB/s, so the other 300 take 6 s.
    assert_string_equal(MADE(format_progress, 100 << 20, 400 << 20, 2000000000, 44),
                        "[##      ]  25%  50.0 MiB/s  6 s left");
    assert_string_equal(MADE(format_progress, 100 << 20, 0, 2000000000, 44), "100 MiB  50.0 MiB/s");
}

TEST(a_signature_keeps_its_own_name_and_its_marks_to_the_last) {
    const char *name = "void std::basic_string<char>::_M_construct<char*>(char*) [clone .isra.0]'2 [new]";
    struct text text = {0};
    assert_string_equal(MADE(shorten_name, name, 48, CHARSET_UTF8),
                        "std::basic_string<…>::_M_construct<…>(…)'2 [new]");
    assert_string_equal(MADE(shorten_name, name, 26, CHARSET_UTF8), "_M_construct'2 [new]");
    assert_string_equal(MADE(shorten_name, "shop::generate[abi:cxx11](int)", 20, CHARSET_UTF8),
                        "shop::generate");
    assert_string_equal(MADE(shorten_name, "core::fmt::write::h0123456789abcdef", 20, CHARSET_UTF8),
                        "core::fmt::write");
    assert_string_equal(MADE(shorten_name, "total += std::max<long>(a, b);", 20, CHARSET_UTF8),
                        "total +=…:max<…>(…);");
    assert_string_equal(MADE(shorten_name, "java.lang.StringConcatHelper.newArray", 24, CHARSET_UTF8),
                        "…ngConcatHelper.newArray");
    assert_string_equal(MADE(shorten_name, "{method 'isalpha' of 'str' objects}", 20, CHARSET_UTF8),
                        "str.isalpha");
    assert_string_equal(MADE(shorten_name, "{built-in method builtins.eval}", 20, CHARSET_UTF8), "eval");
    assert_string_equal(MADE(shorten_name, "__libc_start_main@@GLIBC_2.34", 20, CHARSET_UTF8),
                        "__libc_start_main");
    assert_string_equal(MADE(shorten_name, "<cycle 2> expression, atom", 20, CHARSET_UTF8),
                        "<cycle 2> expressio…");
}

int main(void) {
    setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_class_is_found_with_brackets_in_mind),
        cmocka_unit_test(instantiations_of_a_template_share_a_generic_name),
        cmocka_unit_test(a_long_name_loses_its_innermost_brackets_first),
        cmocka_unit_test(a_name_with_a_location_loses_the_file_first),
        cmocka_unit_test(a_function_keeps_its_own_name_wherever_there_is_room_for_that),
        cmocka_unit_test(nothing_shortened_is_wider_than_asked),
        cmocka_unit_test(names_that_differ_inside_brackets_stay_apart),
        cmocka_unit_test(numbers_have_groups_units_and_no_false_zero),
        cmocka_unit_test(progress_shows_the_rate_and_the_time_left),
        cmocka_unit_test(a_signature_keeps_its_own_name_and_its_marks_to_the_last),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
