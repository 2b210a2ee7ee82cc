#include "kit/arrangement/cues.hpp"

#include "kit/arrangement/backdrop.hpp"

#include <bit>
#include <cmath>
#include <ranges>

namespace rostrum::generators::arrangement {
namespace {

constexpr int none = -1;

int doublings(int count) {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(count)));
}

/// 0 for a rest, and then the likenesses.
int kind_of(const Cell& cell) {
    return cell.rests ? 0 : 1 + static_cast<int>(cell.form.likeness);
}
constexpr int kinds = 5;

void add_flag(CueList& cues, bool is_set) {
    cues.add_if_any(is_set ? 0 : none, 1);
}

void add_classes(CueList& cues, unsigned classes) {
    for (unsigned pitch = 0; pitch < 12; ++pitch) add_flag(cues, ((classes >> pitch) & 1U) != 0);
}

void add_pitch_and_class(CueList& cues, int pitch) {
    cues.add_if_any(pitch, first_place);
    cues.add_if_any(pitch < 0 || pitch >= first_chord ? none : pitch % 12, 12);
}

/// A pitch that was played on one chord, moved to the like place in another.
int on_another_chord(int pitch, int from, int to) {
    if (from < 0 || to < 0) return pitch;
    const int moved = std::clamp(pitch + shift_between(from % 12, to % 12), 1, 126);
    const auto is_tone = [](int each, int chord) {
        return ((tones_of(chord) >> (each % 12)) & 1U) != 0;
    };
    if (!is_tone(pitch, from) || is_tone(moved, to)) return moved;
    return is_tone(moved - 1, to) ? moved - 1 : moved + 1;
}

/// The share of their onsets that two bars have in common. An equal pitch class counts double.
double agreement(std::span<const Hit> own, std::span<const Hit> other) {
    double shared = 0;
    for (const Hit hit : own) {
        const std::span<const Hit> there = Draft::hits_at(other, hit.place);
        shared += there.empty() ? 0 : 1;
        shared +=
            std::ranges::any_of(there, [&](Hit each) { return each.pitch % 12 == hit.pitch % 12; });
    }
    return shared / static_cast<double>(own.size() + std::max(own.size(), other.size()));
}

/// What holds for a whole bar.
struct Outlook {
    int previous = none;            ///< The part's latest bar that has notes
    int run = 0;                    ///< Bars for which it has played, or rested
    int source_run = 0;             ///< Bars for which it has followed at the same distance
    int owed = 0;                   ///< Bars that it has played fewer than its role asks
    PitchClasses unused = 0;        ///< By any part, in the bars around
    int players = 0;                ///< Earlier parts that play in this bar
    int entering = 0;               ///< How many more that is than in the bar before
    std::size_t guide = SIZE_MAX;   ///< The first of them, whose form the others tend to share
    std::size_t partner = SIZE_MAX; ///< The one that the part has lately been most like
    int kinship = 0;
};

class DraftCues final : public Copyable<DraftCues> {
public:
    explicit DraftCues(std::shared_ptr<const Commission> commission)
        : commission_(std::move(commission)), draft_(*commission_) {
        hear_earlier_parts();
        look_out();
    }

    void accept(Token token) override {
        const bool is_note = draft_.stage() > Stage::source;
        matches_ = is_note && token < first_loudness ? (2 * matches_) + (token == echo() ? 1 : 0)
                                                     : matches_;
        draft_.accept(token);
        if (draft_.is_done() || draft_.stage() != Stage::barline) return;
        hear_earlier_parts();
        look_out();
    }

    Token echo() const override {
        if (draft_.stage() > Stage::source) {
            const Token token = draft_.following(model());
            if (token < 0 || token >= first_place || role().is_drums || role().is_melody)
                return token;
            if (!role().is_harmony)
                return on_another_chord(token, chord_of_model(), backdrop_->at(step()).chord);
            const int implied = implied_chord(place());
            return draft_.cell().form.back == 0 && implied >= 0 ? first_chord + implied : token;
        }
        if (draft_.stage() == Stage::source) return no_token;
        const Cell* guide = cell_of(outlook_.guide);
        const int back = guide && guide->form.back > 0 ? guide->form.back : earlier(1).form.back;
        return back > 0 ? first_source + back - 1 : no_token;
    }

