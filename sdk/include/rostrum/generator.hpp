#pragma once

#include <rostrum/host.hpp>
#include <rostrum/plugin.hpp>
#include <rostrum/random.hpp>
#include <rostrum/score.hpp>

/// A generator is a struct with `about`, optional `params` for training, and:
///
///     struct Sampling { ... };  // the sampling parameters, with `params` of their own
///     void sample(const Sampling&, const SampleJob&) const;
///     Trained train(const TrainJob&) const;   // left out if it needs no training
///     Trained extend(const TrainJob&) const;  // optional: add pieces without training again
///     Scorer scorer(const Model&, Host) const;  // optional: a function, Piece to Likelihood
///     static constexpr bool fine_tunes = true;  // optional: `train` starts from any `base()`
///     static constexpr std::array operations{Operation{...}};  // optional; else just "sample"
///
/// When sampling, scoring or extending, the struct holds the parameters that the model was trained
/// with.
namespace rostrum {

/// A way to sample, such as `{"continue", "Continues each primer.", "primers"}`. Unless the user
/// names one, the host takes the first whose inputs are those that the graph connects.
using Operation = rostrum_operation;

/// A piece's negative log-likelihood in `nats`, summed over its `tokens`. Many threads call one
/// scorer at once. It must not keep the host, which is lent for loading alone.
using Likelihood = rostrum_likelihood;

struct Trained {
    /// Stored in model.json, and given back as `Model::state()`.
    Value state;
    /// An object of held-out figures and counts, such as `valid_nll`. Its optional `curve` is an
    /// object of equally long lists: `step`, then series such as `train_loss` and `valid_loss`.
    Value figures;
};

class Model {
public:
    explicit Model(const rostrum_model& raw) : raw_(&raw) {}

    /// Holds what `train` wrote. The host has checked every file against its digest.
    std::string folder() const { return raw_->folder; }
    /// Makes a copy.
    Value state() const { return Value::from_abi(*raw_->state); }

private:
    const rostrum_model* raw_;
};

class TrainJob {
public:
    explicit TrainJob(const rostrum_train_job& raw) : raw_(&raw) {}

    Host host() const { return Host(*raw_->host); }
    std::uint64_t seed() const { return raw_->seed; }
    Corpus corpus() const { return Corpus(*raw_->corpus); }
    /// Held-out pieces. Empty when extending, or if the corpus is a single piece.
    Corpus valid() const { return Corpus(*raw_->valid); }
    bool has_base() const { return raw_->base != nullptr; }
    /// The model to extend or fine-tune.
    Model base() const { return Model(*raw_->base); }
    /// An empty folder for weights and other large files.
    std::string model_folder() const { return raw_->model_folder; }
    /// Survives a killed run, and comes back when the same job starts again.
    std::string checkpoint_folder() const { return raw_->checkpoint_folder; }

private:
    const rostrum_train_job* raw_;
};

class SampleJob {
public:
    explicit SampleJob(const rostrum_sample_job& raw) : raw_(&raw) {}

    Host host() const { return Host(*raw_->host); }
    std::size_t count() const { return raw_->count; }
    std::uint64_t seed() const { return raw_->seed; }
    /// Draw piece `index` from this alone, so that it does not depend on the count or the threads.
    std::uint64_t seed(std::size_t index) const { return mix_seed(raw_->seed, index); }
    std::string_view operation() const { return raw_->operation; }
    Model model() const { return Model(*raw_->model); }
    /// A corpus input of the operation, such as "primers".
    std::optional<Corpus> input(std::string_view port) const {
        for (const auto* corpus : std::span(raw_->inputs, raw_->input_count)) {
            if (port == corpus->name) return Corpus(*corpus);
        }
        return std::nullopt;
    }
    /// Call once for each index below `count()`, in any order, from any thread.
    void emit(std::size_t index, const Piece& piece) const {
        throw_if_failed(raw_->emit(raw_->context, index, &piece.abi()));
    }

private:
    const rostrum_sample_job* raw_;
};

namespace detail {

template <class G>
concept Generator = requires(const G& generator, const typename G::Sampling& sampling,
                             const SampleJob& job) { generator.sample(sampling, job); };

template <Generator G> struct Adapter<G> {
    static constexpr int kind = ROSTRUM_GENERATOR;
    using Instance = G;

    template <auto Method>
    static rostrum_status fit(const void* self, const rostrum_train_job* job) {
        return to_status([&] {
            const Trained trained = (static_cast<const G*>(self)->*Method)(TrainJob(*job));
            throw_if_failed(job->finish(job->context, AbiValue(trained.state).get(),
                                        AbiValue(trained.figures).get()));
        });
    }

    static rostrum_status sample(const void* self, const rostrum_sample_job* job) {
        return to_status([&] {
            const auto sampling = with_params<typename G::Sampling>(Value::from_abi(*job->params));
            static_cast<const G*>(self)->sample(sampling, SampleJob(*job));
        });
    }

    static rostrum_status load_scorer(const void* self, const rostrum_model* model,
                                      const rostrum_host* host, rostrum_scorer* loaded) {
        using Scorer = decltype(std::declval<const G&>().scorer(Model(*model), Host(*host)));
        return to_status([&] {
            *loaded = {new Scorer(static_cast<const G*>(self)->scorer(Model(*model), Host(*host))),
                       [](const void* scorer, const rostrum_piece* piece, Likelihood* found) {
                           return to_status([&] {
                               *found = (*static_cast<const Scorer*>(scorer))(Piece(*piece));
                           });
                       },
                       [](void* scorer) { delete static_cast<Scorer*>(scorer); }};
        });
    }

    static const void* table() {
        static constexpr Operation from_scratch{"sample", "Writes new pieces.", ""};
        static const rostrum_generator table = [] {
            const auto& params = ParamTable::of<typename G::Sampling>().pointers;
            rostrum_generator made{};
            made.size = sizeof made;
            made.sample_params = params.data();
            made.sample_param_count = params.size();
            made.operations = &from_scratch;
            made.operation_count = 1;
            made.sample = &sample;
            if constexpr (requires { G::operations; }) {
                made.operations = G::operations.data();
                made.operation_count = G::operations.size();
            }
            if constexpr (requires { &G::train; }) made.train = &fit<&G::train>;
            if constexpr (requires { &G::extend; }) made.extend = &fit<&G::extend>;
            if constexpr (requires { &G::scorer; }) made.load_scorer = &load_scorer;
            if constexpr (requires { G::fine_tunes; }) made.fine_tunes = G::fine_tunes;
            return made;
        }();
        return &table;
    }
};

} // namespace detail
} // namespace rostrum
