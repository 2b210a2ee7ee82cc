#include "kit/arrangement/draft.hpp"

#include <algorithm>
#include <bitset>

namespace rostrum::generators::arrangement {

Draft::Draft(const Commission& commission)
    : commission_(&commission), song_(commission.song), turn_(commission.given) {
    start_part(commission.first_bar);
}

std::span<const Hit> Draft::hits_at(std::span<const Hit> hits, int place) {
    return std::ranges::equal_range(hits, place, {}, [](Hit hit) { return int{hit.place}; });
}

void Draft::start_part(int first_bar) {
    if (is_done()) return;
    // The network reads some kept bars first, about as many as its attention reaches.
    constexpr int run_up = 4;
    bar_ = std::max(song_.bar_at(commission_->spans.front().from) - run_up, first_bar);
    loudness_ = part().role.loudness;
    for (const Cell& earlier : std::span(part().cells).first(bar_))
        loudness_ = earlier.hits.empty() ? loudness_ : earlier.hits.back().loudness;
    has_played_ = false;
    start_bar();
}

void Draft::start_bar() {
    own_cell() = {};
    span_ = *std::ranges::upper_bound(commission_->spans, song_.barlines[bar_], {}, &Span::to);
    stage_ = Stage::barline;
    place_ = -1;
    with_length_ = 0;
}

void Draft::end_bar() {
    Cell& own = own_cell();
    const int start = song_.barlines[bar_];
    const auto is_late = [&](Hit hit) { return start + hit.place >= span_.to; };
    std::erase_if(own.hits,
                  [&](Hit hit) { return is_late(hit) || hit.place >= song_.bar_length(bar_); });
    has_played_ |= !own.hits.empty() && start + own.hits.back().place >= span_.from;
    std::ranges::copy_if(known_cell().hits, std::back_inserter(own.hits), is_late);
    own.rests = own.hits.empty();
    if (!own.rests) loudness_ = own.hits.back().loudness;
    if (bar_ < song_.bar_at(commission_->spans.back().to - 1)) {
        ++bar_;
        start_bar();
    } else {
        ++turn_;
        start_part(0);
    }
}

void Draft::accept(Token token) {
    Cell& own = own_cell();
    if (token < first_place) {
        own.hits.push_back({static_cast<std::uint8_t>(place_), static_cast<std::uint8_t>(token), 0,
                            static_cast<std::uint8_t>(loudness_)});
        stage_ = Stage::pitch;
    } else if (token < first_length) {
        place_ = step_of_place(token - first_place);
        stage_ = Stage::place;
    } else if (token < first_loudness) {
        for (; with_length_ < own.hits.size(); ++with_length_)
            own.hits[with_length_].length = static_cast<std::uint8_t>(token - first_length);
        stage_ = Stage::length;
    } else if (token < first_source) {
        loudness_ = token - first_loudness;
        stage_ = Stage::loudness;
    } else if (token < fresh_token) {
        own.form.back = token - first_source + 1;
        stage_ = Stage::source;
    } else if (token <= exact_token) {
        own.form.likeness = static_cast<Likeness>(token - fresh_token);
        stage_ = Stage::opening;
    }
    if (token == exact_token) own.hits = part().cells[bar_ - own.form.back].hits;
    if (token >= exact_token) end_bar();
}

Token Draft::following(std::span<const Hit> hits) const {
    const std::span<const Hit> here = hits_at(hits, place_);
    const std::span<const Hit> later(here.data() + here.size(), hits.data() + hits.size());
    if (stage_ == Stage::place || stage_ == Stage::loudness) {
        if (!here.empty()) return here.front().pitch;
        return later.empty() ? no_token : later.front().pitch;
    }
    if (stage_ != Stage::opening) {
        const auto higher =
            std::ranges::upper_bound(here, cell().hits.back().pitch, {}, &Hit::pitch);
        if (stage_ == Stage::pitch && part().role.is_pitched()) {
            if (here.empty()) return no_token;
            const int length = (higher == here.begin() ? *higher : higher[-1]).length;
            if (higher == here.end() || higher->length != length) return first_length + length;
        }
        if (higher != here.end() && !part().role.is_harmony) return higher->pitch;
    }
    return later.empty() ? end_token : first_place + places_before(later.front().place);
}

Token Draft::spelling(const Cell& wanted) const {
    if (stage_ == Stage::barline) {
        if (wanted.rests) return rest_token;
        return wanted.form.back == 0 ? fresh_token : first_source + wanted.form.back - 1;
    }
    if (stage_ == Stage::source) return fresh_token + static_cast<Token>(wanted.form.likeness);
    if (stage_ == Stage::place) {
        const int loudness = hits_at(wanted.hits, place_).front().loudness;
        if (loudness != loudness_) return first_loudness + loudness;
    }
    return following(wanted.hits);
}

Token Draft::known() const {
    return spelling(known_cell());
}

bool Draft::can_follow(int back) const {
    if (back > bar_) return false;
    const Cell& source = part().cells[bar_ - back];
    return !source.rests && source.hits.front().place < song_.bar_length(bar_);
}

bool Draft::may_rest() const {
    const std::vector<bool>& must_play = commission_->must_play;
    const int middle = (song_.bar_at(span_.from) + song_.bar_at(span_.to - 1)) / 2;
    return must_play.empty() || !must_play[commission_->order[turn_]] || has_played_ ||
           bar_ < middle;
}

std::pair<int, int> Draft::open_places() const {
    const int start = song_.barlines[bar_];
    const int length = song_.bar_length(bar_);
    return {places_before(std::clamp(span_.from - start, place_ + 1, length)),
            places_before(std::min(span_.to - start, length))};
}

Token Draft::forced() const {
    const Cell& wanted = known_cell();
    const int kept_steps = span_.from - song_.barlines[bar_];
    if (kept_steps >= song_.bar_length(bar_)) return known();
    if (!wanted.hits.empty() && wanted.hits.front().place < kept_steps) {
        // The bar starts with kept notes, and goes on freely.
        if (stage_ == Stage::source)
            return std::min(known(), fresh_token + static_cast<Token>(Likeness::close));
        if (place_ >= kept_steps) return no_token;
        const Token token = known();
        const bool is_late =
            token >= first_place + places_before(kept_steps) && token < first_length;
        return is_late || token == end_token ? no_token : token;
    }
    if (stage_ == Stage::barline) {
        if (const auto [first, last] = open_places(); first >= last) return rest_token;
    }
    if (stage_ > Stage::source || !wanted.is_planned) return no_token;
    const bool has_source =
        stage_ == Stage::source || wanted.form.back == 0 || can_follow(wanted.form.back);
    if (has_source) return known();
    return may_rest() ? rest_token : no_token;
}

void Draft::forbid(std::span<float> logits) const {
    std::bitset<vocabulary> allowed;
    const auto allow = [&](Token first, Token last) {
        for (Token token = first; token < last; ++token) allowed[token] = true;
    };
    const auto allow_pitches = [&] {
        // They must be MIDI's once the piece is back in its key.
        const int shift = part().role.is_drums ? 0 : song_.style.shift;
        const std::span<const Hit> struck = chord();
        if (part().role.is_harmony) {
            if (struck.empty()) allow(first_chord, first_place);
        } else if (struck.size() < largest_chord) {
            allow(std::max(struck.empty() ? 0 : struck.back().pitch + 1, shift),
                  128 + std::min(shift, 0));
        }
    };
    if (const Token token = forced(); token != no_token) {
        allowed[token] = true;
    } else if (stage_ == Stage::barline) {
        for (int back = 1; back <= FormBar::farthest; ++back)
            allowed[first_source + back - 1] = can_follow(back);
        allowed[fresh_token] = true;
        allowed[rest_token] = may_rest();
    } else if (stage_ == Stage::source) {
        // An exact repeat might put all its notes among those that are kept.
        const int start = song_.barlines[bar_];
        const bool is_whole = start >= span_.from && start + song_.bar_length(bar_) <= span_.to;
        allow(fresh_token + 1, exact_token + (is_whole ? 1 : 0));
    } else if (stage_ == Stage::place || stage_ == Stage::loudness) {
        allow_pitches();
        if (stage_ == Stage::place && !part().role.is_harmony) allow(first_loudness, first_source);
        allowed[first_loudness + loudness_] = false;
    } else if (stage_ == Stage::pitch && part().role.is_pitched()) {
        allow_pitches();
        allow(first_length, first_loudness);
    } else {
        const auto [first, last] = open_places();
        allow(first_place + first, first_place + last);
        if (stage_ != Stage::opening && song_.barlines[bar_] + place_ >= span_.from)
            allow_pitches();
        allowed[end_token] = stage_ != Stage::opening;
    }
    for (std::size_t token = 0; token < logits.size(); ++token) {
        if (!allowed[token]) logits[token] = -std::numeric_limits<float>::infinity();
    }
}

Tokens spell(const Commission& commission, std::size_t most) {
    Tokens tokens;
    for (Draft draft(commission); !draft.is_done() && tokens.size() < most;
         draft.accept(tokens.back())) {
        tokens.push_back(draft.known());
    }
    return tokens;
}

} // namespace rostrum::generators::arrangement
