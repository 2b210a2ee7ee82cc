#pragma once

#include <rostrum/piece.hpp>

#include <array>
#include <functional>
#include <queue>
#include <utility>
#include <vector>

namespace rostrum {

/// For each pitch class from C, the ticks for which its notes sound, added up.
using Chroma = std::array<Tick, 12>;

/// Reads the chroma of one stretch of time after another. A note costs the same however long it is.
class ChromaReader {
public:
    /// `notes` are in time order, and outlive the reader.
    explicit ChromaReader(std::span<const Note> notes) : notes_(notes) {}

    /// From where the last call stopped, or tick 0, up to `until`.
    Chroma read_to(Tick until) {
        Chroma chroma{};
        if (!releases_.empty()) {
            for (std::size_t i = 0; i < chroma.size(); ++i) chroma[i] = held_[i] * (until - now_);
        }
        for (; !releases_.empty() && releases_.top().first <= until; releases_.pop()) {
            const auto [end, pitch_class] = releases_.top();
            chroma[pitch_class] -= until - end;
            --held_[pitch_class];
        }
        for (; next_ < notes_.size() && notes_[next_].start < until; ++next_) {
            const Note& note = notes_[next_];
            const std::size_t pitch_class = note.pitch % 12U;
            chroma[pitch_class] += std::min(note.end, until) - note.start;
            if (note.end <= until) continue;
            releases_.emplace(note.end, pitch_class);
            ++held_[pitch_class];
        }
        now_ = until;
        return chroma;
    }

    /// The next tick at which a note starts or ends. Until then the same notes sound.
    Tick next_change() const {
        const Tick onset = next_ < notes_.size() ? notes_[next_].start : INT64_MAX;
        return releases_.empty() ? onset : std::min(onset, releases_.top().first);
    }

private:
    using Release = std::pair<Tick, std::size_t>;

    std::span<const Note> notes_;
    std::size_t next_ = 0;
    Tick now_ = 0;
    std::array<std::int64_t, 12> held_{};
    std::priority_queue<Release, std::vector<Release>, std::greater<>> releases_;
};

} // namespace rostrum
