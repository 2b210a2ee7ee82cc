#include "python/calls.hpp"

#include "python/pieces.hpp"
#include "python/plugins.hpp"

#include <rostrum/embedding.hpp>

#include <mutex>

namespace rostrum::python {
namespace {

/// An engine whose messages wait until Python collects them, so that no worker waits for the GIL.
class PolledEngine {
public:
    PolledEngine(int threads, nb::handle plugin_path, nb::handle plugins)
        : engine({.threads = threads,
                  .plugin_path = vector_of<std::filesystem::path>(plugin_path, text_of),
                  .log = {std::bind_front(&PolledEngine::add_message, this),
                          std::bind_front(&PolledEngine::set_progress, this)},
                  .linked_plugins = vector_of<LinkedPlugin>(plugins, plugin_of)}) {}

    /// The messages since the last call, and the latest progress if there was any.
    nb::object take_news() {
        Value news = Value::list();
        {
            const std::scoped_lock lock(mutex_);
            news.push_back(std::exchange(messages_, Value::list()));
            news.push_back(std::exchange(progress_, {}));
        }
        return to_python(news);
    }

private:
    void add_message(LogLevel level, std::string_view text) {
        const std::scoped_lock lock(mutex_);
        messages_.push_back(Value::list({static_cast<int>(level), text}));
    }
    void set_progress(std::string_view task, double fraction, std::string_view detail) {
        const std::scoped_lock lock(mutex_);
        progress_ = Value::list({task, fraction, detail});
    }

