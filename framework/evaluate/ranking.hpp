#pragma once

#include "stats/set_comparison.hpp"

#include <rostrum/value.hpp>

namespace rostrum::evaluate {

struct Contender {
    const stats::SetComparison* figures;
    /// Its finished entry in `comparisons`.
    const Value* tree;
    /// Why a set metric marked it; empty if none did.
    std::string flag;
};

struct Standings {
    Value ranking = Value::list();
    Value verdicts = Value::list();
};

Standings rank(std::vector<Contender> contenders);

} // namespace rostrum::evaluate
