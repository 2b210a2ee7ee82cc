#pragma once

#include "kit/cues/tracker.hpp"
#include "kit/tokens/melody.hpp"
#include "kit/tokens/voices.hpp"

#include <memory>

/// A tracker for each encoding. Its first token falls on `first_step`.
namespace rostrum::generators {

std::unique_ptr<Tracker> track_melody(const MelodyEncoding& encoding, const Style& style,
                                      int first_step);
std::unique_ptr<Tracker> track_tune(const Style& style);
std::unique_ptr<Tracker> track_voices(const VoicesEncoding& encoding, const Style& style,
                                      int first_step);
std::unique_ptr<Tracker> track_performance(int first_step);

} // namespace rostrum::generators
