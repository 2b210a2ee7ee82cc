#pragma once

#include <rostrum/log_sink.hpp>
#include <rostrum/requests.hpp>
#include <rostrum/survey_analysis.hpp>

#include <map>

namespace rostrum {

namespace engine {
struct State;
}

/// A plugin that is part of the calling program.
struct LinkedPlugin {
    /// It must outlive the engine.
    const rostrum_plugin* about = nullptr;
    /// What its functions get as their instance, unless it has `create`.
    std::shared_ptr<void> instance;
};

struct EngineOptions {
    /// 0 means all cores.
    int threads = 0;
    /// Plugin libraries, or folders of them, beside the installed ones and ROSTRUM_PLUGIN_PATH.
    std::vector<std::filesystem::path> plugin_path;
    /// The default is ROSTRUM_CACHE, or `rostrum` in the user's cache folder.
    std::filesystem::path cache;
    /// Where Rostrum is installed. The default is the folder above this library's own.
    std::filesystem::path prefix;
    /// The default is silent.
    LogSink log;
    /// Called on each thread before it works for this engine, perhaps many times.
    std::function<void()> prepare_thread;
    std::vector<LinkedPlugin> linked_plugins;
};

/// All that Rostrum does, with plugins, a cache, threads and a log of its own. Any thread may call
/// it. A call blocks, and throws `UsageError` if the request is wrong, `Cancelled` after `cancel`,
/// and `Error` if the work fails.
class ROSTRUM_EXPORT Engine {
public:
    explicit Engine(EngineOptions options = {});
    ~Engine();
    Engine(const Engine&) = delete;
    Engine& operator=(const Engine&) = delete;

    /// Stops the calls that are under way, and not later ones. It is safe in a signal handler.
    void cancel() noexcept;

    /// Ranks sets of pieces by how close they are to a reference.
    Outcome compare(const CompareRequest& request);
    /// Reads, measures and fits the reference of a request, whose candidates are not used. Given
    /// the result as their reference, this engine's `compare` and `judge` do not repeat that work.
    Pieces fit(const CompareRequest& request);
    /// The files of a report plugin, by name. Both calls fail if the pieces' files have changed.
    std::map<std::string, std::string> report(const NodeResults& results,
                                              const std::string& plugin);
    /// Writes the default reports and those named, and returns their paths.
    std::vector<std::filesystem::path> save(const NodeResults& results,
                                            const std::filesystem::path& out,
                                            const std::vector<std::string>& reports = {});
    /// Scores each piece by how like the reference it is.
    Judgement judge(const JudgeRequest& request);
    /// Measures each piece, in memory that does not grow. Returns those that could not be read.
    std::vector<SkippedPiece> measure(const MeasureRequest& request, const RowSink& sink);
    /// The readable pieces of a set, in order, with the tracks that the selector chooses.
    std::vector<Score> read(const Pieces& set, const std::string& tracks = "all");

    Outcome run(const GraphRequest& request);
    /// Does one of the jobs that `run` submits to Slurm, which is known by its folder in the cache.
    void run_job(const std::filesystem::path& folder, bool allows_commands);
    /// Throws what `run` would throw about the graph's form, and does no work.
    CheckedGraph check(const GraphRequest& request);

    /// Both save a model to `options.out`, and return its figures.
    Value train(const TrainRequest& request);
    Value extend(const ExtendRequest& request);
    /// Writes MIDI files to `options.out` or, without that, returns the pieces.
    Outcome generate(const GenerateRequest& request);
    /// How unlikely a model finds each piece.
    Likelihoods score(const ScoreRequest& request);

    /// Writes a sound file of each readable piece, and returns them set after set.
    std::vector<RenderedPiece> render(const RenderRequest& request);
    SurveyFiles build_survey(const SurveyRequest& request);
    results::SurveyAnalysis analyse_survey(const AnalysisRequest& request);

    /// A list of manifests: of all plugins, of a group, or of one. It is empty for any other name.
    Value plugins(const std::string& name = {});
    /// The reference page of a plugin or a kind of node, in Markdown.
    std::string describe(const std::string& name);
    /// Writes all those pages and the graph's JSON Schema, and returns their paths.
    std::vector<std::filesystem::path> write_reference(const std::filesystem::path& out);
    /// Writes a project for a new plugin into the new folder `parent / name`.
    void start_plugin(const std::string& kind, const std::filesystem::path& parent,
                      const std::string& name);
    /// Checks that plugins cope with odd pieces and repeat their answers.
    std::vector<PluginCheck> verify(const VerifyRequest& request);

    const std::filesystem::path& cache_folder() const;
    std::vector<CacheEntry> list_cache();
    /// Removes and returns the entries that have lain unused for so long.
    std::vector<CacheEntry> prune_cache(double idle_days);

private:
    std::unique_ptr<engine::State> state_;
};

} // namespace rostrum
