#include "deep_composer/stored_tunes.hpp"

#include "kit/tokens/melody.hpp"

#include <algorithm>

namespace rostrum::generators::composer {
namespace {

/// A strain is stored as its numerator, denominator, count of notes and count of chords.
constexpr std::size_t numbers_per_strain = 4;

/// No piece that is read comes near this time, and sums of such times cannot overflow.
constexpr int latest_pulse = 1 << 28;

bool are_sound(const std::vector<Span>& spans, int values) {
    return std::ranges::is_sorted(spans, {}, &Span::start) &&
           std::ranges::is_sorted(spans, {}, &Span::end) &&
           std::ranges::all_of(spans, [&](const Span& span) {
               return span.start >= 0 && span.start <= span.end && span.end <= latest_pulse &&
                      span.value >= 0 && span.value < values;
           });
}

/// A strain has no long silence, so its segments are in proportion to its notes.
bool is_sound(const Strain& strain) {
    const int whole_notes = 4 * pulses_per_quarter * strain.numerator;
    if (whole_notes % strain.denominator != 0 || strain.melody.empty() ||
        !are_sound(strain.melody, 128) || !are_sound(strain.chords, Chord::kinds)) {
        return false;
    }
    const int widest_gap = (MelodyEncoding::longest_note_bars + MelodyEncoding::ending_rest_bars) *
                           whole_notes / strain.denominator;
    int latest = 0;
    return std::ranges::all_of(strain.melody, [&](const Span& note) {
        return note.start - std::exchange(latest, note.start) <= widest_gap;
    });
}

/// Takes the strains' notes and chords from the front of `spans`.
std::vector<Strain> load_strains(const StateField& stored, std::span<const Span>& spans) {
    const auto take = [&](std::size_t count) {
        if (count > spans.size()) stored.reject("counts of the spans in database.safetensors");
        const auto taken = std::exchange(spans, spans.subspan(count)).first(count);
        return std::vector<Span>(taken.begin(), taken.end());
    };
    const std::vector<int> numbers = stored.integers(0, latest_pulse);
    if (numbers.size() % numbers_per_strain != 0) stored.reject("four numbers for each strain");
    std::vector<Strain> strains;
    for (std::size_t at = 0; at < numbers.size(); at += numbers_per_strain) {
        if (!is_usable_metre(numbers[at], numbers[at + 1]))
            stored.reject("in metres that MIDI has, with bars of 12 quarters at most");
        strains.push_back(
            {numbers[at], numbers[at + 1], take(numbers[at + 2]), take(numbers[at + 3])});
        if (!is_sound(strains.back()))
            stored.reject("the metres and counts of melodies and chords in database.safetensors");
    }
    return strains;
}

} // namespace

Value store_tunes(std::span<const Tune> tunes, std::vector<Span>& spans) {
    Value stored = Value::list();
    for (const Tune& tune : tunes) {
        std::vector<int> strains;
        for (const Strain& strain : tune.strains) {
            strains.insert(strains.end(), {strain.numerator, strain.denominator,
                                           static_cast<int>(strain.melody.size()),
                                           static_cast<int>(strain.chords.size())});
            spans.insert(spans.end(), strain.melody.begin(), strain.melody.end());
            spans.insert(spans.end(), strain.chords.begin(), strain.chords.end());
        }
        stored.push_back(Value::object({{"name", tune.name},
                                        {"is_minor", tune.is_minor},
                                        {"style", store_styles({&tune.style, 1})},
                                        {"strains", strains}}));
    }
    return stored;
}

std::vector<Tune> load_tunes(const StateField& stored, std::span<const Span> spans) {
    std::vector<Tune> tunes;
    for (const StateField& item : stored.items()) {
        tunes.push_back({item["name"].text(), item["is_minor"].boolean(),
                         load_styles(item["style"]).front(), load_strains(item["strains"], spans)});
    }
    if (!spans.empty()) stored.reject("all the tunes that database.safetensors holds");
    return tunes;
}

} // namespace rostrum::generators::composer