    void describe(CueList& cues) const override {
        cues.add((3 * static_cast<int>(draft_.stage())) + (role().is_drums     ? 1
                                                           : role().is_harmony ? 2
                                                                               : 0),
                 0, 20);
        describe_role(cues);
        describe_time(cues);
        describe_form(cues);
        describe_own_notes(cues);
        describe_model(cues);
        describe_chord(cues);
        describe_progression(cues);
        describe_others(cues);
        describe_groove(cues);
        describe_partner(cues);
        describe_landing(cues);
    }

private:
    const Song& song() const { return draft_.song(); }
    const Role& role() const { return draft_.part().role; }
    int barline() const { return song().barlines[draft_.bar()]; }
    int place() const { return std::max(draft_.place(), 0); }
    int step() const { return barline() + place(); }

    /// The part's own bar so many back, or silence.
    const Cell& earlier(int back) const {
        static const Cell silence;
        return back <= draft_.bar() ? draft_.part().cells[draft_.bar() - back] : silence;
    }
    const Cell* cell_of(std::size_t part) const {
        return part == SIZE_MAX ? nullptr : &song().parts[part].cells[draft_.bar()];
    }
    /// The bar that this one follows. A fresh one may still keep the pattern of the latest.
    std::span<const Hit> model() const {
        if (const int back = draft_.cell().form.back; back > 0) return earlier(back).hits;
        if (outlook_.previous == none) return {};
        return draft_.part().cells[outlook_.previous].hits;
    }

    int chord_of_model() const {
        const int back = draft_.cell().form.back;
        const int bar = back > 0 ? draft_.bar() - back : outlook_.previous;
        return bar == none ? none : backdrop_->at(song().barlines[bar] + place()).chord;
    }
    int implied_chord(int from) const {
        return backdrop_->chord_in(barline() + from,
                                   barline() + from + chord_change(song().bar_length(draft_.bar())),
                                   song().is_minor);
    }

    void hear_earlier_parts() {
        if (backdrop_ && heard_ == draft_.turn()) return;
        auto fuller =
            backdrop_ ? std::make_shared<Backdrop>(*backdrop_) : std::make_shared<Backdrop>(song());
        fuller->add(song(), std::span(commission_->order).subspan(heard_, draft_.turn() - heard_));
        backdrop_ = std::move(fuller);
        heard_ = draft_.turn();
        counted_ = played_ = 0;
    }

    void look_out() {
        constexpr int memory = 32;
        const int bar = draft_.bar();
        Outlook seen;
        unsigned used = 0;
        for (int back = 1; back <= std::min(bar, memory); ++back) {
            const Cell& cell = earlier(back);
            if (seen.previous == none && !cell.rests) seen.previous = bar - back;
            seen.run += seen.run == back - 1 && cell.rests == earlier(1).rests ? 1 : 0;
            seen.source_run +=
                seen.source_run == back - 1 && cell.form.back == earlier(1).form.back ? 1 : 0;
            if (back > 8 || !role().is_pitched()) continue;
            for (const Hit hit : cell.hits) used |= 1U << (hit.pitch % 12U);
        }
        for (; counted_ < bar; ++counted_) played_ += draft_.part().cells[counted_].rests ? 0 : 1;
        seen.owed = (role().activity * bar / 8) - played_;
        const auto around =
            backdrop_->weights(barline() - (8 * quarter), barline() + (16 * quarter));
        for (unsigned pitch = 0; pitch < 12; ++pitch) used |= around[pitch] > 0 ? 1U << pitch : 0;
        seen.unused = used == 0 || role().is_drums ? 0 : ~used & 0xfffU;

        double closest = -1;
        for (const std::size_t index : std::span(commission_->order).first(draft_.turn())) {
            const Part& other = song().parts[index];
            if (other.role.is_harmony && seen.players == 0) seen.guide = index;
            if (other.role.is_harmony) continue;
            seen.entering -= bar > 0 && !other.cells[bar - 1].rests ? 1 : 0;
            if (other.cells[bar].rests) continue;
            ++seen.entering;
            if (seen.players++ == 0) seen.guide = index;
            double alike = other.role.is_drums == role().is_drums ? 0.01 : 0;
            if (seen.previous != none)
                alike += agreement(draft_.part().cells[seen.previous].hits,
                                   other.cells[seen.previous].hits);
            if (alike > closest) seen.partner = index;
            closest = std::max(closest, alike);
        }
        seen.kinship = static_cast<int>(6 * closest);
        outlook_ = seen;
    }

