#include "engine/sets.hpp"

#include "corpus/fields.hpp"
#include "corpus/listing.hpp"

#include <fmt/ranges.h>

namespace rostrum::engine {
namespace {

using PathParts = std::vector<std::string>;

const fs::path& checked_path(const Pieces& set) {
    const auto& path = std::get<fs::path>(set.source);
    if (path.empty()) throw UsageError("a corpus path is empty");
    return path;
}

PathParts parts_of(const fs::path& path) {
    const fs::path whole = corpus::before_fields(fs::absolute(path)).lexically_normal();
    PathParts parts(whole.begin(), whole.end());
    std::erase(parts, "");
    return parts;
}

std::string last_parts(const PathParts& parts, std::size_t count) {
    return fmt::to_string(fmt::join(std::span(parts).last(std::min(count, parts.size())), "/"));
}

/// A folder's or file's name, or a glob's last part, with its folder if it starts with a star.
std::string plain_name(const PathParts& parts) {
    return last_parts(parts, parts.back().starts_with('*') ? 2 : 1);
}

/// The parts of `own` that not all of `paths` have at the same distance from one end.
PathParts differing_parts(const PathParts& own, const std::vector<PathParts>& paths) {
    PathParts kept;
    for (std::size_t at = 0; at < own.size(); ++at) {
        const std::size_t left = own.size() - at;
        const auto from_front = [&](const auto& path) {
            return at < path.size() && path[at] == own[at];
        };
        const auto from_back = [&](const auto& path) {
            return left <= path.size() && path[path.size() - left] == own[at];
        };
        if (!std::ranges::all_of(paths, from_front) && !std::ranges::all_of(paths, from_back))
            kept.push_back(own[at]);
    }
    return kept;
}

std::vector<std::string> names_by_difference(const std::vector<PathParts>& paths) {
    std::vector<PathParts> differences;
    std::size_t longest = 0;
    for (const PathParts& path : paths) {
        PathParts& own = differences.emplace_back(differing_parts(path, paths));
        if (own.empty()) own = {plain_name(path)};
        longest = std::max(longest, own.size());
    }
    // Paths of unlike depth have little in common, and results should not give away whole paths.
    const bool are_parallel = std::ranges::all_of(
        paths, [&](const PathParts& path) { return path.size() == paths.front().size(); });
    std::vector<std::string> names(paths.size());
    const std::size_t distinct = std::set(differences.begin(), differences.end()).size();
    for (std::size_t count = are_parallel ? longest : 1; count <= longest; ++count) {
        for (std::size_t i = 0; i < paths.size(); ++i) names[i] = last_parts(differences[i], count);
        if (std::set(names.begin(), names.end()).size() == distinct) break;
    }
    return names;
}

/// The paths whose plain names clash, with the others of their depth below the same folder.
std::vector<std::size_t> clashing_family(const std::map<std::size_t, PathParts>& paths) {
    std::map<std::string, int> uses;
    for (const auto& [index, path] : paths) ++uses[plain_name(path)];
    std::optional<PathParts> root;
    std::set<std::size_t> depths;
    for (const auto& [index, path] : paths) {
        if (uses[plain_name(path)] == 1) continue;
        if (!root) root = path;
        root->erase(std::ranges::mismatch(*root, path).in1, root->end());
        depths.insert(path.size());
    }
    std::vector<std::size_t> family;
    for (const auto& [index, path] : paths) {
        if (depths.contains(path.size()) && std::ranges::mismatch(*root, path).in1 == root->end())
            family.push_back(index);
    }
    return family;
}

std::string claim_name(const std::string& wanted, std::set<std::string>& taken) {
    std::string name = wanted;
    for (int copy = 2; !taken.insert(name).second; ++copy)
        name = fmt::format("{} ({})", wanted, copy);
    return name;
}

corpus::Corpus corpus_of_items(const Pieces::Items& items) {
    std::vector<std::variant<corpus::SharedScore, corpus::Document>> converted;
    converted.reserve(items.size());
    for (const auto& item : items) {
        const auto* file = std::get_if<MusicFile>(&item);
        if (!file) {
            const auto& [name, score] = std::get<SharedScore>(item);
            converted.emplace_back(corpus::SharedScore{name, score});
        } else if (const auto format = formats::format_of_named_file("file" + file->extension)) {
            converted.emplace_back(corpus::Document{file->name, *format, file->bytes});
        } else {
            throw UsageError(fmt::format("'{}' is not a MIDI, ABC or MusicXML file", file->name));
        }
    }
    return corpus::Corpus::of_mixed(std::move(converted));
}

} // namespace

corpus::Corpus open_set(const Pieces& set) {
    if (const auto* items = std::get_if<Pieces::Items>(&set.source)) return corpus_of_items(*items);
    if (const auto* kept = std::get_if<std::shared_ptr<KeptReference>>(&set.source))
        return (*kept)->pieces;
    const auto* scores = std::get_if<std::vector<Score>>(&set.source);
    return scores ? corpus::Corpus::of(*scores) : corpus::Corpus::open(checked_path(set));
}

std::vector<std::string> names_of(std::span<const Pieces> sets) {
    std::vector<std::string> names;
    std::map<std::size_t, PathParts> unnamed;
    for (const Pieces& set : sets) {
        if (!set.name.empty() || !std::holds_alternative<fs::path>(set.source)) {
            names.push_back(set.name.empty() ? "pieces" : set.name);
        } else {
            const PathParts& parts = unnamed[names.size()] = parts_of(checked_path(set));
            names.push_back(plain_name(parts));
        }
    }
    const std::vector<std::size_t> family = clashing_family(unnamed);
    std::vector<PathParts> paths(family.size());
    std::ranges::transform(family, paths.begin(), [&](std::size_t i) { return unnamed[i]; });
    const std::vector<std::string> told_apart = names_by_difference(paths);
    for (std::size_t i = 0; i < family.size(); ++i) names[family[i]] = told_apart[i];
    std::set<std::string> taken;
    for (std::string& name : names) name = claim_name(name, taken);
    return names;
}

void connect(graph::Description& graph, const std::string& port, std::span<const Pieces> sets) {
    const std::vector<std::string> earlier = graph.names();
    std::set<std::string> taken(earlier.begin(), earlier.end());
    std::vector<std::string> names = names_of(sets);
    for (std::size_t i = 0; i < sets.size(); ++i) {
        const auto* path = std::get_if<fs::path>(&sets[i].source);
        // A candidate's folder may have the name of the reference's.
        if (taken.contains(names[i]) && path && sets[i].name.empty())
            names[i] = last_parts(parts_of(*path), 2);
        graph::Node node{.name = claim_name(names[i], taken), .use = "corpus"};
        if (path) {
            node.params["path"] = checked_path(sets[i]).string();
        } else {
            node.pieces = open_set(sets[i]);
            // The comparison decides what a candidate with no readable piece means.
            if (port == "candidates") node.pieces = node.pieces->may_be_unreadable();
        }
        graph.nodes.front().inputs[port].push_back(node.name);
        graph.nodes.push_back(std::move(node));
    }
}

void connect(graph::Description& graph, const std::string& port, const std::optional<Pieces>& set) {
    if (set) connect(graph, port, std::span(&*set, 1));
}

} // namespace rostrum::engine

namespace rostrum {

Pieces Pieces::parse(const std::string& text) {
    const std::size_t equals = text.find('=');
    const bool is_labelled =
        equals != std::string::npos && equals > 0 && text.find('/') > equals && !fs::exists(text) &&
        to_status([&] { corpus::list_files(text); }).code == ROSTRUM_BAD_PARAMETER;
    return is_labelled ? Pieces{text.substr(equals + 1), text.substr(0, equals)} : Pieces{text};
}

} // namespace rostrum
