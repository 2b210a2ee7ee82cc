#include "corpus/listing.hpp"

#include "formats/formats.hpp"
#include "runtime/cancel.hpp"

#include <support/files.hpp>

#include <fmt/format.h>
#include <fnmatch.h>

#include <fstream>
#include <set>

namespace rostrum::corpus {
namespace {

/// Appends the patterns that the braces in `pattern` stand for, as a shell does. A field
/// stands for any text.
void add_expansions(const std::string& pattern, std::vector<std::string>& patterns) {
    constexpr std::size_t most_patterns = 10'000;
    const std::size_t close = pattern.find('}');
    const std::size_t open = pattern.rfind('{', close);
    if (close == std::string::npos || open == std::string::npos) {
        if (patterns.size() == most_patterns)
            throw UsageError(fmt::format("the braces give over {} patterns", most_patterns));
        return patterns.push_back(pattern);
    }
    if (!field_name(pattern.substr(open + 1, close - open - 1)).empty())
        return add_expansions(pattern.substr(0, open) + "?*" + pattern.substr(close + 1), patterns);
    for (std::size_t from = open + 1, to = 0; from <= close; from = to + 1) {
        to = pattern.find_first_of(",}", from);
        add_expansions(pattern.substr(0, open) + pattern.substr(from, to - from) +
                           pattern.substr(close + 1),
                       patterns);
    }
}

/// Finds the files below a folder that match a pattern, one part of the path at a time.
class Walk {
public:
    using Parts = std::span<const std::string>;

    explicit Walk(fs::path folder) : listing_{std::move(folder)} {}

    void add_matches(const fs::path& pattern) {
        std::vector<std::string> parts;
        for (const fs::path& part : pattern) {
            const bool is_repeat = part == "**" && !parts.empty() && parts.back() == "**";
            if (!part.empty() && !is_repeat) parts.push_back(part);
        }
        visit("", parts, true);
    }

    Listing finish() && {
        const bool has_own_music = listing_.names.size() > listing_.passed_over.size();
        for (auto& [folder, names] : samples_) {
            if (has_own_music) {
                pass_over(folder, "rostrum wrote these pieces; name their folder to read them");
            } else {
                std::ranges::move(names, std::back_inserter(listing_.names));
            }
        }
        std::ranges::sort(listing_.names);
        listing_.names.erase(std::ranges::unique(listing_.names).begin(), listing_.names.end());
        return std::move(listing_);
    }

private:
    /// With no `parts` left, all below is wanted. `is_chosen` says that the user named this
    /// folder, where a wildcard only finds it.
    void visit(const std::string& prefix, Parts parts, bool is_chosen) {
        if (parts.size() == 1 && parts[0] == "**") parts = {};
        const bool descends = parts.empty() || parts[0] == "**";
        if (!parts.empty() && (parts[0] == "." || parts[0] == ".."))
            return visit(prefix + parts[0] + "/", parts.subspan(1), is_chosen);
        const Parts own = descends && !parts.empty() ? parts.subspan(1) : parts;
        const fs::path folder = listing_.folder / prefix;
        std::error_code failure;
        fs::directory_iterator entries(folder, failure);
        if (failure && prefix.empty())
            throw Error(fmt::format("cannot read {}: {}", folder.string(), failure.message()));
        if (failure) return pass_over(prefix, failure.message());
        // A link back to a folder on the way here is followed only where the pattern spells it out.
        const fs::path real = fs::canonical(folder);
        if (descends && std::ranges::count(above_, real) > 0) return;
        if (descends) above_.push_back(real);
        const std::set<std::string> samples = is_chosen ? std::set<std::string>() : written(folder);
        bool has_match = parts.empty();
        for (const fs::directory_entry& entry : entries) {
            runtime::throw_if_cancelled();
            const std::string name = entry.path().filename();
            if (is_hidden(name)) continue;
            const bool matches = own.empty() || fnmatch(own[0].c_str(), name.c_str(), 0) == 0;
            if (entry.is_directory(failure)) {
                if (descends) visit(prefix + name + "/", parts, false);
                if (matches && !own.empty())
                    visit(prefix + name + "/", own.subspan(1), own[0] == name);
            } else if (matches && own.size() <= 1) {
                has_match = true;
                samples.contains(name) ? samples_[prefix].push_back(prefix + name)
                                       : add_file(prefix + name);
            }
        }
        if (descends) above_.pop_back();
        if (has_match && fs::exists(folder / unfinished_mark, failure)) {
            throw Error(fmt::format("the run that wrote {} did not finish; run it again",
                                    folder.parent_path().string()));
        }
    }

