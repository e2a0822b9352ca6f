#include "prowl/symbols/object.h"

#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"
#include "prowl/symbols/function_bounds.h"
#include "prowl/symbols/go_table.h"
#include "prowl/symbols/object_tables.h"
#include "prowl/symbols/plt.h"
#include "prowl/symbols/search.h"

#include <elfutils/libdwelf.h>
#include <lzma.h>

enum { LARGEST_PACKED = 256 << 20 };

struct object *object_open(struct finder *finder, const char *recorded, const char *build_id,
                           const char *suggested) {
    struct object *object = NEW(struct object);
    object->recorded = alloc_string(recorded);
    object->build_id = alloc_string(build_id);
    object->state = OBJECT_MISSING;
    struct elf_file *binary = finder->paths ? search_binary(finder, object, suggested) : NULL;
    if (!binary)
        return object;
    object->verified = build_id[0];
    free(object->build_id);
    object->build_id = alloc_string(binary->build_id);
    object->path = binary->path;
    object->modified = binary->modified;
    object->tables = NEW(struct object_tables);
    *object->tables = (struct object_tables){.finder = finder, .binary = binary};
    if (binary->header.e_shoff && !elf_file_next_section(binary, &(struct section){0}))
        text_add(&object->damage, "its sections are cut off or damaged");
    return object;
}

static void free_tables(struct object_tables *tables) {
    VEC_EACH (struct unwind_rule *, rule, &tables->rules)
        free(*rule);
    VEC_FREE(&tables->rules);
    id_map_free(&tables->unwound);
    dwarf_cfi_end(tables->unwind_table);
    id_map_free(&tables->asked);
    VEC_FREE(&tables->queries);
    VEC_FREE(&tables->scopes);
    dwarf_scopes_free(tables->dwarf_scopes);
    dwarf_end(tables->dwarf);
    dwarf_end(tables->shared_dwarf);
    go_table_free(tables->go);
    symbol_table_free(&tables->symbols);
    symbol_table_free(&tables->bounds);
    struct elf_file *const files[] = {tables->binary, tables->debug, tables->shared, tables->packed};
    for (size_t i = 0; i < COUNT_OF(files); i++)
        elf_file_close(files[i]);
    free(tables);
}

void object_free(struct object *object) {
    if (!object)
        return;
    if (object->tables)
        free_tables(object->tables);
    free(object->recorded);
    free(object->build_id);
    text_free(&object->problem);
    text_free(&object->tried);
    text_free(&object->damage);
    free(object);
}

uint64_t object_address_at(const struct object *object, uint64_t offset) {
    if (object->tables)
        VEC_EACH (const struct segment, segment, &object->tables->binary->code)
            if (offset - segment->offset < segment->size)
                return segment->address + (offset - segment->offset);
    return 0;
}

bool object_has_code_at(const struct object *object, uint64_t address) {
    if (object->tables)
        VEC_EACH (const struct segment, segment, &object->tables->binary->code)
            if (address - segment->address < segment->size)
                return true;
    return false;
}

// Its sections say where a file's code is, even if it holds none.
static uint64_t code_start(const struct elf_file *file) {
    size_t names = 0;
    elf_getshdrstrndx(file->elf, &names);
    GElf_Shdr header;
    for (Elf_Scn *section = NULL; gelf_getshdr(section = elf_nextscn(file->elf, section), &header);) {
        const char *name = elf_strptr(file->elf, names, header.sh_name);
        if (name && strcmp(name, ".text") == 0)
            return header.sh_addr;
    }
    return 0;
}

static void seek_debug_file(struct object *object) {
    struct object_tables *tables = object->tables;
    if (!tables->has_sought_debug && !elf_file_has_dwarf(tables->binary))
        tables->debug = search_debug_file(tables->finder, object->recorded, tables->binary);
    if (!tables->has_sought_debug && tables->debug && code_start(tables->binary) && code_start(tables->debug))
        tables->debug_shift = code_start(tables->binary) - code_start(tables->debug);
    tables->has_sought_debug = true;
}

// .gnu_debugdata is an ELF file, packed with xz, with the symbols that the dynamic ones lack.
static struct elf_file *unpack_symbols(struct span packed) {
    for (size_t room = 8 * packed.length; room <= LARGEST_PACKED; room *= 4) {
        char *bytes = alloc_resize(NULL, room, 1);
        uint64_t memory = LARGEST_PACKED;
        size_t taken = 0, size = 0;
        lzma_ret result = lzma_stream_buffer_decode(&memory, 0, NULL, (const uint8_t *)packed.data, &taken,
                                                    packed.length, (uint8_t *)bytes, &size, room);
        if (result == LZMA_OK)
            return elf_file_from_memory(bytes, size);
        free(bytes);
        if (result != LZMA_BUF_ERROR)
            break;
    }
    return NULL;
}

static void read_stripped_symbols(struct object *object) {
    struct object_tables *tables = object->tables;
    symbol_table_read(&tables->symbols, tables->binary, SHT_DYNSYM, 0, &object->damage);
    struct span packed = section_bytes(elf_file_section(tables->binary, ".gnu_debugdata"));
    if (packed.length && (tables->packed = unpack_symbols(packed)))
        symbol_table_read(&tables->symbols, tables->packed, SHT_SYMTAB, 0, &object->damage);
    else if (packed.length)
        text_fail(&object->damage, "its packed symbols are damaged");
}

static void read_symbols(struct object *object) {
    struct object_tables *tables = object->tables;
    if (tables->has_read_symbols)
        return;
    tables->has_read_symbols = true;
    seek_debug_file(object);
    if (!(tables->debug && symbol_table_read(&tables->symbols, tables->debug, SHT_SYMTAB, tables->debug_shift,
                                             &object->damage)) &&
        !symbol_table_read(&tables->symbols, tables->binary, SHT_SYMTAB, 0, &object->damage))
        read_stripped_symbols(object);
    symbol_table_sort(&tables->symbols);
    plt_add_symbols(&tables->symbols, tables->binary);
    tables->go = go_table_open(tables->binary);
}

