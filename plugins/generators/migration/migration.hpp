#pragma once

#include <rostrum/generator.hpp>

/// Release 0.1.0 rebuilt a network from its parameters. This folder holds the architectures that it
/// built, as numbers that no change of a default can move.
namespace rostrum::generators {

/// A model's state as today's training stores it. `complete(state)` adds what 0.1.0 left out.
template <class Complete> Value migrated_state(const Model& model, Complete complete) {
    Value state = model.state();
    if (state.is_object() && !state.contains("architecture")) complete(state);
    return state;
}

inline Value stored_tokeniser(const Value& encoding, const Value& steps_per_quarter,
                              const Value& voices = 0, bool given = false) {
    return Value::object({{"encoding", encoding},
                          {"steps_per_quarter", steps_per_quarter},
                          {"voices", voices},
                          {"given", given},
                          {"chords", false},
                          {"repeats", false}});
}

} // namespace rostrum::generators
