#include "kit/arrangement/operations.hpp"

#include "kit/arrangement/backdrop.hpp"
#include "kit/arrangement/casting.hpp"
#include "kit/tokens/primer_marks.hpp"

namespace rostrum::generators::arrangement {
namespace {

/// A few bars are written as a passage of a longer song, or they would be all ending.
int unwritten_bars(int bars) {
    constexpr int shortest_song = 16;
    return bars > 0 && bars < shortest_song ? shortest_song : 0;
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

/// A new melody takes the title from the track that was the likeliest so far.
void add_parts(Song& song, std::span<const Role> roles) {
    if (std::ranges::any_of(roles, &Role::is_melody)) {
        for (Part& part : song.parts) part.role.is_melody = false;
    }
    for (const Role& role : roles) add_part(song, role);
}

/// Where a given melody returns, so do the chords and the new tracks. Left to the network, they
/// would drift.
void plan_returns(Commission& commission) {
    Song& song = commission.song;
    const std::span order(commission.order);
    const Part& lead = song.parts[order.front()];
    if (!lead.role.is_melody) return;
    Backdrop others(song);
    others.add(song, order.first(commission.given).subspan(1));
    for (int bar = 0; bar < song.bars(); ++bar) {
        const FormBar form = lead.cells[bar].form;
        if (form.likeness < Likeness::close) continue;
        // Over a riff or a held note, the other tracks must move on.
        if (form.back == 1 || lead.cells[bar - form.back].form.back == form.back) continue;
        const double alike = others.likeness(song.barlines[bar], song.barlines[bar - form.back],
                                             song.bar_length(bar));
        if (alike >= 0 && alike < 0.7) continue;
        for (const std::size_t index : order.subspan(commission.given))
            song.parts[index].cells[bar] = {.form = form, .rests = false, .is_planned = true};
    }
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

Assignment new_song(const Song& layout, int bars, std::span<const FormSection> form) {
    constexpr int section_bars = 8;
    const int length = form.empty() ? bars + unwritten_bars(bars)
                       : bars > 0
                           ? bars
                           : std::min(section_bars * static_cast<int>(form.size()), most_bars);
    Commission commission{.song = length == 0 ? layout : refitted(layout, length, form),
                          .order = writing_order(layout)};
    Assignment assignment{.commission = {}, .score = start_score(layout.style, 20 * quarter, "")};
    assignment.score.tracks.clear();
    if (bars > 0) {
        commission.spans.front().to = commission.song.barlines.back() / length * bars;
        assignment.gaps.front().to = 20 * commission.spans.front().to;
    }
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
    const int to = song.barlines.back();
    song.add_bars(unwritten_bars(bars));

    std::vector<bool> must_play;
    must_play.reserve(song.parts.size());
    for (const Part& part : song.parts)
        must_play.push_back(
            plays_in(part, song.bar_at(step_of(primer, last_onset)) - 1, primer_bars));
    add_parts(song, cast_opening(song, layouts, random));
    must_play.resize(song.parts.size(), true);

    assignment.gaps = {{std::max(tick_at(from), last_onset + 1), tick_at(to)}};
    assignment.score.primer_end = assignment.gaps.front().from;
    lift_pedal(assignment.score, {.from = assignment.score.primer_end});
    std::vector<std::size_t> order = writing_order(song);
    assignment.commission =
        std::make_shared<const Commission>(Commission{.song = std::move(song),
                                                      .order = std::move(order),
                                                      .spans = {{from, to}},
                                                      .must_play = std::move(must_play)});
    return assignment;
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
    plan_returns(commission);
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
