/// What the calls of `Engine` take and return.
#pragma once

#include <rostrum/results.hpp>
#include <rostrum/score.hpp>
#include <rostrum/value.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <variant>

namespace rostrum {

namespace engine {
struct KeptReference;
}
namespace graph {
struct Results;
}

/// The content of a music file. ABC text may hold many tunes.
struct MusicFile {
    std::string name;
    /// It tells the format, as `.mid` or `.abc` does.
    std::string extension;
    std::string bytes;
};

/// A score that is not copied, and must not change. `name` replaces its own.
struct SharedScore {
    std::string name;
    std::shared_ptr<const Score> score;
};

/// A set of pieces: a file, folder, glob or archive, pieces in memory, or what `Engine::fit` kept.
struct Pieces {
    using Items = std::vector<std::variant<SharedScore, MusicFile>>;

    std::variant<std::filesystem::path, std::vector<Score>, Items,
                 std::shared_ptr<engine::KeptReference>>
        source;
    /// The default is the end of the path, or what tells it from the paths of the other sets.
    std::string name;

    /// Reads `PATH` or `NAME=PATH`. Folders such as `lr=0.1` are common, so text that names
    /// something is taken whole.
    ROSTRUM_EXPORT static Pieces parse(const std::string& text);
};

/// A key that the `params` of a request may have.
struct Parameter {
    std::string name;
    std::string help;
    /// The type of the value, or of each item of a list. Null allows any.
    Value::Type type = Value::Type::null;
    bool is_list = false;
    /// If there are any, the value must be one of them.
    std::vector<std::string> choices;
};

/// What the calls that run a graph have in common.
struct RunOptions {
    /// The folder to write to.
    std::filesystem::path out;
    /// The default is 0, or the graph's own.
    std::optional<std::uint64_t> seed;
    bool uses_cache = true;
    /// Whether plugins may run other programs.
    bool allows_commands = false;
    /// Whether a graph may replace or delete earlier output outside `out`.
    bool allows_overwrite = false;
};

struct NodeResults {
    std::string node;
    std::shared_ptr<const results::Results> results;
    /// The same with the pieces behind them, for `Engine::report` and `Engine::save`.
    std::shared_ptr<const graph::Results> with_pieces;
};

/// What a run leaves behind.
struct Outcome {
    /// One for each vertex that compares or measures, the main one first.
    std::vector<NodeResults> results;
    std::vector<std::filesystem::path> written;
    /// The thresholds that were not met, a sentence each.
    std::vector<std::string> breaches;
    /// What `generate` made, if it was given no folder.
    std::vector<Score> pieces;
};

// ---- Comparing and measuring ----

struct CompareRequest {
    Pieces reference;
    std::vector<Pieces> candidates;
    /// What the candidates' models were trained on, for the copy audit.
    std::optional<Pieces> train;
    /// The openings or tracks that the models were given, to be found in the candidates and left
    /// out.
    std::optional<Pieces> primers;
    /// An object with parameters of the `compare` node.
    Value params;
    /// Report plugins to run as well as the default ones. Without `options.out` none runs.
    std::vector<std::string> reports;
    RunOptions options;

    ROSTRUM_EXPORT static std::vector<Parameter> parameters();
};

struct MeasureRequest {
    std::vector<Pieces> sets;
    /// An object with parameters of the `measure` node.
    Value params;
    bool wants_units = false;

    ROSTRUM_EXPORT static std::vector<Parameter> parameters();
};

/// A metric, and where its numbers lie in a row.
struct MeasuredMetric {
    std::string label;
    /// The labels of its axes. Both are empty for a number, and `rows` is for a vector.
    std::vector<std::string> rows;
    std::vector<std::string> columns;
    std::size_t offset = 0;
    std::size_t size = 1;
};

struct PieceRow {
    std::string name;
    /// The index of its set in the request.
    std::size_t set = 0;
    /// The numbers of all metrics side by side, with NaN for undefined.
    std::vector<double> values;
    /// If wanted, for each metric the values of its bars, tracks or pairs of tracks.
    std::vector<std::vector<double>> units;
    /// What `RowSink::format` returned.
    std::string text;
};

/// Takes the rows of `measure` as they come. Any of the functions may be empty.
struct RowSink {
    /// Called once, before the others.
    std::function<void(const std::vector<MeasuredMetric>&)> begin;
    /// Called on many threads at once, so that making text does not hold up the pass.
    std::function<std::string(const PieceRow&)> format;
    /// Called for one piece at a time, in order, but not always on the same thread.
    std::function<void(PieceRow&&)> row;
};

struct SkippedPiece {
    std::string name;
    std::string reason;
};

struct JudgeRequest {
    Pieces reference;
    std::vector<Pieces> sets;
    /// An object with `metrics`, `set` and `tracks`, as the `compare` node takes them.
    Value params;
    /// If not 0, so many of the best pieces of all the sets are copied to `options.out`.
    std::size_t keep_best = 0;
    RunOptions options;
    /// Without findings, scoring takes about half the time.
    bool with_findings = true;

