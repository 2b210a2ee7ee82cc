#include <rostrum/report.hpp>

#include <atomic>

#include "fluidsynth.hpp"
#include "soundfont.hpp"

namespace rostrum::sound {

/// Its results list `names`: the pieces of the set `pieces`. It writes a file under each name, with
/// the ending of its encoding.
struct FluidSynth {
    static constexpr About about{
        .name = "fluidsynth",
        .version = 1,
        .summary = "Plays pieces on a General MIDI SoundFont, for `render` and `write_audio`.",
        .role = "internal"};

    std::optional<std::string> soundfont;
    std::string encoding = "wav";
    std::string loudness = "written";
    static constexpr std::tuple params{
        param(&FluidSynth::soundfont, "soundfont",
              "A General MIDI .sf2 or .sf3 file. The default is ROSTRUM_SOUNDFONT, or the "
              "installed one.")
            .folder(),
        param(&FluidSynth::encoding, "encoding", "The kind of file.").choices("wav,mp3"),
        param(&FluidSynth::loudness, "loudness",
              "Whether each piece is as loud as it is written, or all are equally loud.")
            .choices("written,even")};

    void write(const ReportJob& job) const {
        load_fluidsynth();
        const std::filesystem::path font = find_soundfont(soundfont);
        // While this one is open, the others find the samples in memory.
        Player first(font);
        const std::vector<Score> scores = longest_first(job);
        const Host host = job.host();
        std::atomic<std::size_t> taken = 0;
        std::atomic<std::size_t> done = 0;
        const auto work = [&](Player& player) {
            for (std::size_t next = taken++; next < scores.size(); next = taken++) {
                save(player.play(scores[next], host), scores[next].name + "." + encoding, job);
                host.progress(static_cast<double>(++done) / static_cast<double>(scores.size()));
            }
        };
        host.parallel_for(std::min<std::size_t>(host.threads(), scores.size()),
                          [&](std::size_t worker) {
                              try {
                                  std::optional<Player> own;
                                  work(worker == 0 ? first : own.emplace(font));
                              } catch (...) {
                                  taken = scores.size();
                                  throw;
                              }
                          });
    }

private:
    /// In this order the threads end at about the same time.
    static std::vector<Score> longest_first(const ReportJob& job) {
        std::vector<std::string> names;
        for (const Value& name : job.results()["names"].items()) names.push_back(name.text());
        std::vector<Score> scores;
        job.pieces("pieces", names, [&](const Piece& piece) { scores.emplace_back(piece); });
        std::ranges::sort(scores, std::greater{},
                          [](const Score& score) { return score.notes.size(); });
        return scores;
    }

    void save(Samples samples, const std::string& file, const ReportJob& job) const {
        (loudness == "even" ? even_loudness : prevent_clipping)(samples);
        job.write(file, "");
        (encoding == "mp3" ? write_mp3 : write_wav)(
            samples, [&](std::string_view bytes) { job.append(file, bytes); });
    }
};

} // namespace rostrum::sound

ROSTRUM_PLUGINS(rostrum::sound::FluidSynth)