    void describe_role(CueList& cues) const {
        const Role& own = role();
        cues.add_if_any(!own.is_pitched() ? none : own.program / 8, 16);
        add_flag(cues, own.is_melody);
        cues.add_if_any(!own.is_pitched() ? none : own.height / 2, 64);
        cues.add_if_any(!own.is_pitched() ? none : own.height / 6, 22);
        cues.add(own.spread / 2, 0, 7);
        cues.add(own.thickness, 0, 9);
        cues.add(own.pace, 0, 10);
        cues.add(own.length, 0, 15);
        cues.add_if_any(draft_.stage() == Stage::place ? own.loudness : none, loudnesses);
        cues.add(static_cast<int>(3 * std::log2(song().style.quarters_per_minute / 50)), 0, 6);
        add_flag(cues, song().is_minor);
    }

    void describe_time(CueList& cues) const {
        const int length = song().bar_length(draft_.bar());
        cues.add_if_any(draft_.place() < 0 ? none : places_before(place()), places);
        cues.add_if_any(draft_.place() < 0 ? none : place() % quarter, quarter);
        cues.add((length - place()) / slot, 0, longest_bar / slot);
        cues.add((2 * (length / (4 * slot))) + (song().style.denominator > 4 ? 1 : 0), 0, 33);
        const int left = song().bars() - draft_.bar();
        cues.add_if_any(left <= 4 ? left - 1 : left <= 8 ? 4 : none, 5);
        // Phrases are counted from where the part came in.
        cues.add_if_any(earlier(1).rests ? 4 : outlook_.run < 32 ? outlook_.run % 4 : none, 5);
    }

    void describe_form(CueList& cues) const {
        const bool is_chosen = draft_.stage() > Stage::source;
        const auto plan = [&](int value, int count) {
            cues.add_if_any(is_chosen || value < 0 ? none : std::min(value, count - 1), count);
        };
        const int bar = draft_.bar();
        const int back = draft_.cell().form.back;
        cues.add_if_any(is_chosen ? static_cast<int>(draft_.cell().form.likeness) : none, 3);
        cues.add_if_any(back == 0 ? none : doublings(back), 8);
        plan(role().activity, 9);
        plan(std::clamp(4 + (outlook_.owed / 3), 0, 8), 9);
        plan(bar, 17);
        plan(bar % 8, 8);
        plan(8 * bar / song().bars(), 8);
        plan((std::min(outlook_.run, 17) * 2) + (earlier(1).rests ? 1 : 0), 36);
        plan(outlook_.source_run, 17);
        for (const int distance : {1, 2, 4, 8}) {
            plan(distance > bar ? none : kind_of(earlier(distance)), kinds);
            plan(likeness_of_others(distance), 6);
        }
        const int last_back = earlier(1).form.back;
        plan(last_back, FormBar::farthest + 1);
        plan(last_back == 0             ? none
             : earlier(last_back).rests ? 6
                                        : likeness_of_others(last_back),
             7);
        plan(back == 0 ? none : back == last_back ? 1 : 0, 2);
        plan(std::clamp(outlook_.entering + 2, 0, 4), 5);
        const Cell* guide = cell_of(outlook_.guide);
        plan(guide ? guide->form.back : none, FormBar::farthest + 1);
        plan(guide ? (2 * kind_of(*guide)) + (guide->form.back == back ? 1 : 0) : none, 2 * kinds);
        cues.add_if_any(back == 0 ? none : likeness_of_others(back), 6);
        cues.add(draft_.turn() == 0 ? 0 : 1 + doublings(outlook_.players), 0, 4);
    }

