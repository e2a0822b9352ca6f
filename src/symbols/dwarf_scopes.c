#include "prowl/symbols/dwarf_scopes.h"

#include "prowl/base/arena.h"
#include "prowl/base/hash.h"
#include "prowl/base/jobs.h"
#include "prowl/base/sort.h"

#include <dwarf.h>

struct unit_range {
    uint64_t start, end;
    uint32_t unit;
};

struct dwarf_scopes {
    uint64_t shift;
    struct text *damage;
    VEC(Dwarf_Die) units;
    VEC(struct unit_range) ranges; // by start
    struct id_map file_names;      // by the address of libdw's string
    VEC(const char *) full_names;
    struct arena joined_names;
};

// A function that holds some of the addresses, or one inlined into it.
struct instance {
    uint32_t outer; // NO_ID unless it is inlined
    const char *name, *file, *call_file;
    uint32_t call_line;
};

struct target {
    int64_t unit;
    uint64_t address; // as the file has it
    struct scope_query *query;
    uint32_t instance; // the innermost so far, or NO_ID
};

struct level {
    Dwarf_Die die;
    uint32_t instance; // that it lies in, or NO_ID
};

// One unit, and the addresses in it.
struct walk {
    struct dwarf_scopes *reader;
    Dwarf_Die *unit;
    struct {
        struct target *items; // by address
        size_t count;
    } targets;
    size_t homeless; // targets that are in no function yet
    VEC(struct instance) instances;
    VEC(struct level) levels;
};

static void note_damage(struct dwarf_scopes *reader) {
    if (!reader->damage->length)
        text_addf(reader->damage, "its debug information is damaged (%s)", dwarf_errmsg(-1));
}

// The linker moves code that it has dropped to address 0 or 1, where its ranges may cover real code.
static bool is_live(Dwarf_Addr start, Dwarf_Addr end) {
    return start > 1 && start < end;
}

struct dwarf_scopes *dwarf_scopes_new(Dwarf *dwarf, uint64_t shift, struct text *damage) {
    struct dwarf_scopes *reader = NEW(struct dwarf_scopes);
    *reader = (struct dwarf_scopes){.shift = shift, .damage = damage};
    Dwarf_CU *unit = NULL;
    Dwarf_Die die;
    uint8_t type;
    int status;
    while ((status = dwarf_get_units(dwarf, unit, &unit, NULL, &type, &die, NULL)) == 0) {
        if (type != DW_UT_compile && type != DW_UT_skeleton)
            continue;
        Dwarf_Addr base, start, end;
        for (ptrdiff_t at = 0; (at = dwarf_ranges(&die, at, &base, &start, &end)) > 0;)
            if (is_live(start, end))
                VEC_PUSH(&reader->ranges, (struct unit_range){start, end, (uint32_t)reader->units.count});
        VEC_PUSH(&reader->units, die);
    }
    if (status < 0 || !unit)
        note_damage(reader);
    VEC_SORT_BY(&reader->ranges, struct unit_range, start);
    return reader;
}

void dwarf_scopes_free(struct dwarf_scopes *reader) {
    if (!reader)
        return;
    VEC_FREE(&reader->units);
    VEC_FREE(&reader->ranges);
    id_map_free(&reader->file_names);
    VEC_FREE(&reader->full_names);
    arena_free(&reader->joined_names);
    free(reader);
}

static const char *string_of(Dwarf_Die *die, unsigned name) {
    Dwarf_Attribute attribute;
    return dwarf_formstring(dwarf_attr_integrate(die, name, &attribute));
}

