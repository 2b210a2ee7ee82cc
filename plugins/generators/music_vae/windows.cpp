#include "music_vae/windows.hpp"
#include "kit/training/runtime.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <map>
#include <set>

namespace rostrum::generators {
namespace {

/// Each usable piece's melodies.
using Pieces = std::vector<std::vector<Melody>>;

Pieces read_pieces(const Corpus& corpus, const MelodyEncoding& encoding, Usage& usage) {
    Pieces pieces;
    corpus.for_each([&](const Piece& piece) {
        if (auto melodies = read_melodies(piece, encoding, usage); !melodies.empty()) {
            pieces.push_back(std::move(melodies));
        }
    });
    return pieces;
}

int commonest_bar(const Pieces& pieces, const MelodyEncoding& encoding) {
    std::map<int, std::size_t> steps_by_bar;
    for (const auto& melodies : pieces) {
        for (const Melody& melody : melodies) {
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

std::vector<Melody> usable_melodies(Pieces pieces, const MelodyEncoding& encoding, int bars,
                                    int steps_per_bar, Usage& usage) {
    std::vector<Melody> usable;
    for (auto& melodies : pieces) {
        const Style first = melodies.front().style;
        std::erase_if(melodies, [&](const Melody& melody) {
            return !fits_bars(melody.style, steps_per_bar, encoding);
        });
        if (melodies.empty()) {
            usage.skip(fmt::format("in {}/{} (not the commonest length of bar)", first.numerator,
                                   first.denominator));
            continue;
        }
        std::erase_if(melodies, [&](const Melody& melody) {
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

} // namespace

bool fits_bars(const Style& style, int steps_per_bar, const MelodyEncoding& encoding) {
    const int own = style.steps_per_bar(encoding.steps_per_quarter);
    return own == steps_per_bar || 2 * own == steps_per_bar;
}

std::vector<Tokens> cut_windows(std::span<const Melody> melodies, int bars, int steps_per_bar) {
    const auto bar = static_cast<std::size_t>(steps_per_bar);
    const std::size_t length = static_cast<std::size_t>(bars) * bar;
    std::set<Tokens> distinct;
    for (const Melody& melody : melodies) {
        check_interrupt();
        for (std::size_t first = 0; first + length <= melody.tokens.size(); first += bar) {
            const auto steps = std::span(melody.tokens).subspan(first, length);
            Tokens window(steps.begin(), steps.end());
            const auto onset = std::ranges::find_if(
                window, [](Token token) { return token >= MelodyEncoding::first_onset; });
            if (onset - window.begin() < steps_per_bar) {
                std::fill(window.begin(), onset,
                          MelodyEncoding::hold); // A note tied over from before is silence here
                distinct.insert(std::move(window));
            }
        }
    }
    return {distinct.begin(), distinct.end()};
}

WindowData read_windows(const TrainJob& job, const MelodyEncoding& encoding, int bars) {
    Usage usage;
    Pieces pieces = read_pieces(job.corpus(), encoding, usage);
    const int bar = commonest_bar(pieces, encoding);
    const std::vector<Melody> train =
        usable_melodies(std::move(pieces), encoding, bars, bar, usage);
    usage.report(job.host(), "training pieces",
                 fmt::format("a pitched melody of {} bars without a long rest", bars));

    Usage unreported;
    const std::vector<Melody> valid = usable_melodies(
        read_pieces(job.valid(), encoding, unreported), encoding, bars, bar, unreported);
    WindowData data{bar,
                    cut_windows(train, bars, bar),
                    cut_windows(valid, bars, bar),
                    {melody_state(encoding, train), {}}};
    if (data.train.empty()) {
        throw Error(fmt::format(
            "no window of {} bars in the training pieces has a note in its first bar", bars));
    }
    data.trained.state["steps_per_bar"] = bar;
    usage.record(data.trained.figures);
    data.trained.figures["windows"] = data.train.size();
    return data;
}

} // namespace rostrum::generators
