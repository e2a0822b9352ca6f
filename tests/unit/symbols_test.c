// Objects, their names, lines and unwind rules, from binaries that the tests build.
#include "prowl/symbols/demangle.h"
#include "prowl/symbols/elf_file.h"
#include "prowl/symbols/unwind.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>
#include <unistd.h>

#define PROGRAM                                                                                              \
    "#include <stdio.h>\n"                                                                                   \
    "static volatile int sink;\n"                                                                            \
    "static inline __attribute__((always_inline)) void inner(void) {\n"                                      \
    "    __asm__ volatile(\".globl mark\\nmark: nop\" ::: \"memory\");\n"                                    \
    "}\n"                                                                                                    \
    "static inline __attribute__((always_inline)) void middle(void) { inner(); }\n"                          \
    "__attribute__((noinline, used)) static void host(void) {\n"                                             \
    "    sink++;\n"                                                                                          \
    "    middle();\n"                                                                                        \
    "}\n"                                                                                                    \
    "int main(void) { host(); return puts(WORD) < 0; }\n"
#define CHAIN "inner:4 middle:6 host:9 "

static struct code_paths paths;
static struct finder finder = {.paths = &paths};

// In a folder, so that no test finds another's files, with an empty home directory.
static const char *build_with(const char *compiler, const char *folder, const char *option) {
    require_program(compiler);
    require_program("objdump");
    string_vec_free(&paths.directories);
    string_vec_free(&paths.mappings);
    paths.symfs = NULL;
    setenv("HOME", scratch_path(formatted("%s/home", folder)), 1);
    unsetenv("DEBUGINFOD_URLS");
    const char *binary = scratch_path(formatted("%s/app", folder));
    output_of(RUN(compiler, "-g", "-O2", "-Wl,--build-id", formatted("-DWORD=\"%s\"", folder), option, "-o",
                  binary, scratch_file(formatted("%s/app.c", folder), PROGRAM)));
    return binary;
}

static const char *build(const char *folder) {
    return build_with("cc", folder, "-fpie");
}

static const char *id_of(const char *binary) {
    struct text id = {0};
    assert_true(file_build_id(binary, &id));
    const char *kept = formatted("%s", text_string(&id));
    text_free(&id);
    return kept;
}

// From the line "ADDRESS <NAME>:" of a disassembler.
static uint64_t label_in(const char *listing, const char *name) {
    for (struct span rest = span_of(listing); rest.length;) {
        struct span line = span_take_line(&rest);
        uint64_t address;
        if (span_take_hex(&line, &address) && span_is(line, formatted(" <%s>:", name)))
            return address;
    }
    fail_msg("there is no %s", name);
    return 0;
}

static uint64_t address_of(const char *binary, const char *name) {
    return label_in(output_of(RUN("objdump", "-d", binary)), name);
}

static const char *chain_in(struct object *object, uint64_t address) {
    object_want_scopes(object, address);
    object_resolve_scopes(object);
    struct scope_chain chain = object_scopes(object, address);
    const char *text = "";
    for (size_t i = 0; i < chain.count; i++)
        text = formatted("%s%s:%u ", text, chain.scopes[i].function, (unsigned)chain.scopes[i].line);
    return text;
}

// "SYMBOL = CHAIN" and any trouble.
static const char *look_up(const char *recorded, const char *id, uint64_t address) {
    struct object *object = object_open(&finder, recorded, id, NULL);
    const char *name = object_symbol_at(object, address).name, *chain = chain_in(object, address);
    const char *text = formatted("%s = %s%s%s", name ? name : "?", chain, text_string(&object->problem),
                                 text_string(&object->damage));
    object_free(object);
    return text;
}

static void move(const char *from, const char *name) {
    output_of(RUN("mv", from, scratch_path(name)));
}

static const char *by_id(const char *root, const char *id, const char *ending) {
    return formatted("%s/.build-id/%.2s/%s%s", root, id, id + 2, ending);
}

TEST(inline_chains_come_from_every_kind_of_debug_information) {
    static const char *const builds[][2] = {
        {"cc", "-gdwarf-4"}, {"cc", "-gdwarf-5"},     {"cc", "-flto"},       {"cc", "-gz"},
        {"cc", "-no-pie"},   {"cc", "-gsplit-dwarf"}, {"clang", "-gdwarf-5"}};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        const char *binary = build_with(builds[i][0], formatted("kind%zu", i), builds[i][1]);
        assert_string_equal(look_up(binary, "", address_of(binary, "mark")), "host = " CHAIN);
    }
}

