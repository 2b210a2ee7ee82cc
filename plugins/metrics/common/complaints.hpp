#pragma once

/// What a musician would say of a fault. Metrics that share a sentence are reported as one problem.
namespace rostrum::complaints {

inline constexpr const char* odd_melody = "The melody takes odd steps and leaps.";
inline constexpr const char* plain_melody = "The melody is too predictable.";
inline constexpr const char* monotonous = "The melody sticks on one note.";
inline constexpr const char* restless = "The melody seldom repeats a note.";

inline constexpr const char* odd_rhythm = "The rhythm stumbles.";
inline constexpr const char* plain_rhythm = "The rhythm is too uniform.";
inline constexpr const char* no_pulse = "There is no steady beat to follow.";
inline constexpr const char* heavy_pulse = "The beat is too heavily marked.";
inline constexpr const char* halting = "The music halts.";
inline constexpr const char* breathless = "The music never pauses.";
inline constexpr const char* odd_drums = "The drums keep no groove.";
inline constexpr const char* plain_drums = "The drums never vary.";

inline constexpr const char* out_of_key = "Notes stray from the key.";
inline constexpr const char* odd_harmony = "The harmony is foreign to the style.";
inline constexpr const char* plain_harmony = "The harmony is too plain.";
inline constexpr const char* clashing = "Notes clash with each other.";

inline constexpr const char* no_repeats = "Phrases and motifs do not come back.";
inline constexpr const char* repetitive = "The same material repeats too much.";
inline constexpr const char* broken_repeat = "A phrase departs from its repeat.";
inline constexpr const char* odd_ending = "The ending does not sound final.";
inline constexpr const char* plain_ending = "The ending is always the most usual one.";

inline constexpr const char* misfit = "The tune does not fit its accompaniment.";
inline constexpr const char* out_of_step = "The tracks are out of step.";
inline constexpr const char* lockstep = "The tracks follow each other too closely.";

inline constexpr const char* uneven = "The loudness jumps about.";
inline constexpr const char* flat = "The dynamics are flat.";
inline constexpr const char* loose = "Notes fall off the beat.";
inline constexpr const char* mechanical = "The timing is mechanical.";
inline constexpr const char* lurching = "The tempo lurches.";
inline constexpr const char* clipped = "Notes are cut short.";
inline constexpr const char* hanging = "Notes are held too long.";

inline constexpr const char* too_high = "The music lies too high.";
inline constexpr const char* too_low = "The music lies too low.";
inline constexpr const char* wide = "Notes stray from their register.";
inline constexpr const char* narrow = "The music keeps to too few pitches.";
inline constexpr const char* thick = "Too many notes sound at once.";
inline constexpr const char* thin = "The texture is too thin.";
inline constexpr const char* gaps = "The music drops out.";
inline constexpr const char* busy = "Notes come too fast.";
inline constexpr const char* sparse = "Notes come too slowly.";
inline constexpr const char* odd_instruments = "The instruments are foreign to the style.";
inline constexpr const char* plain_instruments = "The choice of instruments is too narrow.";
inline constexpr const char* much_drums = "The drums take over.";
inline constexpr const char* few_drums = "The drums play too little.";

} // namespace rostrum::complaints
