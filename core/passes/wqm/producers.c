#include "core/passes/wqm/producers.h"

// The lanes that searches of one kind have already followed back through a point.
struct visit {
    struct visit *next;
    mode_set modes;
    mir_lanes wanted, followed;
};

// A place still to be searched, for the lanes that no later def supplied.
struct lead {
    const struct live_point *point;
    mir_lanes missing;
};

static struct visit *visit_of(struct producer_search *search, const struct live_point *point,
                              mir_lanes wanted, mode_set modes) {
    struct arena *arena = search->shader->arena;
    while (search->visits.count <= point->id)
        LIST_PUSH(arena, &search->visits, NULL);
    struct visit **first = &search->visits.items[point->id];
    for (struct visit *visit = *first; visit; visit = visit->next)
        if (visit->wanted == wanted && visit->modes == modes)
            return visit;
    struct visit *visit = ARENA_NEW(arena, struct visit);
    *visit = (struct visit){*first, modes, wanted};
    return *first = visit;
}

static void add_lead(struct producer_search *search, const struct live_point *point,
                     mir_lanes missing) {
    if (point && missing)
        LIST_PUSH(search->shader->arena, &search->leads, (struct lead){point, missing});
}

static void follow_defs(struct producer_search *search, const struct mir_operand *use,
                        mir_lanes wanted, mode_set modes) {
    mir_reg reg = use->reg;
    add_lead(search, live_source_before(search->liveness, reg, use->instr), wanted);
    while (search->leads.count) {
        struct lead lead = LIST_POP(&search->leads);
        const struct live_point *point = lead.point;
        struct visit *visit = visit_of(search, point, wanted, modes);
        mir_lanes missing = lead.missing & ~visit->followed;
        if (!missing)
            continue;
        visit->followed |= missing;

        // As in LLVM, a def of a virtual register counts even if later ones overwrite its lanes.
        if (point->writes & (mir_is_virtual(reg) ? wanted : missing))
            LIST_PUSH(search->shader->arena, &search->found, point->instr);
        if (point->instr) {
            add_lead(search, point->source, missing & ~point->writes);
            continue;
        }
        for (uint32_t i = point->block->predecessors.count; i-- > 0;) {
            const struct mir_block *predecessor = point->block->predecessors.items[i];
            add_lead(search, live_source_at_end(search->liveness, reg, predecessor), missing);
        }
    }
}

static void find_virtual(struct producer_search *search, const struct mir_operand *use,
                         mode_set modes) {
    const struct mir_function *function = search->shader->function;
    const struct mir_operand *first = mir_vreg(function, use->reg)->references;
    if (!mir_is_def(first))
        return;
    bool has_one_def = !mir_is_def(first->references.next);
    if (has_one_def && mir_reads_reg(use) && !mir_is(use->instr, MIR_PHI)) {
        LIST_PUSH(search->shader->arena, &search->found, bundle_head(first->instr));
        return;
    }
    mir_lanes live = live_before(search->liveness, use->reg, use->instr);
    if (use->subreg)
        live &= mir_subreg(function->target, use->subreg)->lanes;
    follow_defs(search, use, live, modes);
}

void find_producers(struct producer_search *search, const struct mir_operand *use, mode_set modes) {
    struct shader *shader = search->shader;
    search->found.count = 0;
    if (mir_is_virtual(use->reg)) {
        find_virtual(search, use, modes);
    } else if (use->reg && !amdgpu_is_reserved(shader->gpu, shader->function, use->reg)) {
        track_register(shader, use->reg);
        if (!facts_of(shader, use->instr).copies_argument)
            follow_defs(search, use, live_before(search->liveness, use->reg, use->instr), modes);
    }
}
