#include "prowl/code/disassembly.h"

#include "prowl/base/process.h"
#include "prowl/symbols/regular_file.h"

#include <inttypes.h>

enum {
    LONGEST_INSTRUCTION = 16,
    WIDEST_GAP = 4096, // between addresses of one range, where the function's bounds are unknown
    WIDEST_RANGE = 1 << 16,
    LARGEST_FUNCTION = 1 << 18,
    MNEMONIC_WIDTH = 6,
};

static bool is_jump(struct span mnemonic) {
    static const char *const starts[] = {"j", "b", "cb", "tb", "loop"}, *const calls[] = {"bl", "blx", "jal"};
    bool jumps = false;
    for (size_t i = 0; i < COUNT_OF(starts); i++)
        jumps |= span_starts_with(mnemonic, starts[i]);
    for (size_t i = 0; i < COUNT_OF(calls); i++)
        jumps &= !span_is(mnemonic, calls[i]);
    return jumps;
}

static struct span before(struct span text, const char *mark) {
    const char *found = span_find(text, mark);
    return span_trim_end(found ? span_between(text.data, found) : text);
}

// The last operand, if it is a bare address.
static uint64_t target_of(struct span operands) {
    const char *start = span_end(operands);
    while (start > operands.data && !is_blank(start[-1]) && start[-1] != ',')
        start--;
    struct span last = span_between(start, span_end(operands));
    span_skip(&last, "0x");
    uint64_t target;
    return span_take_hex(&last, &target) && !last.length ? target : 0;
}

static void add_instruction(struct disassembly *out, uint64_t address, struct span rest,
                            struct address_range range, struct text *text) {
    struct span mnemonic = span_take_word(&rest);
    uint64_t target = is_jump(mnemonic) ? target_of(before(rest, " <")) : 0;
    // The symbol of a nearby target only repeats the function's name or, if that was stripped, misleads.
    if (target >= range.start && target < range.end)
        rest = before(rest, " <");
    text_clear(text);
    text_addf(text, "%-*.*s", rest.length ? MNEMONIC_WIDTH : 0, SPAN_QUOTE(mnemonic));
    for (struct span word; (word = span_take_word(&rest)).length;) {
        text_add_char(text, ' ');
        text_add_span(text, word);
    }
    VEC_PUSH(&out->instructions, (struct instruction){address, address + LONGEST_INSTRUCTION, target,
                                                      arena_copy(&out->texts, text_span(text))});
}

void disassembly_parse(struct disassembly *out, struct span output, struct address_range range) {
    struct text text = {0};
    while (output.length) {
        struct span line = span_trim(span_take_line(&output));
        uint64_t address;
        if (!span_take_hex(&line, &address) || !span_skip(&line, ":") || !line.length ||
            address < range.start)
            continue;
        struct instruction *last = out->instructions.count ? VEC_LAST(&out->instructions) : NULL;
        if (last && address <= last->address)
            continue;
        if (last)
            last->end = MIN(last->end, address);
        if (address >= range.end)
            break;
        add_instruction(out, address, line, range, &text);
    }
    text_free(&text);
}

struct address_range listable_function_at(struct object *binary, uint64_t address) {
    struct symbol symbol = object_symbol_at(binary, address);
    return symbol.end - symbol.start <= LARGEST_FUNCTION ? (struct address_range){symbol.start, symbol.end}
                                                         : (struct address_range){0};
}

// The range that holds the address at `*next` and those close after it, which it steps over.
static struct address_range take_range(struct object *binary, const address_vec *addresses, size_t *next) {
    uint64_t first = addresses->items[(*next)++];
    struct address_range function = listable_function_at(binary, first);
    struct address_range range = function.end ? function : (struct address_range){first, first + 1};
    for (; *next < addresses->count; ++*next) {
        uint64_t address = addresses->items[*next];
        if (address >= range.end &&
            (function.end || address - range.end > WIDEST_GAP || address - range.start > WIDEST_RANGE))
            break;
        range.end = MAX(range.end, address + 1);
    }
    return range;
}

// The program's own path may hold blanks, so it is the longest run of words that names a file.
static string_vec split_command(const char *objdump) {
    struct span rest = span_trim(span_of(objdump ? objdump : "")), program = rest;
    string_vec words = {0};
    while (!words.count && program.length && program.data[0] != '-') {
        char *path = span_copy(span_trim_end(program));
        span_take_last_word(&program);
        if (!program.length || is_regular_file(path)) {
            VEC_PUSH(&words, path);
            rest = span_from(rest, strlen(path));
        } else {
            free(path);
        }
    }
    if (!words.count)
        VEC_PUSH(&words, alloc_string("objdump"));
    for (struct span word; (word = span_take_word(&rest)).length;)
        VEC_PUSH(&words, span_copy(word));
    return words;
}

static bool add_range(struct disassembly *out, const struct object *binary, struct tools *tools,
                      const string_vec *command, struct address_range range) {
    struct text start = {0}, stop = {0}, path = {0};
    text_addf(&start, "--start-address=0x%" PRIx64, range.start);
    // A little more, so that the last instruction is whole and its end is known.
    text_addf(&stop, "--stop-address=0x%" PRIx64, range.end + LONGEST_INSTRUCTION);
    process_add_path(&path, binary->path);
    const char *const own[] = {"-d",       "-C",      "-z",      "--no-show-raw-insn",
                               start.data, stop.data, path.data, NULL};
    VEC(const char *) arguments = {0};
    VEC_APPEND(&arguments, command->items, command->count);
    VEC_APPEND(&arguments, own, COUNT_OF(own));
    const struct tool_answer *answer = tools_ask(tools, arguments.items);
    if (answer && answer->error.length)
        text_fail(&out->problem, "%s; name one for this architecture with --objdump",
                  text_string(&answer->error));
    else if (answer)
        disassembly_parse(out, text_span(&answer->output), range);
    VEC_FREE(&arguments);
    text_free(&start);
    text_free(&stop);
    text_free(&path);
    return answer && !answer->error.length;
}

void disassemble(struct disassembly *out, struct object *binary, struct tools *tools, const char *objdump,
                 const address_vec *addresses) {
    if (!binary->path) {
        text_fail(&out->problem, "%s is in no file that objdump could read", binary->recorded);
        return;
    }
    string_vec command = split_command(objdump);
    size_t next = 0;
    for (int count = 0; next < addresses->count && count < DISASSEMBLY_PIECES; count++)
        if (!add_range(out, binary, tools, &command, take_range(binary, addresses, &next)))
            break;
    string_vec_free(&command);
}

static int locate(const void *key, const void *item) {
    uint64_t address = *(const uint64_t *)key;
    const struct instruction *instruction = item;
    return address < instruction->address ? -1 : address >= instruction->end;
}

const struct instruction *disassembly_find(const struct disassembly *disassembly, uint64_t address) {
    if (!disassembly->instructions.count)
        return NULL;
    return bsearch(&address, disassembly->instructions.items, disassembly->instructions.count,
                   sizeof(struct instruction), locate);
}

void disassembly_free(struct disassembly *disassembly) {
    VEC_FREE(&disassembly->instructions);
    arena_free(&disassembly->texts);
    text_free(&disassembly->problem);
}
