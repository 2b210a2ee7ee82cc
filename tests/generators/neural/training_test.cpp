#include "generators/rig/generator_rig.hpp"
#include "kit/layers/layers.hpp"
#include "kit/training/training.hpp"
#include "kit/weights/weights.hpp"
#include "support/errors.hpp"

#include <support/files.hpp>

#include <gtest/gtest.h>
#include <sys/resource.h>

#include <csignal>
#include <set>
#include <thread>

namespace rostrum::generators {
namespace {

using test::GeneratorRig;

/// Two noisy phases with an optimiser each, which fit a layer to a fixed target.
struct Fit {
    Fit() {
        for (Optimiser* optimiser : {&adam, &muon}) {
            phases.push_back({.steps = 20,
                              .optimisers = {optimiser},
                              .update =
                                  [this, optimiser](const Step& step) {
                                      ++updates;
                                      return optimiser->minimise(error(torch::randn({8, 4})),
                                                                 warm_cosine(step.progress));
                                  },
                              .validate =
                                  [this](const ForEachBatch&) {
                                      return error(torch::randn({64, 4})).item<double>();
                                  },
                              .validations = 4,
                              .averaging = 0.5});
        }
    }

    torch::Tensor error(const torch::Tensor& x) { return (layer(x) - x.flip(1)).square().mean(); }

    Value run(const GeneratorRig& rig, const NeuralParams& params = {}) {
        Value figures;
        rig.with_train_job([&](const TrainJob& job) {
            figures = train_network(job, params, *layer, phases, final_passes);
        });
        return figures;
    }

    Runtime runtime{"cpu", 1, 1};
    torch::nn::Linear layer{4, 4};
    Optimiser adam{layer->parameters(), {.rate = 0.1, .clip = 1}};
    Optimiser muon{layer->parameters(), {.rate = 0.1}, {layer->weight}};
    std::vector<Phase> phases;
    std::vector<FinalPass> final_passes;
    int updates = 0;
};

/// A phase whose weights count its steps, and whose losses are scripted.
Phase counting(Fit& fit, const std::function<double(double)>& loss,
               const std::function<double(double)>& held_out) {
    const torch::Tensor count = fit.layer->bias.detach().zero_();
    return {.steps = 100,
            .update = [=](const Step&) { return loss(count.add_(1)[0].item<double>()); },
            .validate = [=](const ForEachBatch&) { return held_out(count[0].item<double>()); }};
}

double saved_count(const GeneratorRig& rig) {
    return read_safetensors(rig.model.folder + "/weights.safetensors").at("bias")[0].item<double>();
}

TEST(Training, SharesItsStepsAmongPhasesAndLearns) {
    Fit fit;
    const Value figures = fit.run(GeneratorRig(), {.steps = 81});
    EXPECT_EQ(fit.updates, 81);
    EXPECT_EQ(figures["steps"], 81);
    EXPECT_EQ(figures["parameters"], 20);
    const std::vector<double> curve = figures["curve"]["valid_loss"].numbers();
    EXPECT_EQ(curve.size(), 8);
    EXPECT_LT(curve.back(), 0.02);
}

TEST(Training, AResumedRunEqualsAnUnbrokenOne) {
    Fit unbroken;
    const Value expected = unbroken.run(GeneratorRig());
    for (const int stop : {7, 20, 33}) {
        GeneratorRig rig;
        Fit first;
        rig.services.cancelled = [&] { return first.updates == stop; };
        EXPECT_THROW(first.run(rig), Cancelled);
        rig.services.cancelled = [] { return false; };
        Fit second;
        EXPECT_EQ(second.run(rig), expected);
        EXPECT_EQ(second.updates, 40 - stop);
        EXPECT_TRUE(second.layer->weight.equal(unbroken.layer->weight));
    }
}

TEST(Training, ARunKilledWithoutWarningLosesOnlyTheStepsSinceItsCheckpoint) {
    GeneratorRig rig;
    Fit first;
    first.phases[1].update = [](const Step&) -> double { throw std::runtime_error("killed"); };
    EXPECT_THROW(first.run(rig), std::runtime_error);
    Fit second;
    second.run(rig);
    EXPECT_EQ(second.updates, 20);

    fs::resize_file(fs::directory_iterator(rig.checkpoint_folder)->path(), 100);
    Fit third;
    third.run(rig);
    EXPECT_EQ(third.updates, 40);
    EXPECT_NE(rig.log.find("starts afresh"), std::string::npos);
}

TEST(Training, StopsEarlyAndKeepsTheBestWeights) {
    GeneratorRig rig;
    Fit fit;
    fit.phases = {
        counting(fit, [](double) { return 1; }, [](double step) { return std::abs(step - 20); })};
    EXPECT_EQ(fit.run(rig)["steps"], 45);
    EXPECT_EQ(saved_count(rig), 20);
}

TEST(Training, ADivergingLossStopsWithAMessageAndTheBestWeights) {
    for (const double bad : {std::nan(""), 1e6}) {
        GeneratorRig rig;
        Fit fit;
        fit.phases[0] =
            counting(fit, [=](double step) { return step < 13 ? 2 : bad; }, std::negate{});
        EXPECT_EQ(fit.run(rig)["diverged"], true);
        EXPECT_EQ(rig.log, "the loss diverged at step 13, so training stops and keeps the best "
                           "weights, those of step 10\n");
        EXPECT_EQ(saved_count(rig), 10);
    }
}

TEST(Training, ATimeBudgetEndsItAndTheStepsAreRecorded) {
    GeneratorRig rig;
    Fit fit;
    const auto slow = [](double) {
        std::this_thread::sleep_for(std::chrono::milliseconds(10));
        return 1;
    };
    fit.phases = {counting(fit, slow, std::negate{})};
    const Value figures = fit.run(rig, {.minutes = 0.001});
    EXPECT_LE(figures["steps"].integer(), 6);
    EXPECT_EQ(saved_count(rig), figures["steps"].number());
}

/// Gives a phase, and a final pass, a thousand batches that would take ten seconds.
struct SlowValidation : Fit {
    SlowValidation() {
        phases.resize(1);
        phases[0].patience = 0;
        phases[0].validate = [this](const ForEachBatch& batches) {
            batches(1000, [&, &seen = checks.emplace_back()](std::size_t index) {
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
                seen.push_back(index);
            });
            return 1;
        };
        final_passes = {{.batches = 1000, .run = [this](const ForEachBatch& batches) {
                             return Value::object({{"final", phases[0].validate(batches)}});
                         }}};
    }

