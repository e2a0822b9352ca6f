#include "prowl/view/code/builder.h"

#include "prowl/base/sort.h"
#include "prowl/code/disassembly.h"
#include "prowl/view/code/annotation_sums.h"

enum { MIXED_INDENT = 2 };

static int by_address(const void *left, const void *right, void *context) {
    (void)context;
    return COMPARE(place_cost_address(left), place_cost_address(right));
}

static int by_falling_self(const void *left, const void *right, void *context) {
    (void)context;
    return COMPARE(((const struct place_cost *)right)->self, ((const struct place_cost *)left)->self);
}

// Nobody knows where the instruction before a return address starts, short of its function's bounds.
static address_vec addresses_to_list(struct annotation *annotation, struct object *binary) {
    struct place_costs *place_costs = &annotation->place_costs[annotation->lead];
    size_t count = place_costs->list.count;
    // Code without symbols may be a whole program, so only what is around its hottest addresses is listed.
    if (annotation_lacks_symbols(annotation, annotation->lead)) {
        VEC_SORT(&place_costs->list, by_falling_self, NULL);
        count = MIN(count, DISASSEMBLY_PIECES);
    }
    sort_stable(place_costs->list.items, count, sizeof(struct place_cost), by_address, NULL);
    address_vec addresses = {0};
    struct address_range function = {0};
    for (const struct place_cost *placed = place_costs->list.items; count--; placed++) {
        uint64_t address = place_cost_address(placed);
        if (!address || (addresses.count && *VEC_LAST(&addresses) == address))
            continue;
        if (placed->returns && address >= function.end)
            function = listable_function_at(binary, address);
        if (function.end || !placed->returns)
            VEC_PUSH(&addresses, address);
    }
    return addresses;
}

// In another build, most addresses fall inside instructions. A few do in the right one, where code jumps
// over a prefix; and profilers that sample callers give the last byte of a call.
static bool fits(const struct disassembly *disassembly, const struct place_costs *place_costs) {
    size_t tried = 0, misfits = 0;
    VEC_EACH (const struct place_cost, placed, &place_costs->list) {
        uint64_t address = placed->place.address;
        const struct instruction *instruction = disassembly_find(disassembly, address);
        if (placed->encloses)
            continue;
        tried += instruction != NULL;
        misfits += instruction && instruction->address != address &&
                   !(placed->sampled && instruction->end == address + 1);
    }
    return misfits * 10 <= tried;
}

static bool covers(const struct disassembly *disassembly, const struct place_costs *place_costs) {
    VEC_EACH (const struct place_cost, placed, &place_costs->list)
        if (placed->place.address && !disassembly_find(disassembly, place_cost_address(placed)))
            return false;
    return true;
}

// A whole program's addresses would be page upon page of rows without an instruction.
static bool omits_unlisted(const struct listing_builder *builder, const struct disassembly *disassembly) {
    return builder->query->interactive && disassembly->instructions.count &&
           annotation_lacks_symbols(&builder->annotation, builder->annotation.lead);
}

static void find_instructions(struct listing_builder *builder, struct disassembly *disassembly) {
    struct annotation *annotation = &builder->annotation;
    struct place_costs *place_costs = &annotation->place_costs[annotation->lead];
    struct object *binary = annotation->binaries[annotation->lead];
    if (!binary) {
        listing_note_binary(builder, "", annotation->sought_binary);
        return;
    }
    struct tools *tools = code_cache_tools(annotation->code);
    address_vec addresses = addresses_to_list(annotation, binary);
    disassemble(disassembly, binary, tools, annotation->result->code_paths.objdump, &addresses);
    VEC_FREE(&addresses);
    if (disassembly->problem.length) {
        text_addf(&builder->note, "%s\n", text_string(&disassembly->problem));
    } else if (!disassembly->instructions.count) {
        text_addf(&builder->note, "no instructions were found at these addresses of %s\n", binary->path);
    } else if (!covers(disassembly, place_costs) && fits(disassembly, place_costs)) {
        text_add(&builder->note, omits_unlisted(builder, disassembly)
                                     ? "this code has no symbols, so only its hottest parts are listed\n"
                                     : "this code is scattered, so only some of it is disassembled\n");
    }
    if (!binary->verified && !fits(disassembly, place_costs)) {
        text_addf(&builder->note, "%s is not the build that was profiled: its instructions start elsewhere\n",
                  binary->path);
        disassembly->instructions.count = 0;
    }
}

static uint64_t lowest_address(const struct place_costs *place_costs) {
    uint64_t lowest = UINT64_MAX;
    VEC_EACH (const struct place_cost, placed, &place_costs->list)
        if (placed->place.address)
            lowest = MIN(lowest, placed->place.address);
    return lowest;
}

// Call graphs hold every instruction that ran, so their lowest address is where the function starts.
static void align_base(struct listing_builder *builder) {
    struct place_costs *base = &builder->annotation.place_costs[SIDE_BASE];
    if (builder->annotation.lead == SIDE_BASE || !base->list.count || base->list.items[0].sampled)
        return;
    uint64_t shift = lowest_address(&builder->annotation.place_costs[SIDE_CURRENT]) - lowest_address(base);
    VEC_EACH (struct place_cost, placed, &base->list)
        if (placed->place.address)
            placed->place.address += shift;
    text_add(&builder->note, "instructions are compared by their offset in the function\n");
}

