#include "graph/earlier_run.hpp"

#include "graph/folders.hpp"

namespace rostrum::graph {
namespace {

using store::Ledger;

std::vector<std::string> report_owners(const Plan& plan) {
    std::vector<std::string> owners;
    for (const NodeType& type : plan.types()) {
        if (type.write && type.plugin) owners.push_back(type.owner);
    }
    return owners;
}

/// The subfolders that are named as a sweep names them, after `start`.
std::vector<fs::path> swept_folders(const fs::path& folder, const std::string& start) {
    std::vector<fs::path> found;
    std::error_code unreadable;
    for (const auto& entry : fs::directory_iterator(folder, unreadable)) {
        const std::string name = entry.path().filename();
        if (name.starts_with(start) && name.find('=') != std::string::npos) found.push_back(entry);
    }
    return found;
}

/// Release 0.1.0 kept no list of a run's outputs. Its folders are known by the nodes that they are
/// named after, since any other may be another command's.
std::vector<fs::path> ledgers_named_after_nodes(const Plan& plan, const fs::path& real_out) {
    std::vector<fs::path> ledgers;
    std::set<std::string> seen;
    for (const Vertex& vertex : plan.vertices()) {
        const bool gives_results = vertex.type->gives(PortType::results);
        if (!gives_results && vertex.type->owner != pieces_owner) continue;
        if (!seen.insert(vertex.node).second) continue;
        const std::string name = file_name_for(vertex.node);
        std::vector<fs::path> folders = gives_results ? swept_folders(real_out, name + "-")
                                                      : swept_folders(real_out / name, "");
        folders.push_back(real_out / name);
        for (const std::string& owner :
             gives_results ? report_owners(plan) : std::vector{vertex.type->owner}) {
            for (const fs::path& folder : folders) ledgers.push_back(Ledger::path(folder, owner));
        }
    }
    return ledgers;
}

} // namespace

std::map<std::string, std::string> earlier_outputs(const Plan& plan, const fs::path& real_out) {
    std::map<std::string, std::string> outputs;
    const fs::path list = Ledger::path(real_out, run_owner);
    if (fs::exists(list)) {
        const Ledger run = Ledger::read(list);
        for (const auto& [name, digest] : run.files) {
            if (run.digest_if_intact(real_out, name) == digest) outputs.emplace(name, digest);
        }
        return outputs;
    }
    const auto adopt = [&](const fs::path& ledger) {
        std::error_code unreachable;
        if (fs::is_regular_file(ledger, unreachable))
            outputs.emplace(ledger.lexically_relative(real_out), digest(read_file(ledger)));
    };
    for (const std::string& owner : report_owners(plan)) adopt(Ledger::path(real_out, owner));
    if (!outputs.empty()) std::ranges::for_each(ledgers_named_after_nodes(plan, real_out), adopt);
    return outputs;
}

} // namespace rostrum::graph
