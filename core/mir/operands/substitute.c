#include "core/mir/operands/substitute.h"

#include "core/mir/operands/registers.h"

static mir_reg part_of_part(struct mir_target *target, mir_reg reg, uint32_t outer,
                            uint32_t inner) {
    return mir_reg_part(target, mir_reg_part(target, reg, outer), inner);
}

bool mir_can_substitute(struct mir_target *target, const struct mir_operand *operand, mir_reg to,
                        uint32_t subreg) {
    if (mir_is_virtual(to))
        return !subreg || mir_compose_subregs(target, subreg, operand->subreg);
    return part_of_part(target, to, subreg, operand->subreg);
}

void mir_substitute_operand(struct mir_target *target, struct mir_operand *operand, mir_reg to,
                            uint32_t subreg) {
    if (mir_is_virtual(to)) {
        operand->subreg = (uint16_t)mir_compose_subregs(target, subreg, operand->subreg);
        mir_set_reg(operand, to);
        return;
    }
    mir_set_reg(operand, part_of_part(target, to, subreg, operand->subreg));
    // On a def, undef spoke of the other parts, and there are none now.
    if (operand->subreg && mir_is_def(operand))
        operand->flags &= ~MIR_UNDEF;
    operand->subreg = 0;
}

void mir_substitute_in_instr(struct mir_target *target, struct mir_instr *instr, mir_reg from,
                             mir_reg to, uint32_t subreg) {
    MIR_EACH_OPERAND (operand, instr)
        if (operand->kind == MIR_REGISTER && operand->reg == from)
            mir_substitute_operand(target, operand, to, subreg);
}

void mir_substitute_everywhere(struct mir_function *function, mir_reg from, mir_reg to) {
    for (struct mir_operand *operand;
         from != to && (operand = mir_first_reference(function, from));)
        mir_substitute_operand(function->target, operand, to, 0);
}