TEST(a_binary_is_found_in_each_of_its_places) {
    const char *binary = build("places"), *id = id_of(binary);
    uint64_t mark = address_of(binary, "mark");
    const char *const places[] = {"symfs/gone/app", "given/app", "mapped/app", "beside/app",
                                  by_id("places/home/.debug", id, "/elf")};
    paths.symfs = (char *)scratch_path("symfs");
    VEC_PUSH(&paths.directories, alloc_string(scratch_path("given")));
    VEC_PUSH(&paths.mappings, alloc_string(formatted("/gone=%s", scratch_path("mapped"))));
    finder_add_home(&finder, span_of(scratch_path("beside/perf.data")));
    assert_contains(look_up("/gone/app", id, mark), "can't find the binary /gone/app");
    for (size_t i = 0; i < COUNT_OF(places); binary = scratch_path(places[i++])) {
        move(binary, places[i]);
        assert_string_equal(look_up("/gone/app", id, mark), "host = " CHAIN);
    }
    finder_free(&finder);
}

TEST(another_build_gives_nothing_and_does_not_hide_the_right_one) {
    const char *old = build("old"), *binary = build("new");
    uint64_t mark = address_of(old, "mark");
    assert_contains(look_up(binary, id_of(old), mark), formatted("? = %s was rebuilt", binary));
    VEC_PUSH(&paths.directories, alloc_string(scratch_path("old")));
    assert_string_equal(look_up(binary, id_of(old), mark), "host = " CHAIN);
}

TEST(perf_pads_short_build_ids_and_cuts_long_ones) {
    const char *binary = build_with("cc", "short", "-Wl,--build-id=0x0123456789abcdef");
    assert_contains(look_up(binary, "0123456789abcdef000000000000000000000000", address_of(binary, "mark")),
                    "host");
    assert_contains(look_up(binary, "0123456789abcdef000000000000000000000001", 0), "rebuilt");
    binary = build_with("cc", "long", "-Wl,--build-id=0x0123456789012345678901234567890123456789abcdabcd");
    assert_contains(look_up(binary, "0123456789012345678901234567890123456789", address_of(binary, "mark")),
                    "host");
}

// Returns the debug file.
static const char *split_off(const char *binary) {
    const char *debug = formatted("%s.dbg", binary);
    output_of(RUN("objcopy", "--only-keep-debug", binary, debug));
    output_of(RUN("objcopy", "--strip-all", "--add-gnu-debuglink", debug, binary));
    return debug;
}

TEST(a_debug_file_is_found_in_each_of_its_places) {
    const char *binary = build("split"), *id = id_of(binary);
    uint64_t mark = address_of(binary, "mark");
    const char *debug = split_off(binary);
    paths.symfs = (char *)scratch_path("root");
    const char *const places[] = {"split/.debug/app.dbg", by_id("root/usr/lib/debug", id, ".debug"),
                                  formatted("root/usr/lib/debug%s.dbg", binary),
                                  by_id("split/home/.debug", id, "/debug")};
    assert_string_equal(look_up(binary, id, mark), "host = " CHAIN);
    for (size_t i = 0; i < COUNT_OF(places); debug = scratch_path(places[i++])) {
        move(debug, places[i]);
        assert_string_equal(look_up(binary, id, mark), "host = " CHAIN);
    }
    assert_int_equal(unlink(debug), 0);
    move(split_off(build("stranger")), "split/app.dbg");
    assert_string_equal(look_up(binary, id, mark), "? = ");
}

TEST(without_a_build_id_the_link_s_checksum_decides) {
    const char *binary = build_with("cc", "unmarked", "-Wl,--build-id=none");
    uint64_t mark = address_of(binary, "mark");
    split_off(binary);
    assert_string_equal(look_up(binary, "", mark), "host = " CHAIN);
    move(split_off(build_with("cc", "unmarked2", "-Wl,--build-id=none")), "unmarked/app.dbg");
    assert_string_equal(look_up(binary, "", mark), "? = ");
}

TEST(what_dwz_has_moved_is_found_under_symfs_or_missed_aloud) {
    require_program("dwz");
    const char *twin = build("twin"), *binary = build("shared");
    output_of(RUN("dwz", "-m", scratch_path("dwz/gone/common"), "-M", "/gone/common", binary, twin));
    uint64_t mark = address_of(binary, "mark");
    assert_contains(look_up(binary, "", mark), "host = its debug information needs /gone/common");
    paths.symfs = (char *)scratch_path("dwz");
    assert_string_equal(look_up(binary, "", mark), "host = " CHAIN);
}