// libdw has already joined some names to a directory of compilation that is itself relative.
static const char *full_name(struct dwarf_scopes *reader, Dwarf_Die *unit, const char *name) {
    if (!name || name[0] == '/')
        return name;
    uint32_t id = id_map_intern(&reader->file_names, (uintptr_t)name);
    if (id < reader->full_names.count)
        return reader->full_names.items[id];
    const char *directory = string_of(unit, DW_AT_comp_dir);
    struct span rest = span_of(name);
    if (directory && directory[0] && !(span_skip(&rest, directory) && span_skip(&rest, "/"))) {
        rest = span_of(name);
        span_skip(&rest, "./");
        struct text joined = {0};
        text_addf(&joined, "%s%s%s", directory, span_ends_with(span_of(directory), "/") ? "" : "/",
                  rest.data);
        name = arena_copy(&reader->joined_names, text_span(&joined));
        text_free(&joined);
    }
    VEC_PUSH(&reader->full_names, name);
    return name;
}

// The number is one of the unit that holds the attribute, which need not be the one being walked.
static const char *file_of(struct walk *walk, Dwarf_Attribute *attribute) {
    Dwarf_Word number;
    Dwarf_Die unit;
    Dwarf_Half version;
    Dwarf_Files *files;
    if (dwarf_formudata(attribute, &number) != 0 ||
        !dwarf_cu_die(attribute->cu, &unit, &version, NULL, NULL, NULL, NULL, NULL) ||
        (!number && version < 5) || dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    return full_name(walk->reader, dwarf_hasattr(&unit, DW_AT_comp_dir) ? &unit : walk->unit,
                     dwarf_filesrc(files, number, NULL, NULL));
}

static struct instance describe(struct walk *walk, Dwarf_Die *die, uint32_t outer) {
    static const unsigned names[] = {DW_AT_linkage_name, DW_AT_MIPS_linkage_name, DW_AT_name};
    struct instance instance = {.outer = outer};
    for (size_t i = 0; !instance.name && i < COUNT_OF(names); i++)
        instance.name = string_of(die, names[i]);
    Dwarf_Attribute attribute;
    instance.file = file_of(walk, dwarf_attr_integrate(die, DW_AT_decl_file, &attribute));
    instance.call_file = file_of(walk, dwarf_attr(die, DW_AT_call_file, &attribute));
    Dwarf_Word line;
    if (dwarf_formudata(dwarf_attr(die, DW_AT_call_line, &attribute), &line) == 0)
        instance.call_line = (uint32_t)line;
    return instance;
}

// Moves the targets of `outer` that the entry holds into a new instance. NO_ID if there are none.
static uint32_t claim_targets(struct walk *walk, Dwarf_Die *die, uint32_t outer) {
    uint32_t id = (uint32_t)walk->instances.count;
    size_t claimed = 0;
    Dwarf_Addr base, start, end;
    for (ptrdiff_t at = 0; (at = dwarf_ranges(die, at, &base, &start, &end)) > 0;) {
        size_t i = VEC_FIRST_FROM(&walk->targets, 0, struct target, address, (int64_t)start);
        for (; is_live(start, end) && i < walk->targets.count && walk->targets.items[i].address < end; i++) {
            if (walk->targets.items[i].instance == outer) {
                walk->targets.items[i].instance = id;
                claimed++;
            }
        }
    }
    if (!claimed)
        return NO_ID;
    walk->homeless -= outer == NO_ID ? claimed : 0;
    VEC_PUSH(&walk->instances, describe(walk, die, outer));
    return id;
}

// Whether the entry's children are worth visiting; if so, `level` is left with the instance they lie in.
static bool visit(struct walk *walk, struct level *level, bool everywhere) {
    switch (dwarf_tag(&level->die)) {
    case DW_TAG_subprogram:
        level->instance = claim_targets(walk, &level->die, NO_ID);
        return everywhere || level->instance != NO_ID;
    case DW_TAG_inlined_subroutine:
        if (level->instance != NO_ID)
            level->instance = claim_targets(walk, &level->die, level->instance);
        return level->instance != NO_ID;
    case DW_TAG_lexical_block:
    case DW_TAG_try_block:
    case DW_TAG_catch_block:
    case DW_TAG_namespace:
    case DW_TAG_module:
        return true;
    default:
        return everywhere;
    }
}

// Functions are mostly defined in the unit or its namespaces, but some are in types and other functions.
static void walk_unit(struct walk *walk, Dwarf_Die *root, bool everywhere) {
    walk->levels.count = 0;
    struct level first = {.instance = NO_ID};
    if (dwarf_child(root, &first.die) == 0)
        VEC_PUSH(&walk->levels, first);
    while (walk->levels.count) {
        struct level level = *VEC_LAST(&walk->levels);
        if (!walk->homeless && level.instance == NO_ID)
            return;
        int status = dwarf_siblingof(&level.die, &VEC_LAST(&walk->levels)->die);
        walk->levels.count -= status != 0;
        if (status < 0)
            note_damage(walk->reader);
        if (visit(walk, &level, everywhere) && walk->levels.count < DEEPEST_INLINING &&
            dwarf_child(&level.die, &level.die) == 0)
            VEC_PUSH(&walk->levels, level);
    }
}

static void add_chain(struct walk *walk, const struct target *target, scope_vec *out) {
    Dwarf_Line *line = dwarf_getsrc_die(walk->unit, target->address);
    int number = 0;
    dwarf_lineno(line, &number);
    struct scope scope = {.line = (uint32_t)MAX(number, 0)};
    if (line)
        scope.file = full_name(walk->reader, walk->unit, dwarf_linesrc(line, NULL, NULL));
    target->query->first = (uint32_t)out->count;
    if (target->instance == NO_ID && scope.file) { // written in assembly
        scope.function_file = scope.file;
        VEC_PUSH(out, scope);
    }
    for (uint32_t id = target->instance; id < walk->instances.count; id = walk->instances.items[id].outer) {
        const struct instance *instance = &walk->instances.items[id];
        VEC_PUSH(out, (struct scope){instance->name, instance->file ? instance->file : scope.file, scope.file,
                                     scope.line});
        scope = (struct scope){.file = instance->call_file, .line = instance->call_line};
    }
    target->query->count = (uint32_t)out->count - target->query->first;
}

static void answer_unit(struct dwarf_scopes *reader, struct target *targets, size_t count, scope_vec *out) {
    struct walk walk = {reader, &reader->units.items[targets->unit], {targets, count}, .homeless = count};
    // With -gsplit-dwarf, the functions are in a file that libdw finds, and checks by the unit's id.
    uint8_t type = 0;
    Dwarf_Die split = {0};
    dwarf_cu_info(walk.unit->cu, NULL, &type, NULL, &split, NULL, NULL, NULL);
    Dwarf_Die *root = type == DW_UT_skeleton && split.cu ? &split : walk.unit;
    walk_unit(&walk, root, false);
    if (walk.homeless)
        walk_unit(&walk, root, true);
    Dwarf_Lines *lines;
    size_t line_count;
    if (dwarf_hasattr(walk.unit, DW_AT_stmt_list) && dwarf_getsrclines(walk.unit, &lines, &line_count) != 0)
        note_damage(reader);
    for (size_t i = 0; i < count; i++)
        add_chain(&walk, &targets[i], out);
    VEC_FREE(&walk.instances);
    VEC_FREE(&walk.levels);
}

void dwarf_scopes_find(struct dwarf_scopes *reader, struct scope_query *queries, size_t count,
                       scope_vec *out) {
    VEC(struct target) targets = {0};
    for (struct scope_query *query = queries; query < queries + count; query++) {
        uint64_t address = query->address - reader->shift;
        size_t after = VEC_FIRST_FROM(&reader->ranges, 0, struct unit_range, start, (int64_t)(address + 1));
        if (after && address < reader->ranges.items[after - 1].end)
            VEC_PUSH(&targets, (struct target){reader->ranges.items[after - 1].unit, address, query, NO_ID});
    }
    VEC_SORT_BY(&targets, struct target, address);
    VEC_SORT_BY(&targets, struct target, unit);
    for (size_t first = 0, end = 0; first < targets.count && !job_cancelled(); first = end) {
        while (end < targets.count && targets.items[end].unit == targets.items[first].unit)
            end++;
        answer_unit(reader, targets.items + first, end - first, out);
    }
    VEC_FREE(&targets);
}
