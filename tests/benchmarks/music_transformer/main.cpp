#include "benchmarks/music_transformer/measures.hpp"
#include "kit/weights/weights.hpp"
#include "music_transformer/learner.hpp"
#include "platform/process.hpp"

#include <corpus/corpus.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <thread>

namespace rostrum::generators::transformer {
namespace {

constexpr const char* usage_text = R"(usage: transformer_bench skewing
       transformer_bench speed TRAIN VALID STEPS FOLDER
       transformer_bench nll MODEL CORPUS    for a default model of four voices)";

Dataset read_dataset(const Recipe& recipe, const std::string& train, const std::string& valid) {
    const registry::Services services;
    const std::array streams{corpus::Corpus::open(train).stream("corpus"),
                             corpus::Corpus::open(valid).stream("valid")};
    const rostrum_host host = registry::lend(services);
    const registry::LentCorpus training(streams[0], services);
    const registry::LentCorpus validation(streams[1], services);
    return recipe.encoding->read(TrainJob({.size = sizeof(rostrum_train_job),
                                           .host = &host,
                                           .corpus = training.get(),
                                           .valid = validation.get()}));
}

Value run_measure(const std::vector<std::string>& words) {
    const auto threads = static_cast<int>(std::thread::hardware_concurrency());
    const Runtime runtime("cpu", threads, 1);
    const Recipe recipe(Choices{});
    if (words.size() == 1 && words[0] == "skewing") return measure_skewing();
    if (words.size() == 5 && words[0] == "speed") {
        return measure_speed(recipe, read_dataset(recipe, words[1], words[2]), std::stoi(words[3]),
                             threads, words[4]);
    }
    if (words.size() != 3 || words[0] != "nll") throw UsageError(usage_text);
    Network network(recipe.shape, torch::kCPU);
    load_weights(network, words[1]);
    const std::vector<Example> examples =
        held_out_examples(read_dataset(recipe, words[2], words[2]).held_out, recipe);
    const auto nll = [&](bool kernels) {
        const ForcedKernels forced(kernels);
        return Scorer(network).nll(examples);
    };
    return Value::object({{"nll", nll(true)}, {"nll_in_fp32", nll(false)}});
}

} // namespace
} // namespace rostrum::generators::transformer

int main(int count, char** words) try {
    rostrum::platform::keep_freed_memory();
    fmt::println("{}", rostrum::to_json(rostrum::generators::transformer::run_measure(
                           {words + 1, words + count})));
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
