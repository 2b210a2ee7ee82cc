#pragma once

#include "common/melody.hpp"
#include "music_transformer/cues/tracker.hpp"
#include "music_transformer/encodings/voices.hpp"

#include <memory>

/// A tracker for each encoding. Its first token falls on `first_step`.
namespace rostrum::generators::transformer {

std::unique_ptr<Tracker> track_melody(const MelodyEncoding& encoding, const Style& style,
                                      int first_step);
std::unique_ptr<Tracker> track_voices(const VoicesEncoding& encoding, const Style& style,
                                      int first_step);
std::unique_ptr<Tracker> track_performance(int first_step);

} // namespace rostrum::generators::transformer
