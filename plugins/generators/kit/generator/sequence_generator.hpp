#pragma once

#include "kit/generator/sequence_model.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/melody_io.hpp"
#include "kit/weights/architecture.hpp"

namespace rostrum::generators {

/// A generator that writes token by token. Given a network, it trains, resumes, fine-tunes, samples
/// and scores. `state` is always the model's, so whatever a function reads there stays as trained.
class SequenceGenerator : public NeuralParams, public TokenParams {
public:
    virtual ~SequenceGenerator() = default;

    static constexpr auto params = std::tuple_cat(
        training_params,
        std::tuple{encoding_param, steps_per_quarter_param(&TokenParams::steps_per_quarter)});
    using Sampling = SequenceSampling;
    static constexpr auto operations = sample_or_continue;
    static constexpr bool fine_tunes = true;

    [[nodiscard]] Trained train(const TrainJob& job) const;
    void sample(const SequenceSampling& sampling, const SampleJob& job) const;
    [[nodiscard]] std::function<Likelihood(const Piece&)> scorer(const Model& model,
                                                                 Host host) const;

    /// Puts a new model's architecture in its state, which already has the tokeniser's part.
    virtual void lay_out(Value& state) const = 0;
    /// An untrained network of the state's architecture.
    [[nodiscard]] virtual std::shared_ptr<SequenceNetwork>
    network(const Value& state, const InputShape& inputs) const = 0;

    [[nodiscard]] virtual Cues cues(const Value& /*state*/, const Tokeniser& tokeniser) const {
        return cues_of(tokeniser);
    }
    /// Whether a new model's `cues` will be the tokeniser's, and not the latest token alone.
    [[nodiscard]] virtual bool has_cues() const { return !published(); }
    /// The user's `batch` and `learning_rate` then replace the recipe's.
    [[nodiscard]] virtual Recipe recipe(const Value& /*state*/) const { return {}; }
    /// Override it to use a tokeniser of your own.
    [[nodiscard]] virtual std::unique_ptr<Tokeniser> tokeniser(const Value& state) const {
        return make_tokeniser(load_tokenisation(state));
    }
    /// Override it to migrate the state of models that an earlier version stored.
    [[nodiscard]] virtual Value state_of(const Model& model) const { return model.state(); }

    /// An untrained model on the runtime's device.
    [[nodiscard]] SequenceModel build(const Value& state, const Runtime& runtime) const;
};

} // namespace rostrum::generators
