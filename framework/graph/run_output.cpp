#include "graph/run_output.hpp"

#include "graph/earlier_run.hpp"
#include "graph/rehearsal.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

bool comes_from_generator(const Vertex& vertex) {
    if (vertex.generator) return true;
    return vertex.has("corpus") && comes_from_generator(*vertex.input("corpus").vertex);
}

} // namespace

RunOutput::RunOutput(const Plan& plan, const std::vector<const Vertex*>& scheduled,
                     const ExecutionOptions& options, const Execution& outcome)
    : plan_(plan), options_(options), outcome_(outcome),
      real_out_(options.out.empty() ? fs::path() : store::real_folder(options.out)),
      destinations_(destinations(plan, options.out)), inputs_(scheduled, outcome, real_out_),
      uses_generators_(std::ranges::any_of(
          scheduled, [](const Vertex* vertex) { return vertex->generator != nullptr; })) {}

RunOutput::~RunOutput() {
    // The first output made the folders that the later ones lie in, so it goes last.
    while (!outputs_.empty()) outputs_.pop_back();
    for (const fs::path& folder : retired_folders_) store::remove_empty_folders(folder, real_out_);
}

store::Output& RunOutput::add_output(const fs::path& folder, const std::string& owner,
                                     bool is_music) {
    return outputs_.emplace_back(folder, owner, is_music);
}

store::Output* RunOutput::output_of(const Vertex& vertex) const {
    const auto found = by_vertex_.find(vertex.index);
    return found == by_vertex_.end() ? nullptr : found->second;
}

std::string RunOutput::objection_to_losing(const fs::path& file) {
    if (const Vertex* reader = inputs_.reader_of(file)) {
        return fmt::format("will not replace or delete {}, which this run reads as '{}'; choose "
                           "another folder to write to",
                           file.string(), reader->id);
    }
    if (options_.may_replace_outside || is_within(file, real_out_)) return {};
    return fmt::format("will not replace or delete {}, which is outside the output folder; if you "
                       "trust this graph, pass --allow-overwrite",
                       file.string());
}

/// Stands for all that decides a vertex's output, and is known before any of it is made.
const std::string& RunOutput::recipe_of(const Vertex& vertex) {
    std::string& recipe = recipes_[vertex.index];
    if (!recipe.empty()) return recipe;
    if (vertex.is_source()) {
        return recipe = vertex.generator
                            ? outcome_.output<Model>(vertex).digest
                            : outcome_.output<PieceSet>(vertex).corpus.content_digest();
    }
    Value params = vertex.type->write ? Value() : vertex.params;
    if (params.contains("seed") && params["seed"].is_null()) params["seed"] = plan_.seed();
    std::string steps = vertex.type->name + to_json(params);
    for (const auto& [port, source] : vertex.inputs())
        steps += port + recipe_of(*source.vertex) + source.port;
    return recipe = digest(steps);
}

void RunOutput::open(const Vertex& vertex) {
    const NodeType& type = *vertex.type;
    store::Output& output =
        add_output(destinations_.at(vertex.index).folder, type.owner, type.owner == pieces_owner);
    by_vertex_[vertex.index] = &output;
    writers_.push_back(&vertex);
    if (type.plugin) return;
    if (type.owner == model_owner) output.check_free("model.json");

    // Only a rerun of the same recipe can be expected to leave the earlier files as they are.
    const store::Ledger earlier = store::Ledger::read(output.ledger_path());
    if (uses_generators_) output.set_recipe(recipe_of(vertex));
    const bool is_other_recipe = earlier.recipe.empty()
                                     ? type.owner == model_owner || comes_from_generator(vertex)
                                     : uses_generators_ && earlier.recipe != recipe_of(vertex);
    for (const auto& [name, digest] : earlier.files) {
        const fs::path file = output.real_path(name);
        if (!is_other_recipe && !inputs_.reader_of(file)) continue;
        const std::string objection = objection_to_losing(file);
        if (!objection.empty() && fs::exists(file)) throw Error(objection);
    }
}