struct symbol object_symbol_at(struct object *object, uint64_t address) {
    struct object_tables *tables = object->tables;
    if (!tables)
        return (struct symbol){0};
    read_symbols(object);
    const struct table_symbol *named = symbol_table_find(&tables->symbols, address);
    if (named && named->sized)
        return named->symbol;
    struct symbol go = tables->go ? go_table_symbol(tables->go, address) : (struct symbol){0};
    if (go.name)
        return go;
    if (!tables->has_read_bounds)
        function_bounds_read(&tables->bounds, tables->binary);
    tables->has_read_bounds = true;
    // A symbol without a size does not reach into the next function that the unwind table knows.
    const struct table_symbol *bounds = symbol_table_find(&tables->bounds, address);
    if (named && !(bounds && bounds->symbol.start > named->symbol.start))
        return named->symbol;
    return bounds ? bounds->symbol : (struct symbol){0};
}

// Left to itself, libdw would open whatever has the shared file's name, of any build.
static bool attach_shared_dwarf(struct object *object, const struct elf_file *debug) {
    struct object_tables *tables = object->tables;
    const char *name;
    const void *id;
    ssize_t size = dwelf_dwarf_gnu_debugaltlink(tables->dwarf, &name, &id);
    if (size <= 0)
        return true;
    struct text hex = {0};
    add_hexadecimal(&hex, (struct span){id, (size_t)size});
    tables->shared = search_shared_debug_file(tables->finder, debug, name, text_string(&hex));
    text_free(&hex);
    if (tables->shared)
        tables->shared_dwarf = dwarf_begin_elf(tables->shared->elf, DWARF_C_READ, NULL);
    dwarf_setalt(tables->dwarf, tables->shared_dwarf);
    return tables->shared_dwarf ||
           text_fail(&object->damage, "its debug information needs %s, which is missing or of another build",
                     name);
}

// libdw starts by decompressing every section that it knows, and these can be a third of them.
static void hide_unused_sections(const struct elf_file *file) {
    for (struct section section = {0}; elf_file_next_section(file, &section);) {
        if (!span_starts_with(span_of(section.name), ".debug_loc") &&
            !span_starts_with(span_of(section.name), ".debug_mac"))
            continue;
        section.header.sh_type = SHT_NOBITS;
        gelf_update_shdr(section.handle, &section.header);
    }
}

Dwarf *object_dwarf(struct object *object) {
    struct object_tables *tables = object->tables;
    if (tables->has_read_dwarf)
        return tables->dwarf;
    tables->has_read_dwarf = true;
    seek_debug_file(object);
    const struct elf_file *file = tables->debug ? tables->debug : tables->binary;
    hide_unused_sections(file);
    tables->dwarf = dwarf_begin_elf(file->elf, DWARF_C_READ, NULL);
    if (!tables->dwarf && elf_file_has_dwarf(file))
        text_fail(&object->damage, "its debug information can't be read (%s)", dwarf_errmsg(-1));
    if (tables->dwarf && !attach_shared_dwarf(object, file)) {
        dwarf_end(tables->dwarf);
        tables->dwarf = NULL;
    }
    if (tables->dwarf && elf_file_has_dwarf(file))
        tables->dwarf_scopes = dwarf_scopes_new(tables->dwarf, tables->debug_shift, &object->damage);
    return tables->dwarf;
}

bool object_has_lines(struct object *object) {
    struct object_tables *tables = object->tables;
    if (!tables)
        return false;
    read_symbols(object);
    return tables->go || elf_file_has_dwarf(tables->debug ? tables->debug : tables->binary);
}

void object_want_scopes(struct object *object, uint64_t address) {
    struct object_tables *tables = object->tables;
    if (tables && id_map_intern(&tables->asked, address) == tables->queries.count)
        VEC_PUSH(&tables->queries, (struct scope_query){.address = address});
}

static void ask_go_table(struct object_tables *tables) {
    struct waiting {
        uint64_t address;
        struct scope_query *query;
    };
    VEC(struct waiting) list = {0};
    for (size_t i = tables->answered; i < tables->queries.count; i++)
        if (!tables->queries.items[i].count)
            VEC_PUSH(&list, (struct waiting){tables->queries.items[i].address, &tables->queries.items[i]});
    VEC_SORT_BY(&list, struct waiting, address);
    VEC_EACH (const struct waiting, waiting, &list)
        go_table_scopes(tables->go, waiting->query, &tables->scopes);
    VEC_FREE(&list);
}

void object_resolve_scopes(struct object *object) {
    struct object_tables *tables = object->tables;
    if (!tables || tables->answered == tables->queries.count)
        return;
    if (object_dwarf(object) && tables->dwarf_scopes)
        dwarf_scopes_find(tables->dwarf_scopes, tables->queries.items + tables->answered,
                          tables->queries.count - tables->answered, &tables->scopes);
    if (job_cancelled()) // whoever asks next starts these anew
        return;
    read_symbols(object);
    if (tables->go)
        ask_go_table(tables);
    tables->answered = tables->queries.count;
}

struct scope_chain object_scopes(const struct object *object, uint64_t address) {
    const struct object_tables *tables = object->tables;
    uint32_t id = tables ? id_map_find(&tables->asked, address) : NO_ID;
    if (id == NO_ID || !tables->queries.items[id].count)
        return (struct scope_chain){0};
    const struct scope_query *query = &tables->queries.items[id];
    return (struct scope_chain){tables->scopes.items + query->first, query->count};
}
