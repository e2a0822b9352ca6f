// Asks all that can be asked of a file that claims to be ELF.
#include "prowl/symbols/demangle.h"
#include "prowl/symbols/object_tables.h"
#include "prowl/symbols/unwind.h"

#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

enum { ADDRESSES = 48, STACK_WORDS = 32 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static void unwind_from(struct object *object, uint64_t offset) {
    uint64_t words[STACK_WORDS + UNWIND_REGISTERS];
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = 0x1000 + i % 4 * sizeof *words;
    for (enum unwind_machine machine = UNWIND_X86_64; machine <= UNWIND_ARM64; machine++) {
        struct unwind_cursor cursor;
        unwind_start(&cursor, machine, (UINT64_C(1) << 33) - 1, words,
                     (struct span){(char *)words, sizeof words});
        while (unwind_step(&cursor, unwind_rule_at(object, offset)) == UNWIND_STEPPED)
            continue;
    }
}

static void read_name(const char *name) {
    struct text text = {0};
    if (name)
        demangle(&text, span_of(name));
    text_free(&text);
}

static void ask_about(struct object *object, struct segment code) {
    for (uint64_t i = 0; i < ADDRESSES; i++) {
        uint64_t offset = code.offset + code.size / ADDRESSES * i,
                 address = object_address_at(object, offset);
        read_name(object_symbol_at(object, address).name);
        unwind_from(object, offset);
        object_want_scopes(object, address);
    }
    object_resolve_scopes(object);
    VEC_EACH (const struct scope, scope, &object->tables->scopes) {
        read_name(scope->function);
        read_name(scope->function_file);
        read_name(scope->file);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const struct code_paths paths;
    unsetenv("DEBUGINFOD_URLS");
    int descriptor = memfd_create("elf", 0);
    if (write(descriptor, data, size) != (ssize_t)size)
        abort();
    char path[sizeof "/proc/self/fd/2147483647"];
    snprintf(path, sizeof path, "/proc/self/fd/%d", descriptor);
    struct finder finder = {.paths = &paths};
    struct object *object = object_open(&finder, path, "", NULL);
    if (object->tables)
        ask_about(object, object->tables->binary->code.items[0]);
    object_free(object);
    close(descriptor);
    return 0;
}
