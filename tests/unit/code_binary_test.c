// Running objdump, and reading its output.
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

TEST(a_program_runs_only_once) {
    const char *log = scratch_file("runs", "");
    struct tools tools = {0};
    for (int i = 0; i < 2; i++)
        assert_string_equal(
            text_string(&tools_ask(&tools, ARGUMENTS("sh", "-c", "echo ran | tee -a \"$0\"", log))->output),
            "ran\n");
    assert_string_equal(file_content(log).data, "ran\n");
    tools_free(&tools);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jumps_have_targets_and_calls_do_not),
        cmocka_unit_test(arm_branches_and_llvm_addresses_are_understood),
        cmocka_unit_test(a_program_runs_only_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
