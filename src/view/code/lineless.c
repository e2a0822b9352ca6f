#include "prowl/view/code/lineless.h"

#include "prowl/view/code/cache.h"

#define NOTABLE_SHARE 0.05
// Below this share of the total, an object is not worth opening.
#define NEGLIGIBLE_SHARE 0.002

// Self cost without a line in the profile.
struct object_tally {
    double certain;
    double addressed; // the binary may have lines for it
};

struct tally {
    const struct profile *profile;
    struct id_map objects;
    VEC(struct object_tally) costs;
};

static void count(struct tally *tally, uint32_t id, int64_t self, bool has_address) {
    const struct function *function = &tally->profile->functions.items[id];
    if (self <= 0 || function->kind == FUNCTION_UNRESOLVED ||
        !object_names_a_file(profile_string(tally->profile, function->object)))
        return;
    uint32_t object = id_map_intern(&tally->objects, function->object);
    VEC_RESIZE(&tally->costs, tally->objects.count);
    struct object_tally *costs = &tally->costs.items[object];
    *(has_address ? &costs->addressed : &costs->certain) += (double)self;
}

// Call graphs give a function a file whenever it has lines.
static void count_all(struct tally *tally, const struct costs *costs) {
    const struct stacks *stacks = &tally->profile->stacks;
    for (uint32_t id = 0; !costs->has_stacks && id < tally->profile->functions.count; id++)
        if (!tally->profile->functions.items[id].file)
            count(tally, id, costs->functions[id].self, false);
    for (size_t node = STACK_ROOT + 1; costs->node_self && node < stacks->nodes.count; node++) {
        if (!costs->node_self[node])
            continue;
        const struct frame *frame = &stacks->frames.items[stacks->nodes.items[node].frame];
        if (!frame->line && costs_shown_as(costs, frame->function) != NO_ID)
            count(tally, frame->function, costs->node_self[node], frame->address != 0);
    }
}

void add_lineless_caveat(struct text *out, const struct result *result) {
    const struct costs *costs = result->costs[SIDE_CURRENT];
    struct tally tally = {.profile = result->profile};
    count_all(&tally, costs);
    double total = (double)costs->whole, sum = 0, most = 0;
    string_id worst = 0;
    for (size_t id = 0; id < tally.costs.count; id++) {
        string_id object = (string_id)tally.objects.keys[id];
        double cost = tally.costs.items[id].certain, addressed = tally.costs.items[id].addressed;
        if (addressed > total * NEGLIGIBLE_SHARE &&
            !object_has_lines(code_cache_object(result->loaded->code, PROFILE_OWN, object)))
            cost += addressed;
        sum += cost;
        worst = cost > most ? object : worst;
        most = MAX(most, cost);
    }
    if (total > 0 && sum >= total * NOTABLE_SHARE) {
        const char *path = profile_string(result->profile, worst);
        bool is_missing = costs->has_stacks &&
                          code_cache_object(result->loaded->code, PROFILE_OWN, worst)->state != OBJECT_FOUND;
        text_addf(out, "%.0f%% has no lines, most of all in %s; %s.\n", 100 * sum / total,
                  span_basename(span_of(path)).data,
                  is_missing ? "give that file with -I DIR"
                             : "build it with -g or install its debug package");
    }
    id_map_free(&tally.objects);
    VEC_FREE(&tally.costs);
}