    std::vector<std::vector<std::size_t>> checks;
};

TEST(Training, ATimeBudgetHoldsForValidationAndTheFinalPasses) {
    GeneratorRig rig;
    SlowValidation fit;
    EXPECT_TRUE(fit.run(rig, {.minutes = 0.02}).contains("final"));
    ASSERT_GE(fit.checks.size(), 2U);
    std::size_t visits = 0;
    for (const auto& check : fit.checks) visits += check.size();
    EXPECT_LE(visits, 120U);
    fit.checks.pop_back();
    for (const auto& check : fit.checks) EXPECT_EQ(check, fit.checks.front());
    EXPECT_TRUE(test::holds(rig.log, {"of the 1000 batches of the held-out figures"}));
}

TEST(Training, CancellingEndsAValidation) {
    GeneratorRig rig;
    SlowValidation fit;
    rig.services.cancelled = [&] { return !fit.checks.empty(); };
    EXPECT_THROW(fit.run(rig), Cancelled);
    EXPECT_LE(fit.checks.at(0).size(), 100U);
}

TEST(Training, AStepThatOutlastsTheTimeBudgetIsBrokenOff) {
    GeneratorRig rig;
    Fit fit;
    fit.phases.resize(1);
    fit.phases[0].update = [&](const Step&) -> double {
        while (true) dense(torch::ones({2, 4}), fit.layer);
    };
    EXPECT_EQ(fit.run(rig, {.minutes = 0.001})["steps"], 0);
    EXPECT_TRUE(test::holds(rig.log, {"the model is untrained"}));
}

TEST(Runtime, PutsBackTheThreadsAndTheRandomState) {
    const Runtime outer("cpu", 1, 5);
    const torch::Tensor expected = torch::rand(4);
    torch::manual_seed(5);
    {
        const Runtime inner("cpu", 2, 6);
        EXPECT_EQ(at::get_num_threads(), 2);
        EXPECT_FALSE(torch::rand(4).equal(expected));
    }
    EXPECT_EQ(at::get_num_threads(), 1);
    EXPECT_TRUE(torch::rand(4).equal(expected));
}

TEST(Training, AnEpochVisitsEveryExampleOnce) {
    std::vector<std::size_t> visits;
    for (int index = 0; index < 7; ++index)
        std::ranges::copy(Step{.index = index}.batch(3, 10), std::back_inserter(visits));
    EXPECT_EQ(std::set(visits.begin(), visits.begin() + 10).size(), 10);
    EXPECT_EQ(std::set(visits.begin() + 10, visits.begin() + 20).size(), 10);
    EXPECT_FALSE(std::equal(visits.begin(), visits.begin() + 10, visits.begin() + 10));
}

TEST(Optimiser, EqualsTorchsAdamWAndIgnoresALossThatIsNotFinite) {
    const Runtime runtime("cpu", 1, 1);
    const torch::Tensor ours = torch::randn({5, 7}).requires_grad_();
    const torch::Tensor theirs = ours.detach().clone().requires_grad_();
    Optimiser optimiser({ours}, {.rate = 0.05, .weight_decay = 0.1, .clip = 3});
    torch::optim::AdamW reference({theirs}, torch::optim::AdamWOptions(0.05).weight_decay(0.1));
    for (int step = 0; step < 30; ++step) {
        optimiser.minimise(ours.square().sum());
        EXPECT_TRUE(std::isnan(optimiser.minimise((ours - ours.detach()).sqrt().sum())));
        reference.zero_grad();
        theirs.square().sum().backward();
        torch::nn::utils::clip_grad_norm_(theirs, 3);
        reference.step();
    }
    EXPECT_TRUE(ours.allclose(theirs, 1e-4, 1e-5));
}

TEST(Safetensors, HasThePublishedLayoutAndRefusesEveryTruncation) {
    const test::Scratch scratch;
    const std::string file = scratch / "a.safetensors";
    write_safetensors(file, {{"a", torch::tensor({{1, 3}, {2, 4}}, torch::kByte).t()}});
    const std::string bytes = read_file(file);
    const std::string header = R"({"a":{"data_offsets":[0,4],"dtype":"U8","shape":[2,2]}} )";
    EXPECT_EQ(bytes, std::string("\x38\0\0\0\0\0\0\0", 8) + header + "\1\2\3\4");
    EXPECT_TRUE(
        read_safetensors(file).at("a").equal(torch::tensor({{1, 2}, {3, 4}}, torch::kByte)));
    for (std::size_t size = 0; size < bytes.size(); ++size) {
        write_file(file, bytes.substr(0, size));
        EXPECT_TRUE(test::message_of<std::runtime_error>([&] {
                        read_safetensors(file);
                    }).starts_with(file + " is damaged"));
    }
}

TEST(Safetensors, AWriteThatFailsLateIsReportedAndLeavesNoFile) {
    const test::Scratch scratch;
    const std::string file = scratch / "a.safetensors";
    rlimit usual{};
    ASSERT_EQ(getrlimit(RLIMIT_FSIZE, &usual), 0);
    const rlimit tiny{.rlim_cur = 16, .rlim_max = usual.rlim_max};
    const auto handler = std::signal(SIGXFSZ, SIG_IGN);
    ASSERT_EQ(setrlimit(RLIMIT_FSIZE, &tiny), 0);
    EXPECT_THROW(write_safetensors(file, {{"a", torch::ones(2)}}), std::system_error);
    EXPECT_EQ(setrlimit(RLIMIT_FSIZE, &usual), 0);
    EXPECT_NE(std::signal(SIGXFSZ, handler), SIG_ERR);
    EXPECT_TRUE(fs::is_empty(scratch.path()));
}

TEST(Safetensors, TwoWritersAtOnceLeaveTheWholeOfOne) {
    const test::Scratch scratch;
    const std::string file = scratch / "a.safetensors";
    const auto write = [&](float value) {
        for (int i = 0; i < 20; ++i) {
            EXPECT_NO_THROW(write_safetensors(file, {{"a", torch::full({20'000}, value)}}));
        }
    };
    std::thread other(write, 1.0F);
    write(2.0F);
    other.join();
    const torch::Tensor found = read_safetensors(file).at("a");
    EXPECT_TRUE(torch::equal(found.min(), found.max()));
}

TEST(Safetensors, WeightsOfAnotherNetworkAreRefused) {
    const test::Scratch scratch;
    save_weights(*torch::nn::Linear(4, 2), scratch.path());
    EXPECT_TRUE(test::message_of<std::runtime_error>([&] {
                    load_weights(*torch::nn::Linear(3, 2), scratch.path());
                }).ends_with("differ at 'weight'"));
}

} // namespace
} // namespace rostrum::generators
