// The subjects, each defined in the file of its name. subject.h is how commands reach them.
#pragma once

#include "fuzz/subjects/subject.h"

extern const struct subject gen_pred_subject, operands_subject, sched_subject, wqm_subject,
    wwm_liveness_subject;

// This one takes only files.
extern const struct subject llc_subject;

// These have only a generator and its targets, which pass:NAME borrows.
extern const struct subject hexagon_ssa_place, amdgpu_late_place, amdgpu_lowered_place;
