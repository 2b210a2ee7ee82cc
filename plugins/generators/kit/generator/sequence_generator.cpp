#include "kit/generator/sequence_generator.hpp"

#include "kit/weights/weights.hpp"

namespace rostrum::generators {

SequenceModel SequenceGenerator::build(const Value& state, const Runtime& runtime) const {
    SequenceModel model{.tokeniser = tokeniser(state), .cues = {}, .network = {}, .recipe = {}};
    model.cues = cues(state, *model.tokeniser);
    model.network = network(state, input_shape(*model.tokeniser, model.cues,
                                               load_tokenisation(state).has_given_part()));
    model.network->to(runtime.device());
    model.recipe = recipe(state);
    if (batch > 0) {
        model.recipe.batch = static_cast<std::size_t>(*batch);
        model.recipe.batch_tokens = SIZE_MAX;
    }
    return model;
}

Trained SequenceGenerator::train(const TrainJob& job) const {
    const Runtime runtime(device, job.host(), job.seed());
    Value state = job.has_base() ? state_of(job.base()) : Value();
    if (!job.has_base()) state["tokeniser"] = store_architecture(tokenisation_for(job, has_cues()));
    const std::unique_ptr<Tokeniser> reader = tokeniser(state);
    // A corpus is held in two bytes a token.
    if (reader->vocabulary() > 65'536) throw Error("a tokeniser may have 65,536 tokens at most");
    const Dataset dataset(job, *reader);
    merge(state, dataset.trained.state);
    if (!job.has_base()) lay_out(state);

    SequenceModel model = build(state, runtime);
    model.recipe.adam.rate = rate_for(job, model.recipe.adam.rate);
    Value figures = dataset.trained.figures;
    figures["encoding"] = load_tokenisation(state).encoding;
    merge(figures, model.train(job, *this, dataset));
    return {std::move(state), std::move(figures)};
}

void SequenceGenerator::sample(const SequenceSampling& sampling, const SampleJob& job) const {
    const Runtime runtime(sampling_device(), job.host(), job.seed());
    const Value state = state_of(job.model());
    if (load_tokenisation(state).encoding != "arrangement" &&
        (!sampling.add.empty() || !sampling.fill.empty() || job.operation() == "infill")) {
        throw UsageError(
            "only a model of arrangements adds tracks by `add` and fills bars by `fill`");
    }
    const SequenceModel model = build(state, runtime);
    load_weights(*model.network, job.model().folder());
    const SamplingTask task = model.tokeniser->prepare(job, state, sampling);
    task.emit(model.write(task, sampling, batching_for(job.host())));
}

std::function<Likelihood(const Piece&)> SequenceGenerator::scorer(const Model& stored,
                                                                  Host host) const {
    const Runtime runtime(sampling_device(), host, 0);
    const SequenceModel model = build(state_of(stored), runtime);
    load_weights(*model.network, stored.folder());
    return [model, frozen = std::shared_ptr(model.network->freeze())](const Piece& piece) {
        Usage unreported;
        const NllSum sum = model.nll(*frozen, tokenise(piece, *model.tokeniser, unreported));
        return Likelihood{sum.nats, sum.tokens};
    };
}

} // namespace rostrum::generators
