#include "corpus/primer_index.hpp"

#include <boost/container_hash/hash.hpp>

#include <array>
#include <cmath>

namespace rostrum::corpus {
namespace {

using PitchRun = std::vector<std::uint8_t>;

constexpr std::array<std::size_t, 3> window_sizes{6, 12, 24};
constexpr std::size_t longest_incipit = 16;

/// The first pitches of each track, of all tracks together, and of their upper registers, where a
/// tune shows though it has been merged with its accompaniment.
std::vector<PitchRun> opening_runs(const Piece& piece, std::size_t length) {
    constexpr std::size_t most_tracks = 32;
    std::vector<PitchRun> runs;
    const auto add = [&](const Track& track, int lowest) {
        PitchRun run;
        for (const Note& note : track.notes()) {
            if (note.pitch >= lowest) run.push_back(note.pitch);
            if (run.size() == length) break;
        }
        if (!run.empty() && std::ranges::count(runs, run) == 0) runs.push_back(std::move(run));
    };
    for (const int lowest : {0, 65, 72}) add(piece.pooled(), lowest);
    for (const Track& track : piece.all_tracks()) {
        if (runs.size() < most_tracks) add(track, 0);
    }
    return runs;
}

/// Adds a key for every window of a run that starts at a multiple of its size over `overlap`. A key
/// ignores the order within its window, which quantising changes.
void add_windows(const PitchRun& run, std::size_t overlap, std::vector<std::uint64_t>& keys) {
    std::vector<std::uint64_t> sums{0};
    for (const std::uint8_t pitch : run) {
        std::size_t scrambled = 0;
        boost::hash_combine(scrambled, pitch);
        sums.push_back(sums.back() + scrambled);
    }
    for (const std::size_t size : window_sizes) {
        const std::size_t step = std::max<std::size_t>(1, size / overlap);
        for (std::size_t first = 0; first + size <= run.size(); first += step)
            keys.push_back(sums[first + size] - sums[first]);
    }
}

/// The key of a run's first pitches in their order, which tells short primers apart.
std::uint64_t incipit_key(const PitchRun& run, std::size_t length) {
    const auto incipit = std::span(run).first(std::min(length, run.size()));
    return boost::hash_range(incipit.begin(), incipit.end());
}

void keep_distinct(std::vector<std::uint64_t>& keys) {
    std::ranges::sort(keys);
    keys.erase(std::ranges::unique(keys).begin(), keys.end());
}

} // namespace

std::vector<std::uint64_t> PrimerIndex::keys_of(const Piece& primer) {
    std::vector<std::uint64_t> keys;
    for (const PitchRun& run : opening_runs(primer, 48)) {
        add_windows(run, 3, keys);
        keys.push_back(incipit_key(run, longest_incipit));
    }
    keep_distinct(keys);
    return keys;
}

void PrimerIndex::add(std::uint32_t primer, std::span<const std::uint64_t> keys) {
    // A key that many primers share says little, and would make a search grow with their number.
    constexpr std::size_t most_filed = 32;
    for (const std::uint64_t key : keys) {
        if (auto& filed = filed_[key]; filed.size() < most_filed) filed.push_back(primer);
    }
}

std::vector<std::size_t> PrimerIndex::shortlist(const Piece& output) const {
    constexpr std::size_t length = 8;
    constexpr double incipit_weight = 8;
    std::vector<std::uint64_t> windows;
    std::vector<std::uint64_t> incipits;
    for (const PitchRun& run : opening_runs(output, 64)) {
        add_windows(run, run.size(), windows);
        for (std::size_t notes = 1; notes <= longest_incipit; ++notes)
            incipits.push_back(incipit_key(run, notes));
    }
    boost::unordered_flat_map<std::uint32_t, double> votes;
    const auto vote = [&](std::vector<std::uint64_t>& keys, double weight) {
        keep_distinct(keys);
        for (const std::uint64_t key : keys) {
            const auto found = filed_.find(key);
            if (found == filed_.end()) continue;
            for (const std::uint32_t primer : found->second)
                votes[primer] += weight / std::sqrt(static_cast<double>(found->second.size()));
        }
    };
    vote(windows, 1);
    vote(incipits, incipit_weight);
    std::vector<std::pair<std::uint32_t, double>> best(std::min(length, votes.size()));
    std::partial_sort_copy(
        votes.begin(), votes.end(), best.begin(), best.end(), [](const auto& a, const auto& b) {
            return a.second != b.second ? a.second > b.second : a.first < b.first;
        });
    std::vector<std::size_t> primers(best.size());
    std::ranges::transform(best, primers.begin(), [](const auto& entry) { return entry.first; });
    return primers;
}

} // namespace rostrum::corpus
