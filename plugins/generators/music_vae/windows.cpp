#include "music_vae/windows.hpp"
#include "kit/training/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <iterator>
#include <map>
#include <numeric>

namespace rostrum::generators {
namespace {

/// Each usable piece's melodies.
using Pieces = std::vector<std::vector<PackedMelody>>;

Pieces read_pieces(const Corpus& corpus, const MelodyEncoding& encoding, Usage& usage) {
    using Read = std::pair<std::vector<PackedMelody>, Usage>;
    Pieces pieces;
    corpus.map(
        [&](const Piece& piece) {
            Read read;
            for (const Melody& melody : read_melodies(piece, encoding, read.second))
                read.first.push_back({{melody.tokens.begin(), melody.tokens.end()}, melody.style});
            return read;
        },
        [&](Read read) {
            usage += read.second;
            if (!read.first.empty()) pieces.push_back(std::move(read.first));
        });
    return pieces;
}

int commonest_bar(const Pieces& pieces, const MelodyEncoding& encoding) {
    std::map<int, std::size_t> steps_by_bar;
    for (const auto& melodies : pieces) {
        for (const PackedMelody& melody : melodies) {
            const int common_time = 4 * encoding.steps_per_quarter;
            steps_by_bar[fits_bars(melody.style, common_time, encoding)
                             ? common_time
                             : melody.style.steps_per_bar(encoding.steps_per_quarter)] +=
                melody.tokens.size();
        }
    }
    const auto most =
        std::ranges::max_element(steps_by_bar, {}, [](const auto& entry) { return entry.second; });
    return most == steps_by_bar.end() ? 0 : most->first;
}

std::vector<PackedMelody> usable_melodies(Pieces pieces, const MelodyEncoding& encoding, int bars,
                                          int steps_per_bar, Usage& usage) {
    std::vector<PackedMelody> usable;
    for (auto& melodies : pieces) {
        const Style first = melodies.front().style;
        std::erase_if(melodies, [&](const PackedMelody& melody) {
            return !fits_bars(melody.style, steps_per_bar, encoding);
        });
        if (melodies.empty()) {
            usage.skip(fmt::format("in {}/{} (not the model's length of bar)", first.numerator,
                                   first.denominator));
            continue;
        }
        std::erase_if(melodies, [&](const PackedMelody& melody) {
            return std::ssize(melody.tokens) / steps_per_bar < bars;
        });
        if (melodies.empty()) {
            usage.skip(fmt::format("without an unbroken melody of {} bars", bars));
            continue;
        }
        usage.use();
        std::ranges::move(melodies, std::back_inserter(usable));
    }
    return usable;
}

/// A note that is tied over into a window is silence there.
std::size_t steps_to_first_onset(const auto& window) {
    const auto onset = std::ranges::find_if(
        window, [](Token token) { return token >= MelodyEncoding::first_onset; });
    return static_cast<std::size_t>(onset - window.begin());
}

} // namespace

bool fits_bars(const Style& style, int steps_per_bar, const MelodyEncoding& encoding) {
    const int own = style.steps_per_bar(encoding.steps_per_quarter);
    return own == steps_per_bar || 2 * own == steps_per_bar;
}

Windows::Windows(std::vector<PackedMelody> melodies, int bars, int steps_per_bar)
    : melodies_(std::move(melodies)),
      length_(static_cast<std::size_t>(bars) * static_cast<std::size_t>(steps_per_bar)) {
    const auto bar = static_cast<std::size_t>(steps_per_bar);
    for (std::uint32_t melody = 0; melody < melodies_.size(); ++melody) {
        check_interrupt();
        const std::span tokens = melodies_[melody].tokens;
        for (std::size_t first = 0; first + length_ <= tokens.size(); first += bar) {
            const std::size_t silence = steps_to_first_onset(tokens.subspan(first, bar));
            if (silence == bar) continue;
            places_.push_back({melody, static_cast<std::uint32_t>(first + silence),
                               static_cast<std::uint32_t>(silence)});
        }
    }
    const auto before = [this](const Place& a, const Place& b) {
        if (a.silence != b.silence) return a.silence > b.silence;
        return std::memcmp(from_first_onset(a).data(), from_first_onset(b).data(),
                           length_ - a.silence) < 0;
    };
    std::ranges::sort(places_, before);
    places_.erase(std::unique(places_.begin(), places_.end(), std::not_fn(before)), places_.end());
}

std::span<const std::uint8_t> Windows::from_first_onset(const Place& place) const {
    return std::span(melodies_[place.melody].tokens)
        .subspan(place.first_onset, length_ - place.silence);
}

std::vector<Tokens> Windows::at(std::span<const std::size_t> indices) const {
    std::vector<Tokens> windows(indices.size(), Tokens(length_, MelodyEncoding::hold));
    for (std::size_t i = 0; i < indices.size(); ++i) {
        const Place& place = places_.at(indices[i]);
        std::ranges::copy(from_first_onset(place), windows[i].begin() + place.silence);
    }
    return windows;
}

std::vector<Tokens> Windows::sample(std::size_t tokens) const {
    std::vector<std::size_t> order(size());
    std::iota(order.begin(), order.end(), 0);
    Random(0).shuffle(order);
    return at(std::span(order).first(std::min(size(), tokens / length_)));
}

WindowData read_windows(const TrainJob& job, const VaeShape& shape) {
    const MelodyEncoding encoding = shape.encoding();
    const auto bars = static_cast<int>(shape.bars);
    Usage usage;
    Pieces pieces = read_pieces(job.corpus(), encoding, usage);
    const int bar =
        job.has_base() ? static_cast<int>(shape.steps_per_bar) : commonest_bar(pieces, encoding);
    std::vector<PackedMelody> train =
        usable_melodies(std::move(pieces), encoding, bars, bar, usage);
    usage.report(job.host(), "training pieces",
                 fmt::format("a pitched melody of {} bars without a long rest", bars));
    std::vector<Style> styles;
    std::ranges::transform(train, std::back_inserter(styles), &PackedMelody::style);
    Value state = melody_state(encoding, std::move(styles), count_pitches(encoding, train));

    Usage unreported;
    std::vector<PackedMelody> valid = usable_melodies(
        read_pieces(job.valid(), encoding, unreported), encoding, bars, bar, unreported);
    WindowData data{bar,
                    Windows(std::move(train), bars, bar),
                    Windows(std::move(valid), bars, bar),
                    {std::move(state), {}}};
    if (data.train.size() == 0) {
        throw Error(fmt::format(
            "no window of {} bars in the training pieces has a note in its first bar", bars));
    }
    usage.record(data.trained.figures);
    data.trained.figures["windows"] = data.train.size();
    return data;
}

std::vector<Tokens> consecutive_windows(const Piece& piece, const VaeShape& shape) {
    std::vector<Tokens> windows;
    Usage unreported;
    for (const Melody& melody : read_melodies(piece, shape.encoding(), unreported)) {
        if (!fits_bars(melody.style, static_cast<int>(shape.steps_per_bar), shape.encoding()))
            continue;
        for (std::span rest = melody.tokens; rest.size() >= shape.steps();
             rest = rest.subspan(shape.steps())) {
            const auto steps = rest.first(shape.steps());
            Tokens& window = windows.emplace_back(steps.begin(), steps.end());
            std::fill_n(window.begin(), steps_to_first_onset(window), MelodyEncoding::hold);
        }
    }
    return windows;
}

} // namespace rostrum::generators
