#include "evaluate/findings/consequences.hpp"

namespace rostrum::evaluate {

std::vector<Consequences> consequences_in(const judge::Panel& panel) {
    const auto said_by = [&](std::string_view metric, bool is_above) {
        const auto member = std::ranges::find(panel.members(), metric, &judge::PanelMember::label);
        return member == panel.members().end() ? "" : member->complaint(is_above);
    };
    const std::string out_of_step = said_by("judge_late_track", true);
    const std::string out_of_key = said_by("judge_key_drift", true);
    const std::string thick = said_by("judge_thickness", true);
    const std::string clashing = said_by("judge_dissonance", true);
    const std::string loose = said_by("judge_looseness", true);
    const std::string no_pulse = said_by("judge_beat_clarity", false);
    const std::string misfit = said_by("judge_lead_fit", true);
    const std::string odd_harmony = said_by("judge_sonorities", true);
    const std::string odd_melody = said_by("judge_melodic_intervals", true);
    const std::string odd_rhythm = said_by("judge_bar_places", true);
    const std::string odd_drums = said_by("judge_drum_groove", false);
    const std::string odd_ending = said_by("judge_ending", true);
    // A measure names a fault, so it may explain a larger surprise. Surprise only senses one.
    constexpr double named = 2;
    constexpr double sensed = 0.5;
    return {
        {loose, {odd_rhythm, no_pulse, out_of_step, odd_drums}, named},
        {no_pulse, {odd_rhythm, odd_drums}, named},
        {odd_rhythm, {loose, no_pulse, out_of_step, odd_drums, odd_harmony, odd_melody}, sensed},
        {out_of_key, {clashing, misfit, odd_harmony, odd_melody, odd_ending}, named},
        {thick, {clashing, misfit, odd_harmony}, named},
        {out_of_step, {clashing, odd_harmony}, named},
        {clashing, {out_of_key, misfit, odd_melody, odd_ending}, named},
        {odd_harmony, {misfit, odd_melody}, sensed},
        {odd_melody, {misfit, odd_harmony}, sensed}};
}

} // namespace rostrum::evaluate
