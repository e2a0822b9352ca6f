#include "prowl/symbols/unwind.h"

#include "prowl/symbols/object_tables.h"
#include "prowl/symbols/unwind_expression.h"

#include <dwarf.h>

enum { X86_64_PC = 16, PERF_X86_PC = 8, PERF_X86_R8 = 16, PERF_ARM64_PC = 32, ARM64_ADDRESS_BITS = 48 };

// Registers by DWARF number.
static const struct machine {
    uint16_t in_elf;
    unsigned count, stack_pointer, frame_pointer;
} machines[] = {
    [UNWIND_X86_64] = {EM_X86_64, 17, 7, 6},
    [UNWIND_ARM64] = {EM_AARCH64, 32, 31, 29},
};

// How to compute one value. Nearly all are an offset from the frame's address, or for that from a register.
struct recipe {
    uint8_t target, base;
    bool in_memory;
    uint16_t first, count; // of the rule's operations; none for a plain offset
    uint64_t offset;
};

struct unwind_rule {
    enum unwind_machine machine;
    unsigned return_address;
    bool is_outermost, is_signal;
    struct recipe frame;
    const Dwarf_Op *operations; // after the recipes
    size_t count;
    struct recipe registers[]; // of those that the function has changed
};

static unsigned dwarf_number(enum unwind_machine machine, unsigned in_perf) {
    static const uint8_t x86[] = {0, 3, 2, 1, 4, 5, 6, 7, X86_64_PC};
    if (machine == UNWIND_ARM64)
        return in_perf;
    if (in_perf < COUNT_OF(x86))
        return x86[in_perf];
    return in_perf >= PERF_X86_R8 && in_perf < PERF_X86_R8 + 8 ? in_perf - 8 : UNWIND_REGISTERS;
}

bool unwind_start(struct unwind_cursor *cursor, enum unwind_machine machine, uint64_t mask,
                  const void *values, struct span stack) {
    *cursor = (struct unwind_cursor){.machine = machine, .stack = stack};
    unsigned pc = machine == UNWIND_ARM64 ? PERF_ARM64_PC : PERF_X86_PC;
    const char *next = values;
    for (uint64_t left = mask; left; left &= left - 1, next += sizeof(uint64_t)) {
        unsigned in_perf = (unsigned)__builtin_ctzll(left), number = dwarf_number(machine, in_perf);
        if (in_perf == pc)
            memcpy(&cursor->pc, next, sizeof(uint64_t));
        if (number < UNWIND_REGISTERS) {
            memcpy(&cursor->registers[number], next, sizeof(uint64_t));
            cursor->known |= UINT32_C(1) << number;
        }
    }
    return mask >> pc & 1 && cursor_register(cursor, machines[machine].stack_pointer, &cursor->stack_start);
}

typedef VEC(Dwarf_Op) operation_vec;

static struct recipe compile(const Dwarf_Op *operations, size_t count, operation_vec *kept) {
    uint8_t last = operations[count - 1].atom;
    struct recipe recipe = {.in_memory = last != DW_OP_stack_value && last != DW_OP_regx};
    count -= last == DW_OP_stack_value;
    if (operations->atom == DW_OP_call_frame_cfa &&
        (count == 1 || (count == 2 && operations[1].atom == DW_OP_plus_uconst))) {
        recipe.offset = count == 2 ? operations[1].number : 0;
        return recipe;
    }
    recipe.first = (uint16_t)kept->count;
    recipe.count = (uint16_t)CLAMP(count, 1, UINT8_MAX);
    VEC_APPEND(kept, operations, recipe.count);
    return recipe;
}

static struct unwind_rule *compile_rule(Dwarf_Frame *frame, enum unwind_machine machine) {
    struct unwind_rule head = {.machine = machine};
    int return_address = dwarf_frame_info(frame, NULL, NULL, &head.is_signal);
    Dwarf_Op *operations, room[3];
    size_t count;
    if (return_address < 0 || dwarf_frame_cfa(frame, &operations, &count) != 0 || !count)
        return NULL;
    head.return_address = (unsigned)return_address;
    operation_vec kept = {0};
    if (count == 1 && operations->atom == DW_OP_bregx)
        head.frame = (struct recipe){.base = (uint8_t)operations->number, .offset = operations->number2};
    else
        head.frame = compile(operations, count, &kept);

    struct recipe registers[UNWIND_REGISTERS];
    for (unsigned number = 0; number < machines[machine].count; number++) {
        if (dwarf_frame_register(frame, (int)number, room, &operations, &count) != 0)
            continue;
        // libdw calls some registers undefined that calls do preserve, so only the return address is
        // believed.
        head.is_outermost |= !count && operations && number == head.return_address;
        if (count) {
            registers[head.count] = compile(operations, count, &kept);
            registers[head.count++].target = (uint8_t)number;
        }
    }
    size_t recipes_size = head.count * sizeof *registers, operations_size = kept.count * sizeof *kept.items;
    struct unwind_rule *rule = alloc_zeroed(1, sizeof head + recipes_size + operations_size);
    *rule = head;
    memcpy(rule->registers, registers, recipes_size);
    if (kept.count)
        rule->operations = memcpy(rule->registers + head.count, kept.items, operations_size);
    VEC_FREE(&kept);
    return rule;
}

