/// Sound in memory, its level, and the files that hold it.
#pragma once

#include <functional>
#include <span>
#include <string_view>

namespace rostrum::sound {

inline constexpr int frames_per_second = 44100;

/// Left and right by turns. Full scale is 1.
using Samples = std::span<float>;
/// Takes a file's bytes, part after part.
using Sink = std::function<void(std::string_view)>;

/// Turns the whole down if its peak would come within a decibel of full scale.
void prevent_clipping(Samples samples);
/// Brings the passages that sound to one power, whatever the piece, as far as its peak allows.
void even_loudness(Samples samples);

/// 16-bit PCM.
void write_wav(Samples samples, const Sink& sink);
/// At a constant bit rate, with no tag.
void write_mp3(Samples samples, const Sink& sink);

} // namespace rostrum::sound
