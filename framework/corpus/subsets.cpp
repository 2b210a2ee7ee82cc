#include "corpus/subsets.hpp"

#include "corpus/transforms.hpp"

#include <rostrum/music/grid.hpp>
#include <rostrum/music/key.hpp>
#include <rostrum/random.hpp>
#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>
#include <fnmatch.h>

#include <numeric>

namespace rostrum::corpus {
namespace {

template <class Keeps>
Corpus keep_if(const Corpus& corpus, std::string_view recipe, const Keeps& keeps,
               NameFilter keeps_skipped) {
    const auto stage = [keeps](Score& score, const Emit& emit) {
        if (keeps(score)) emit(score);
    };
    return corpus.then(recipe, stage, std::move(keeps_skipped));
}

template <class Key, class KeyOf>
Tally collect_keys(const Corpus& corpus, KeyOf key_of, std::vector<Key>& keys) {
    return corpus.map([&](Score& score) -> Commit {
        return [&keys, key = key_of(score)] { keys.push_back(key); };
    });
}

/// A number from 0 to 1. It comes from a sum over the notes, so that their order does not count.
double place_of(const Score& score, std::uint64_t seed) {
    constexpr double steps_per_quarter = 48;
    Tick first = std::numeric_limits<Tick>::max();
    int lowest = 127;
    for (const Note& note : score.notes) {
        first = std::min(first, note.start);
        if (!score.tracks[note.track].is_drums) lowest = std::min<int>(lowest, note.pitch);
    }
    std::uint64_t sum = 0;
    for (const Note& note : score.notes) {
        const auto step = std::llround(static_cast<double>(note.start - first) * steps_per_quarter /
                                       static_cast<double>(score.ticks_per_quarter));
        sum += mix_seed(step, note.pitch - (score.tracks[note.track].is_drums ? 0 : lowest));
    }
    return Random(mix_seed(seed, sum)).uniform();
}

} // namespace

Split split(const Corpus& corpus, double valid_share, double test_share, std::uint64_t seed) {
    const auto part = [&](double from, double to) {
        const auto holds = [=](double place) { return place >= from && place < to; };
        return keep_if(
            corpus, fmt::format("split {} {} {}", seed, from, to),
            [=](const Score& score) { return holds(place_of(score, seed)); },
            [=](const std::string& name) {
                return holds(Random(hash_bytes(name, seed)).uniform());
            });
    };
    const double held_out = test_share + valid_share;
    return {part(held_out, 1), part(test_share, held_out), part(0, test_share)};
}

Split hold_out(const Corpus& corpus, std::uint64_t seed) {
    std::vector<double> places;
    collect_keys(corpus, [&](const Score& score) { return place_of(score, seed); }, places);
    std::ranges::sort(places);
    places.erase(std::unique(places.begin(), places.end()), places.end());
    const double share =
        places.size() < 2 ? 0 : places[std::max<std::size_t>(1, (places.size() + 5) / 10)];
    return split(corpus, share, 0, seed);
}

Corpus take(const Corpus& corpus, std::size_t count, std::optional<std::uint64_t> seed) {
    const auto key_of = [salt = seed.value_or(0)](const std::string& name) {
        return hash_bytes(name, salt);
    };
    auto keys = std::make_shared<std::vector<std::uint64_t>>();
    const Tally tally =
        collect_keys(corpus, [&](const Score& score) { return key_of(score.name); }, *keys);
    if (seed) std::ranges::sort(*keys);
    const bool takes_all = count >= keys->size();
    const std::uint64_t first_left = takes_all ? 0 : (*keys)[count];
    keys->resize(std::min(count, keys->size()));
    // The skipped pieces that the draw meets on its way are taken too, so their share stays.
    for (std::size_t index = 0; index < tally.skipped.size(); ++index) {
        const std::uint64_t key = key_of(tally.skipped[index].name);
        if (takes_all || (seed ? key < first_left : tally.skipped_at[index] < count))
            keys->push_back(key);
    }
    std::ranges::sort(*keys);
    const auto is_taken = [=](const std::string& name) {
        return std::ranges::binary_search(*keys, key_of(name));
    };
    return keep_if(
        corpus, fmt::format("take {} {}", count, to_json(seed)),
        [=](const Score& score) { return is_taken(score.name); }, is_taken);
}

Corpus namesakes(const Corpus& corpus, const Corpus& others) {
    auto keys = std::make_shared<std::vector<std::uint64_t>>();
    collect_keys(
        others.may_be_unreadable(), [](const Score& score) { return hash_bytes(score.name); },
        *keys);
    std::ranges::sort(*keys);
    const auto occurs = [=](const std::string& name) {
        return std::ranges::binary_search(*keys, hash_bytes(name));
    };
    const auto is_kept = [=](const Score& score) { return occurs(score.name); };
    return keep_if(corpus, fmt::format("named {}", std::reduce(keys->begin(), keys->end())),
                   is_kept, occurs);
}

Corpus filter(const Corpus& corpus, const Value& conditions) {
    std::vector<Metre> metres;
    for (const std::string& text : texts_of(conditions["metre"]))
        metres.push_back(parse_metre(text));
    const auto has_name = [pattern = conditions["name"]](const std::string& name) {
        return pattern.is_null() || fnmatch(pattern.text().c_str(), name.c_str(), 0) == 0;
    };
    const auto meets_conditions = [=](Score& score) {
        const Piece piece = score.view();
        const auto within = [&](const std::string& unit, auto amount) {
            const Value& low = conditions["min_" + unit];
            const Value& high = conditions["max_" + unit];
            return (low.is_null() || amount >= low.number()) &&
                   (high.is_null() || amount <= high.number());
        };
        const auto is_main = [main = main_metre(piece)](const Metre& metre) {
            return metre.numerator == main.numerator && metre.denominator == main.denominator;
        };
        const auto has_mode = [&](const std::string& mode) {
            const auto key = find_key(piece.notes());
            return key && key->is_minor == (mode == "minor");
        };
        return within("notes", piece.notes().size()) && within("bars", Bars(piece).count()) &&
               within("seconds", piece.seconds(piece.end())) &&
               (metres.empty() || std::ranges::any_of(metres, is_main)) &&
               (conditions["mode"].is_null() || has_mode(conditions["mode"].text())) &&
               (conditions["on_grid"].is_null() ||
                conditions["on_grid"].boolean() == lies_on_grid(piece)) &&
               has_name(score.name);
    };
    return keep_if(corpus, "filter " + to_json(conditions), meets_conditions, has_name);
}

} // namespace rostrum::corpus