TEST(packed_symbols_name_the_functions_of_a_stripped_binary) {
    require_program("xz");
    const char *binary = build("packed"), *symbols = scratch_path("packed/symbols");
    uint64_t mark = address_of(binary, "mark");
    output_of(RUN("objcopy", "--only-keep-debug", binary, symbols));
    output_of(RUN("xz", symbols));
    output_of(
        RUN("objcopy", "--strip-all", "--add-section", formatted(".gnu_debugdata=%s.xz", symbols), binary));
    assert_string_equal(look_up(binary, "", mark), "host = ");
}

TEST(debuginfod_gives_binaries_and_debug_files) {
    require_program("debuginfod-find");
    const char *binary = build("served"), *id = id_of(binary);
    uint64_t mark = address_of(binary, "mark");
    move(split_off(binary), formatted("server/buildid/%s/debuginfo", id));
    move(binary, formatted("server/buildid/%s/executable", id));
    assert_contains(look_up(binary, id, mark), "can't find");
    setenv("DEBUGINFOD_CACHE_PATH", scratch_path("served/cache"), 1);
    setenv("DEBUGINFOD_URLS", formatted("file://%s", scratch_path("server")), 1);
    assert_string_equal(look_up(binary, id, mark), "host = " CHAIN);
}

TEST(stubs_are_named_in_each_layout) {
    static const char *const options[] = {"-Wl,-z,lazy", "-Wl,-z,now", "-no-pie",
#ifdef __x86_64__
                                          "-Wl,-z,ibtplt"
#endif
    };
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        const char *binary = build_with("cc", "stubs", options[i]);
        assert_string_equal(look_up(binary, "", address_of(binary, "puts@plt") + 4), "puts@plt = ");
    }
}

TEST(stripped_code_is_split_by_its_unwind_table) {
    const char *binary = build("stripped");
    uint64_t host = address_of(binary, "host"), mark = address_of(binary, "mark");
    struct object *whole = object_open(&finder, binary, "", NULL);
    output_of(RUN("strip", "-o", scratch_path("stripped/bare"), binary));
    struct object *bare = object_open(&finder, scratch_path("stripped/bare"), "", NULL);
    struct symbol symbol = object_symbol_at(bare, mark);
    assert_null(symbol.name);
    assert_int_equal(symbol.start, host);
    assert_int_equal(symbol.end, object_symbol_at(whole, mark).end);
    object_free(whole);
    object_free(bare);
}

TEST(a_stripped_go_program_has_the_names_lines_and_chains_of_its_dwarf) {
    require_program("go");
    const char *source =
        scratch_file("go/main.go", "package main\nvar sink int\nfunc inner(n int) { sink += n * n }\n"
                                   "func middle(n int) { inner(n + 1) }\n//go:noinline\n"
                                   "func host(n int) { middle(n) }\nfunc main() { host(3) }\n");
    const char *binary = scratch_path("go/app"), *bare = scratch_path("go/bare");
    setenv("GOCACHE", scratch_path("go/cache"), 1);
    output_of(RUN("go", "build", "-o", binary, source));
    output_of(RUN("strip", "-o", bare, binary));
    struct object *whole = object_open(&finder, binary, "", NULL),
                  *stripped = object_open(&finder, bare, "", NULL);
    struct symbol host = object_symbol_at(
        whole, label_in(output_of(RUN("objdump", "--disassemble=main.host", binary)), "main.host"));
    const char *all = "";
    for (uint64_t address = host.start; address < host.end; address++) {
        assert_string_equal(object_symbol_at(stripped, address).name, "main.host");
        assert_string_equal(chain_in(stripped, address), chain_in(whole, address));
        all = formatted("%s%s\n", all, chain_in(stripped, address));
    }
    assert_contains(all, "main.inner:3 main.middle:4 main.host:6");
    object_free(whole);
    object_free(stripped);
}

TEST(the_vdso_is_this_machine_s_only_if_the_ids_match) {
    struct text id = {0};
    if (!file_build_id("[vdso]", &id))
        skip();
    struct object *own = object_open(&finder, "[vdso]", text_string(&id), NULL),
                  *other = object_open(&finder, "[vdso]", "abcd", NULL);
    assert_int_equal(own->state, OBJECT_FOUND);
    assert_int_equal(other->state, OBJECT_MISSING);
    object_free(own);
    object_free(other);
    text_free(&id);
}

