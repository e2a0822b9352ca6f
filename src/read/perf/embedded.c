#include "prowl/read/perf/embedded.h"

#include "embedded_symbols.pb-c.h"

enum file_type { TYPE_KERNEL, TYPE_MODULE, TYPE_ELF, TYPE_DEX };

// Older versions don't say where the lowest address lies.
#define NO_OFFSET UINT64_MAX

static struct embedded_file *add_file(struct embedded_files *files, struct span path) {
    string_id id = strings_intern(&files->paths, path);
    VEC_RESIZE(&files->list, strings_count(&files->paths));
    return &files->list.items[id];
}

static void place_file(struct embedded_file *file, uint32_t type, uint64_t lowest_address, uint64_t offset) {
    if (type == TYPE_ELF && offset == NO_OFFSET) {
        file->origin = EMBEDDED_FROM_MAPPING;
        file->bias = lowest_address;
    } else if ((type == TYPE_ELF || type == TYPE_MODULE) && offset != NO_OFFSET) {
        file->origin = type == TYPE_ELF ? EMBEDDED_FROM_FILE : EMBEDDED_FROM_MAPPING;
        file->bias = lowest_address - offset;
    } else {
        file->origin = type == TYPE_DEX ? EMBEDDED_FROM_FILE : EMBEDDED_FROM_ZERO;
    }
}

static bool read_packed(struct embedded_files *files, struct cursor bytes) {
    struct embedded_file *file = add_file(files, cursor_string(&bytes));
    uint32_t type = cursor_u32(&bytes);
    uint64_t lowest_address = cursor_u64(&bytes);
    for (uint32_t left = cursor_u32(&bytes); left && !bytes.failed; left--) {
        uint64_t address = cursor_u64(&bytes), size = cursor_u32(&bytes);
        named_ranges_add(&file->names, address, size, 0, cursor_string(&bytes));
    }
    place_file(file, type, lowest_address, bytes.rest.length ? cursor_u64(&bytes) : NO_OFFSET);
    return !bytes.failed;
}

static struct span span_of_bytes(ProtobufCBinaryData bytes) {
    return bytes.len ? (struct span){(const char *)bytes.data, bytes.len} : SPAN("");
}

static bool read_protobuf(struct embedded_files *files, struct cursor bytes) {
    Embedded__File *message =
        embedded__file__unpack(NULL, bytes.rest.length, (const uint8_t *)bytes.rest.data);
    if (!message)
        return false;
    struct embedded_file *file = add_file(files, span_of_bytes(message->path));
    for (size_t i = 0; i < message->n_symbols; i++) {
        const Embedded__Symbol *symbol = message->symbols[i];
        named_ranges_add(&file->names, symbol->address, symbol->size, 0, span_of_bytes(symbol->name));
    }
    const Embedded__Placement *placement = message->elf ? message->elf : message->module;
    place_file(file, message->type, message->lowest_address, placement ? placement->offset : NO_OFFSET);
    embedded__file__free_unpacked(message, NULL);
    return true;
}

bool embedded_files_read(struct embedded_files *files, struct cursor feature, bool is_protobuf) {
    while (feature.rest.length) {
        struct cursor file = cursor_over(&feature, cursor_bytes(&feature, cursor_u32(&feature)));
        if (feature.failed || !(is_protobuf ? read_protobuf : read_packed)(files, file))
            return false;
    }
    return true;
}

struct embedded_file *embedded_files_find(const struct embedded_files *files, struct span path) {
    string_id id = strings_find(&files->paths, path);
    return id < files->list.count && files->list.items[id].names.ranges.count ? &files->list.items[id] : NULL;
}

void embedded_files_free(struct embedded_files *files) {
    VEC_EACH (struct embedded_file, file, &files->list)
        named_ranges_free(&file->names);
    VEC_FREE(&files->list);
    strings_free(&files->paths);
}