static struct unwind_rule *find_rule(struct object *object, uint64_t address) {
    struct object_tables *tables = object->tables;
    unsigned in_elf = tables->binary->header.e_machine;
    enum unwind_machine machine = in_elf == EM_AARCH64 ? UNWIND_ARM64 : UNWIND_X86_64;
    if (!address || in_elf != machines[machine].in_elf)
        return NULL;
    if (!tables->unwind_table)
        tables->unwind_table = dwarf_getcfi_elf(tables->binary->elf);
    Dwarf_Frame *frame;
    if (dwarf_cfi_addrframe(tables->unwind_table, address, &frame) != 0) {
        Dwarf_CFI *debug_table = dwarf_getcfi(object_dwarf(object));
        if (dwarf_cfi_addrframe(debug_table, address - tables->debug_shift, &frame) != 0)
            return NULL;
    }
    struct unwind_rule *rule = compile_rule(frame, machine);
    free(frame);
    return rule;
}

const struct unwind_rule *unwind_rule_at(struct object *object, uint64_t offset) {
    struct object_tables *tables = object->tables;
    if (!tables)
        return NULL;
    uint32_t id = id_map_intern(&tables->unwound, offset);
    if (id == tables->rules.count)
        VEC_PUSH(&tables->rules, find_rule(object, object_address_at(object, offset)));
    return tables->rules.items[id];
}

static void set_register(struct unwind_cursor *cursor, unsigned number, uint64_t value) {
    cursor->registers[number] = value;
    cursor->known |= UINT32_C(1) << number;
}

static bool is_past_the_copy(const struct unwind_cursor *cursor, uint64_t address) {
    return address > cursor->stack_start && address - cursor->stack_start > cursor->stack.length;
}

// A caller's frame lies higher up, so walks end. Only an interrupted function may have no frame at all.
static enum unwind_outcome arrive(struct unwind_cursor *cursor, uint64_t pc, uint64_t old_stack,
                                  bool returns) {
    uint64_t stack = cursor->registers[machines[cursor->machine].stack_pointer];
    if (!pc)
        return UNWIND_OUTERMOST;
    if (stack < old_stack || (stack == old_stack && (cursor->returns || !returns)))
        return UNWIND_LOST;
    // arm64 signs return addresses in their upper bits.
    cursor->pc = cursor->machine == UNWIND_ARM64 ? pc & ((UINT64_C(1) << ARM64_ADDRESS_BITS) - 1) : pc;
    cursor->returns = returns;
    if (cursor->machine == UNWIND_X86_64)
        set_register(cursor, X86_64_PC, pc);
    return UNWIND_STEPPED;
}

static enum unwind_outcome follow_frame_pointer(struct unwind_cursor *cursor, uint64_t stack) {
    enum { WORD = 8, LARGEST_FRAME = 1 << 20 };
    const struct machine *machine = &machines[cursor->machine];
    uint64_t frame, outer, pc;
    if (!cursor_register(cursor, machine->frame_pointer, &frame))
        return UNWIND_LOST;
    if (!frame && cursor->returns) // how a chain of them ends, as a goroutine's does
        return UNWIND_OUTERMOST;
    if (frame - stack > LARGEST_FRAME || frame % WORD)
        return UNWIND_LOST;
    if (!cursor_memory(cursor, frame, &outer) || !cursor_memory(cursor, frame + WORD, &pc))
        return UNWIND_OUT_OF_STACK;
    set_register(cursor, machine->frame_pointer, outer);
    set_register(cursor, machine->stack_pointer, frame + WORD + WORD);
    return pc ? arrive(cursor, pc, stack, true) : UNWIND_LOST;
}

static bool follow(const struct unwind_cursor *cursor, const struct unwind_rule *rule,
                   const struct recipe *recipe, uint64_t frame, uint64_t *value) {
    *value = frame + recipe->offset;
    if (recipe->count &&
        !unwind_evaluate(cursor, rule->operations + recipe->first, recipe->count, frame, value))
        return false;
    if (!recipe->in_memory)
        return true;
    // In an epilogue, the rule may still name the slot from which a register has been restored.
    if (*value < cursor->stack_start)
        return cursor_register(cursor, recipe->target, value);
    return cursor_memory(cursor, *value, value);
}

static bool find_frame(const struct unwind_cursor *cursor, const struct unwind_rule *rule, uint64_t *frame) {
    if (rule->frame.count)
        return unwind_evaluate(cursor, rule->operations + rule->frame.first, rule->frame.count, 0, frame);
    if (!cursor_register(cursor, rule->frame.base, frame))
        return false;
    *frame += rule->frame.offset;
    return true;
}

enum unwind_outcome unwind_step(struct unwind_cursor *cursor, const struct unwind_rule *rule) {
    unsigned stack_pointer = machines[cursor->machine].stack_pointer;
    uint64_t stack, frame, pc;
    if (rule && rule->is_outermost)
        return UNWIND_OUTERMOST;
    if (!cursor_register(cursor, stack_pointer, &stack) || is_past_the_copy(cursor, stack))
        return UNWIND_OUT_OF_STACK;
    if (!rule || rule->machine != cursor->machine)
        return follow_frame_pointer(cursor, stack);
    // It fails when what it needs was saved beyond the copy.
    if (!find_frame(cursor, rule, &frame))
        return UNWIND_OUT_OF_STACK;
    uint64_t values[UNWIND_REGISTERS];
    uint32_t found = 0;
    for (size_t i = 0; i < rule->count; i++)
        found |= (uint32_t)follow(cursor, rule, &rule->registers[i], frame, &values[i]) << i;
    set_register(cursor, stack_pointer, frame);
    for (size_t i = 0; i < rule->count; i++) {
        cursor->known &= ~(UINT32_C(1) << rule->registers[i].target);
        if (found >> i & 1)
            set_register(cursor, rule->registers[i].target, values[i]);
    }
    if (!cursor_register(cursor, rule->return_address, &pc))
        return UNWIND_OUT_OF_STACK;
    return arrive(cursor, pc, stack, !rule->is_signal);
}
