#include "corpus/transforms.hpp"

#include "corpus/selector.hpp"

#include <rostrum/music/excerpt.hpp>
#include <rostrum/music/grid.hpp>
#include <rostrum/music/key.hpp>

#include <fmt/format.h>

#include <bit>
#include <charconv>

namespace rostrum::corpus {
namespace {

template <class Change>
Corpus change_each(const Corpus& corpus, std::string_view recipe, const Change& change) {
    return corpus.then(recipe, [change](Score& score, const Emit& emit) {
        change(score);
        emit(score);
    });
}

/// Finds the edges of a piece's excerpts, which lie end to end.
class ExcerptEdges {
public:
    ExcerptEdges(const Piece& piece, const Excerpts& excerpts)
        : piece_(piece), excerpts_(excerpts), bars_(piece), first_(piece.end()) {
        for (const Note& note : piece.all_notes()) {
            if (note.start >= piece.primer_end()) first_ = std::min(first_, note.start);
        }
    }

    Tick at(std::size_t index) const {
        const double offset = excerpts_.start + static_cast<double>(index) * excerpts_.length;
        return excerpts_.in_bars ? bars_.start(first_full_bar() + std::llround(offset))
                                 : piece_.tick_at(piece_.seconds(first_) + offset);
    }
    /// A last bar may end in a rest.
    Tick limit() const { return excerpts_.in_bars ? bars_.start(bars_.count()) : piece_.end(); }

private:
    /// An upbeat is not a bar: it would make this piece's excerpt shorter than the others.
    std::int64_t first_full_bar() const {
        const std::int64_t bar = bars_.index_at(first_);
        const bool is_upbeat =
            2 * (bars_.end(bar) - first_) <= bars_.end(bar + 1) - bars_.start(bar + 1);
        return is_upbeat ? bar + 1 : bar;
    }

    Piece piece_;
    Excerpts excerpts_;
    Bars bars_;
    Tick first_;
};

} // namespace

Metre parse_metre(std::string_view text) {
    Metre metre{};
    const char* slash = std::from_chars(text.begin(), text.end(), metre.numerator).ptr;
    const bool is_fraction =
        slash != text.end() && *slash == '/' &&
        std::from_chars(slash + 1, text.end(), metre.denominator).ptr == text.end();
    if (!is_fraction || metre.numerator < 1 || metre.numerator > 64 || metre.denominator > 64 ||
        !std::has_single_bit(static_cast<unsigned>(metre.denominator))) {
        throw UsageError(fmt::format("'{}' is not a metre such as 4/4 or 6/8", text));
    }
    return metre;
}

int parse_key(std::string_view text) {
    std::string_view rest = text;
    const auto consume = [&](std::string_view prefix) {
        const bool is_there = rest.starts_with(prefix);
        if (is_there) rest.remove_prefix(prefix.size());
        return is_there;
    };
    const auto* letter = std::ranges::find(pitch_class_names, text.substr(0, 1));
    int tonic = static_cast<int>(letter - pitch_class_names.begin());
    if (tonic < 12) consume(*letter);
    tonic += consume("#") ? 1 : consume("b") ? 11 : 0;
    const bool is_minor = consume(" minor") || consume("m");
    if (!is_minor) consume(" major");
    if (letter == pitch_class_names.end() || !rest.empty()) {
        throw UsageError(fmt::format("'{}' is not a key such as C, F#, Bb or Am", text));
    }
    return Key{tonic % 12, is_minor}.relative_major();
}

Corpus select(const Corpus& corpus, const std::string& tracks) {
    return change_each(corpus, "select " + tracks,
                       [selector = Selector(tracks)](Score& score) { selector.apply(score); });
}

Corpus transpose_by(const Corpus& corpus, int semitones) {
    return change_each(corpus, fmt::format("transpose by {}", semitones),
                       [=](Score& score) { transpose(score, semitones); });
}

Corpus transpose_to(const Corpus& corpus, int tonic) {
    return change_each(corpus, fmt::format("transpose to {}", tonic), [=](Score& score) {
        if (const auto key = find_key(score.view().notes()))
            transpose(score, shift_between(key->relative_major(), tonic));
    });
}

Corpus quantize(const Corpus& corpus, int steps_per_quarter, std::optional<Metre> metre) {
    const Metre shown = metre.value_or(Metre{});
    return change_each(
        corpus,
        fmt::format("quantize {} {}/{}", steps_per_quarter, shown.numerator, shown.denominator),
        [=](Score& score) { rostrum::quantize(score, steps_per_quarter, metre); });
}

Corpus sustain(const Corpus& corpus) {
    return change_each(corpus, "sustain", apply_sustain);
}

Corpus excerpt(const Corpus& corpus, const Excerpts& excerpts) {
    const char* unit = excerpts.in_bars ? "bars" : "seconds";
    const auto recipe =
        fmt::format("excerpt {} {} {} {}", unit, excerpts.start, excerpts.length, excerpts.count);
    return corpus.then(recipe, [=](Score& score, const Emit& emit) {
        // An empty piece stays, so that empty output still costs its generator.
        if (score.notes.empty()) return emit(score);
        const Piece piece = score.view();
        const ExcerptEdges edges(piece, excerpts);
        if (edges.at(1) > edges.limit())
            throw Unusable(
                fmt::format("shorter than {} {}", excerpts.start + excerpts.length, unit));
        const bool gives_several = excerpts.count > 1 && edges.at(2) <= edges.limit();
        Score part;
        for (std::size_t index = 0; index < excerpts.count && edges.at(index + 1) <= edges.limit();
             ++index) {
            cut_excerpt(piece, edges.at(index), edges.at(index + 1), part);
            if (excerpts.count > 1) part.name += fmt::format("#{}", index + 1);
            if (gives_several && part.origin.empty()) part.origin = score.name;
            emit(part);
        }
    });
}

Corpus with_start_as_primer(const Corpus& corpus, const Excerpts& excerpts) {
    if (excerpts.start == 0) return corpus;
    return change_each(
        corpus, fmt::format("primer {} {}", excerpts.in_bars, excerpts.start), [=](Score& score) {
            if (score.notes.empty()) return;
            const Piece piece = score.view();
            score.primer_end = std::min(ExcerptEdges(piece, excerpts).at(0), piece.end());
        });
}

} // namespace rostrum::corpus
