#include "graph/folders.hpp"

#include "formats/formats.hpp"
#include "graph/node_type.hpp"

#include <support/digest.hpp>

#include <boost/algorithm/string/case_conv.hpp>

#include <set>

namespace rostrum::graph {
namespace {

std::string safe_name(std::string_view text, std::string_view punctuation) {
    constexpr std::size_t max_name_bytes = 200;
    std::string name(text.substr(0, max_name_bytes));
    const auto is_unsafe = [&](unsigned char letter) {
        return letter < 128 && std::isalnum(letter) == 0 &&
               punctuation.find(static_cast<char>(letter)) == std::string_view::npos;
    };
    std::ranges::replace_if(name, is_unsafe, '-');
    name.erase(name.find_last_not_of('-') + 1);
    return name.empty() || name[0] == '.' ? "_" + name : name;
}

/// Hands out the names within one folder. They differ even on a file system that ignores case.
class FolderNames {
public:
    const std::string& of(const std::string& text) {
        const auto [entry, is_new] = names_.try_emplace(text, folder_name_for(text));
        std::string& name = entry->second;
        if (is_new && !taken_.insert(boost::to_lower_copy(name)).second)
            name += "-" + digest(text).substr(0, 8);
        return name;
    }

private:
    std::map<std::string, std::string> names_;
    std::set<std::string> taken_;
};

} // namespace

std::string file_name_for(std::string_view text) {
    return safe_name(text, "._=");
}

std::string folder_name_for(std::string_view text) {
    return safe_name(text, "._=#");
}

std::string FileStems::claim(const std::string& piece) {
    const std::string wanted =
        file_name_for(formats::format_of(piece) ? piece.substr(0, piece.rfind('.')) : piece);
    std::string stem = wanted;
    while (!taken_.insert(stem).second) stem = wanted + "-" + std::to_string(++copies_[wanted] + 1);
    return stem;
}

void assign_folders(Dag& dag, const std::vector<const Vertex*>& results) {
    std::map<fs::path, FolderNames> below;
    for (const Vertex* vertex : results) {
        if (vertex != results.front())
            dag.edit(*vertex).folder = below[""].of(vertex->results_name);
    }
    for (const Vertex& vertex : dag.vertices()) {
        if (!vertex.type->write) continue;
        fs::path& folder = dag.edit(vertex).folder;
        if (vertex.has("results")) {
            folder = vertex.input("results").vertex->folder;
            continue;
        }
        const Value& path = vertex.params["path"];
        folder = path.is_null() ? below[""].of(vertex.node) : path.text();
        if (folder.empty()) throw UsageError("node '" + vertex.id + "': its 'path' is empty");
        if (vertex.id != vertex.node)
            folder /= below[folder].of(vertex.id.substr(vertex.node.size() + 1));
    }
}

} // namespace rostrum::graph