    static std::set<std::string> written(const fs::path& folder) {
        std::set<std::string> names;
        std::error_code unreadable;
        if (!fs::is_regular_file(folder / pieces_ledger, unreadable)) return names;
        std::ifstream ledger(folder / pieces_ledger);
        for (std::string line; std::getline(ledger, line);)
            names.insert(line.substr(line.find(' ') + 1));
        return names;
    }

    void add_file(std::string name) {
        if (is_readable(name)) {
            listing_.names.push_back(std::move(name));
        } else if (is_unsupported_music(name)) {
            pass_over(name, no_reader);
        }
    }

    void pass_over(const std::string& name, const std::string& reason) {
        if (listing_.passed_over.emplace(name, reason).second) listing_.names.push_back(name);
    }

    Listing listing_;
    std::vector<fs::path> above_;
    /// The pieces that rostrum wrote to folders that were not chosen, by folder.
    std::map<std::string, std::vector<std::string>> samples_;
};

Listing list_matches(const fs::path& folder, const std::string& pattern) {
    Walk walk(folder);
    for (const std::string& each : expand_braces(pattern)) walk.add_matches(each);
    return std::move(walk).finish();
}

Listing expand_glob(const fs::path& path) {
    fs::path folder;
    fs::path rest;
    for (const fs::path& part : path) {
        const bool is_plain = rest.empty() && fs::is_directory(folder / part);
        (is_plain ? folder : rest) /= part;
    }
    const bool is_glob = rest.native().find_first_of("*?[{") != std::string::npos;
    return is_glob ? list_matches(folder, rest) : Listing();
}

} // namespace

std::vector<std::string> expand_braces(const std::string& pattern) {
    std::vector<std::string> patterns;
    add_expansions(pattern, patterns);
    return patterns;
}

std::string field_name(std::string_view in_braces) {
    std::string name(in_braces.substr(0, in_braces.find(':')));
    for (char& letter : name) letter = static_cast<char>(std::tolower(letter & 0xFF));
    const bool is_name =
        name.find_first_not_of("abcdefghijklmnopqrstuvwxyz_0123456789") == std::string::npos &&
        name.find_first_of("0123456789") != 0 &&
        in_braces.find_first_of(",{/") == std::string::npos;
    return is_name ? name : "";
}

bool is_readable(std::string_view name) {
    return formats::format_of(name) || formats::is_archive(name);
}

bool has_music(const fs::path& path) {
    if (fs::is_directory(path)) return !list_matches(path, "").names.empty();
    return fs::exists(path) || !expand_glob(fs::absolute(path)).names.empty();
}

bool is_unsupported_music(std::string_view name) {
    static const std::set<std::string, std::less<>> extensions{
        "krn",  "mei",    "mscz", "mscx", "ly",  "gp",   "gp3", "gp4", "gp5",    "gpx",  "ptb",
        "tg",   "sib",    "mus",  "musx", "cap", "capx", "nwc", "mml", "dorico", "kern", "hum",
        "mxml", "nwctxt", "tef",  "etf",  "enc", "ove",  "wrk", "xmf", "gabc",   "rar"};
    const std::size_t dot = name.rfind('.');
    if (dot == std::string_view::npos) return false;
    std::string extension(name.substr(dot + 1));
    for (char& letter : extension) letter = static_cast<char>(std::tolower(letter & 0xFF));
    const bool is_packed = extension == "gz" || extension == "bz2" || extension == "xz";
    return is_packed ? formats::format_of(name.substr(0, dot)).has_value()
                     : extensions.contains(extension);
}

bool is_hidden(std::string_view name) {
    for (std::size_t start = 0; start < name.size();) {
        const std::string_view part = name.substr(start, name.find('/', start) - start);
        if (part == "__MACOSX" || (part.starts_with('.') && part != "." && part != ".."))
            return true;
        start += part.size() + 1;
    }
    return false;
}

Listing list_files(const fs::path& path) {
    Listing listing;
    if (fs::is_directory(path)) {
        listing = list_matches(path, "");
    } else if (fs::exists(path)) {
        const std::string name = path.filename();
        if (formats::format_of_named_file(name) || formats::is_archive(name))
            return {path.parent_path(), {name}, {}, true};
        if (is_unsupported_music(name))
            throw Error(fmt::format("{}: {}", path.string(), no_reader));
    } else {
        listing = expand_glob(fs::absolute(path));
        if (listing.names.empty())
            throw UsageError(
                fmt::format("no such file or folder, and no match: {}", path.string()));
    }
    if (listing.names.empty())
        throw Error(fmt::format("no MIDI, ABC or MusicXML file in {}", path.string()));
    return listing;
}

} // namespace rostrum::corpus
