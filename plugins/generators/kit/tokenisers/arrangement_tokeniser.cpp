#include "kit/arrangement/casting.hpp"
#include "kit/arrangement/cues.hpp"
#include "kit/arrangement/exercises.hpp"
#include "kit/arrangement/guide.hpp"
#include "kit/arrangement/layouts.hpp"
#include "kit/arrangement/operations.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/tokenisers/tokenisation.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace rostrum::generators {
namespace arrangement {
namespace {

enum class Task : std::uint8_t { sample, carry_on, accompany, infill };

/// Every track with its instrument, drums too. A given melody is heard and never written.
class Arrangements final : public Tokeniser {
public:
    explicit Arrangements(bool given) : given_(given) {}

    int vocabulary() const override { return arrangement::vocabulary; }

    std::string needs() const override {
        return given_ ? "a melody track and at least one other track" : "pitched notes";
    }

    std::unique_ptr<Tracker> track(const Setting& setting) const override {
        if (setting.commission) return track_draft(setting.commission);
        Commission blank{.song = {.parts = {{harmony_role()}}}, .order = {0}};
        blank.song.add_bars(1);
        return track_draft(std::make_shared<const Commission>(std::move(blank)));
    }

    std::vector<Sequence> encode(const Piece& piece, Usage& usage) const override {
        if (given_ && piece.all_tracks().size() < 2) {
            usage.skip("without a track besides the melody");
            return {};
        }
        std::optional<Reading> reading = read_song(piece, usage);
        if (!reading) return {};
        Commission commission{.song = std::move(reading->song)};
        commission.order = writing_order(commission.song);
        if (given_) give_melody(commission);
        return {sequence_of(std::move(commission), SIZE_MAX)};
    }

    Excerpt excerpt(const PackedSequence& sequence, Random& random,
                    std::size_t length) const override {
        return {.sequence = sequence_of(draw_exercise(*sequence.setting.commission, random, length),
                                        length)};
    }

    Value remember(std::span<const PackedSequence> train) const override {
        std::vector<const Song*> songs;
        for (const PackedSequence& sequence : train)
            songs.push_back(&sequence.setting.commission->song);
        return store_layouts(songs);
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        const Task task = task_of(job, brief);
        std::vector<Song> layouts = load_layouts(StateField(state));
        if (given_) {
            // Such a network has never written a melody.
            for (Song& layout : layouts)
                std::erase_if(layout.parts, [](const Part& part) { return part.role.is_melody; });
        }
        const std::vector<Primer> primers = read_primers(job, task, brief, layouts);
        const std::vector<FormSection> form = parse_form(brief.form);
        std::vector<Assignment> assignments(job.count());
        job.host().parallel_for(job.count(), [&](std::size_t index) {
            job.host().throw_if_cancelled();
            Random random(mix_seed(job.seed(index), 0));
            const Song& layout = layouts[random.below(layouts.size())];
            if (task == Task::sample) {
                assignments[index] = new_song(layout, bars_asked(brief, layout), form);
                return;
            }
            const Primer& primer = primers[index % primers.size()];
            if (task == Task::carry_on) {
                const int bars = bars_asked(brief, primer.reading.song);
                assignments[index] =
                    continuation(primer, bars > 0 ? bars : layout.bars(), layouts, random);
            } else if (task == Task::accompany) {
                assignments[index] =
                    accompaniment(primer, new_roles(primer, brief, layouts, random));
            } else {
                assignments[index] = infilling(primer);
            }
        });

        SamplingTask work;
        for (std::size_t index = 0; index < job.count(); ++index) {
            const std::shared_ptr<const Commission>& commission = assignments[index].commission;
            work.requests.push_back(request_for(commission, mix_seed(job.seed(index), 1)));
            work.settings.push_back({.commission = commission});
        }
        work.emit = [job, assignments = std::move(assignments)](std::span<const Tokens> pieces) {
            job.host().parallel_for(pieces.size(), [&](std::size_t index) {
                job.emit(index, assignments[index].complete(pieces[index]).view());
            });
        };
        return work;
    }

private:
    static Sequence sequence_of(Commission commission, std::size_t most) {
        Tokens tokens = spell(commission, most);
        const Style style = commission.song.style;
        return {std::move(tokens),
                {.style = style,
                 .commission = std::make_shared<const Commission>(std::move(commission))}};
    }

    /// 0 if no length is asked for.
    static int bars_asked(const Brief& brief, const Song& song) {
        return brief.bars == 0 && brief.seconds ? song.bars_lasting(*brief.seconds) : brief.bars;
    }

    std::vector<Role> new_roles(const Primer& primer, const Brief& brief,
                                std::span<const Song> layouts, Random& random) const {
        // A given melody stands for none of the other tracks, whatever its name or manner.
        const Song no_tracks{.style = primer.reading.song.style};
        return roles_to_add(given_ ? no_tracks : primer.reading.song, brief.add, layouts, random);
    }

    /// `add` and `fill` choose their operation, since all that take primers look alike to the host.
    Task task_of(const SampleJob& job, const Brief& brief) const {
        constexpr const char* no_form = "a primer has its own form, so `form` has no effect";
        const bool adds = given_ || !brief.add.empty() || job.operation() == "accompany";
        const bool fills = !brief.fill.empty() || job.operation() == "infill";
        if (adds && fills) {
            throw UsageError(
                given_ ? "this model was trained with given=melody, so it cannot fill bars"
                       : "tracks are added and bars are filled in separate runs");
        }
        if (fills && brief.fill.empty())
            throw UsageError("set `fill` to the bars to fill, such as fill=9-12");
        if (!adds && !fills) {
            if (!job.input("primers")) return Task::sample;
            if (!brief.form.empty()) throw UsageError(no_form);
            return Task::carry_on;
        }
        if (!job.input("primers"))
            throw UsageError(fmt::format("`{}` needs primers", adds ? "add" : "fill"));
        if (!brief.form.empty()) throw UsageError(no_form);
        brief.expect_no_length();
        return adds ? Task::accompany : Task::infill;
    }

    std::vector<Primer> read_primers(const SampleJob& job, Task task, const Brief& brief,
                                     std::span<const Song> layouts) const {
        const BarRanges bars = parse_bars(brief.fill);
        if (brief.add.size() > most_parts)
            throw UsageError(fmt::format("`add` takes {} tracks at most", most_parts));
        const auto read = [&](const Piece& piece, Usage& usage) -> std::optional<Primer> {
            if (task == Task::infill) return read_primer(piece, bars, usage);
            std::optional<Primer> primer =
                given_ ? read_primer(melody_of(piece).view(), usage) : read_primer(piece, usage);
            Random any(0);
            if (primer && task == Task::accompany &&
                new_roles(*primer, brief, layouts, any).empty()) {
                usage.skip("that have all of the corpus's tracks");
                return std::nullopt;
            }
            return primer;
        };
        const char* needed = given_                    ? "a melody"
                             : task == Task::accompany ? "a track to add, which `add` can name"
                             : task == Task::infill    ? "the bars to fill, and notes outside them"
                                                       : "notes";
        return read_each_primer(job, needed, read, given_ ? Drums::ignored : Drums::count);
    }

    bool given_;
};

} // namespace
} // namespace arrangement

std::unique_ptr<Tokeniser> arrangement_tokeniser(const Tokenisation& tokenisation) {
    return std::make_unique<arrangement::Arrangements>(tokenisation.given);
}

} // namespace rostrum::generators
