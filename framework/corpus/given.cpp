#include "corpus/given.hpp"

#include "corpus/primer_alignment.hpp"
#include "corpus/primer_index.hpp"

#include <rostrum/music/edit.hpp>

#include <map>
#include <set>

namespace rostrum::corpus {

struct Primer {
    std::string name;
    PrimerTracks tracks;
    /// The quarters from its last onset to its end.
    double last_length = 0;
};

namespace {

constexpr Tick no_tick = std::numeric_limits<Tick>::max();
/// Fewer notes than this may agree by chance.
constexpr std::size_t least_given_notes = 8;

/// Decides what an alignment makes of an output: an opening, given tracks, both or neither.
class GivenMaterial {
public:
    GivenMaterial(const Piece& output, const Alignment& alignment)
        : output_(output), held_(output.all_notes().size()), source_(held_.size()),
          is_given_(output.all_tracks().size()) {
        for (const auto& [note, track] : alignment.notes) {
            if (alignment.tracks[track] <= held_[note]) continue;
            held_[note] = alignment.tracks[track];
            source_[note] = track;
        }
        last_given_ = last_of_opening(Held::few_notes);
        if (find_given_tracks()) {
            last_given_ = last_of_opening(Held::whole);
            if (count(Held::whole, 0, last_given_) < least_given_notes) last_given_ = -1;
        } else if (!find_among_new_notes(alignment.is_whole) && !alignment.is_whole &&
                   !is_opening_long()) {
            last_given_ = -1;
        }
    }

    bool exists() const {
        return last_given_ >= 0 || is_merged_ || std::ranges::count(is_given_, true) > 0;
    }

    /// `score` is the output. `primer_length` is from the primer's last onset to its end.
    void mark(Score& score, Tick primer_length) const {
        if (last_given_ >= 0) {
            score.primer_end = last_given_ + std::max<Tick>(primer_length, 1);
            for (const Note& note : score.notes) {
                if (note.start > last_given_ && !is_given_[note.track])
                    score.primer_end = std::min(score.primer_end, note.start);
            }
        }
        for (std::size_t i = 0; i < is_given_.size(); ++i) score.tracks[i].is_given = is_given_[i];
        if (!is_merged_) return;
        // A drum may have been taken for a note of a pitched track, and must stay a drum.
        std::map<std::pair<std::uint32_t, bool>, std::uint32_t> new_tracks;
        for (std::size_t i = 0; i < held_.size(); ++i) {
            if (held_[i] != Held::whole) continue;
            const Score::Part& shared = score.tracks[score.notes[i].track];
            const auto [track, is_new] =
                new_tracks.emplace(std::pair(source_[i], shared.is_drums), score.tracks.size());
            if (is_new) {
                score.tracks.push_back(
                    {.program = shared.program, .is_drums = shared.is_drums, .is_given = true});
            }
            score.notes[i].track = track->second;
        }
    }

private:
    Held held(const Note& note) const { return held_[&note - output_.all_notes().data()]; }

    /// The notes that start in [from, to] and are held at `least` so firmly.
    std::size_t count(std::span<const Note> notes, Held least, Tick from, Tick to) const {
        return std::ranges::count_if(notes, [&](const Note& note) {
            return note.start >= from && note.start <= to && held(note) >= least;
        });
    }
    /// The same, over the tracks that are not given.
    std::size_t count(Held least, Tick from, Tick to) const {
        std::size_t sum = 0;
        for (const Track& track : output_.all_tracks())
            sum += is_given_[track.notes()[0].track] ? 0 : count(track.notes(), least, from, to);
        return sum;
    }