    ROSTRUM_EXPORT static std::vector<Parameter> parameters();
};

struct JudgedPiece {
    std::string name;
    /// The name of its set.
    std::string set;
    /// The score runs from 0 to 1, and higher is more like the reference.
    double score = 0;
    results::ByName<double> aspects;
    /// Whether its reader found a fault. Such a piece is kept only for want of others.
    bool is_malformed = false;
    /// Where it goes wrong, worst first.
    std::vector<results::Finding> findings;
};

struct Judgement {
    /// Set after set, in their order.
    std::vector<JudgedPiece> pieces;
    std::vector<SkippedPiece> skipped;
    std::vector<std::filesystem::path> written;
};

// ---- Graphs ----

struct GraphRequest {
    /// The graph's JSON file.
    std::filesystem::path file;
    /// Changes to it, each as NODE.PARAM=VALUE.
    std::vector<std::string> set;
    /// Nodes or vertices to run, with what they need. Empty means all.
    std::vector<std::string> only;
    RunOptions options;
    /// Where models and samples are made: "local", or "slurm" for jobs that share the cache.
    std::string on = "local";
};

struct CheckedGraph {
    struct Vertex {
        std::string id;
        std::string use;
        /// The folder that it writes to, if it writes.
        std::filesystem::path folder;
        /// Whether that lies outside `RunOptions::out`, links followed.
        bool writes_outside = false;
        /// What its job would ask of a cluster.
        Value resources;
    };
    /// They are in the order in which they would run.
    std::vector<Vertex> vertices;
    /// The graph in Graphviz's language.
    std::string dot;
};

// ---- Models ----

struct TrainRequest {
    std::string generator;
    std::optional<Pieces> corpus;
    /// Held-out pieces. The default is a tenth of the corpus.
    std::optional<Pieces> valid;
    /// An object with the generator's parameters.
    Value params;
    RunOptions options;
    /// A model of the same generator to fine-tune.
    std::filesystem::path from;
};

struct ScoreRequest {
    std::filesystem::path model;
    Pieces corpus;
};

/// Negative log-likelihoods, in nats a token.
struct Likelihoods {
    struct Piece {
        std::string name;
        double nll = 0;
        std::size_t tokens = 0;
    };
    /// Over the tokens of all pieces.
    double nll = 0;
    std::size_t tokens = 0;
    std::vector<Piece> pieces;
    std::vector<SkippedPiece> skipped;
};

struct ExtendRequest {
    std::filesystem::path model;
    Pieces corpus;
    RunOptions options;
};

struct GenerateRequest {
    std::filesystem::path model;
    std::optional<Pieces> primers;
    /// An object with `count` and the generator's sampling parameters.
    Value params;
    RunOptions options;
    /// A generator that needs no training, in place of `model`.
    std::string generator;
};

struct CacheEntry {
    std::string key;
    std::string label;
    std::uintmax_t bytes = 0;
    double idle_days = 0;
};

// ---- Listening ----

struct RenderRequest {
    std::vector<Pieces> sets;
    /// An object with parameters of the `write_audio` node, such as `soundfont`.
    Value params;
    std::filesystem::path out;
};

struct RenderedPiece {
    std::string set;
    std::string name;
    std::filesystem::path file;
};

struct SurveyRequest {
    std::vector<Pieces> systems;
    /// An object with the keys that `parameters` lists.
    Value params;
    /// Ask for musical quality alone, without theme and completeness.
    bool asks_quality_only = false;
    std::uint64_t seed = 0;
    std::filesystem::path out;
    /// Real music, by which the judge scores the songs for the analysis.
    std::optional<Pieces> reference;

    ROSTRUM_EXPORT static std::vector<Parameter> parameters();
};

struct SurveyFiles {
    /// It says which system made which song, so listeners must not see it.
    std::filesystem::path key;
    /// All the files, the key included.
    std::vector<std::filesystem::path> written;
};

struct AnalysisRequest {
    std::filesystem::path key;
    /// The files that listeners saved, or folders of them.
    std::vector<std::filesystem::path> answers;
    /// If set, the analysis, its page and its plots are written there.
    std::filesystem::path out;
};

// ---- Plugins ----

struct VerifyRequest {
    /// Plugins or groups.
    std::vector<std::string> names;
    /// An object with their parameters.
    Value params;
    bool allows_commands = false;
};

struct PluginCheck {
    std::string plugin;
    std::string check;
    /// Empty if the plugin passed.
    std::string failure;
};

} // namespace rostrum
