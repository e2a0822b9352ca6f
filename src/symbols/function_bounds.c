#include "prowl/symbols/function_bounds.h"

#include "prowl/base/hash.h"

#include <dwarf.h>
#include <elfutils/libdw.h>

// The size of a pointer in that encoding; 0 for one of variable size.
static size_t encoded_size(const struct elf_file *binary, uint8_t encoding) {
    static const size_t sizes[8] = {[DW_EH_PE_udata2] = 2, [DW_EH_PE_udata4] = 4, [DW_EH_PE_udata8] = 8};
    if ((encoding & 7) == DW_EH_PE_absptr)
        return binary->header.e_ident[EI_CLASS] == ELFCLASS64 ? 8 : 4;
    return sizes[encoding & 7];
}

// How the entries that share this one encode their addresses.
static uint8_t address_encoding(const struct elf_file *binary, const Dwarf_CIE *common) {
    size_t at = 0;
    for (const char *letter = common->augmentation;
         *letter && common->augmentation_data && at < common->augmentation_data_size; letter++) {
        if (*letter == 'R')
            return common->augmentation_data[at];
        if (*letter == 'P')
            at += encoded_size(binary, common->augmentation_data[at]);
        at += *letter == 'P' || *letter == 'L';
    }
    return DW_EH_PE_absptr;
}

static uint64_t number_at(const struct elf_file *binary, const uint8_t *bytes, size_t size, bool is_signed) {
    uint64_t number = 0, sign = is_signed ? UINT64_C(1) << (8 * size - 1) : 0;
    for (size_t i = 0; i < size; i++)
        number = number << 8 | bytes[binary->header.e_ident[EI_DATA] == ELFDATA2MSB ? i : size - 1 - i];
    return (number ^ sign) - sign;
}

// `address` is that of the entry's own first field.
static void add_function(struct symbol_table *table, const struct elf_file *binary, const Dwarf_FDE *entry,
                         uint8_t encoding, uint64_t address) {
    size_t size = encoded_size(binary, encoding);
    if (!size || entry->end - entry->start < (ptrdiff_t)(2 * size))
        return;
    uint64_t start = number_at(binary, entry->start, size, encoding & DW_EH_PE_signed) +
                     ((encoding & 0x70) == DW_EH_PE_pcrel ? address : 0);
    struct symbol bounds = {start, start + number_at(binary, entry->start + size, size, false), NULL};
    VEC_PUSH(&table->list, (struct table_symbol){bounds, .sized = true});
}

void function_bounds_read(struct symbol_table *table, const struct elf_file *binary) {
    struct section section = elf_file_section(binary, ".eh_frame");
    Elf_Data *data = elf_rawdata(section.handle, NULL);
    if (!data || !data->d_buf)
        return;
    struct id_map common = {0}; // by offset
    VEC(uint8_t) encodings = {0};
    Dwarf_CFI_Entry entry;
    for (Dwarf_Off at = 0, next;
         dwarf_next_cfi(binary->header.e_ident, data, true, at, &next, &entry) == 0 && next > at; at = next) {
        if (dwarf_cfi_cie_p(&entry)) {
            id_map_add(&common, at);
            VEC_PUSH(&encodings, address_encoding(binary, &entry.cie));
            continue;
        }
        uint32_t id = id_map_find(&common, entry.fde.CIE_pointer);
        if (id < encodings.count)
            add_function(table, binary, &entry.fde, encodings.items[id],
                         section.header.sh_addr + (uint64_t)(entry.fde.start - (const uint8_t *)data->d_buf));
    }
    symbol_table_sort(table);
    id_map_free(&common);
    VEC_FREE(&encodings);
}