    /// The last onset of the beginning that is mostly held, or -1. A track of new notes ends it.
    Tick last_of_opening(Held least) const {
        std::vector<std::pair<Tick, int>> gains;
        for (const Note& note : output_.all_notes()) {
            if (!is_given_[note.track])
                gains.emplace_back(note.start, held(note) >= least ? 1 : -2);
        }
        std::ranges::sort(gains, {}, [](auto gain) { return std::pair(gain.first, -gain.second); });
        const auto best_before = [&](Tick limit) {
            Tick last = -1;
            std::int64_t sum = 0;
            std::int64_t best = 0;
            for (const auto& [start, gain] : gains) {
                if (start >= limit) break;
                sum += gain;
                if (sum > best) last = start;
                best = std::max(best, sum);
            }
            return last;
        };
        const Tick last = best_before(no_tick);
        Tick limit = no_tick;
        for (const Track& track : output_.all_tracks()) {
            const auto notes = track.notes();
            const std::size_t all = count(notes, Held::nothing, 0, last);
            if (all >= 3 && 2 * count(notes, least, 0, last) < all)
                limit = std::min(limit, notes[0].start);
        }
        return best_before(limit);
    }

    /// Whether the opening is too long to be chance, though it is only part of the primer.
    bool is_opening_long() const {
        constexpr std::size_t least_onsets = 12;
        std::set<Tick> onsets;
        for (const Note& note : output_.all_notes()) {
            if (note.start <= last_given_ && onsets.size() < least_onsets)
                onsets.insert(note.start);
        }
        return onsets.size() == least_onsets ||
               (2 * onsets.size() >= least_onsets &&
                count(Held::whole, 0, last_given_) >= onsets.size());
    }

    /// A given track is the primer's nearly throughout, and plays on beside new notes.
    bool find_given_tracks() {
        std::vector<bool> is_given;
        std::size_t given_notes = 0;
        for (const Track& track : output_.all_tracks()) {
            const auto notes = track.notes();
            is_given.push_back(
                20 * count(notes, Held::many_notes, 0, no_tick) >= 17 * notes.size() &&
                4 * count(notes, Held::many_notes, last_given_ + 1, no_tick) >= notes.size());
            given_notes += is_given.back() ? notes.size() : 0;
        }
        if (given_notes < least_given_notes || given_notes == held_.size()) return false;
        is_given_ = is_given;
        return true;
    }

    /// Looks for a whole track of the primer with new notes around it. It is an opening if most of
    /// the new notes come later, and otherwise a given track that was merged with them.
    bool find_among_new_notes(bool is_whole_primer) {
        Tick last = -1;
        for (const Note& note : output_.all_notes()) {
            if (held(note) == Held::whole) last = std::max(last, note.start);
        }
        const std::size_t given = count(Held::whole, 0, last);
        const std::size_t around = count(Held::nothing, 0, last) - count(Held::few_notes, 0, last);
        // Among so many notes, a few chords of a primer are easily found by chance.
        if (given < (is_whole_primer ? 2 : 8) * least_given_notes || 20 * around < given)
            return false;
        is_merged_ = around > count(Held::nothing, last + 1, no_tick);
        last_given_ = is_merged_ ? -1 : std::max(last, last_given_);
        return true;
    }

    Piece output_;
    /// For each note, how much is held of the primer's track that has it, and which track that is.
    std::vector<Held> held_;
    std::vector<std::uint32_t> source_;
    std::vector<bool> is_given_;
    /// The opening's last onset, or -1 without an opening.
    Tick last_given_ = -1;
    bool is_merged_ = false;
};

struct Found {
    const Primer* primer = nullptr;
    std::optional<GivenMaterial> material;
};

Primer primer_of(const Piece& piece) {
    Tick last_onset = 0;
    for (const Track& track : piece.all_tracks())
        last_onset = std::max(last_onset, track.notes().back().start);
    return {std::string(piece.name()), strikes_of(piece), piece.quarters(piece.end() - last_onset)};
}

/// A piece's name without its folders and extension. A tune keeps its number in its file.
std::string stem_of(const std::string& name) {
    const std::size_t number = std::min(name.find('#'), name.size());
    return std::filesystem::path(name.substr(0, number)).stem().string() + name.substr(number);
}

} // namespace

bool has_given_track(const Score& score) {
    return std::ranges::any_of(score.tracks, &Score::Part::is_given);
}

void drop_primer(Score& score) {
    if (score.primer_end == 0) return;
    Score continuation;
    slice(score.view(), score.primer_end, no_tick, continuation);
    score = std::move(continuation);
}

void drop_given(Score& score) {
    if (!has_given_track(score)) return;
    for (const Note& note : score.notes) score.least_end = std::max(score.least_end, note.end);
    std::erase_if(score.notes, [&](const Note& note) { return score.tracks[note.track].is_given; });
    score.normalise();
}

struct Primers::Library {
    std::vector<Primer> primers;
    PrimerIndex index;
    boost::unordered_flat_map<std::string, std::size_t> by_stem;
    std::string digest;

