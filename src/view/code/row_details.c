// What a listing has no room for: a row's chain of inlined calls, and the search for its files.
#include "prowl/base/checked.h"
#include "prowl/symbols/demangle.h"
#include "prowl/view/code/annotation_sums.h"
#include "prowl/view/code/listing.h"

static bool passes_through(struct scope_chain chain, const struct entry *entry) {
    for (size_t i = 0; i < chain.count; i++)
        if (chain.scopes[i].line == entry->annotated.place.line && chain.scopes[i].file &&
            strcmp(chain.scopes[i].file, entry->file) == 0)
            return true;
    return false;
}

// Of the instructions that were inlined from or at a line, the costliest one's chain.
static struct scope_chain costliest_chain(struct annotation *annotation, struct object *binary,
                                          const struct entry *entry) {
    VEC_EACH (struct place_cost, placed, &annotation->place_costs[annotation->lead].list) {
        placed->place.address = place_cost_address(placed);
        object_want_scopes(binary, placed->place.address);
    }
    object_resolve_scopes(binary);
    annotation_sum(annotation, BY_ADDRESS);
    struct scope_chain costliest = {0};
    int64_t most = 0;
    VEC_EACH (const struct annotated_place, annotated, &annotation->places) {
        struct scope_chain chain = object_scopes(binary, annotated->place.address);
        int64_t cost = checked_magnitude(annotated->inclusive[annotation->lead]);
        if (chain.count > 1 && cost > most && passes_through(chain, entry)) {
            costliest = chain;
            most = cost;
        }
    }
    return costliest;
}

static void describe_chain(struct text *out, struct scope_chain chain) {
    for (size_t i = 0; chain.count > 1 && i < chain.count; i++) {
        const struct scope *scope = &chain.scopes[i];
        const char *name = scope->function ? scope->function : "[unknown]";
        text_add(out, i ? "  inlined into " : "in ");
        if (!demangle_briefly(out, span_of(name)))
            text_add(out, name);
        if (scope->file)
            text_addf(out, ", %s:%u", span_basename(span_of(scope->file)).data, (unsigned)scope->line);
        text_add_char(out, '\n');
    }
}

static void add_chain(struct text *out, const struct result *result, const struct listing *listing,
                      const struct entry *entry) {
    struct annotation annotation;
    annotation_open(&annotation, result, listing->function, BY_ADDRESS);
    struct object *binary = annotation.binaries[annotation.lead];
    uint64_t address = entry->annotated.place.address;
    if (binary && listing->mode != LISTING_SOURCE) {
        object_want_scopes(binary, address);
        object_resolve_scopes(binary);
        describe_chain(out, object_scopes(binary, address));
    } else if (binary) {
        describe_chain(out, costliest_chain(&annotation, binary, entry));
    }
    annotation_free(&annotation);
}

void listing_describe_row(const struct table *table, size_t row, struct text *out) {
    const struct listing *listing = table->data;
    const struct result *result = table->result;
    if (row < table->rows.count) {
        code_cache_begin(result->loaded->code, &result->code_paths);
        add_chain(out, result, listing, &listing->entries.items[table->rows.items[row]]);
        code_cache_end(result->loaded->code);
    }
    text_add(out, text_string(&listing->tried));
}
