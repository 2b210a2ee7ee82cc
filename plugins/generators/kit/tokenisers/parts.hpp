#pragma once

#include "kit/tokenisers/tokeniser.hpp"
#include "kit/tokens/usage.hpp"

#include <rostrum/score.hpp>

#include <optional>
#include <string>
#include <vector>

/// What the tokenisers share: telling a piece's parts apart, and reading primers.
namespace rostrum::generators {

/// Whether the track plays one note at a time, but for a few.
bool is_single_line(const Track& track);

/// These take a piece that has pitched notes. They keep its melody track, or all its other pitched
/// tracks, and mark what they keep as given.
Score melody_of(const Piece& piece);
Score without_melody(const Piece& piece);

/// Whether a primer of drums alone is of use.
enum class Drums : std::uint8_t { ignored, count };

/// Calls `read(piece, usage)` for each of a job's primers that has pitched notes, and returns what
/// it makes of them. Where it makes nothing it tells `usage` why. Throws unless one is usable, or
/// the job has none.
template <class Read>
auto read_each_primer(const SampleJob& job, const std::string& needed, Read read,
                      Drums drums = Drums::ignored) {
    std::vector<typename std::invoke_result_t<Read, const Piece&, Usage&>::value_type> all;
    if (const auto corpus = job.input("primers")) {
        Usage usage;
        corpus->for_each([&](const Piece& piece) {
            if ((drums == Drums::count ? piece.all_notes() : piece.notes()).empty()) {
                usage.skip("without pitched notes");
            } else if (auto made = read(piece, usage)) {
                all.push_back(std::move(*made));
                usage.use();
            }
        });
        usage.report(job.host(), "primers", needed);
    }
    return all;
}

} // namespace rostrum::generators