    /// How like this bar the earlier parts were so many bars back, from 0 to 5.
    int likeness_of_others(int back) const {
        if (back > draft_.bar() ||
            (draft_.stage() > Stage::source && back != draft_.cell().form.back))
            return none;
        const double alike = backdrop_->likeness(barline(), song().barlines[draft_.bar() - back],
                                                 song().bar_length(draft_.bar()));
        return alike < 0 ? none : static_cast<int>(5.2 * alike);
    }

    void describe_own_notes(CueList& cues) const {
        const std::span<const Hit> chord = draft_.chord();
        std::span<const Hit> before = draft_.cell().hits;
        before = before.first(before.size() - chord.size());
        int gap = place();
        if (before.empty() && outlook_.previous != none) {
            before = draft_.part().cells[outlook_.previous].hits;
            gap = step() - song().barlines[outlook_.previous];
        }
        const std::span<const Hit> last =
            before.empty() ? before : Draft::hits_at(before, before.back().place);
        // Drums and chords have symbols apart from the pitches'.
        const int drum = role().is_pitched() ? 0 : 128;
        cues.add_if_any(chord.empty() ? none : drum + chord.back().pitch, 128 + first_place);
        cues.add_if_any(last.empty() ? none : drum + last.back().pitch, 128 + first_place);
        cues.add_if_any(last.size() < 2 ? none : drum + last.front().pitch, 128 + first_place);
        cues.add_if_any(last.empty() || drum > 0 ? none : last.back().pitch % 12, 12);
        cues.add(static_cast<int>(chord.size()), 0, 6);
        cues.add(static_cast<int>(last.size()), 0, 6);
        cues.add_if_any(last.empty() ? none : length_class(gap - last.back().place), lengths);
        cues.add_if_any(last.empty() ? none : last.back().length, lengths);
        cues.add(draft_.loudness(), 0, loudnesses - 1);
        const int ends =
            draft_.stage() == Stage::length ? place() + note_lengths[chord.back().length] : none;
        cues.add_if_any(ends == none ? none : places_before(std::min(ends, longest_bar)),
                        places + 1);
        cues.add_if_any(chord.empty() || drum > 0
                            ? none
                            : std::clamp(((chord.back().pitch - role().height) / 3) + 8, 0, 16),
                        17);

        unsigned ringing = 0;
        int bass = 128;
        int release = 0;
        const auto hear = [&](std::span<const Hit> hits, int start) {
            for (const Hit hit : hits) {
                const int end = start + hit.place + note_lengths[hit.length];
                if (start + hit.place < place() && end <= place()) continue;
                ringing |= 1U << (hit.pitch % 12U);
                if (hit.pitch < bass) release = end;
                bass = std::min<int>(bass, hit.pitch);
            }
        };
        if (drum == 0) {
            if (draft_.bar() > 0) hear(earlier(1).hits, -song().bar_length(draft_.bar() - 1));
            hear(draft_.cell().hits, 0);
        }
        add_classes(cues, ringing);
        cues.add_if_any(bass < 128 ? bass % 12 : none, 12);
        cues.add_if_any(release > place() + 2 ? length_class(release - place()) : none, lengths);
        for (const int back : {0, 1, 2}) {
            const std::vector<Hit>& hits = earlier(back).hits;
            cues.add_if_any(hits.empty() || drum > 0 ? none : hits.front().pitch % 12, 12);
        }
        add_classes(cues, outlook_.unused);
    }

