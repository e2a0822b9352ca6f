#include "prowl/symbols/symbol_table.h"

#include "prowl/base/sort.h"

// How many symbols may lie inside a function before the rest of it is no longer found.
enum { MOST_NESTED = 8 };

// As perf ranks them: strong before weak, global before local, then by fewer underscores.
static uint8_t rank_of(const GElf_Sym *entry, const char *name) {
    unsigned binding = GELF_ST_BIND(entry->st_info);
    unsigned strength = binding == STB_GLOBAL ? 2 : binding != STB_WEAK;
    return (uint8_t)(strength * 16 + 15 - MIN(strspn(name, "_"), 15));
}

static bool names_code(const GElf_Sym *entry, const char *name) {
    unsigned type = GELF_ST_TYPE(entry->st_info);
    if (!name[0] || entry->st_shndx == SHN_UNDEF)
        return false;
    // Labels such as "$x" and ".L3" are the assembler's own, and hidden ones are notes of the compiler.
    if (type == STT_NOTYPE)
        return name[0] != '$' && name[0] != '.' && GELF_ST_VISIBILITY(entry->st_other) == STV_DEFAULT;
    return type == STT_FUNC || type == STT_GNU_IFUNC;
}

static void add_symbol(struct symbol_table *table, const struct elf_file *file, const GElf_Sym *entry,
                       const char *name, uint64_t shift) {
    // The lowest bit of an ARM function's address marks Thumb code.
    uint64_t start = entry->st_value - (file->header.e_machine == EM_ARM ? entry->st_value & 1 : 0);
    uint64_t end = start + entry->st_size;
    if (!entry->st_size) {
        GElf_Shdr section;
        if (!gelf_getshdr(elf_getscn(file->elf, entry->st_shndx), &section) ||
            !(section.sh_flags & SHF_EXECINSTR))
            return;
        end = section.sh_addr + section.sh_size;
    }
    if (start < end)
        VEC_PUSH(&table->list, (struct table_symbol){{start + shift, end + shift, name},
                                                     entry->st_size != 0,
                                                     rank_of(entry, name)});
}

bool symbol_table_read(struct symbol_table *table, const struct elf_file *file, uint32_t type, uint64_t shift,
                       struct text *damage) {
    struct section section = {0};
    while (section.header.sh_type != type)
        if (!elf_file_next_section(file, &section))
            return false;
    Elf_Data *data = elf_getdata(section.handle, NULL);
    bool is_whole = data;
    GElf_Sym entry;
    for (int i = 0; gelf_getsym(data, i, &entry); i++) {
        const char *name = elf_strptr(file->elf, section.header.sh_link, entry.st_name);
        is_whole &= name != NULL;
        if (name && names_code(&entry, name))
            add_symbol(table, file, &entry, name, shift);
    }
    if (!is_whole)
        text_fail(damage, "its symbol table is damaged");
    return true;
}

static bool is_better_alias(const struct table_symbol *a, const struct table_symbol *b) {
    if (a->sized != b->sized)
        return a->sized;
    if (a->rank != b->rank)
        return a->rank > b->rank;
    return a->symbol.name && b->symbol.name && strlen(a->symbol.name) > strlen(b->symbol.name);
}

void symbol_table_sort(struct symbol_table *table) {
    VEC_SORT_BY(&table->list, struct table_symbol, symbol.start);
    size_t kept = 0;
    VEC_EACH (const struct table_symbol, next, &table->list) {
        struct table_symbol *last = kept ? &table->list.items[kept - 1] : NULL;
        if (last && last->symbol.start == next->symbol.start) {
            if (is_better_alias(next, last))
                *last = *next;
            continue;
        }
        bool is_label_inside = last && last->sized && !next->sized && next->symbol.start < last->symbol.end;
        if (last && !last->sized)
            last->symbol.end = MIN(last->symbol.end, next->symbol.start);
        if (!is_label_inside)
            table->list.items[kept++] = *next;
    }
    table->list.count = kept;
}

const struct table_symbol *symbol_table_find(const struct symbol_table *table, uint64_t address) {
    size_t after = VEC_FIRST_FROM(&table->list, 0, struct table_symbol, symbol.start, (int64_t)(address + 1));
    for (size_t back = 1; back <= MIN(after, MOST_NESTED); back++) {
        const struct table_symbol *found = &table->list.items[after - back];
        if (address >= found->symbol.start && address < found->symbol.end)
            return found;
    }
    return NULL;
}

void symbol_table_free(struct symbol_table *table) {
    VEC_FREE(&table->list);
    arena_free(&table->names);
}
