#include "graph/metric_list.hpp"

#include "corpus/selector.hpp"
#include "graph/description.hpp"
#include "graph/likelihood.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/ranges.h>

namespace rostrum::graph {
namespace {

using registry::Kind;
using registry::Manifest;

struct Wanted {
    std::string label;
    const Manifest* manifest;
    Value params;
};

/// A group's members, or the one metric of that name.
std::vector<const Manifest*> metrics_named(const std::string& name,
                                           const registry::Registry& plugins) {
    if (auto members = plugins.group(name); !members.empty()) return members;
    if (name == likelihood_of_a_node) return {&likelihood_metric()};
    const Manifest* one = plugins.find(name);
    constexpr std::array kinds{Kind::metric, Kind::set_metric, Kind::pair_metric};
    if (one && std::ranges::count(kinds, one->kind) > 0) return {one};
    std::vector<std::string> valid = plugins.group_names();
    for (const Kind kind : kinds) std::ranges::move(plugins.names(kind), std::back_inserter(valid));
    throw unknown_name("metric", name, valid);
}

/// A metric named again with other parameters takes the place of a plain earlier mention.
void add(std::vector<Wanted>& list, Wanted next) {
    const auto earlier = std::ranges::find(list, next.label, &Wanted::label);
    if (earlier == list.end()) return list.push_back(std::move(next));
    const bool clashes =
        earlier->params.size() > 0 && next.params.size() > 0 && earlier->params != next.params;
    if (clashes || earlier->manifest != next.manifest) {
        throw UsageError(
            fmt::format("two different metrics are called '{}'; give one a \"label\"", next.label));
    }
    if (next.params.size() > 0) *earlier = std::move(next);
}

std::vector<Wanted> parse_list(const Value& entries, const registry::Registry& plugins,
                               std::vector<std::string>& names) {
    std::vector<Wanted> list;
    for (const Value& written : entries.items()) {
        Value made;
        if (written.is_text()) made["use"] = written;
        const Value& entry = written.is_text() ? made : written;
        expect_keys(entry, {"use", "params", "label"});
        if (!entry["use"].is_text()) throw UsageError("'use' must name a metric or a group");
        for (const std::string& name : split_commas(entry["use"].text())) {
            names.push_back(name);
            for (const Manifest* metric : metrics_named(name, plugins)) {
                add(list, {entry.contains("label") ? to_text(entry["label"]) : metric->name, metric,
                           entry["params"]});
            }
        }
    }
    if (list.empty()) throw UsageError("the list of metrics is empty");
    return list;
}

void apply_settings(const Value& settings, std::vector<Wanted>& list) {
    std::vector<std::string> labels(list.size());
    std::ranges::transform(list, labels.begin(), &Wanted::label);
    for (const std::string& setting : texts_of(settings)) {
        const auto [target, value] = parse_assignment(setting);
        const std::size_t dot = target.rfind('.');
        if (dot == std::string::npos)
            throw UsageError(fmt::format("{}: expected METRIC.PARAM=VALUE", setting));
        const auto metric = std::ranges::find(list, target.substr(0, dot), &Wanted::label);
        if (metric == list.end())
            throw unknown_name("metric of this run", target.substr(0, dot), labels);
        metric->params[target.substr(dot + 1)] = value;
    }
}

/// If the comparison is paired, completes the list with what the user left to the defaults, and
/// returns the pair metrics that rank.
std::vector<std::string> complete_for_pairs(const Value& params, const Installation& installation,
                                            std::vector<Wanted>& list,
                                            std::vector<std::string>& names) {
    const auto kind_of = [](const Wanted& metric) { return metric.manifest->kind; };
    const auto is_listed = [&](const std::string& label) {
        return std::ranges::count(list, label, &Wanted::label) > 0;
    };
    const auto append = [&](const Value& entries, std::vector<std::string>& named) {
        for (Wanted& metric : parse_list(entries, installation.plugins, named))
            add(list, std::move(metric));
    };
    const auto named = std::ranges::find(list, Kind::pair_metric, kind_of);
    const bool names_one = named != list.end();
    if (names_one && !params.contains("paired"))
        throw UsageError(
            fmt::format("'{}' is a pair metric, which only compare can run", named->label));
    std::vector<std::string> rank_by;
    for (const std::string& entry : texts_of(params["rank_by"]))
        std::ranges::move(split_commas(entry), std::back_inserter(rank_by));
    if (!names_one && rank_by.empty() && params["paired"] != true) return {};

    std::vector<std::string> unnamed;
    if (std::ranges::count(list, Kind::metric, kind_of) == 0)
        append(default_metrics(params, Purpose::comparing, installation), names);
    if (!names_one) append(installation.defaults["pair_metrics"], unnamed);
    for (const std::string& label : rank_by) {
        const auto listed = std::ranges::find(list, label, &Wanted::label);
        if (listed == list.end() || kind_of(*listed) != Kind::pair_metric)
            add(list, {label, &installation.plugins.get(label, Kind::pair_metric), {}});
    }
    if (rank_by.empty())
        std::ranges::copy_if(texts_of(installation.defaults["rank_by"]),
                             std::back_inserter(rank_by), is_listed);
    return rank_by;
}

/// A profile exists if the defaults or any plugin's presets name it.
void check_profile(const std::string& profile, const Installation& installation) {
    std::set<std::string> known(installation.defaults["profiles"].keys().begin(),
                                installation.defaults["profiles"].keys().end());
    for (const Manifest& plugin : installation.plugins.all()) {
        for (const auto& param : plugin.params)
            known.insert(param.presets.keys().begin(), param.presets.keys().end());
    }
    if (!known.contains(profile))
        throw unknown_name("profile", profile, {known.begin(), known.end()});
}

} // namespace

registry::ParamSpecs measuring_params() {
    using namespace declare;
    return {
        list_of({"metrics", "Metrics and groups by name, or objects with `use`, `params` and "
                            "`label`. The default is the group `judge` where pieces are scored, "
                            "and otherwise the nine Yang-Lerch features."}),
        list_of(text("set", "Parameters of those metrics, each as METRIC.PARAM=VALUE.")),
        text("tracks", "The tracks to measure: all (the pitched ones, the default), first, "
                       "melody, drums, an index, a family or a name."),
        text("profile", "A published method and its parameters: yang_lerch or mgeval.")};
}

registry::ParamSpecs comparing_params() {
    using namespace declare;
    registry::ParamSpecs params = measuring_params();
    params.insert(
        params.end(),
        {list_of(text("by", "Also compare each track, or each instrument family, apart.", {},
                      {"track", "family"})),
         list_of(text("match", "Which track of the candidates plays a part of the reference: "
                               "PART=TRACK, or SET:PART=TRACK.")),
         list_of(text("choose",
                      "In a study, the labels of which each system gets its best value, or "
                      "none. By default: epoch, step, checkpoint, ckpt, iteration, iter.")),
         flag("paired",
              "Hold each output against its own target, which is the reference's piece of the same "
              "name or the one that its primer came from.",
              false),
         list_of(text("rank_by", "The pair metrics whose mean ranks a paired comparison.")),
         integer("bars", "Measure this many bars of each piece.", {}, 1, 1e5),
         number("seconds", "Measure this many seconds of each piece.", {}, 0.1, 1e6),
         text("key", "Move every piece to this key, such as C."),
         number("min_score", "Exit with 1 if a candidate scores less.", {}, 0, 1),
         number("max_copying", "Exit with 1 if a candidate's copied share is more.", {}, 0, 1),
         flag("audit", "Run the copy audit when the training set is known.", true),
         integer("pair_limit", "The most pieces of a set whose distances are taken.", 5000, 3,
                 10000)});
    return params;
}

Value default_metrics(const Value& params, Purpose purpose, const Installation& installation) {
    const Value& profile = params["profile"];
    const Value& preset =
        installation.defaults["profiles"][profile.is_text() ? profile.text() : ""];
    if (preset.contains("metrics")) return preset["metrics"];
    return purpose == Purpose::measuring ? installation.defaults["metrics"]
                                         : Value::list({installation.defaults["judge"]});
}

evaluate::Evaluation resolve_metrics(const Value& params, Purpose purpose,
                                     const Installation& installation, const fs::path& folder) {
    const auto& [plugins, defaults] = installation;
    const std::string profile = params["profile"].is_null() ? "" : params["profile"].text();
    if (!profile.empty()) check_profile(profile, installation);
    const Value& preset = defaults["profiles"][profile];
    std::vector<std::string> names;
    std::vector<Wanted> list =
        parse_list(params["metrics"].is_null() ? default_metrics(params, purpose, installation)
                                               : params["metrics"],
                   plugins, names);
    std::vector<std::string> rank_by = complete_for_pairs(params, installation, list, names);
    const bool is_judged = purpose != Purpose::measuring && !preset.contains("method");
    const auto is_judges_own = [&](const Wanted& metric) {
        return std::ranges::count(metric.manifest->groups, defaults["judge"].text()) > 0;
    };
    // The judge's own metrics have no tables, so the usual features are shown beside them.
    const std::size_t scored = list.size();
    if (std::vector<std::string> unnamed; is_judged && std::ranges::any_of(list, is_judges_own)) {
        for (Wanted& shown : parse_list(defaults["metrics"], plugins, unnamed))
            add(list, std::move(shown));
    }
    for (const std::string& audit :
         texts_of(purpose == Purpose::auditing ? defaults["audits"] : Value()))
        add(list, {audit, &plugins.get(audit, Kind::set_metric), {}});
    apply_settings(params["set"], list);

    evaluate::Evaluation evaluation;
    evaluation.paired.rank_by = std::move(rank_by);
    evaluation.metric_names = fmt::format("{}", fmt::join(names, ","));
    if (!profile.empty()) evaluation.profile = profile;
    if (preset.contains("method")) evaluation.method = preset["method"].text();
    if (preset.contains("tracks")) evaluation.tracks = preset["tracks"].text();
    if (!params["tracks"].is_null()) evaluation.tracks = params["tracks"].text();
    std::ignore = corpus::Selector(evaluation.tracks);
    for (const Wanted& metric : list) {
        Value checked = with_context(fmt::format("metric '{}'", metric.label), [&] {
            return registry::check_params(metric.manifest->params, metric.params,
                                          {profile, folder});
        });
        const registry::Configured plugin{metric.manifest, std::move(checked)};
        if (metric.manifest->kind == Kind::set_metric) {
            evaluation.set_metrics.push_back({metric.label, plugin});
            continue;
        }
        if (metric.manifest->kind == Kind::pair_metric) {
            evaluation.paired.metrics.push_back({metric.label, plugin});
            continue;
        }
        if (metric.manifest->is_fitted && !is_judged) {
            throw UsageError(fmt::format("'{}' is fitted to a reference, so only compare and judge "
                                         "can use it, and with no profile",
                                         metric.label));
        }
        if (is_judged && &metric < list.data() + scored)
            evaluation.panel.push_back({metric.label, plugin, is_judges_own(metric)});
        if (!is_judged || !(metric.manifest->is_fitted || is_judges_own(metric)))
            evaluation.metrics.push_back({metric.label, plugin});
    }
    return evaluation;
}

} // namespace rostrum::graph
