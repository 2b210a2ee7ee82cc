#pragma once

#include "deep_composer/tune.hpp"

#include <span>

/// A model keeps its tunes in two places: their notes and chords in one table of spans, and the
/// rest in its state.
namespace rostrum::generators::composer {

/// Appends the tunes' notes and chords to `spans`, and returns the list for the state.
Value store_tunes(std::span<const Tune> tunes, std::vector<Span>& spans);

/// Throws unless the list and the spans are tunes that training can have stored.
std::vector<Tune> load_tunes(const StateField& stored, std::span<const Span> spans);

} // namespace rostrum::generators::composer
