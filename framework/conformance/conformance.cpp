#include "conformance/conformance.hpp"

#include "conformance/specimens.hpp"
#include "formats/formats.hpp"
#include "graph/executor.hpp"
#include "runtime/cancel.hpp"
#include "runtime/parallel.hpp"

#include <registry/fitted_metric.hpp>
#include <registry/pair_metric.hpp>
#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <set>
#include <thread>

namespace rostrum::conformance {
namespace {

using registry::Kind;
using registry::Manifest;

constexpr Tick usual_resolution = 480;
constexpr Tick other_resolution = 96;
constexpr int ordinary_count = 12;

class Findings {
public:
    template <class Body> void check(std::string name, Body body) {
        const rostrum_status status = to_status(body);
        runtime::throw_if_cancelled();
        all.push_back({std::move(name), status.code == ROSTRUM_OK ? "" : status.message});
    }

    std::vector<Finding> all;
};

bool nearly_equal(double a, double b) {
    return (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= 1e-9 * std::max(1.0, std::abs(a));
}

/// Adds the texts of the findings. The handle refuses a place that the piece lacks.
void add_findings(const registry::MetricHandle& metric, Score& piece, Value& values) {
    if (!metric.finds()) return;
    std::set<std::string> texts;
    metric.find(piece.view(), [&](const rostrum_finding& found) { texts.insert(found.text); });
    values["the findings in " + piece.name] = std::vector(texts.begin(), texts.end());
}

Value values_on(const registry::Metric& metric, std::vector<Score> pieces) {
    Value values;
    for (Score& piece : pieces) {
        std::vector<double> numbers(metric.size());
        metric.measure(piece.view(), numbers);
        values[piece.name] = numbers;
        add_findings(metric, piece, values);
    }
    return values;
}

Value values_on(const registry::FittedMetric& metric, std::vector<Score> pieces) {
    Value values;
    for (Score& piece : pieces) {
        std::vector<std::uint16_t> cells;
        metric.observe(piece.view(), cells);
        values[piece.name] = std::vector<double>(cells.begin(), cells.end());
        metric.locate(piece.view());
        add_findings(metric, piece, values);
    }
    return values;
}

/// Holds each piece against itself, and against an ordinary one on either side. That keeps its
/// resolution, so a metric that compares the two pieces' ticks is caught.
Value values_on(const registry::PairMetric& metric, std::vector<Score> pieces) {
    Score ordinary = ordinary_piece(ordinary_count, 16, usual_resolution);
    ordinary.name = "an ordinary piece";
    const Piece other = ordinary.view();
    Value values;
    for (Score& score : pieces) {
        const Piece piece = score.view();
        values[score.name] = std::vector{metric.measure(PairOf(piece, piece).view()),
                                         metric.measure(PairOf(piece, other).view()),
                                         metric.measure(PairOf(other, piece).view())};
    }
    return values;
}

/// Compares two objects of numbers, lists of numbers or digests.
void expect_same(const Value& first, const Value& second) {
    for (const std::string& name : first.keys()) {
        const Value& a = first[name];
        const Value& b = second[name];
        const bool is_same = a.type() == Value::Type::numbers
                                 ? std::ranges::equal(a.packed(), b.packed(), nearly_equal)
                             : a.is_number() && b.is_number() ? nearly_equal(a.number(), b.number())
                                                              : a == b;
        if (!is_same)
            throw Error(fmt::format("{}: {:.60}, then {:.60}", name, to_json(a), to_json(b)));
    }
}

std::vector<Score> ordinary_pieces(std::uint64_t first_seed, Tick resolution) {
    std::vector<Score> pieces;
    for (std::uint64_t seed = first_seed; seed < first_seed + ordinary_count; ++seed) {
        pieces.emplace_back(ordinary_piece(seed, 16, resolution)).name =
            fmt::format("ordinary piece {}", seed);
    }
    return pieces;
}

template <class Metric> void verify_metric(const Metric& metric, Findings& findings) {
    for (const Score& piece : odd_pieces())
        findings.check(piece.name, [&] { values_on(metric, {piece}); });
    const auto ordinary = [&](Tick resolution) {
        return values_on(metric, ordinary_pieces(0, resolution));
    };
    findings.check("the same answer twice",
                   [&] { expect_same(ordinary(usual_resolution), ordinary(usual_resolution)); });
    findings.check("the same answer across threads", [&] {
        const Value alone = ordinary(usual_resolution);
        std::vector<Value> together(4);
        {
            std::vector<std::jthread> threads;
            threads.reserve(together.size());
            for (Value& values : together)
                threads.emplace_back(
                    [&] { to_status([&] { values = ordinary(usual_resolution); }); });
        }
        for (const Value& values : together) expect_same(alone, values);
    });
    findings.check("the same answer at another resolution",
                   [&] { expect_same(ordinary(usual_resolution), ordinary(other_resolution)); });
}

/// Runs a set metric, generator, transform or report in a small graph, in a folder of its own.
class Trial {
public:
    Trial(const Manifest& plugin, Value params, const graph::Installation& installation,
          bool allows_commands)
        : plugin_(plugin), params_(std::move(params)), installation_(installation),
          allows_commands_(allows_commands) {
        // The check is of conduct, not of learning.
        const bool takes_steps =
            std::ranges::count(plugin.params, "steps", &registry::ParamSpec::name) > 0;
        if (takes_steps && !params_.contains("steps")) params_["steps"] = 2;
    }
    ~Trial() {
        std::error_code ignored;
        fs::remove_all(folder_, ignored);
    }
    Trial(const Trial&) = delete;
    Trial& operator=(const Trial&) = delete;

    /// The set metric's figures, or a digest of the samples or of the files written.
    Value answer(Tick resolution, bool with_odd_pieces) {
        std::vector<Score> pieces = ordinary_pieces(0, resolution);
        if (with_odd_pieces) std::ranges::move(odd_pieces(resolution), std::back_inserter(pieces));
        graph::Description graph{
            .nodes = {save("pieces", pieces),
                      save("reference", ordinary_pieces(ordinary_count, resolution))}};
        graph::Node tried{"tried", plugin_.name, {}, params_};
        const decltype(tried.inputs) sets{{"reference", {"reference"}}, {"candidates", {"pieces"}}};
        if (plugin_.kind == Kind::set_metric) {
            tried.inputs = sets;
            tried.inputs["train"] = {"reference"};
        } else if (plugin_.kind == Kind::transform) {
            tried.inputs = {{"corpus", {"pieces"}}};
            graph.nodes.push_back({"saved", "write_midi", {{"corpus", {"tried"}}}});
        } else if (plugin_.kind == Kind::report) {
            graph.nodes.push_back({"scores", "compare", sets});
            tried.inputs = {{"results", {"scores"}}};
        } else {
            if (plugin_.trains) tried.inputs = {{"corpus", {"pieces"}}, {"valid", {"reference"}}};
            auto& samples = graph.nodes.emplace_back(graph::Node{
                "samples", "sample", {{"model", {"tried"}}}, Value::object({{"count", 3}})});
            for (const std::string& port : plugin_.operations.front().inputs)
                samples.inputs[port] = {"reference"};
        }
        graph.nodes.push_back(tried);
        return run(graph);
    }

private:
    graph::Node save(const std::string& name, std::vector<Score> pieces) const {
        fs::remove_all(folder_ / name);
        fs::create_directories(folder_ / name);
        for (Score& piece : pieces)
            write_file(folder_ / name / (piece.name + ".mid"), formats::write_midi(piece.view()));
        return {name, "corpus", {}, Value::object({{"path", (folder_ / name).string()}})};
    }

    Value run(const graph::Description& graph) const {
        const graph::Plan plan(graph, installation_);
        store::Cache cache(folder_ / "cache");
        const auto outcome =
            graph::execute(plan, cache, {folder_ / "out", {}, false, allows_commands_});
        if (plugin_.kind == Kind::report || plugin_.kind == Kind::transform)
            return Value::object({{"files", digest_of_path(folder_ / "out")}});
        if (plugin_.kind == Kind::generator) {
            const auto samples =
                std::ranges::find(plan.vertices(), "samples", &graph::Vertex::node);
            return Value::object(
                {{"samples", outcome.output<graph::PieceSet>(*samples).corpus.digest()}});
        }
        const auto& comparison = outcome.results.front().results->figures.comparisons.front();
        const Value& own = (plugin_.needs_training_set ? comparison.audits : comparison.set_metrics)
                               .of(plugin_.name);
        Value figures = Value::object();
        for (const std::string& key : own.keys()) {
            if (own[key].is_number()) figures[key] = own[key];
        }
        return figures;
    }

    const Manifest& plugin_;
    Value params_;
    const graph::Installation& installation_;
    bool allows_commands_;
    fs::path folder_ = make_unique_folder(fs::temp_directory_path() / "rostrum-verify");
};

} // namespace

std::vector<Finding> verify(const Manifest& plugin, const Value& params,
                            const graph::Installation& installation, bool allows_commands) {
    Findings findings;
    const Value checked = registry::check_params(plugin.params, params);
    if (plugin.runs_commands && !allows_commands)
        throw UsageError(fmt::format("'{}' runs a program; pass --allow-commands", plugin.name));
    if (plugin.kind == Kind::metric) {
        plugin.is_fitted ? verify_metric(registry::FittedMetric({&plugin, checked}), findings)
                         : verify_metric(registry::Metric({&plugin, checked}), findings);
        return findings.all;
    }
    if (plugin.kind == Kind::pair_metric) {
        verify_metric(registry::PairMetric({&plugin, checked}), findings);
        return findings.all;
    }
    Trial trial(plugin, params, installation, allows_commands);
    findings.check("empty, one-note, drums-only and huge pieces",
                   [&] { trial.answer(usual_resolution, true); });
    Value first;
    findings.check("the same answer twice", [&] {
        first = trial.answer(usual_resolution, false);
        expect_same(first, trial.answer(usual_resolution, false));
    });
    // Training may sum in another order on other threads, and files state their resolution.
    if (plugin.kind == Kind::generator && plugin.trains) return findings.all;
    findings.check("the same answer on one thread", [&] {
        const auto limit = runtime::limit_threads(1);
        expect_same(first, trial.answer(usual_resolution, false));
    });
    if (plugin.kind == Kind::set_metric) {
        findings.check("the same answer at another resolution",
                       [&] { expect_same(first, trial.answer(other_resolution, false)); });
    }
    return findings.all;
}

} // namespace rostrum::conformance
