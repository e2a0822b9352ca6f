#include "prowl/symbols/go_table.h"

#include "prowl/base/sort.h"

// Where things are in each version of the runtime's pcHeader, _func, inlinedCall and moduledata.
static const struct layout {
    uint32_t magic;
    bool relative;     // addresses are 32-bit offsets from the start of the text
    size_t fixed_size; // of a function's record, after its address
    size_t call_size, call_name, call_parent;
    size_t data_word; // of the module: the address that function data is relative to
} layouts[] = {
    {0xfffffffa, false, 36, 0, 0, 0, 0},    // 1.16
    {0xfffffff0, true, 36, 20, 12, 16, 38}, // 1.18
    {0xfffffff1, true, 40, 16, 4, 8, 40},   // 1.20
};

// Offsets in a function's record, after its address.
enum { AT_NAME = 0, AT_FILES = 16, AT_LINES = 20, AT_TABLE_COUNT = 24, AT_UNIT = 28 };
enum { INLINE_INDEX_TABLE = 2, INLINE_TREE_DATA = 3, MODULE_TEXT_WORD = 22 };

// A value that holds up to an offset in the function.
struct step {
    int64_t end;
    uint32_t value;
};

typedef VEC(struct step) step_vec;

struct go_table {
    const struct elf_file *binary;
    const struct layout *layout;
    size_t word, entry_size, quantum, count;
    uint64_t text, data;
    struct span names, units, files, steps, functions;

    struct symbol named; // last

    // The function whose scopes were last asked for.
    struct symbol symbol;
    struct span record, inline_tree;
    step_vec file_steps, line_steps, inline_steps;
};

static struct span from(struct span bytes, uint64_t offset) {
    return span_from(bytes, MIN(offset, bytes.length));
}

// 0 past the end.
static uint64_t number_at(struct span bytes, uint64_t offset, size_t size) {
    uint32_t narrow = 0;
    uint64_t wide = 0;
    bytes = from(bytes, offset);
    if (bytes.length >= size && size == sizeof wide)
        memcpy(&wide, bytes.data, sizeof wide);
    else if (bytes.length >= size)
        memcpy(&narrow, bytes.data, sizeof narrow);
    return wide | narrow;
}

static const char *string_at(struct span strings, uint64_t offset) {
    struct span rest = from(strings, offset);
    bool starts_here = rest.length && rest.data[0] && (!offset || !rest.data[-1]);
    return starts_here && memchr(rest.data, 0, rest.length) ? rest.data : NULL;
}

static const struct layout *layout_of(struct span header) {
    if (header.length < 8 || header.data[4] || header.data[5] || (header.data[7] != 4 && header.data[7] != 8))
        return NULL;
    for (size_t i = 0; i < COUNT_OF(layouts); i++)
        if (number_at(header, 0, 4) == layouts[i].magic)
            return &layouts[i];
    return NULL;
}

// The system's linker leaves the table of a position-independent program without a section of its own.
static uint64_t find_header(const struct elf_file *binary) {
    static const char *const names[] = {".gopclntab", ".data.rel.ro.gopclntab", ".data.rel.ro"};
    for (size_t i = 0; i < COUNT_OF(names) && elf_file_section(binary, ".noptrdata").handle; i++) {
        struct section section = elf_file_section(binary, names[i]);
        struct span bytes = section_bytes(section);
        for (size_t at = 0; at < bytes.length; at += 4)
            if (layout_of(span_from(bytes, at)))
                return section.header.sh_addr + at;
    }
    return 0;
}

// The runtime's description of the module begins with the addresses of the table and of its names.
static void read_module(struct go_table *table, uint64_t header, uint64_t names) {
    static const char *const homes[] = {".go.module", ".noptrdata"};
    size_t word = table->word;
    for (size_t i = 0; i < COUNT_OF(homes); i++) {
        struct span bytes = section_bytes(elf_file_section(table->binary, homes[i]));
        for (size_t at = 0; at < bytes.length; at += word) {
            if (number_at(bytes, at, word) == header && number_at(bytes, at + word, word) == names) {
                table->text = number_at(bytes, at + MODULE_TEXT_WORD * word, word);
                table->data = number_at(bytes, at + table->layout->data_word * word, word);
                return;
            }
        }
    }
}

struct go_table *go_table_open(const struct elf_file *binary) {
    uint64_t address = find_header(binary);
    struct span bytes = address ? elf_file_bytes_at(binary, address) : SPAN("");
    const struct layout *layout = layout_of(bytes);
    if (!layout)
        return NULL;
    struct go_table *table = NEW(struct go_table);
    size_t word = (size_t)bytes.data[7], offsets = 8 + (layout->relative ? 3 : 2) * word;
    *table = (struct go_table){binary, layout, word, layout->relative ? 4 : word,
                               .quantum = (uint8_t)bytes.data[6]};
    struct span *const parts[] = {&table->names, &table->units, &table->files, &table->steps,
                                  &table->functions};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        *parts[i] = from(bytes, number_at(bytes, offsets + i * word, word));
    table->count = MIN(number_at(bytes, 8, word), table->functions.length / (2 * table->entry_size));
    if (layout->relative) {
        table->text = number_at(bytes, 8 + 2 * word, word);
        read_module(table, address, address + number_at(bytes, offsets, word));
    }
    return table;
}