TEST(a_big_endian_32_bit_file_maps_offsets_to_addresses) {
    char file[128] = "\177ELF\1\2\1";
    file[31] = 52; // e_phoff
    file[45] = 1;  // e_phnum
    // PT_LOAD; offset 0x100 at address 0x8100, twice; 0x20 bytes, twice; readable and executable.
    static const char segment[] = "\0\0\0\1\0\0\1\0\0\0\x81\0\0\0\x81\0\0\0\0\x20\0\0\0\x20\0\0\0\5";
    memcpy(file + 52, segment, sizeof segment);
    struct object *object =
        object_open(&finder, scratch_bytes("powerpc", (struct span){file, sizeof file}), "", NULL);
    assert_int_equal(object_address_at(object, 0x11f), 0x811f);
    assert_int_equal(object_address_at(object, 0x120), 0);
    assert_int_equal(object_address_at(object, 0xff), 0);
    object_free(object);
}

TEST(a_binary_cut_anywhere_gives_no_name_and_says_why) {
    const char *binary = build("cut");
    uint64_t mark = address_of(binary, "mark");
    struct span whole = file_content(binary);
    for (size_t length = 0; length < whole.length; length += 97) {
        const char *found = look_up(scratch_bytes("cut/part", (struct span){whole.data, length}), "", mark);
        assert_contains(found, "? = ");
        assert_true(strstr(found, "is not a readable ELF") || strstr(found, "cut off or damaged"));
    }
}

static const char *demangled(const char *name) {
    struct text out = {0};
    const char *result = demangle_briefly(&out, span_of(name)) ? formatted("%s", text_string(&out)) : "plain";
    text_free(&out);
    return result;
}

TEST(cpp_and_rust_names_are_demangled_as_perf_does) {
    assert_string_equal(demangled("_ZN3sky4Body4pullERKS0_"), "sky::Body::pull");
    assert_string_equal(demangled("__ZN3sky9integrateILi5EEEvv"), "sky::integrate<5>");
    assert_string_equal(demangled("_Znwm@plt"), "operator new@plt");
    assert_string_equal(demangled("_Z3puti_[k]"), "put_[k]");
    assert_string_equal(demangled("_ZN4core3ptr13drop_in_place17h0123456789abcdefE"),
                        "core::ptr::drop_in_place");
    assert_string_equal(demangled("_ZN4core3ptr4read17h0123456789abcdefE.llvm.42"), "core::ptr::read");
    assert_string_equal(demangled("_RNvCs1234_7mycrate3foo"), "mycrate::foo");
    static const char *const plain[] = {"f", "main", "_Z", "_Zero", "_Run", "_start", ""};
    for (size_t i = 0; i < COUNT_OF(plain); i++)
        assert_string_equal(demangled(plain[i]), "plain");
}

TEST(whole_names_have_their_parameters_but_no_hash) {
    struct text out = {0};
    assert_true(demangle(&out, SPAN("_ZN3sky4Body4pullERKS0_.cold")));
    assert_true(demangle(&out, SPAN("_ZN4core3ptr4read17h0123456789abcdefE")));
    assert_string_equal(text_string(&out), "sky::Body::pull(sky::Body const&) [clone .cold]core::ptr::read");
    text_free(&out);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(inline_chains_come_from_every_kind_of_debug_information),
        cmocka_unit_test(a_binary_is_found_in_each_of_its_places),
        cmocka_unit_test(another_build_gives_nothing_and_does_not_hide_the_right_one),
        cmocka_unit_test(perf_pads_short_build_ids_and_cuts_long_ones),
        cmocka_unit_test(a_debug_file_is_found_in_each_of_its_places),
        cmocka_unit_test(without_a_build_id_the_link_s_checksum_decides),
        cmocka_unit_test(what_dwz_has_moved_is_found_under_symfs_or_missed_aloud),
        cmocka_unit_test(packed_symbols_name_the_functions_of_a_stripped_binary),
        cmocka_unit_test(debuginfod_gives_binaries_and_debug_files),
        cmocka_unit_test(stubs_are_named_in_each_layout),
        cmocka_unit_test(stripped_code_is_split_by_its_unwind_table),
        cmocka_unit_test(a_stripped_go_program_has_the_names_lines_and_chains_of_its_dwarf),
        cmocka_unit_test(the_vdso_is_this_machine_s_only_if_the_ids_match),
        cmocka_unit_test(a_big_endian_32_bit_file_maps_offsets_to_addresses),
        cmocka_unit_test(a_binary_cut_anywhere_gives_no_name_and_says_why),
        cmocka_unit_test(cpp_and_rust_names_are_demangled_as_perf_does),
        cmocka_unit_test(whole_names_have_their_parameters_but_no_hash),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
