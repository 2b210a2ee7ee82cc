#pragma once

#include "migration/migration.hpp"

namespace rostrum::generators {

inline void complete_basic_rnn(Value& state, bool barlines) {
    const Value old = state;
    state["tokeniser"] = stored_tokeniser("melody", old["steps_per_quarter"]);
    state["architecture"] = Value::object({{"layers", 2}, {"width", 128}});
    if (barlines) state["metres"] = old["styles"];
}

inline void complete_performance_rnn(Value& state, bool paper) {
    state["tokeniser"] = stored_tokeniser("performance", 4);
    state["architecture"] = Value::object({{"layers", paper ? 3 : 2},
                                           {"width", paper ? 512 : 256},
                                           {"cues", paper ? "none" : "oldest"}});
}

} // namespace rostrum::generators
