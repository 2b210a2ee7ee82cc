#include "corpus/listing.hpp"

#include "formats/formats.hpp"

#include <support/files.hpp>

#include <fmt/format.h>
#include <fnmatch.h>
#include <glob.h>

#include <set>

namespace rostrum::corpus {
namespace {

/// `above` holds the real folders on the way here, so that a link back to one is not followed.
void walk(const fs::path& folder, const std::string& prefix, std::set<fs::path> above,
          std::vector<std::string>& names) {
    if (!above.insert(fs::canonical(folder)).second) return;
    for (const auto& entry : fs::directory_iterator(folder)) {
        const std::string name = entry.path().filename();
        if (is_hidden(name)) continue;
        std::error_code unreadable; // such a file is named when it is read
        if (entry.is_directory(unreadable)) {
            walk(entry.path(), prefix + name + "/", above, names);
        } else if (formats::format_of(name)) {
            names.push_back(prefix + name);
        }
    }
}

Listing expand_glob(const fs::path& path) {
    Listing listing;
    fs::path rest;
    for (const fs::path& part : path) {
        const bool is_plain = rest.empty() && fs::is_directory(listing.folder / part);
        (is_plain ? listing.folder : rest) /= part;
    }
    std::string pattern = rest;
    if (pattern.find_first_of("*?[{") == std::string::npos) return {};
    if (pattern.find("**") != std::string::npos) {
        for (std::size_t at = 0; (at = pattern.find("**/")) != std::string::npos;)
            pattern.replace(at, 3, "*");
        walk(listing.folder, "", {}, listing.names);
        std::erase_if(listing.names, [&](const std::string& name) {
            return fnmatch(pattern.c_str(), name.c_str(), 0) != 0;
        });
        return listing;
    }
    const std::string start = listing.folder / "";
    std::string escaped;
    for (const char letter : start) escaped += letter == '/' ? "/" : std::string{'\\', letter};
    glob_t matches{};
    glob((escaped + pattern).c_str(), GLOB_BRACE | GLOB_NOSORT, nullptr, &matches);
    const std::unique_ptr<glob_t, void (*)(glob_t*)> release(&matches, globfree);
    for (const std::string match : std::span(matches.gl_pathv, matches.gl_pathc)) {
        std::string name = match.substr(start.size());
        if (is_hidden(name)) continue;
        if (formats::format_of(name)) {
            listing.names.push_back(std::move(name));
        } else if (fs::is_directory(match)) {
            walk(match, fs::path(name) / "", {}, listing.names);
        }
    }
    return listing;
}

} // namespace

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
    Listing listing{path, {}};
    if (fs::is_directory(path)) {
        walk(path, "", {}, listing.names);
    } else if (fs::exists(path)) {
        const std::string name = path.filename();
        if (formats::format_of(name) || formats::is_archive(name))
            return {path.parent_path(), {name}};
    } else {
        listing = expand_glob(fs::absolute(path));
        if (listing.names.empty())
            throw UsageError(
                fmt::format("no such file or folder, and no match: {}", path.string()));
    }
    if (fs::exists(listing.folder / unfinished_mark)) {
        throw Error(fmt::format("the run that wrote {} did not finish; run it again",
                                listing.folder.string()));
    }
    if (listing.names.empty())
        throw Error(fmt::format("no MIDI, ABC or MusicXML file in {}", path.string()));
    std::ranges::sort(listing.names);
    listing.names.erase(std::unique(listing.names.begin(), listing.names.end()),
                        listing.names.end());
    return listing;
}

} // namespace rostrum::corpus