    std::mutex mutex_;
    Value messages_ = Value::list();
    Value progress_;

public:
    Engine engine;
};

/// The arguments are converted before the GIL is released.
template <class Call, class... Arguments>
auto without_gil(PolledEngine& self, Call call, const Arguments&... arguments) {
    const nb::gil_scoped_release released;
    return std::invoke(call, self.engine, arguments...);
}

std::optional<Pieces> optional_set(nb::handle set) {
    return set.is_none() ? std::nullopt : std::optional(set_of(set));
}

std::vector<Pieces> sets_of(nb::handle sets) {
    return vector_of<Pieces>(sets, set_of);
}

RunOptions options_of(const nb::kwargs& given) {
    const auto optional = [&](const char* key) { return given.get(key, nb::none()); };
    RunOptions options;
    if (!optional("out").is_none()) options.out = text_of(given["out"]);
    if (std::uint64_t seed = 0; nb::try_cast(optional("seed"), seed)) {
        options.seed = seed;
    } else if (!optional("seed").is_none()) {
        throw UsageError("a seed is a whole number from 0 up");
    }
    options.uses_cache = optional("cache").is_none() || nb::bool_(optional("cache"));
    options.allows_commands = static_cast<bool>(nb::bool_(optional("allow_commands")));
    options.allows_overwrite = static_cast<bool>(nb::bool_(optional("allow_overwrite")));
    return options;
}

CompareRequest compare_request(const nb::kwargs& given) {
    return {.reference = set_of(given["reference"]),
            .candidates = sets_of(given["candidates"]),
            .train = optional_set(given["train"]),
            .primers = optional_set(given["primers"]),
            .params = value_of(given["params"]),
            .options = options_of(given)};
}

nb::list paths_to_list(const std::vector<std::filesystem::path>& paths) {
    return to_list(paths, [](const auto& path) { return to_str(path.native()); });
}

nb::tuple outcome_to_tuple(Outcome outcome) {
    return nb::make_tuple(to_list(outcome.results, [](const NodeResults& one) { return one; }),
                          paths_to_list(outcome.written), to_list(outcome.breaches, to_str),
                          move_to_list(std::move(outcome.pieces)));
}

Pieces call_fit(PolledEngine& self, const nb::kwargs& given) {
    return without_gil(self, &Engine::fit, compare_request(given));
}

nb::tuple call_compare(PolledEngine& self, const nb::kwargs& given) {
    return outcome_to_tuple(without_gil(self, &Engine::compare, compare_request(given)));
}

nb::list call_judge(PolledEngine& self, const nb::kwargs& given) {
    const Judgement judgement =
        without_gil(self, &Engine::judge,
                    JudgeRequest{.reference = set_of(given["reference"]),
                                 .sets = {set_of(given["pieces"])},
                                 .params = value_of(given["params"]),
                                 .options = options_of(given),
                                 .with_findings = nb::cast<bool>(given["with_findings"])});
    return to_list(judgement.pieces, [](const JudgedPiece& piece) {
        Value row = Value::object({{"name", piece.name}, {"score", piece.score}});
        for (const auto& [aspect, score] : piece.aspects) row[aspect] = score;
        row["malformed"] = piece.is_malformed;
        row["findings"] = Value::list();
        for (const results::Finding& finding : piece.findings)
            row["findings"].push_back(to_value(finding));
        return to_python(row);
    });
}

nb::tuple call_measure(PolledEngine& self, const nb::kwargs& given) {
    std::vector<MeasuredMetric> metrics;
    std::vector<std::string> names;
    std::vector<double> values;
    const RowSink sink{.begin = [&](const auto& measured) { metrics = measured; },
                       .row =
                           [&](PieceRow&& row) {
                               names.push_back(std::move(row.name));
                               values.insert(values.end(), row.values.begin(), row.values.end());
                           }};
    without_gil(self, &Engine::measure,
                MeasureRequest{{set_of(given["pieces"])}, value_of(given["params"])}, sink);
    const auto describe = [](const MeasuredMetric& metric) {
        return nb::make_tuple(to_str(metric.label), metric.offset, metric.rows.size(),
                              metric.columns.size());
    };
    return nb::make_tuple(to_list(metrics, describe), to_list(names, to_str),
                          nb::bytearray(values.data(), std::span(values).size_bytes()));
}

nb::tuple call_run(PolledEngine& self, const nb::kwargs& given) {
    return outcome_to_tuple(without_gil(self, &Engine::run,
                                        GraphRequest{text_of(given["graph"]),
                                                     vector_of<std::string>(given["set"], text_of),
                                                     vector_of<std::string>(given["only"], text_of),
                                                     options_of(given), text_of(given["on"])}));
}

nb::object call_train(PolledEngine& self, const nb::kwargs& given) {
    return to_python(without_gil(self, &Engine::train,
                                 TrainRequest{.generator = text_of(given["generator"]),
                                              .corpus = optional_set(given["corpus"]),
                                              .valid = optional_set(given["valid"]),
                                              .params = value_of(given["params"]),
                                              .options = options_of(given),
                                              .from = text_of(given["base"])}));
}

nb::list call_score(PolledEngine& self, nb::handle model, nb::handle set) {
    const Likelihoods all =
        without_gil(self, &Engine::score, ScoreRequest{text_of(model), set_of(set)});
    return to_list(all.pieces, [](const Likelihoods::Piece& piece) {
        return nb::make_tuple(to_str(piece.name), piece.nll, piece.tokens);
    });
}

nb::tuple call_generate(PolledEngine& self, const nb::kwargs& given) {
    return outcome_to_tuple(without_gil(self, &Engine::generate,
                                        GenerateRequest{.model = text_of(given["model"]),
                                                        .primers = optional_set(given["primers"]),
                                                        .params = value_of(given["params"]),
                                                        .options = options_of(given),
                                                        .generator = text_of(given["generator"])}));
}

nb::list call_read(PolledEngine& self, nb::handle set, nb::handle tracks) {
    return move_to_list(without_gil(self, &Engine::read, set_of(set), text_of(tracks)));
}

nb::list call_render(PolledEngine& self, nb::handle set, nb::handle params, nb::handle out) {
    return to_list(without_gil(self, &Engine::render,
                               RenderRequest{{set_of(set)}, value_of(params), text_of(out)}),
                   [](const RenderedPiece& piece) { return to_str(piece.file.native()); });
}

double call_frechet_distance(const Table& real, const Table& made) {
    const nb::gil_scoped_release released;
    return frechet_distance({{real.data(), real.size()}, real.shape(1)},
                            {{made.data(), made.size()}, made.shape(1)});
}

nb::list call_verify(PolledEngine& self, nb::handle name) {
    return to_list(without_gil(self, &Engine::verify, VerifyRequest{{text_of(name)}}),
                   [](const PluginCheck& check) {
                       return nb::make_tuple(to_str(check.check), to_str(check.failure));
                   });
}

nb::dict call_report(PolledEngine& self, const NodeResults& results, nb::handle plugin) {
    nb::dict files;
    for (const auto& [name, bytes] : without_gil(self, &Engine::report, results, text_of(plugin)))
        files[to_str(name)] = to_bytes<char>(bytes);
    return files;
}

nb::list call_save(PolledEngine& self, const NodeResults& results, nb::handle out,
                   nb::handle reports) {
    return paths_to_list(without_gil(self, &Engine::save, results, text_of(out),
                                     vector_of<std::string>(reports, text_of)));
}

/// The members of results.json that `keys` names, or all if it is empty.
nb::object results_tree(const NodeResults& node, const nb::list& keys) {
    const Value tree = results::borrow_as_value(*node.results);
    if (keys.empty()) return to_python(tree);
    nb::dict members;
    for (const nb::handle key : keys) members[key] = to_python(tree[text_of(key)]);
    return members;
}

NodeResults results_of_tree(nb::handle node, nb::handle tree) {
    return {.node = text_of(node),
            .results = std::make_shared<results::Results>(results::from_value(value_of(tree)))};
}

} // namespace

void bind_calls(nb::module_& module) {
    module.def("frechet_distance", call_frechet_distance);
    nb::class_<NodeResults>(module, "Results")
        .def_static("of_tree", results_of_tree)
        .def_prop_ro("node", [](const NodeResults& results) { return to_str(results.node); })
        .def("tree", results_tree);
    nb::class_<PolledEngine>(module, "Engine")
        .def(nb::init<int, nb::handle, nb::handle>())
        .def("cancel", [](PolledEngine& self) { self.engine.cancel(); })
        .def("take_news", &PolledEngine::take_news)
        .def("fit", call_fit)
        .def("compare", call_compare)
        .def("judge", call_judge)
        .def("measure", call_measure)
        .def("run", call_run)
        .def("train", call_train)
        .def("score", call_score)
        .def("generate", call_generate)
        .def("read", call_read)
        .def("render", call_render)
        .def("verify", call_verify)
        .def("report", call_report)
        .def("save", call_save);
}

} // namespace rostrum::python
