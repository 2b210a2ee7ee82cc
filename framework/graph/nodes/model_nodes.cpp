#include "corpus/given.hpp"
#include "corpus/subsets.hpp"
#include "graph/absent.hpp"
#include "graph/catalogue.hpp"
#include "graph/sample_store.hpp"
#include "graph/services.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"

#include <support/digest.hpp>
#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/ranges.h>

#include <set>

namespace rostrum::graph {
namespace {

using registry::Manifest;
using registry::ParamSpecs;

/// The most that one run keeps of uncached samples in memory.
constexpr std::size_t max_sample_bytes = std::size_t{256} << 20U;

Value own_params(const ParamSpecs& specs, const Value& values) {
    return registry::map_paths(specs, values,
                               [](const auto&, const std::string& path) { return path; });
}

Value keyed_params(const ParamSpecs& specs, const Value& values) {
    return registry::map_paths(specs, values, [](const auto& spec, const std::string& path) {
        return spec.is_input ? digest_of_path(path) : path;
    });
}

/// What a command does can be known only from the files that it says it depends on.
bool is_repeatable(const Manifest& generator, const Value& params) {
    // Nothing tells when the code or the weights of the calling program change.
    if (generator.linked) return false;
    return !generator.runs_commands || std::ranges::any_of(generator.params, [&](const auto& spec) {
        return spec.is_input && (params[spec.name].size() > 0 || params[spec.name].is_text());
    });
}

store::Cache::Entry obtain(const Job& job, const char* what, Value key, bool repeatable,
                           const store::Cache::Build& build) {
    const Manifest& generator = *job.vertex.generator;
    key["plugin"] = Value::list({generator.name, generator.version, generator.library_digest});
    key["seed"] = job.seed();
    if (!job.may_make() && !repeatable) {
        throw UsageError("a job hands on its result through the cache, which keeps a command's "
                         "only if 'depends_on' names the files that decide it");
    }
    if (!job.may_make() && job.vertex.type->can_be_job) {
        if (const auto entry = job.cache.find(key)) return *entry;
        throw NotCached();
    }
    const auto entry =
        job.cache.obtain(job.options.uses_cache && repeatable ? key : Value(),
                         fmt::format("{} of {}", what, generator.name),
                         [&](const fs::path& folder, const fs::path& checkpoints) {
                             log::info(fmt::format("{}: making the {}", job.vertex.id, what));
                             build(folder, checkpoints);
                             // A plugin that stops early must not leave a finished entry.
                             runtime::throw_if_cancelled();
                         });
    if (entry.was_cached) log::info(fmt::format("{}: cached", job.vertex.id));
    return entry;
}

Artifacts load_model(const Job& job, const fs::path& folder,
                     std::vector<corpus::Corpus> trained_on = {}) {
    const store::Model model = store::read_model(folder);
    const Manifest& generator = *job.vertex.generator;
    results::Provenance provenance{generator.name, model.version, generator.role,
                                   registry::published_params(generator.params, model.params)};
    for (const std::string& key : model.figures.keys())
        (key == "curve" ? provenance.training_curve.emplace() : provenance.figures[key]) =
            model.figures[key];
    const std::string model_digest = store::verify_model(model);
    const fs::path listed_files =
        store::folder_of_listed_files(model, [&] { return job.cache.temporary_folder(); });
    return {
        {"model", Model{model, listed_files, model_digest, {provenance, std::move(trained_on)}}}};
}

registry::Generator generator_for(const Vertex& vertex) {
    return registry::Generator(
        {vertex.generator, own_params(vertex.generator->params, vertex.params)});
}

/// Runs `train` or `extend` into `folder`, and completes the model there.
void fit(const Job& job, const registry::Generator& generator, registry::TrainRequest request,
         const fs::path& folder, const fs::path& checkpoints) {
    request.seed = job.seed();
    request.model_folder = folder;
    request.checkpoint_folder = checkpoints;
    const auto [state, figures] = generator.train(request, services_for(job.vertex.id));
    store::save_model({folder, generator.manifest().name, generator.manifest().version, job.seed(),
                       generator.params(), figures.is_null() ? Value::object() : figures, state});
}

/// A fine-tuned model keeps its base's parameters, but for those of one run.
Value params_for_fine_tuning(const Vertex& vertex, const store::Model& base) {
    const Value inherited = registry::check_params(vertex.generator->params, base.params);
    Value params = own_params(vertex.generator->params, vertex.params);
    for (const registry::ParamSpec& spec : vertex.generator->params) {
        if (spec.is_per_run) continue;
        if (vertex.was_given(spec.name) && params[spec.name] != inherited[spec.name]) {
            throw UsageError(fmt::format(
                "fine-tuning cannot change '{}', which is {} in the model; leave it out", spec.name,
                inherited[spec.name].is_null() ? "unset" : to_json(inherited[spec.name])));
        }
        params[spec.name] = inherited[spec.name];
    }
    return params;
}

Artifacts train(const Job& job) {
    const Manifest& generator = *job.vertex.generator;
    const Model* base = job.has("from") ? &job.input<Model>("from") : nullptr;
    const Value params = base ? params_for_fine_tuning(job.vertex, base->stored)
                              : own_params(generator.params, job.vertex.params);
    Value key = Value::object({{"params", keyed_params(generator.params, params)}});
    for (const auto& [port, source] : job.vertex.inputs())
        key[port] = base && port == "from" ? base->digest : job.pieces(port).digest();
    const corpus::Corpus* pieces = generator.trains ? &job.pieces("corpus") : nullptr;
    const auto build = [&](const fs::path& folder, const fs::path& checkpoints) {
        registry::TrainRequest request;
        if (pieces) {
            const auto parts = job.has("valid") ? corpus::Split{*pieces, job.pieces("valid"), {}}
                                                : corpus::hold_out(*pieces, job.seed());
            request.corpus = parts.train.stream("corpus");
            request.valid = parts.valid.stream("valid");
        }
        if (base) request.base = {base->listed_files, base->stored.state};
        fit(job, registry::Generator({&generator, params}), request, folder, checkpoints);
    };
    const auto entry = obtain(job, "model", key, is_repeatable(generator, params), build);
    std::vector<corpus::Corpus> trained_on;
    if (base) trained_on = base->history.trained_on;
    if (pieces) trained_on.push_back(*pieces);
    return load_model(job, entry.folder, std::move(trained_on));
}

Artifacts extend(const Job& job) {
    const auto& base = job.input<Model>("model");
    const corpus::Corpus& pieces = job.pieces("corpus");
    const Value key = Value::object({{"extends", base.digest}, {"corpus", pieces.digest()}});
    const auto entry =
        obtain(job, "model", key, true, [&](const auto& folder, const auto& checkpoints) {
            fit(job, restore(*job.vertex.generator, base.stored),
                {.corpus = pieces.stream("corpus"),
                 .base = registry::StoredModel{base.listed_files, base.stored.state},
                 .extends = true},
                folder, checkpoints);
        });
    std::vector<corpus::Corpus> trained_on = base.history.trained_on;
    trained_on.push_back(pieces);
    return load_model(job, entry.folder, std::move(trained_on));
}

/// Makes `request.emit` record each piece's primer, where the generator does not.
void record_primers(const Job& job, registry::SampleRequest& request) {
    if (!job.has("primers")) return;
    const corpus::Primers primers(job.pieces("primers"));
    if (primers.size() == 0) return;
    // A command only assumes that its output opens with the primer.
    const bool is_assumed = job.vertex.generator->runs_commands;
    const bool rewrites = request.operation == "reconstruct" || request.operation == "interpolate";
    request.emit = [=, emit = request.emit](std::size_t index, const Piece& piece) {
        if (!piece.origin().empty() && !(is_assumed && piece.primer_end() > 0))
            return emit(index, piece);
        const std::size_t expected = index % primers.size();
        Score score(piece);
        if (is_assumed) score.primer_end = 0;
        if (rewrites || !primers.mark(score, expected)) score.primer_end = piece.primer_end();
        if (score.origin.empty()) score.origin = primers.name(expected);
        emit(index, score.view());
    };
}

Artifacts sample(const Job& job) {
    const Manifest& generator = *job.vertex.generator;
    const auto& source = job.input<Model>("model");
    const store::Model& model = source.stored;
    registry::SampleRequest request{job.seed(),
                                    static_cast<std::size_t>(job.param("count").integer()),
                                    job.param("operation").text(),
                                    own_params(generator.sample_params, job.vertex.params),
                                    {source.listed_files, model.state}};
    Value key = Value::object({{"model", source.digest},
                               {"model_params", keyed_params(generator.params, model.params)},
                               {"count", request.count},
                               {"operation", request.operation},
                               {"params", keyed_params(generator.sample_params, request.params)}});
    for (const auto& [port, link] : job.vertex.inputs()) {
        if (port == "model") continue;
        key["inputs"][port] = job.pieces(port).digest();
        request.inputs.push_back(job.pieces(port).stream(port));
    }
    const auto draw = [&](SampleStore& samples) {
        request.emit = [&](std::size_t index, const Piece& piece) {
            runtime::throw_if_cancelled();
            samples.add(index, piece);
        };
        record_primers(job, request);
        restore(generator, model).sample(request, services_for(job.vertex.id));
    };
    PieceSet samples{{}, source.history};
    const bool repeatable = is_repeatable(generator, model.params);
    if (!job.may_make() || (job.options.uses_cache && job.cache.keeps_entries() && repeatable)) {
        const auto entry =
            obtain(job, "samples", key, repeatable, [&](const fs::path& folder, const auto&) {
                SampleStore files(request.count, 0, [&] { return folder; });
                draw(files);
            });
        samples.corpus = corpus::Corpus::open(entry.folder);
    } else {
        log::info(job.vertex.id + ": making the samples");
        SampleStore held(request.count, max_sample_bytes - job.outcome.sample_bytes,
                         [&] { return job.cache.temporary_folder(); });
        draw(held);
        runtime::throw_if_cancelled();
        job.outcome.sample_bytes += held.bytes_in_memory();
        samples.corpus = std::move(held).corpus();
    }
    results::Provenance& provenance = samples.history.provenance;
    provenance.operation = request.operation;
    provenance.sample_params = registry::published_params(generator.sample_params, request.params);
    provenance.seed = request.seed;
    return {{"corpus", samples}};
}

/// Replicates are sampled apart too. Otherwise a model that trains the same with any seed would
/// give one set of samples several times.
void inherit_swept_seed(Vertex& vertex) {
    const Vertex& model = *vertex.input("model").vertex;
    for (const Label& label : model.labels) {
        if (label.node == model.node && label.key == evaluate::seed_label &&
            vertex.params["seed"].is_null())
            vertex.params["seed"] = label.value;
    }
}

/// Settles the operation: the one named, or the first that takes the inputs connected.
void choose_operation(Vertex& vertex) {
    std::vector<std::string> connected;
    for (const auto& [port, link] : vertex.inputs()) {
        if (port != "model") connected.push_back(port);
    }
    Value& chosen = vertex.params["operation"];
    std::vector<std::string> names;
    std::vector<std::string> offers;
    for (const auto& [name, help, inputs] : vertex.generator->operations) {
        if ((chosen.is_null() || chosen == name) &&
            std::ranges::is_permutation(inputs, connected)) {
            chosen = name;
            return;
        }
        names.push_back(name);
        offers.push_back(
            fmt::format("'{}' takes {}", name,
                        inputs.empty() ? "no pieces" : fmt::to_string(fmt::join(inputs, " and "))));
    }
    if (chosen.is_text() && std::ranges::count(names, chosen.text()) == 0)
        throw unknown_name("operation", chosen.text(), names);
    throw UsageError(fmt::format("the inputs do not suit {}: {}", vertex.generator->name,
                                 fmt::join(offers, ", ")));
}

NodeType sample_node(const registry::Registry& plugins) {
    using namespace declare;
    NodeType type{
        "sample",
        "Draws pieces from a model. It also takes the generator's sampling parameters.",
        {{"model", PortType::model}},
        {{"corpus"}},
        {integer("count", "How many pieces.", 100, 1, 1e7),
         text("operation",
              "One of the generator's. The default is the first that takes the inputs connected."),
         seed()},
        sample,
        [](Vertex& vertex, const auto&...) {
            choose_operation(vertex);
            inherit_swept_seed(vertex);
        }};
    type.takes_sample_params = true;
    std::set<std::string> ports{"primers"};
    for (const Manifest& plugin : plugins.all()) {
        for (const auto& operation : plugin.operations)
            ports.insert(operation.inputs.begin(), operation.inputs.end());
    }
    for (const std::string& port : ports) type.inputs.push_back({port, PortType::corpus, true});
    return type;
}

NodeType generator_node(const Manifest& generator) {
    NodeType type{generator.name,
                  generator.summary,
                  {},
                  {{"model", PortType::model}},
                  generator.params,
                  train,
                  [&generator](Vertex& vertex, const auto&...) {
                      if (vertex.has("from") && vertex.generator != &generator) {
                          throw UsageError(fmt::format("{} cannot start from a model of {}",
                                                       generator.name, vertex.generator->name));
                      }
                      vertex.generator = &generator;
                  }};
    type.plugin = &generator;
    // A generator refuses a combination of parameters when it is made.
    type.prepare = [](const Job& job) { generator_for(job.vertex); };
    if (generator.trains) type.inputs = {{"corpus"}, {"valid", PortType::corpus, true}};
    if (generator.fine_tunes) type.inputs.push_back({"from", PortType::model, true});
    if (std::ranges::count(type.params, "seed", &registry::ParamSpec::name) == 0)
        type.params.push_back(declare::seed());
    return type;
}

void check_saved_model(Vertex& vertex, const Installation& installation,
                       const fs::path& /*folder*/) {
    declare::one_of(vertex, {"path"});
    const store::Model model = store::read_model(vertex.params["path"].text());
    with_context("the model " + model.folder.string(), [&] {
        refuse_if_absent(installation, model.generator);
        vertex.generator = &installation.plugins.get(model.generator, registry::Kind::generator);
        if (model.version > vertex.generator->version) {
            throw Error(fmt::format("it is from version {} of {}, and version {} is installed",
                                    model.version, model.generator, vertex.generator->version));
        }
    });
}

} // namespace

std::vector<NodeType> model_nodes(const Installation& installation) {
    const Port model{"model", PortType::model};
    std::vector<NodeType> types{
        {"model",
         "A saved model.",
         {},
         {model},
         {declare::path("path", "Its folder.")},
         [](const Job& job) { return load_model(job, job.param("path").text()); },
         check_saved_model},
        sample_node(installation.plugins),
        {"extend",
         "Adds pieces to a model's database without training again.",
         {model, {"corpus"}},
         {model},
         {},
         extend,
         [](const Vertex& vertex, const auto&...) {
             if (!vertex.generator->extends)
                 throw UsageError(
                     fmt::format("{} has no database to extend", vertex.generator->name));
         }}};
    for (const Manifest& plugin : installation.plugins.all()) {
        if (plugin.kind == registry::Kind::generator) types.push_back(generator_node(plugin));
    }
    // A saved model, or a generator that does not train, has no work to wait in a queue for.
    for (NodeType& type : types) type.can_be_job = !type.inputs.empty();
    return types;
}

} // namespace rostrum::graph