    void describe_model(CueList& cues) const {
        const bool is_note = draft_.stage() > Stage::source;
        const std::span<const Hit> hits = model();
        const std::span<const Hit> there = Draft::hits_at(hits, draft_.place());
        cues.add_if_any(is_note ? echo() : no_token, vocabulary);
        cues.add_if_any(is_note ? static_cast<int>(matches_ % 16) : none, 16);
        cues.add_if_any(is_note ? std::popcount(matches_ % 4096) : none, 13);
        cues.add_if_any(is_note ? std::min(static_cast<int>(there.size()), 6) : none, 7);
        cues.add_if_any(draft_.stage() == Stage::place && !there.empty() ? there.front().loudness
                                                                         : none,
                        loudnesses);

        // The model's next pitch, moved as far as the latest note was: a pattern on another chord.
        int moved = none;
        const std::vector<Hit>& own = draft_.cell().hits;
        if (const std::size_t next = draft_.chord().size();
            !own.empty() && next < there.size() && role().is_pitched()) {
            const std::size_t rank = Draft::hits_at(own, own.back().place).size() - 1;
            const std::span<const Hit> then = Draft::hits_at(hits, own.back().place);
            if (rank < then.size()) moved = there[next].pitch + own.back().pitch - then[rank].pitch;
        }
        cues.add_if_any(moved >= 0 && moved < 128 ? moved : none, 128);
    }

    void describe_chord(CueList& cues) const {
        const Backdrop::Moment& now = backdrop_->at(step());
        const int chord = role().is_pitched() ? now.chord : none;
        const int lasts = chord < 0 ? none : slot * now.lasts;
        const int next =
            chord < 0 || lasts > 2 * quarter ? none : backdrop_->at(step() + lasts).chord;
        cues.add_if_any(chord, Chord::kinds);
        add_classes(cues, tones_of(chord));
        cues.add_if_any(
            chord < 0 ? none
                      : length_class(std::min(lasts, song().bar_length(draft_.bar()) - place())),
            lengths);
        cues.add_if_any(chord < 0 ? none : backdrop_->at(step() - slot).chord != chord ? 1 : 0, 2);
        cues.add_if_any(next < 0 ? none : next % 12, 12);
        cues.add_if_any(chord < 0 ? none : chord_of_model() == chord ? 1 : 0, 2);
        const std::vector<Hit>& own = draft_.cell().hits;
        cues.add_if_any(
            chord < 0 || own.empty() ? none : (own.back().pitch + 12 - (chord % 12)) % 12, 12);
    }

    /// For the harmony: its latest chords, and those that the given tracks imply.
    void describe_progression(CueList& cues) const {
        std::array<int, 3> latest{none, none, none};
        std::size_t count = 0;
        for (int back = 0; back <= 4 && role().is_harmony; ++back) {
            for (const Hit hit : earlier(back).hits | std::views::reverse) {
                if (count < latest.size()) latest[count++] = hit.pitch - first_chord;
            }
        }
        for (const int chord : latest) cues.add_if_any(chord, Chord::kinds);
        const int change = chord_change(song().bar_length(draft_.bar()));
        const int now = role().is_harmony ? implied_chord(place()) : none;
        const int next = role().is_harmony ? implied_chord(place() + change) : none;
        cues.add_if_any(now, Chord::kinds);
        cues.add_if_any(next, Chord::kinds);
        // How much of what is given next the latest chord would hold.
        const int from = step() + (draft_.stage() == Stage::pitch ? change : 0);
        const double held =
            latest[0] < 0 ? none : backdrop_->share_held(latest[0], from, from + change);
        cues.add_if_any(held < 0 ? none : static_cast<int>(5 * held), 6);
    }