    /// Among all keys a few notes are easily found by chance, so a transposed primer must be
    /// whole and long.
    Found find(const Piece& piece, std::optional<std::size_t> expected, bool is_transposed) const {
        constexpr double least_transposed_quality = 15;
        std::vector<std::size_t> shortlist = index.shortlist(piece);
        if (expected) {
            std::erase(shortlist, *expected);
            shortlist.insert(shortlist.begin(), *expected);
        }
        const Aligner aligner(piece);
        Found best;
        double to_beat = is_transposed ? least_transposed_quality : 0;
        for (const std::size_t number : shortlist) {
            const Alignment alignment = aligner.align(primers[number].tracks);
            // A whole primer beats a longer one that begins alike and agrees a little further by
            // luck.
            const double quality = alignment.quality * (alignment.is_whole ? 1.25 : 1);
            if (quality <= to_beat || (is_transposed && !alignment.is_whole)) continue;
            GivenMaterial found(piece, alignment);
            if (!found.exists()) continue;
            best = {&primers[number], std::move(found)};
            to_beat = quality;
        }
        return best;
    }
};

Primers::Primers(const Corpus& primers) {
    const auto library = std::make_shared<Library>();
    primers.map([&](Score& score) -> Commit {
        const Piece piece = score.view();
        return [&, primer = primer_of(piece), keys = PrimerIndex::keys_of(piece)]() mutable {
            const auto number = static_cast<std::uint32_t>(library->primers.size());
            library->index.add(number, keys);
            library->by_stem.emplace(stem_of(primer.name), number);
            library->primers.push_back(std::move(primer));
        };
    });
    library->digest = primers.content_digest();
    library_ = library;
}

std::size_t Primers::size() const {
    return library_->primers.size();
}

const std::string& Primers::name(std::size_t primer) const {
    return library_->primers[primer].name;
}

bool Primers::mark(Score& output, std::optional<std::size_t> expected) const {
    const bool is_marked = output.primer_end > 0 || has_given_track(output);
    if (is_marked && !output.origin.empty()) return true;
    const auto namesake = library_->by_stem.find(stem_of(output.name));
    if (!expected && namesake != library_->by_stem.end()) expected = namesake->second;

    Found found = library_->find(output.view(), expected, false);
    // A model that moves its primer to C may not move it back.
    Score moved;
    for (int trial = 1; trial <= 24 && !found.material; ++trial) {
        moved = output;
        const int shift = trial % 2 == 0 ? trial / 2 : -(trial + 1) / 2;
        for (Note& note : moved.notes) {
            if (!moved.tracks[note.track].is_drums)
                note.pitch = static_cast<std::uint8_t>(std::clamp(note.pitch + shift, 0, 127));
        }
        found = library_->find(moved.view(), expected, true);
    }
    if (!found.material) return is_marked;
    output.origin = found.primer->name;
    if (!is_marked) {
        found.material->mark(output, std::llround(found.primer->last_length *
                                                  static_cast<double>(output.ticks_per_quarter)));
    }
    return true;
}

Corpus Primers::mark(const Corpus& outputs) const {
    return outputs.then("primers " + library_->digest,
                        [primers = *this](Score& score, const Emit& emit) {
                            primers.mark(score);
                            emit(score);
                        });
}

} // namespace rostrum::corpus
