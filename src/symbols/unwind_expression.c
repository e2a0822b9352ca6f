#include "prowl/symbols/unwind_expression.h"

#include <dwarf.h>

enum { DEEPEST = 16 };

static bool combine(uint8_t code, uint64_t a, uint64_t b, uint64_t *result) {
    int order = COMPARE((int64_t)a, (int64_t)b);
    const struct {
        uint8_t code;
        uint64_t value;
    } results[] = {
        {DW_OP_plus, a + b},    {DW_OP_minus, a - b},   {DW_OP_mul, a * b},       {DW_OP_and, a & b},
        {DW_OP_or, a | b},      {DW_OP_xor, a ^ b},     {DW_OP_shl, a << b % 64}, {DW_OP_shr, a >> b % 64},
        {DW_OP_eq, order == 0}, {DW_OP_ne, order != 0}, {DW_OP_lt, order < 0},    {DW_OP_le, order <= 0},
        {DW_OP_gt, order > 0},  {DW_OP_ge, order >= 0},
    };
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        if (results[i].code == code) {
            *result = results[i].value;
            return true;
        }
    }
    return false;
}

// The value of an operation that takes nothing from the stack.
static bool operand(const struct unwind_cursor *cursor, const Dwarf_Op *operation, uint64_t frame,
                    uint64_t *value) {
    uint8_t code = operation->atom;
    if (code >= DW_OP_lit0 && code <= DW_OP_lit31) {
        *value = (uint64_t)(code - DW_OP_lit0);
    } else if (code >= DW_OP_const1u && code <= DW_OP_consts) {
        *value = operation->number;
    } else if (code == DW_OP_call_frame_cfa) {
        *value = frame;
    } else if (code >= DW_OP_breg0 && code <= DW_OP_breg31 &&
               cursor_register(cursor, (uint64_t)(code - DW_OP_breg0), value)) {
        *value += operation->number;
    } else if ((code == DW_OP_bregx || code == DW_OP_regx) &&
               cursor_register(cursor, operation->number, value)) {
        *value += code == DW_OP_bregx ? operation->number2 : 0;
    } else {
        return false;
    }
    return true;
}

static bool operate(const struct unwind_cursor *cursor, const Dwarf_Op *operation, uint64_t *stack,
                    size_t *depth) {
    uint64_t *top = &stack[*depth - 1];
    switch (operation->atom) {
    case DW_OP_deref:
        return cursor_memory(cursor, *top, top);
    case DW_OP_plus_uconst:
        *top += operation->number;
        return true;
    case DW_OP_neg:
        *top = -*top;
        return true;
    case DW_OP_dup:
        stack[(*depth)++] = *top;
        return true;
    case DW_OP_drop:
        --*depth;
        return true;
    case DW_OP_stack_value:
    case DW_OP_nop:
        return true;
    default:
        return --*depth && combine(operation->atom, top[-1], top[0], &top[-1]);
    }
}

bool unwind_evaluate(const struct unwind_cursor *cursor, const Dwarf_Op *operations, size_t count,
                     uint64_t frame, uint64_t *result) {
    uint64_t stack[DEEPEST] = {0};
    size_t depth = 0;
    for (const Dwarf_Op *operation = operations; operation < operations + count; operation++) {
        if (depth == DEEPEST)
            return false;
        if (operand(cursor, operation, frame, &stack[depth]))
            depth++;
        else if (!depth || !operate(cursor, operation, stack, &depth))
            return false;
    }
    *result = depth ? stack[depth - 1] : 0;
    return depth > 0;
}