static void move_to_instructions(struct listing_builder *builder, const struct disassembly *disassembly) {
    bool omits = omits_unlisted(builder, disassembly);
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        VEC_EACH (struct place_cost, placed, &builder->annotation.place_costs[side].list) {
            const struct instruction *instruction = disassembly_find(disassembly, place_cost_address(placed));
            if (instruction) {
                placed->place.address = instruction->address;
                placed->returns = false;
            } else if (omits) {
                placed->place.address = 0;
            }
        }
    }
}

// Walks down the instructions and the places together.
struct walk {
    struct listing_builder *builder;
    const struct object *binary;
    struct place line; // of the instruction before
    uint64_t end;      // of the instruction before; 0 if unknown
    const char *path;
};

static void add_line_above(struct walk *walk, struct place place) {
    struct listing_builder *builder = walk->builder;
    struct source *source = listing_source_of(builder, place);
    bool enters_file = place.file != walk->line.file;
    if (enters_file)
        walk->path = listing_path(builder, place.file, source);
    walk->line = place;
    if (builder->listing->mode != LISTING_BOTH || !builder->listing->for_people)
        return;
    struct entry *entry = listing_add_line(builder, annotated_at(place), source);
    entry->text += strspn(entry->text, " ");
    if (walk->path && (enters_file || !entry->text[0]))
        entry->remark = span_basename(span_of(walk->path)).data;
}

// Either of `instruction` and `annotated` may be NULL.
static void add_instruction(struct walk *walk, const struct instruction *instruction,
                            const struct annotated_place *annotated) {
    struct listing_builder *builder = walk->builder;
    struct annotated_place shown =
        annotated ? *annotated : annotated_at((struct place){.address = instruction->address});
    if (walk->end && shown.place.address > walk->end && builder->listing->for_people)
        listing_add(builder, ENTRY_GAP, annotated_at((struct place){0}), SPAN("..."));
    walk->end = instruction ? instruction->end : 0;

    struct scope_chain chain =
        walk->binary ? object_scopes(walk->binary, shown.place.address) : (struct scope_chain){0};
    if (!shown.place.line && chain.count && chain.scopes->file)
        shown.place = (struct place){code_cache_file_id(builder->annotation.code, chain.scopes->file),
                                     chain.scopes->line, shown.place.address};
    if (shown.place.line && place_compare(&shown.place, &walk->line, BY_LINE))
        add_line_above(walk, shown.place);

    struct entry *entry =
        listing_add(builder, ENTRY_INSTRUCTION, shown, span_of(instruction ? instruction->text : ""));
    entry->path = shown.place.line ? walk->path : NULL;
    entry->indent = builder->listing->mode == LISTING_BOTH ? MIXED_INDENT : 0;
    entry->jumps = instruction && instruction->target;
    entry->to.address = instruction ? instruction->target : 0;
    if (annotated)
        listing_add_exits(builder, annotated);
}

static void add_instructions(struct listing_builder *builder, const struct disassembly *disassembly) {
    const struct annotation *annotation = &builder->annotation;
    struct walk walk = {
        builder, .binary = disassembly->instructions.count ? annotation->binaries[annotation->lead] : NULL};
    const struct instruction *instructions = disassembly->instructions.items;
    size_t next = 0, count = disassembly->instructions.count;
    VEC_EACH (const struct annotated_place, annotated, &annotation->places) {
        if (!listing_shows(builder, annotated) ||
            (!annotated->place.address && omits_unlisted(builder, disassembly)))
            continue;
        for (; next < count && instructions[next].address < annotated->place.address; next++)
            if (builder->listing->for_people)
                add_instruction(&walk, &instructions[next], NULL);
        bool is_listed = next < count && instructions[next].address == annotated->place.address;
        add_instruction(&walk, is_listed ? &instructions[next++] : NULL, annotated);
    }
    for (; next < count && builder->listing->for_people; next++)
        add_instruction(&walk, &instructions[next], NULL);
}

// Lines are needed to interleave the source, and in a pane to open the editor.
static void find_lines(struct listing_builder *builder, const struct disassembly *disassembly) {
    struct annotation *annotation = &builder->annotation;
    struct object *binary = annotation->binaries[annotation->lead];
    if (!binary || (!builder->query->interactive && builder->listing->mode != LISTING_BOTH))
        return;
    VEC_EACH (const struct instruction, instruction, &disassembly->instructions)
        object_want_scopes(binary, instruction->address);
    object_resolve_scopes(binary);
}

void listing_add_assembly(struct listing_builder *builder) {
    struct annotation *annotation = &builder->annotation;
    const struct place_costs *place_costs = &annotation->place_costs[annotation->lead];
    if (lowest_address(place_costs) == UINT64_MAX) {
        text_add(&builder->note, place_costs->list.count
                                     ? "no addresses: record with valgrind --tool=callgrind "
                                       "--dump-instr=yes, or open perf.data itself\n"
                                     : "this function has no cost in the selection\n");
        return;
    }
    struct disassembly disassembly = {0};
    find_instructions(builder, &disassembly);
    find_lines(builder, &disassembly);
    align_base(builder);
    move_to_instructions(builder, &disassembly);
    annotation_sum(annotation, BY_ADDRESS);
    add_instructions(builder, &disassembly);
    disassembly_free(&disassembly);
}
