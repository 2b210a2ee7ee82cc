#pragma once

#include "kit/arrangement/vocabulary.hpp"

#include <limits>
#include <span>

namespace rostrum::generators::arrangement {

/// Steps from `from` up to `to`.
struct Span {
    int from = 0;
    int to = std::numeric_limits<int>::max();
};

/// What is to be written of a song, and what is known of it.
struct Commission {
    Song song;
    /// Parts in the order of writing. Each hears those before it, and the first `given` are only
    /// heard.
    std::vector<std::size_t> order{};
    std::size_t given = 0;
    /// In order. In the other parts, the notes that start in these are new, and the rest are kept.
    std::vector<Span> spans{Span{}};
    /// In order: the bars at which kept music resumes, for the bars before them to lead into.
    std::vector<int> resumes{};
    /// The first part starts here if it is later than the others, as a training excerpt may.
    int first_bar = 0;
    /// By part: whether it must get some new note.
    std::vector<bool> must_play{};
};

/// What the latest token was, and thus what may follow.
enum class Stage : std::uint8_t { barline, source, opening, place, loudness, pitch, length };

/// A song while it is written. It knows the grammar of the tokens: training, sampling and decoding
/// all go through it.
class Draft {
public:
    /// The commission must outlive it.
    explicit Draft(const Commission& commission);

    /// Takes a token that `forbid` allows.
    void accept(Token token);
    [[nodiscard]] bool is_done() const { return turn_ == commission_->order.size(); }
    /// Sets the logits of all tokens that may not come next to minus infinity.
    void forbid(std::span<float> logits) const;

    /// The token that would come next if the bar were to go on as `hits` do, but for their
    /// loudness.
    [[nodiscard]] Token following(std::span<const Hit> hits) const;
    /// The token that comes next in the commission's own song.
    [[nodiscard]] Token known() const;

    [[nodiscard]] const Commission& commission() const { return *commission_; }
    [[nodiscard]] const Song& song() const { return song_; }
    /// The index into the commission's order.
    [[nodiscard]] std::size_t turn() const { return turn_; }
    [[nodiscard]] const Part& part() const { return song_.parts[commission_->order[turn_]]; }
    [[nodiscard]] int bar() const { return bar_; }
    /// As far as it is written.
    [[nodiscard]] const Cell& cell() const { return part().cells[bar_]; }
    [[nodiscard]] Stage stage() const { return stage_; }
    /// Of the bar's latest onset; -1 before the first.
    [[nodiscard]] int place() const { return place_; }
    [[nodiscard]] int loudness() const { return loudness_; }
    /// The notes so far of the latest onset.
    [[nodiscard]] std::span<const Hit> chord() const { return hits_at(cell().hits, place_); }

    static std::span<const Hit> hits_at(std::span<const Hit> hits, int place);

private:
    [[nodiscard]] const Cell& known_cell() const {
        return commission_->song.parts[commission_->order[turn_]].cells[bar_];
    }
    [[nodiscard]] Token spelling(const Cell& wanted) const;
    [[nodiscard]] Token forced() const;
    [[nodiscard]] bool can_follow(int back) const;
    [[nodiscard]] bool may_rest() const;
    /// The first place of the bar that is open to a new onset, and the one after the last.
    [[nodiscard]] std::pair<int, int> open_places() const;

    Cell& own_cell() { return song_.parts[commission_->order[turn_]].cells[bar_]; }
    void start_part(int first_bar);
    void start_bar();
    void end_bar();

    const Commission* commission_;
    Song song_;
    std::size_t turn_;
    int bar_ = 0;
    Span span_; ///< The first that does not end before the bar
    Stage stage_ = Stage::barline;
    int place_ = -1;
    int loudness_ = 0;
    std::size_t with_length_ = 0; ///< So many of the cell's hits have their length
    bool has_played_ = false;
};

/// The first `most` tokens of a commission whose song is known in full.
Tokens spell(const Commission& commission, std::size_t most = SIZE_MAX);

} // namespace rostrum::generators::arrangement
