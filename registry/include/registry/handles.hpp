#pragma once

#include <registry/manifest.hpp>
#include <registry/services.hpp>
#include <support/files.hpp>

#include <memory>
#include <variant>

/// The host's side of the C interface. Making a handle loads its library. Errors name the plugin.
namespace rostrum::registry {

/// A plugin with a full set of checked parameters.
struct Configured {
    const Manifest* manifest = nullptr;
    Value params;
};

class Handle {
public:
    explicit Handle(Configured plugin);

    const Manifest& manifest() const { return *plugin_.manifest; }
    const Value& params() const { return plugin_.params; }

protected:
    /// The plugin's functions. Those that are newer than the plugin are null.
    template <class Table> const Table& table() const { return std::get<Table>(table_); }
    const void* instance() const { return instance_.get(); }
    void check(rostrum_status status) const;

private:
    Configured plugin_;
    std::variant<rostrum_metric, rostrum_set_metric, rostrum_generator, rostrum_report,
                 rostrum_transform, rostrum_pair_metric>
        table_;
    std::shared_ptr<void> instance_;
};

/// A plain or a fitted metric.
class MetricHandle : public Handle {
public:
    using Handle::Handle;

    bool finds() const { return table<rostrum_metric>().find != nullptr; }
    /// Gives `take` each place at which the metric points, if it `finds`.
    void find(const Piece& piece, const std::function<void(const rostrum_finding&)>& take) const;

protected:
    /// Throws unless the place lies in the piece.
    void check_place(const rostrum_place& place, const Piece& piece) const;
};

/// Many threads may use one at once.
class Metric : public MetricHandle {
public:
    explicit Metric(Configured plugin);

    /// Both empty for a number; `rows` empty for a vector.
    const std::vector<std::string>& rows() const { return rows_; }
    const std::vector<std::string>& columns() const { return columns_; }
    /// How many numbers a value has.
    std::size_t size() const { return size_; }

    /// Writes the mean over the piece's units to `value`, or NaN and returns false if it is
    /// undefined. `units`, if given, gets each bar's, track's or pair's own value appended.
    bool measure(const Piece& piece, std::span<double> value,
                 std::vector<double>* units = nullptr) const;

private:
    std::vector<std::string> rows_;
    std::vector<std::string> columns_;
    std::size_t size_ = 1;
};

struct SetInput {
    PieceStream pieces;
    /// Row-major, with the features of a piece side by side.
    std::span<const double> features;
};

struct SetRequest {
    std::uint64_t seed = 0;
    std::vector<std::size_t> feature_widths;
    SetInput reference;
    std::vector<SetInput> candidates;
    std::optional<PieceStream> train;
    decltype(rostrum_set_job::distances) distances = nullptr;
};

class SetMetric : public Handle {
public:
    using Handle::Handle;
    /// An object for each candidate.
    std::vector<Value> measure(const SetRequest& request, const Services& services) const;
};

struct StoredModel {
    std::string folder;
    Value state;
};

struct TrainRequest {
    std::uint64_t seed = 0;
    PieceStream corpus;
    PieceStream valid;
    std::string model_folder;
    std::string checkpoint_folder;
    /// The model to fine-tune or, if it `extends`, to add the corpus to without training.
    std::optional<StoredModel> base;
    bool extends = false;
};

struct TrainOutcome {
    Value state;
    Value figures;
};

struct SampleRequest {
    std::uint64_t seed = 0;
    std::size_t count = 0;
    std::string operation = "sample";
    Value params;
    StoredModel model;
    /// Each named after its port.
    std::vector<PieceStream> inputs;
    /// Called exactly once for each index, perhaps from several threads.
    std::function<void(std::size_t, const Piece&)> emit;
};

/// Many threads may call one at once.
using Scorer = std::function<rostrum_likelihood(const Piece&)>;

class Generator : public Handle {
public:
    using Handle::Handle;
    TrainOutcome train(const TrainRequest& request, const Services& services) const;
    void sample(const SampleRequest& request, const Services& services) const;
    /// Only if the manifest says that it `scores`.
    Scorer scorer(const StoredModel& model, const Services& services) const;
};

struct ReportRequest {
    const Value* results = nullptr;
    std::function<void(const std::string& name, std::string_view bytes, WriteMode)> write;
    std::function<void(const std::string& set, const std::vector<std::string>& names, const Visit&)>
        pieces;
};

class Report : public Handle {
public:
    using Handle::Handle;
    void write(const ReportRequest& request, const Services& services) const;
};

} // namespace rostrum::registry