void go_table_free(struct go_table *table) {
    if (!table)
        return;
    VEC_FREE(&table->file_steps);
    VEC_FREE(&table->line_steps);
    VEC_FREE(&table->inline_steps);
    free(table);
}

static uint64_t start_of(const struct go_table *table, size_t index) {
    return table->text + number_at(table->functions, 2 * index * table->entry_size, table->entry_size);
}

// The list ends with the address after the last function.
static struct symbol find_function(const struct go_table *table, uint64_t address, struct span *record) {
    size_t low = 0, high = table->count;
    if (!high || address < start_of(table, low) || address >= start_of(table, high))
        return (struct symbol){0};
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        *(start_of(table, middle) <= address ? &low : &high) = middle;
    }
    uint64_t offset = number_at(table->functions, (2 * low + 1) * table->entry_size, table->entry_size);
    *record = from(from(table->functions, offset), table->entry_size);
    const char *name = string_at(table->names, number_at(*record, AT_NAME, 4));
    return name ? (struct symbol){start_of(table, low), start_of(table, high), name} : (struct symbol){0};
}

struct symbol go_table_symbol(struct go_table *table, uint64_t address) {
    struct span record;
    if (address < table->named.start || address >= table->named.end)
        table->named = find_function(table, address, &record);
    return table->named;
}

static uint32_t take_varint(struct span *rest) {
    uint32_t value = 0;
    for (unsigned shift = 0; rest->length && shift < 32; shift += 7) {
        uint8_t byte = (uint8_t)rest->data[0];
        *rest = span_from(*rest, 1);
        value |= (uint32_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            break;
    }
    return value;
}

// Pairs of a signed change of the value, which starts at -1, and a number of instructions.
static void decode_steps(const struct go_table *table, uint64_t offset, step_vec *steps) {
    steps->count = 0;
    struct step step = {0, UINT32_MAX};
    uint64_t size = MIN(table->symbol.end - table->symbol.start, UINT32_MAX);
    for (struct span rest = from(table->steps, offset); offset && rest.length && (uint64_t)step.end < size;) {
        uint32_t change = take_varint(&rest);
        if (!change && steps->count)
            break;
        step.value += change & 1 ? ~(change >> 1) : change >> 1;
        step.end += (int64_t)((uint64_t)take_varint(&rest) * table->quantum);
        VEC_PUSH(steps, step);
    }
}

// UINT32_MAX if there is none.
static uint32_t value_at(const step_vec *steps, uint32_t offset) {
    size_t index = VEC_FIRST_FROM(steps, 0, struct step, end, (int64_t)offset + 1);
    return index < steps->count ? steps->items[index].value : UINT32_MAX;
}

static void enter_function(struct go_table *table, uint64_t address) {
    table->record = table->inline_tree = SPAN("");
    table->symbol = find_function(table, address, &table->record);
    struct span record = table->record;
    decode_steps(table, number_at(record, AT_FILES, 4), &table->file_steps);
    decode_steps(table, number_at(record, AT_LINES, 4), &table->line_steps);
    table->inline_steps.count = 0;
    size_t fixed = table->layout->fixed_size;
    uint64_t tables = number_at(record, AT_TABLE_COUNT, 4);
    if (!table->data || record.length < fixed || tables <= INLINE_INDEX_TABLE ||
        (uint8_t)record.data[fixed - 1] <= INLINE_TREE_DATA)
        return;
    decode_steps(table, number_at(record, fixed + sizeof(uint32_t) * INLINE_INDEX_TABLE, 4),
                 &table->inline_steps);
    uint64_t tree = number_at(record, fixed + 4 * (tables + INLINE_TREE_DATA), 4);
    table->inline_tree = elf_file_bytes_at(table->binary, table->data + tree);
}

static const char *file_at(const struct go_table *table, uint32_t offset) {
    uint64_t index = 4 * (number_at(table->record, AT_UNIT, 4) + value_at(&table->file_steps, offset));
    return index < table->units.length ? string_at(table->files, number_at(table->units, index, 4)) : NULL;
}

// An inlined call gives the offset of an instruction that has the place of the call.
void go_table_scopes(struct go_table *table, struct scope_query *query, scope_vec *out) {
    if (query->address < table->symbol.start || query->address >= table->symbol.end)
        enter_function(table, query->address);
    const struct layout *layout = table->layout;
    query->first = (uint32_t)out->count;
    uint32_t offset = (uint32_t)(query->address - table->symbol.start);
    for (bool is_inlined = table->symbol.name; is_inlined; query->count++) {
        struct span call =
            from(table->inline_tree, (uint64_t)value_at(&table->inline_steps, offset) * layout->call_size);
        const char *name =
            call.length ? string_at(table->names, number_at(call, layout->call_name, 4)) : NULL;
        const char *file = file_at(table, offset);
        uint32_t line = value_at(&table->line_steps, offset);
        is_inlined = name && query->count < DEEPEST_INLINING;
        VEC_PUSH(out,
                 (struct scope){is_inlined ? name : table->symbol.name, is_inlined ? file : file_at(table, 0),
                                file, line > INT32_MAX ? 0 : line});
        offset = (uint32_t)number_at(call, layout->call_parent, 4);
    }
}
