#include "prowl/symbols/plt.h"

#include "prowl/base/hash.h"

#include <endian.h>

// A stub jumps through a slot, and the slot's relocation names the function.
struct stubs {
    const struct elf_file *binary;
    struct id_map slots;        // by address
    VEC(const char *) names;    // by slot
    VEC(const char *) in_order; // of the relocations that are for stubs only; some may be NULL
    VEC(struct symbol) found;
};

static bool read_relocation(struct section section, Elf_Data *data, int index, GElf_Rela *relocation) {
    if (section.header.sh_type == SHT_RELA)
        return gelf_getrela(data, index, relocation);
    GElf_Rel plain;
    if (!gelf_getrel(data, index, &plain))
        return false;
    *relocation = (GElf_Rela){plain.r_offset, plain.r_info, 0};
    return true;
}

static void read_slots(struct stubs *stubs, const struct symbol_table *table, struct section section) {
    Elf *elf = stubs->binary->elf;
    Elf_Scn *symbols = elf_getscn(elf, section.header.sh_link);
    Elf_Data *data = elf_getdata(section.handle, NULL), *entries = elf_getdata(symbols, NULL);
    GElf_Shdr header = {0};
    gelf_getshdr(symbols, &header);
    bool is_for_stubs = span_ends_with(span_of(section.name), ".plt");
    GElf_Rela relocation;
    for (int i = 0; read_relocation(section, data, i, &relocation); i++) {
        const char *name = NULL;
        GElf_Sym entry;
        if (GELF_R_SYM(relocation.r_info) &&
            gelf_getsym(entries, (int)GELF_R_SYM(relocation.r_info), &entry)) {
            name = elf_strptr(elf, header.sh_link, entry.st_name);
        } else if (is_for_stubs) { // a function that picks its variant at run time
            const struct table_symbol *picker = symbol_table_find(table, (uint64_t)relocation.r_addend);
            name = picker ? picker->symbol.name : NULL;
        }
        if (is_for_stubs)
            VEC_PUSH(&stubs->in_order, name);
        if (name && id_map_intern(&stubs->slots, relocation.r_offset) == stubs->names.count)
            VEC_PUSH(&stubs->names, name);
    }
}

static void add_stub(struct stubs *stubs, uint64_t start, uint64_t size, uint64_t slot) {
    uint32_t id = id_map_find(&stubs->slots, slot);
    if (id < stubs->names.count)
        VEC_PUSH(&stubs->found, (struct symbol){start, start + size, stubs->names.items[id]});
}

static uint32_t little_endian_at(const char *bytes) {
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

// "jmp *slot(%rip)", perhaps after "endbr64" and "bnd".
static void decode_x86_64(struct stubs *stubs, struct section section) {
    struct span code = section_bytes(section);
    size_t size =
        section.header.sh_entsize == 8 || (code.length >= 10 && !memcmp(code.data + 6, "\x66\x90", 2)) ? 8
                                                                                                       : 16;
    for (size_t at = 0; at + size <= code.length; at += size) {
        struct span stub = {code.data + at, size};
        span_skip(&stub, "\xf3\x0f\x1e\xfa");
        span_skip(&stub, "\xf2");
        if (!span_skip(&stub, "\xff\x25") || stub.length < 4)
            continue;
        uint64_t next = section.header.sh_addr + (uint64_t)(stub.data + 4 - code.data);
        add_stub(stubs, section.header.sh_addr + at, size,
                 next + (uint64_t)(int32_t)little_endian_at(stub.data));
    }
}

// "adrp x16, page; ldr x17, [x16, offset]", perhaps after "bti c".
static void decode_arm64(struct stubs *stubs, struct section section) {
    struct span code = section_bytes(section);
    for (size_t at = 0; at + 8 <= code.length; at += 4) {
        uint32_t adrp = little_endian_at(code.data + at), load = little_endian_at(code.data + at + 4);
        if ((adrp & 0x9f00001f) != 0x90000010 || (load & 0xffc003ff) != 0xf9400211)
            continue;
        uint64_t address = section.header.sh_addr + at, pages = (adrp >> 3 & 0x1ffffc) | (adrp >> 29 & 3);
        uint64_t page = (address & ~UINT64_C(0xfff)) + (((pages ^ 0x100000) - 0x100000) << 12);
        uint64_t before = at && little_endian_at(code.data + at - 4) == 0xd503245f ? 4 : 0;
        add_stub(stubs, address - before, 16 + 2 * before, page + (uint64_t)(load >> 10 & 0xfff) * 8);
    }
}

// Elsewhere the stubs are taken to end their section, in the order of their relocations.
static void count_off(struct stubs *stubs, struct section section) {
    unsigned machine = stubs->binary->header.e_machine;
    uint64_t size = machine == EM_ARM ? 12 : machine == EM_S390 ? 32 : 16;
    uint64_t header_size = section.header.sh_size - size * stubs->in_order.count;
    for (size_t i = 0; header_size <= 32 && i < stubs->in_order.count; i++) {
        uint64_t start = section.header.sh_addr + header_size + i * size;
        if (stubs->in_order.items[i])
            VEC_PUSH(&stubs->found, (struct symbol){start, start + size, stubs->in_order.items[i]});
    }
}

void plt_add_symbols(struct symbol_table *table, const struct elf_file *binary) {
    struct stubs stubs = {.binary = binary};
    for (struct section section = {0}; elf_file_next_section(binary, &section);)
        if ((section.header.sh_type == SHT_RELA || section.header.sh_type == SHT_REL) &&
            section.header.sh_flags & SHF_ALLOC)
            read_slots(&stubs, table, section);
    for (struct section section = {0}; elf_file_next_section(binary, &section);) {
        if (!(section.header.sh_flags & SHF_EXECINSTR) || !strstr(section.name, "plt"))
            continue;
        if (binary->header.e_machine == EM_X86_64)
            decode_x86_64(&stubs, section);
        else if (binary->header.e_machine == EM_AARCH64)
            decode_arm64(&stubs, section);
        else if (strcmp(section.name, ".plt.got") != 0)
            count_off(&stubs, section);
    }
    struct text name = {0};
    VEC_EACH (const struct symbol, stub, &stubs.found) {
        text_clear(&name);
        text_addf(&name, "%.*s@plt", (int)strcspn(stub->name, "@"), stub->name);
        struct symbol symbol = {stub->start, stub->end, arena_copy(&table->names, text_span(&name))};
        VEC_PUSH(&table->list, (struct table_symbol){symbol, .sized = true});
    }
    symbol_table_sort(table);
    text_free(&name);
    id_map_free(&stubs.slots);
    VEC_FREE(&stubs.names);
    VEC_FREE(&stubs.in_order);
    VEC_FREE(&stubs.found);
}
