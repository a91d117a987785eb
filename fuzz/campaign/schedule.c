#include "fuzz/campaign/schedule.h"

#include <math.h>

static const double shortest_turn = 0.2, first_turn = 15, longest_turn = 30;
static const double gaining_weight = 3;
static const double programs_share = 0.03, shortest_programs_turn = 1;

// Every subject gets two turns even in a short run. Later turns are longer, to start fewer.
static double search_seconds(const struct plan *plan, double elapsed) {
    double first = first_turn;
    if (plan->seconds && plan->subjects.count > 1)
        first = fmin(first, plan->seconds * plan->jobs / plan->subjects.count / 2);
    double grown = elapsed / plan->subjects.count;
    return fmin(longest_turn, fmax(shortest_turn, fmax(first, grown)));
}

static double programs_seconds_due(const struct share *share) {
    return programs_share * share->seconds[WORK_SEARCH] - share->seconds[WORK_PROGRAMS];
}

static enum work choose_work(const struct share *share) {
    if (share->can_do[WORK_IMPORT])
        return WORK_IMPORT;
    if (share->can_do[WORK_PROGRAMS] && programs_seconds_due(share) >= shortest_programs_turn)
        return WORK_PROGRAMS;
    return share->can_do[WORK_SEARCH] ? WORK_SEARCH : WORK_KINDS;
}

static void charge(struct share *shares, const struct turn *turn, double seconds) {
    shares[turn->subject].seconds[turn->work] += seconds;
    shares[turn->subject].debt += seconds / turn->weight;
}

bool schedule_turn(const struct plan *plan, struct share *shares, double elapsed,
                   struct turn *turn) {
    struct share *best = NULL;
    for (struct share *share = shares; share < shares + plan->subjects.count; share++)
        if (choose_work(share) != WORK_KINDS && (!best || share->debt < best->debt))
            best = share;
    if (!best)
        return false;
    enum work work = choose_work(best);
    *turn = (struct turn){
        .subject = (uint32_t)(best - shares),
        .work = work,
        .seconds =
            work == WORK_PROGRAMS ? programs_seconds_due(best) : search_seconds(plan, elapsed),
        .weight = best->gaining ? gaining_weight : 1,
    };
    charge(shares, turn, turn->seconds);
    return true;
}

void schedule_settle(struct share *shares, const struct turn *turn, double seconds) {
    charge(shares, turn, seconds - turn->seconds);
}
