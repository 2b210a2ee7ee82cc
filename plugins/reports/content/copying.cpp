#include <algorithm>

#include <fmt/format.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

void add_copies(Document& document, const Selection& shown, const Jukebox& jukebox) {
    std::vector<Pair> pairs;
    for (const Comparison& comparison : shown.comparisons) {
        const auto audit = results::copy_audit(comparison).value_or(results::CopyAudit());
        for (const results::CopiedPiece& copy : longest_copies(audit, jukebox.count())) {
            Pair& pair = pairs.emplace_back(copy_over_source(comparison, copy));
            if (copy.notes < audit.min_notes) pair.requests[0].title = "Longest match.";
        }
    }
    for (Players& players : jukebox.compare(pairs)) {
        if (players.players.empty()) continue;
        Fold fold{.summary = "Hear the longest of " + players.players[0].set};
        document.add(std::move(players), std::move(fold));
    }
}

} // namespace

void add_copying(Document& document, const Selection& shown, const Jukebox& jukebox) {
    Table shares{.id = "copying",
                 .title = "Copying from the training set",
                 .columns = {"System", "Finding", "Copied", "Baseline", "Longest passage"},
                 .text_columns = 2};
    Table passages{
        .id = "copied-passages",
        .title = "The longest shared passages",
        .caption = "Up to three for each system, among those long enough to count.",
        .columns = {"System", "Piece", "Bars", "Source", "Source bars", "Notes", "Semitones"},
        .text_columns = 5};
    std::size_t duplicates = 0;
    for (const Comparison& comparison : shown.all.comparisons) {
        const auto audited = results::copy_audit(comparison);
        if (!audited) continue;
        const results::CopyAudit& audit = *audited;
        shares.caption = fmt::format(
            "The share of notes in passages of {} or more that the training set also has, in any "
            "key or tempo. The "
            "baseline is the same share for the reference, since real pieces quote each other too.",
            counted(audit.min_notes, "note"));
        duplicates = audit.duplicates.size();
        const auto longest = longest_copies(audit, 3);
        const bool flagged = audit.flagged;
        shares.rows.push_back({{text(comparison.candidate)},
                               {.text = flagged ? "copies" : "not flagged", .strong = flagged},
                               {percent(audit.copied_share)},
                               {percent(audit.baseline_share)},
                               {longest.empty() ? "none" : counted(longest[0].notes, "note")}});
        for (const results::CopiedPiece& piece : longest) {
            if (piece.notes >= audit.min_notes) {
                passages.rows.push_back({{text(comparison.candidate)},
                                         {text(piece.name)},
                                         {span_text(piece.bars)},
                                         {text(piece.source.value_or(""))},
                                         {span_text(piece.source_bars)},
                                         {std::to_string(piece.notes)},
                                         {fixed(piece.semitones, 0)}});
            }
        }
    }
    document.section("Copying");
    if (duplicates > 0) {
        document.add(Paragraph{
            .text = fmt::format("The training set also holds {} of the reference, which raises the "
                                "baseline and flatters systems that memorise. Flags go by the "
                                "baseline of the rest.",
                                counted(duplicates, "piece")),
            .tone = "warning"});
    }
    document.add(std::move(shares));
    document.add(std::move(passages), {.summary = "The longest shared passages"});
    add_copies(document, shown, jukebox);
}

} // namespace rostrum::reports
