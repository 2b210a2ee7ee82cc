#include "kit/arrangement/operations.hpp"

#include "kit/arrangement/layouts.hpp"
#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <charconv>

namespace rostrum::generators::arrangement {
namespace {

/// A copy of the piece whose ticks are fine enough for the new notes.
Score copy_of(const Piece& piece) {
    Score score(piece);
    mark_primer(score, PrimerUse::continued);
    if (score.ticks_per_quarter < 4 * quarter && score.ticks_per_quarter % quarter != 0) {
        for (Note& note : score.notes) note.end *= quarter;
        move_events(score, [](Tick tick) { return tick * quarter; });
        score.ticks_per_quarter *= quarter;
    }
    return score;
}

/// New notes have their pedalling in their lengths, so each track's pedal is up for the gap.
void lift_pedal(Score& score, const Gap& gap) {
    std::vector<std::array<std::uint8_t, 2>> values(score.tracks.size()); // At both ends of the gap
    std::ranges::stable_sort(score.pedal, {}, &Pedal::tick);
    for (const Pedal& event : score.pedal) {
        if (event.tick < gap.from) values[event.track][0] = event.value;
        if (event.tick < gap.to) values[event.track][1] = event.value;
    }
    std::erase_if(score.pedal, [&](const Pedal& event) { return gap.holds(event.tick); });
    for (std::uint32_t track = 0; track < values.size(); ++track) {
        const auto add = [&](Tick tick, std::uint8_t value) {
            Pedal event{};
            event.tick = tick;
            event.track = track;
            event.value = value;
            score.pedal.insert(score.pedal.begin(), event);
        };
        if (values[track][0] > 0) add(gap.from, 0);
        if (values[track][1] > 0 && gap.to != Gap().to) add(gap.to, values[track][1]);
    }
}

int step_of(const Primer& primer, Tick tick) {
    const double quarters =
        static_cast<double>(tick) / static_cast<double>(primer.score.ticks_per_quarter);
    return static_cast<int>(std::lround(std::min(primer.reading.timeline.step_at(quarters), 1e9)));
}

bool plays_in(const Part& part, int first, int last) {
    for (int bar = std::max(first, 0); bar <= last && bar < std::ssize(part.cells); ++bar) {
        if (!part.cells[bar].rests) return true;
    }
    return false;
}

void add_part(Song& song, const Role& role) {
    song.parts.push_back({role, std::vector<Cell>(static_cast<std::size_t>(song.bars()))});
}

/// One of the layouts that are `eligible`, and nearest to the song in metre and tempo. Null if none
/// is.
template <class Eligible>
const Song* draw_near(const Song& song, std::span<const Song> layouts, Random& random,
                      Eligible eligible) {
    std::vector<const Song*> nearest;
    for (const Song& layout : layouts) {
        if (eligible(layout)) nearest.push_back(&layout);
    }
    std::ranges::stable_sort(nearest, {}, [&](const Song* layout) {
        return std::abs(
                   std::log2(layout->style.quarters_per_minute / song.style.quarters_per_minute)) +
               (layout->style.steps_per_bar(quarter) == song.style.steps_per_bar(quarter) ? 0
                                                                                          : 0.5);
    });
    const std::size_t choices = std::min(nearest.size(), 8 + (nearest.size() / 8));
    return nearest.empty() ? nullptr : nearest[random.below(choices)];
}

std::vector<Role> lacking_roles(const Song& song, const Song& layout) {
    const std::vector<int> matches = match_parts(song, layout);
    std::vector<Role> roles;
    for (int index = 0; index < std::ssize(layout.parts); ++index) {
        if (std::ranges::count(matches, index) == 0) roles.push_back(layout.parts[index].role);
    }
    return roles;
}

const Role* role_called(const Song& song, std::string_view word) {
    // A track's own name comes before a family's, as POP909's PIANO does before its other pianos.
    const Role* found = nullptr;
    for (const std::size_t index : writing_order(song)) {
        const Role& role = song.parts[index].role;
        if (is_named(role, word)) return &role;
        if (found == nullptr && answers_to(role, word)) found = &role;
    }
    return found;
}

/// A new melody takes the title from the track that was the likeliest so far.
void add_parts(Song& song, std::span<const Role> roles) {
    if (std::ranges::any_of(roles, &Role::is_melody)) {
        for (Part& part : song.parts) part.role.is_melody = false;
    }
    for (const Role& role : roles) add_part(song, role);
}

/// The layout from where its first track comes in, at another length or in another form.
Song refitted(const Song& layout, int bars, std::span<const FormSection> form) {
    Song song{.style = layout.style, .is_minor = layout.is_minor};
    song.add_bars(bars);
    const std::size_t lead = writing_order(layout)[1];
    const std::vector<Cell>& led = layout.parts[lead].cells;
    const auto entry = std::ranges::find(led, false, &Cell::rests) - led.begin();
    for (std::size_t index = 0; index < layout.parts.size(); ++index) {
        add_part(song, layout.parts[index].role);
        std::vector<Cell>& cells = song.parts.back().cells;
        Form own;
        const std::span model = std::span(layout.parts[index].cells).subspan(entry);
        for (const Cell& cell : model) {
            const std::size_t bar = own.size();
            // What it repeats of the bars that were cut is new here.
            own.push_back(cell.form.back <= std::ssize(own) ? cell.form : FormBar{});
            // The network plans the last two bars, to make an ending.
            if (bar + 2 < cells.size())
                cells[bar] = {.form = own[bar], .rests = cell.rests, .is_planned = true};
        }
        if (!form.empty()) {
            const Form spelt = spell_out(form, song.bars(), own);
            for (std::size_t bar = 0; bar < cells.size(); ++bar) {
                const bool is_new =
                    spelt[bar].likeness != Likeness::exact && index != harmony && index != lead;
                cells[bar] = {.form = spelt[bar],
                              .rests = is_new && model[bar % model.size()].rests,
                              .is_planned = true};
            }
        } else if (index == harmony || index == lead) {
            cells.back() = {.rests = false, .is_planned = true};
        }
    }
    return song;
}

} // namespace

BarRanges parse_bars(std::span<const std::string> texts) {
    BarRanges ranges;
    for (std::string text : texts) {
        const std::string typed = text;
        std::erase(text, ' ');
        int first = 0;
        const char* end = text.data() + text.size();
        const char* at = std::from_chars(text.data(), end, first).ptr;
        int last = first;
        if (at != end && *at == '-' && at + 1 != end) at = std::from_chars(at + 1, end, last).ptr;
        if (at != end || first < 1 || last < first || last > most_bars) {
            throw UsageError(
                fmt::format("fill is '{}', but must be a bar from 1 to {}, or a range such as 9-12",
                            typed, most_bars));
        }
        ranges.emplace_back(first, last);
    }
    std::ranges::sort(ranges);
    BarRanges joined;
    for (const auto& range : ranges) {
        if (joined.empty() || range.first > joined.back().second + 1) joined.push_back(range);
        joined.back().second = std::max(joined.back().second, range.second);
    }
    return joined;
}

std::optional<Primer> read_primer(const Piece& piece, Usage& usage) {
    Score score = copy_of(piece);
    std::optional<Reading> reading = read_song(score.view(), usage);
    if (!reading) return std::nullopt;
    return Primer{std::move(score), std::move(*reading)};
}

std::optional<Primer> read_primer(const Piece& piece, const BarRanges& bars, Usage& usage) {
    Score score = copy_of(piece);
    const Bars written(score.view());
    if (bars.back().first > written.count()) {
        usage.skip(fmt::format("without a bar {}", bars.back().first));
        return std::nullopt;
    }
    std::vector<Gap> gaps;
    for (const auto& [first, last] : bars) {
        const Gap gap = gaps.emplace_back(Gap{written.start(first - 1), written.end(last - 1)});
        std::erase_if(score.notes, [&](const Note& note) { return gap.holds(note.start); });
        lift_pedal(score, gap);
    }
    if (score.notes.empty()) {
        usage.skip("without notes outside the bars to fill");
        return std::nullopt;
    }
    std::optional<Reading> reading = read_song(score.view(), usage, gaps.front().from,
                                               gaps.back().to - (score.ticks_per_quarter / 4));
    if (!reading) return std::nullopt;
    return Primer{std::move(score), std::move(*reading), std::move(gaps)};
}

Assignment new_song(const Song& layout, int bars, std::span<const FormSection> form) {
    constexpr int section_bars = 8;
    const int length =
        bars > 0 ? bars : std::min(section_bars * static_cast<int>(form.size()), most_bars);
    Commission commission{.song = length == 0 ? layout : refitted(layout, length, form),
                          .order = writing_order(layout)};
    Assignment assignment{.commission = {}, .score = start_score(layout.style, 20 * quarter, "")};
    assignment.score.tracks.clear();
    if (bars > 0) assignment.gaps.front().to = 20 * commission.song.barlines.back();
    assignment.commission = std::make_shared<const Commission>(std::move(commission));
    return assignment;
}

Assignment continuation(const Primer& primer, int bars, std::span<const Song> layouts,
                        Random& random) {
    Song song = primer.reading.song;
    Assignment assignment{
        .commission = {}, .score = primer.score, .timeline = primer.reading.timeline};
    const auto tick_at = [&](int step) {
        return assignment.timeline.tick_at(step, primer.score.ticks_per_quarter);
    };

    // New notes start on the sixteenth nearest to the primer's end, and after its last onset.
    const std::vector<Note>& notes = primer.score.notes;
    const Tick last_onset = std::ranges::max(notes, {}, &Note::start).start;
    constexpr int sixteenth = quarter / 4;
    const int end = std::clamp(step_of(primer, std::ranges::max(notes, {}, &Note::end).end),
                               step_of(primer, last_onset) + sixteenth,
                               song.barlines.back() + note_lengths.back());
    const int from = (end + (sixteenth / 2)) / sixteenth * sixteenth;
    while (song.barlines.back() < from - sixteenth) song.add_bars(1);
    const int primer_bars = song.bars();
    // A track that came in late is not one that seldom plays.
    for (Part& part : song.parts) {
        const std::span since(std::ranges::find(part.cells, false, &Cell::rests), part.cells.end());
        if (!since.empty())
            part.role.activity =
                8 * std::ranges::count(since, false, &Cell::rests) / std::ssize(since);
    }
    song.add_bars(bars);

    std::vector<bool> must_play;
    for (const Part& part : song.parts)
        must_play.push_back(
            plays_in(part, song.bar_at(step_of(primer, last_onset)) - 1, primer_bars));
    // An opening says little of how much each track will play, and often lacks the tune. Where its
    // tracks have the corpus's names, a layout tells both.
    const Song* layout = draw_near(song, layouts, random, [&](const Song& each) {
        return std::ranges::all_of(
            std::span(song.parts).subspan(harmony + 1), [&](const Part& part) {
                const Role* namesake = role_called(each, part.role.name);
                return namesake != nullptr && is_named(*namesake, part.role.name);
            });
    });
    if (layout != nullptr) {
        for (Part& part : std::span(song.parts).subspan(harmony + 1))
            part.role.activity = role_called(*layout, part.role.name)->activity;
        std::vector<Role> roles = lacking_roles(song, *layout);
        std::erase_if(roles, [&](const Role& role) {
            const auto has_it = [&](const Song& each) {
                return std::ranges::any_of(
                    each.parts, [&](const Part& part) { return is_named(part.role, role.name); });
            };
            return 10 * std::ranges::count_if(layouts, has_it) < 9 * std::ssize(layouts);
        });
        add_parts(song, roles);
        must_play.resize(song.parts.size(), true);
    }

    assignment.gaps = {{std::max(tick_at(from), last_onset + 1), tick_at(song.barlines.back())}};
    assignment.score.primer_end = assignment.gaps.front().from;
    lift_pedal(assignment.score, {.from = assignment.score.primer_end});
    std::vector<std::size_t> order = writing_order(song);
    assignment.commission =
        std::make_shared<const Commission>(Commission{.song = std::move(song),
                                                      .order = std::move(order),
                                                      .spans = {{.from = from}},
                                                      .must_play = std::move(must_play)});
    return assignment;
}

std::vector<Role> roles_to_add(const Song& song, std::span<const std::string> words,
                               std::span<const Song> layouts, Random& random) {
    if (words.empty()) {
        const Song* layout = draw_near(song, layouts, random, [&](const Song& each) {
            return !lacking_roles(song, each).empty();
        });
        return layout != nullptr ? lacking_roles(song, *layout) : std::vector<Role>{};
    }
    std::vector<Role> roles;
    for (const std::string& word : words) {
        const Song* layout = draw_near(song, layouts, random, [&](const Song& each) {
            return role_called(each, word) != nullptr;
        });
        if (layout == nullptr) {
            throw UsageError(
                fmt::format("this model cannot add '{}'; it knows {}", word, known_words(layouts)));
        }
        Role& role = roles.emplace_back(*role_called(*layout, word));
        // A track that is asked for should be heard.
        role.activity = std::max(role.activity, 4);
    }
    return roles;
}

Assignment accompaniment(const Primer& primer, std::span<const Role> roles) {
    Commission commission{.song = primer.reading.song,
                          .given = primer.reading.song.parts.size() - 1};
    Song& song = commission.song;
    // The given tracks may only hint at the chords, so the network writes them.
    std::ranges::fill(song.parts[harmony].cells, Cell{});
    add_parts(song, roles);
    commission.order = writing_order(song);
    std::ranges::stable_partition(commission.order, [&](std::size_t index) {
        return index != harmony && index <= commission.given;
    });
    commission.must_play.assign(song.parts.size(), true);

    Assignment assignment{
        .commission = {}, .score = primer.score, .timeline = primer.reading.timeline};
    mark_primer(assignment.score, PrimerUse::accompanied);
    assignment.gaps.front().to = std::ranges::max(primer.score.notes, {}, &Note::end).end;
    commission.spans.front().to =
        std::max(step_of(primer, assignment.gaps.front().to), song.barlines.rbegin()[1] + 1);
    assignment.commission = std::make_shared<const Commission>(std::move(commission));
    return assignment;
}

Assignment infilling(const Primer& primer) {
    Commission commission{
        .song = primer.reading.song, .order = writing_order(primer.reading.song), .spans = {}};
    const Song& song = commission.song;
    for (const Gap& gap : primer.gaps) {
        const int from = std::max(step_of(primer, gap.from), 0);
        commission.spans.push_back({from, std::max(step_of(primer, gap.to), from + 1)});
        commission.resumes.push_back(song.bar_at(commission.spans.back().to - 1) + 1);
    }
    const int before = song.bar_at(commission.spans.front().from - 1);
    const int after = song.bar_at(commission.spans.front().to);
    for (const Part& part : song.parts) {
        commission.must_play.push_back(
            (before == 0 || plays_in(part, before - 1, before)) &&
            (after + 1 == song.bars() || plays_in(part, after, after + 1)));
    }
    Assignment assignment{std::make_shared<const Commission>(std::move(commission)), primer.score,
                          primer.reading.timeline, primer.gaps};
    assignment.score.primer_end = primer.gaps.front().from;
    return assignment;
}

} // namespace rostrum::generators::arrangement