void RunOutput::prepare(const Job& job) {
    const Vertex& vertex = job.vertex;
    if (destinations_.contains(vertex.index)) open(vertex);
    if (!uses_generators_ || !vertex.type->gives(PortType::results)) return;
    const fs::path folder = options_.out / vertex.folder;
    if (fs::is_directory(folder) && store::holds_users_files(folder)) rehearse_reports(job, folder);
}

void RunOutput::replace_earlier_run(store::Publication& publication, store::Output& list) {
    std::map<std::string, std::string> earlier = earlier_outputs(plan_, real_out_);
    store::Ledger now;
    std::set<fs::path> report_folders;
    bool writes_only_models = true;
    for (const Vertex* writer : writers_) {
        const Destination& destination = destinations_.at(writer->index);
        if (destination.is_outside) continue;
        if (writer->type->plugin) report_folders.insert(destination.real_folder);
        // No later run removes a model, so models are not listed.
        if (writer->type->owner == model_owner) continue;
        writes_only_models = false;
        const std::string name = output_of(*writer)->ledger_path().lexically_relative(real_out_);
        earlier.erase(name);
        now.files.emplace(name, digest(output_of(*writer)->ledger().text()));
    }
    const auto is_needed = [&](const auto& entry) {
        const fs::path ledger = real_out_ / entry.first;
        return std::ranges::any_of(store::Ledger::read(ledger).files, [&](const auto& file) {
            const fs::path path = ledger.parent_path() / file.first;
            const fs::path real = store::real_folder(path.parent_path()) / path.filename();
            return !is_within(real, real_out_) || inputs_.reader_of(real);
        });
    };
    const auto is_pieces = [](const auto& entry) {
        return fs::path(entry.first).filename() == store::Ledger::path("", pieces_owner);
    };
    // A run that reads some of the earlier run's pieces builds on that run, and keeps them all.
    const bool keeps_pieces = std::ranges::any_of(
        earlier, [&](const auto& entry) { return is_pieces(entry) && is_needed(entry); });
    const bool is_whole = options_.only.empty() && !writes_only_models;
    for (const auto& entry : earlier) {
        const fs::path ledger = real_out_ / entry.first;
        const fs::path folder = store::real_folder(ledger.parent_path());
        const std::string name = ledger.filename();
        if (!is_within(folder, real_out_) || !name.starts_with(store::Ledger::prefix)) continue;
        const bool is_stale =
            is_pieces(entry) ? is_whole && !keeps_pieces
                             : (is_whole || report_folders.contains(folder)) && !is_needed(entry);
        if (!is_stale) {
            now.files.insert(entry);
            continue;
        }
        publication.retire(add_output(folder, name.substr(store::Ledger::prefix.size()), false));
        retired_folders_.push_back(folder);
    }
    publication.add_ledger(list, now);
}

std::vector<fs::path> RunOutput::publish() {
    // Reports move last, so that results never describe samples that have not arrived.
    std::vector<const Vertex*> in_order = writers_;
    std::ranges::stable_partition(in_order, [](const Vertex* one) { return !one->type->plugin; });
    std::set<fs::path> folders;
    bool writes_inside = false;
    for (const Vertex* writer : writers_) {
        folders.insert(destinations_.at(writer->index).real_folder);
        writes_inside = writes_inside || !destinations_.at(writer->index).is_outside;
    }
    if (writes_inside) folders.insert(real_out_);
    store::Publication publication(
        folders, [this](const fs::path& file) { return objection_to_losing(file); });
    for (const Vertex* writer : in_order) {
        with_context(fmt::format("node '{}'", writer->id),
                     [&] { publication.add(*output_of(*writer)); });
    }
    if (writes_inside) replace_earlier_run(publication, add_output(real_out_, run_owner, false));
    publication.commit();

    std::vector<fs::path> written;
    for (const Vertex* writer : writers_) {
        const store::Output& output = *output_of(*writer);
        if (!writer->type->plugin) {
            written.push_back(output.folder());
            continue;
        }
        for (const auto& [name, digest] : output.ledger().files)
            written.push_back(output.folder() / name);
    }
    return written;
}

} // namespace rostrum::graph
