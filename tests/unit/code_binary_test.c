// Reading binaries, and the output of the programs that read them.
#include "prowl/code/disassembly.h"
#include "support/run.h"
#include "support/test.h"

static const char *parsed(const char *output, struct address_range range) {
    struct disassembly disassembly = {0};
    disassembly_parse(&disassembly, span_of(output), range);
    const char *result = "";
    VEC_EACH (const struct instruction, instruction, &disassembly.instructions)
        result = formatted("%s%x..%x >%x %s\n", result, (unsigned)instruction->address,
                           (unsigned)instruction->end, (unsigned)instruction->target, instruction->text);
    disassembly_free(&disassembly);
    return result;
}

static struct binary *load(const char *path) {
    struct code_paths paths = {0};
    struct finder finder = {.paths = &paths};
    struct binary *binary = binary_load(&finder, path);
    finder_free(&finder);
    return binary;
}

TEST(jumps_have_targets_and_calls_do_not) {
    assert_string_equal(parsed("app:     file format elf64-x86-64\n\n"
                               "0000000000000010 <add>:\n"
                               "  10:\tadd    $0x1,%eax\n"
                               "  13:\tjne    10 <add>\n"
                               "  15:\tcall   10 <add>\n"
                               "  1a:\tjmp    90 <other(int)>\n"
                               "  1c:\tjmp    *%rax\n"
                               "  1e:\tret\n",
                               (struct address_range){0x10, 0x1e}),
                        "10..13 >0 add    $0x1,%eax\n"
                        "13..15 >10 jne    10\n"
                        "15..1a >0 call   10 <add>\n"
                        "1a..1c >90 jmp    90 <other(int)>\n"
                        "1c..1e >0 jmp    *%rax\n");
}

TEST(arm_branches_and_llvm_addresses_are_understood) {
    assert_string_equal(parsed("  20:\tcbz\tx0, 2c <f+0xc>\n"
                               "  24:\tbl\t20 <f>\n"
                               "  28:      \tb.ne\t0x20 <f>  // b.any\n"
                               "  2c:\tbic\tx0, x0, #0x20\n"
                               "  30:\tnop\n",
                               (struct address_range){0x20, 0x30}),
                        "20..24 >2c cbz    x0, 2c\n"
                        "24..28 >0 bl     20 <f>\n"
                        "28..2c >20 b.ne   0x20\n"
                        "2c..30 >0 bic    x0, x0, #0x20\n");
}

TEST(a_big_endian_32_bit_file_maps_offsets_to_addresses) {
    char file[128] = "\177ELF\1\2";
    file[31] = 52; // e_phoff
    file[45] = 1;  // e_phnum
    // PT_LOAD; offset 0x100 at address 0x8100, twice; 0x20 bytes, twice; readable and executable.
    memcpy(file + 52,
           "\0\0\0\1"
           "\0\0\1\0"
           "\0\0\x81\0"
           "\0\0\x81\0"
           "\0\0\0\x20"
           "\0\0\0\x20"
           "\0\0\0\5",
           29);
    struct binary *binary = load(scratch_bytes("powerpc", (struct span){file, sizeof file}));
    assert_int_equal(elf_address_at(&binary->elf, 0x11f), 0x811f);
    assert_int_equal(elf_address_at(&binary->elf, 0x120), 0);
    assert_int_equal(elf_address_at(&binary->elf, 0xff), 0);
    binary_free(binary);
}

TEST(a_binary_cut_anywhere_is_refused_or_has_no_symbols_to_offer) {
    struct span whole = file_content(prowl_path());
    for (size_t length = 0; length < 2000; length += 13) {
        struct binary *binary = load(scratch_bytes("cut", (struct span){whole.data, length}));
        if (binary->path)
            assert_null(binary_function_at(binary, binary->elf.segments.items[0].address + 0x100));
        else
            assert_contains(text_string(&binary->problem), "is not an ELF");
        binary_free(binary);
    }
}

TEST(a_program_runs_only_once) {
    const char *log = scratch_file("runs", "");
    struct tools tools = {0};
    for (int i = 0; i < 2; i++)
        assert_string_equal(
            text_string(&tools_run(&tools, ARGUMENTS("tee", "-a", log), SPAN("wanted\n"))->output),
            "wanted\n");
    assert_string_equal(file_content(log).data, "wanted\n");
    tools_free(&tools);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_have_targets_and_calls_do_not),
        cmocka_unit_test(arm_branches_and_llvm_addresses_are_understood),
        cmocka_unit_test(a_big_endian_32_bit_file_maps_offsets_to_addresses),
        cmocka_unit_test(a_binary_cut_anywhere_is_refused_or_has_no_symbols_to_offer),
        cmocka_unit_test(a_program_runs_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