    void describe_others(CueList& cues) const {
        static constexpr Backdrop::Moment silence;
        const bool is_pitched = !role().is_drums;
        const Backdrop::Moment& now = is_pitched ? backdrop_->at(step()) : silence;
        add_classes(cues, now.sounding);
        add_pitch_and_class(cues, now.top);
        cues.add_if_any(now.bass < 0 || now.bass == now.top ? none : now.bass % 12, 12);
        cues.add_if_any(now.melody < 0 ? none : now.melody % 12, 12);
        for (const auto& [from, to] : {std::pair(0, 1), {1, 2}, {2, 4}}) {
            const int slots = (to - from) * quarter / slot;
            for (const int weight :
                 backdrop_->weights(step() + (from * quarter), step() + (to * quarter)))
                cues.add_if_any(is_pitched && weight > 0
                                    ? (role().is_harmony ? 3 : 0) + (3 * weight / (slots + 1))
                                    : none,
                                6);
        }
    }

    void describe_groove(CueList& cues) const {
        const auto strikes = [&](int at) {
            const Backdrop::Moment& moment = backdrop_->at(at);
            return (2 * moment.drums) + std::min(std::popcount(unsigned{moment.struck}), 1) - 1;
        };
        for (int ahead = 0; ahead <= quarter; ahead += 2 * slot)
            cues.add_if_any(strikes(step() + ahead), 15);
        cues.add(std::popcount(unsigned{backdrop_->at(step()).struck}), 0, 4);
        int next = draft_.place() < 0 ? -slot : place();
        for (int onset = 0; onset < 2; ++onset) {
            const bool is_first = next < 0 && backdrop_->at(barline()).struck != 0;
            next = std::max(next, 0);
            next += is_first ? 0 : slot * backdrop_->at(barline() + next).wait;
            cues.add_if_any(next < song().bar_length(draft_.bar()) ? places_before(next) : none,
                            places + 1);
        }
    }

    void describe_partner(CueList& cues) const {
        const Cell* partner = draft_.stage() > Stage::source && !role().is_harmony
                                  ? cell_of(outlook_.partner)
                                  : nullptr;
        Token token = partner ? draft_.following(partner->hits) : no_token;
        if (token >= 0 && token < first_chord) {
            // A doubling lies in the part's own octave.
            const Role& other = song().parts[outlook_.partner].role;
            token += 12 * static_cast<int>(std::lround((role().height - other.height) / 12.0));
            if (token >= first_chord || other.is_drums || role().is_drums) token = no_token;
        }
        cues.add_if_any(token < 0 ? none : token + (outlook_.kinship >= 4 ? vocabulary : 0),
                        2 * vocabulary);
        cues.add_if_any(partner ? outlook_.kinship : none, 7);
    }

    /// What the part plays where kept music resumes.
    void describe_landing(CueList& cues) const {
        const auto next = std::ranges::upper_bound(commission_->resumes, draft_.bar());
        const int resumes = next == commission_->resumes.end() ? song().bars() : *next;
        const int left = resumes - draft_.bar();
        std::span<const Hit> onset;
        const bool is_near = left <= 2 && resumes < song().bars();
        if (is_near) {
            const Part& known = commission_->song.parts[commission_->order[draft_.turn()]];
            onset = known.cells[resumes].hits;
            if (!onset.empty()) onset = Draft::hits_at(onset, onset.front().place);
        }
        cues.add_if_any(is_near ? (2 * (left - 1)) + (onset.empty() ? 1 : 0) : none, 4);
        add_pitch_and_class(
            cues, onset.empty() || left > 1 || role().is_drums ? none : onset.front().pitch);
    }

    std::shared_ptr<const Commission> commission_;
    Draft draft_;
    std::shared_ptr<const Backdrop> backdrop_; ///< Beams share it
    std::size_t heard_ = 0;                    ///< The parts in the backdrop
    int counted_ = 0;                          ///< Of so many of the part's bars,
    int played_ = 0;                           ///< so many have notes
    Outlook outlook_;
    unsigned matches_ = 0; ///< A bit for each of the latest tokens: whether it was the echo
};

} // namespace

std::unique_ptr<Tracker> track_draft(std::shared_ptr<const Commission> commission) {
    return std::make_unique<DraftCues>(std::move(commission));
}

} // namespace rostrum::generators::arrangement
