#include "prowl/view/code/hottest.h"

#include "prowl/base/checked.h"

// What is spent in other functions counts half, as they have listings of their own. A call to the function
// itself leads back to the same lines, so it doesn't count.
static int64_t heat_of(const struct annotation *annotation, const struct annotated_place *place,
                       bool by_change) {
    struct annotated_place own = *place;
    const struct function *functions = annotation->result->profile->functions.items;
    const struct annotated_place *end = annotation->places.items + annotation->places.count;
    bool overflowed = false;
    for (enum side side = 0; side < SIDE_COUNT; side++) {
        checked_add(&own.inclusive[side], place->following[side], &overflowed);
        for (const struct annotated_place *call = place + 1; call < end && call->callee != NO_ID; call++)
            if (!functions[call->callee].inlined)
                checked_subtract(&own.inclusive[side],
                                 call->inclusive[side] / (call->callee == annotation->function ? 1 : 2),
                                 &overflowed);
    }
    if (!by_change)
        return MAX(own.inclusive[SIDE_CURRENT], own.self[SIDE_CURRENT]);
    return MAX(annotated_weight(annotation->result, &own, true),
               annotated_weight(annotation->result, &own, false));
}

static const struct annotated_place *hottest_by(const struct annotation *annotation, enum grain grain,
                                                bool by_change) {
    const struct annotated_place *hottest[2] = {0};
    int64_t heat[2] = {0};
    VEC_EACH (const struct annotated_place, place, &annotation->places) {
        if (place->callee != NO_ID || !(grain == BY_LINE ? place->place.line : place->place.address))
            continue;
        bool is_inlined =
            grain == BY_LINE &&
            (place->inlined || (annotation->own_file && place->place.file != annotation->own_file));
        int64_t own_heat = heat_of(annotation, place, by_change);
        if (own_heat > heat[is_inlined]) {
            heat[is_inlined] = own_heat;
            hottest[is_inlined] = place;
        }
    }
    return hottest[0] ? hottest[0] : hottest[1];
}

const struct annotated_place *annotation_hottest(const struct annotation *annotation, enum grain grain) {
    const struct annotated_place *hottest = hottest_by(annotation, grain, true);
    return hottest ? hottest : hottest_by(annotation, grain, false);
}
