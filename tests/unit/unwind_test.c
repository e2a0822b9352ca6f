// Unwinding made-up stacks by the tables that an assembler writes, for both machines.
#include "prowl/symbols/elf_file.h"
#include "prowl/symbols/unwind.h"
#include "support/run.h"
#include "support/test.h"

#include <inttypes.h>

enum { TEXT = 0x100000, STACK = 0x7000 };

// Each function is 0x10 bytes long, and its rules hold from its second instruction on.
#define FUNCTION(rules) ".balign 16\n.cfi_startproc\nnop\n" rules "\nnop\nnop\n.cfi_endproc\n"

// clang-format off
static const char *const x86_64 =
    FUNCTION("")                                                // 0: a leaf
    FUNCTION(".cfi_def_cfa %rbp, 16\n.cfi_offset %rbp, -16")    // 1: with a frame pointer
    FUNCTION(".cfi_undefined %rip")                             // 2: the outermost
    FUNCTION(".cfi_signal_frame\n"                              // 3: a signal's frame
             ".cfi_escape 0x0f, 3, 0x77, 8, 0x06\n"             //    its address is at sp + 8,
             ".cfi_escape 0x10, 16, 2, 0x77, 0")                //    and the interrupted pc at sp
    FUNCTION(".cfi_def_cfa_offset 0\n.cfi_same_value %rip")     // 4: one that leads to itself
    FUNCTION(".cfi_def_cfa %rbx, 8")                            // 5: by a register that callees preserve
    ".balign 16\nnop\nnop\n";                                   // 6: without rules

static const char *const arm64 =
    FUNCTION("")                                                // 0: a leaf, which returns by x30
    FUNCTION(".cfi_negate_ra_state\n.cfi_def_cfa_offset 16\n"   // 1: saves x30, signed
             ".cfi_offset 29, -16\n.cfi_offset 30, -8")
    FUNCTION(".cfi_undefined 30")                               // 2: the outermost
    ".balign 16\nbl elsewhere\n";                               // 3: calls a stub
// clang-format on

static struct object *assemble(const char *prefix, const char *code) {
    static const struct code_paths paths;
    static struct finder finder = {.paths = &paths};
    const char *assembler = formatted("%s-linux-gnu-as", prefix), *part = scratch_path("part.o"),
               *library = scratch_path(prefix);
    require_program(assembler);
    output_of(RUN(assembler, "-o", part, scratch_file("part.s", code)));
    output_of(RUN(formatted("%s-linux-gnu-ld", prefix), "-shared", "--eh-frame-hdr", "-Ttext=0x100000", "-o",
                  library, part));
    return object_open(&finder, library, "", NULL);
}

static const struct unwind_rule *rule_for(struct object *object, uint64_t address) {
    struct elf_file *file = elf_file_open(object->path);
    uint64_t offset = elf_file_section(file, ".text").header.sh_offset + address - TEXT;
    elf_file_close(file);
    return unwind_rule_at(object, offset);
}

// The offset of each pc, with "!" where it is no return address, and the outcome.
static const char *walk(struct object *object, struct unwind_cursor *cursor) {
    static const char *const outcomes[] = {"", "whole", "cut", "lost"};
    const char *text = "";
    enum unwind_outcome outcome;
    do {
        text = formatted("%s%" PRIx64 "%s ", text, cursor->pc - TEXT, cursor->returns ? "" : "!");
        outcome = unwind_step(cursor, rule_for(object, cursor->pc - cursor->returns));
    } while (outcome == UNWIND_STEPPED);
    object_free(object);
    return formatted("%s%s", text, outcomes[outcome]);
}

#define WORDS(...)                                                                                           \
    ((struct span){(const char *)(const uint64_t[]){__VA_ARGS__}, sizeof((uint64_t[]){__VA_ARGS__})})

// `pointer` is in both rbx and rbp.
static const char *walk_x86_64(uint64_t pc, uint64_t pointer, struct span stack) {
    const uint64_t registers[] = {pointer, pointer, STACK, TEXT + pc};
    struct unwind_cursor cursor;
    assert_true(unwind_start(&cursor, UNWIND_X86_64, 1 << 1 | 7 << 6, registers, stack));
    return walk(assemble("x86_64", x86_64), &cursor);
}

TEST(a_stack_is_whole_at_its_outermost_frame_and_cut_where_the_copy_ends) {
    assert_string_equal(walk_x86_64(1, STACK + 16, WORDS(TEXT + 0x13, 0, 0, TEXT + 0x23)), "1! 13 23 whole");
    assert_string_equal(walk_x86_64(1, STACK + 16, WORDS(TEXT + 0x13, 0, 0)), "1! 13 cut");
    assert_string_equal(walk_x86_64(1, STACK + 16, WORDS(TEXT + 0x53, 0, TEXT + 0x23)), "1! 53 23 whole");
}

TEST(a_signal_s_frame_is_left_by_expressions_for_an_exact_address) {
    assert_string_equal(walk_x86_64(1, 0, WORDS(TEXT + 0x33, TEXT + 0x10, STACK + 32, 0, TEXT + 0x23)),
                        "1! 33 10! 23 whole");
}

TEST(code_without_rules_is_left_by_its_frame_pointer) {
    assert_string_equal(walk_x86_64(0x61, STACK + 8, WORDS(0, 0, TEXT + 0x23)), "61! 23 whole");
    assert_string_equal(walk_x86_64(0x61, STACK + 8, WORDS(0, 0, TEXT + 0x63)), "61! 63 whole");
    assert_string_equal(walk_x86_64(0x61, 42, WORDS(0, 0, TEXT + 0x23)), "61! lost");
}

TEST(rules_that_go_round_in_a_circle_end) {
    assert_string_equal(walk_x86_64(0x42, 0, WORDS(0)), "42! 42 lost");
    assert_string_equal(walk_x86_64(0x61, STACK, WORDS(STACK, TEXT + 0x62)), "61! 62 lost");
}

TEST(arm64_leaves_return_by_the_link_register_and_signatures_are_stripped) {
    const uint64_t registers[] = {TEXT + 0x1c, STACK, TEXT + 4};
    struct unwind_cursor cursor;
    struct span stack = WORDS(0, UINT64_C(0x002b) << 48 | (TEXT + 0x2c));
    assert_true(unwind_start(&cursor, UNWIND_ARM64, UINT64_C(7) << 30, registers, stack));
    assert_string_equal(walk(assemble("aarch64", arm64), &cursor), "4! 1c 2c whole");
    assert_false(unwind_start(&cursor, UNWIND_ARM64, UINT64_C(3) << 30, registers, stack));
}

TEST(arm64_stubs_are_named) {
    struct object *object = assemble("aarch64", arm64);
    struct elf_file *file = elf_file_open(object->path);
    GElf_Shdr stubs = elf_file_section(file, ".plt").header;
    assert_string_equal(object_symbol_at(object, stubs.sh_addr + stubs.sh_size - 4).name, "elsewhere@plt");
    elf_file_close(file);
    object_free(object);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stack_is_whole_at_its_outermost_frame_and_cut_where_the_copy_ends),
        cmocka_unit_test(a_signal_s_frame_is_left_by_expressions_for_an_exact_address),
        cmocka_unit_test(code_without_rules_is_left_by_its_frame_pointer),
        cmocka_unit_test(rules_that_go_round_in_a_circle_end),
        cmocka_unit_test(arm64_leaves_return_by_the_link_register_and_signatures_are_stripped),
        cmocka_unit_test(arm64_stubs_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
