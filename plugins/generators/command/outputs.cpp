#include "outputs.hpp"

#include <support/files.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>
#include <fstream>
#include <map>
#include <set>

namespace rostrum::command {
namespace {

/// A file that ends like this was meant as a piece. Others, such as logs, are no failed outputs.
constexpr std::array music_extensions{".mid", ".midi", ".kar",      ".rmi",
                                      ".smf", ".abc",  ".musicxml", ".mxl"};

/// Returns the names that a file's pieces would have if all could be read.
std::vector<std::string> names_promised(const fs::path& file, const std::string& name) {
    std::string extension = file.extension();
    for (char& letter : extension)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    if (name.starts_with('.') || name.find("/.") != std::string::npos ||
        std::ranges::count(music_extensions, extension) == 0) {
        return {};
    }
    std::vector<std::string> tunes;
    if (extension == ".abc") {
        std::ifstream text(file);
        for (std::string line; std::getline(text, line);) {
            if (line.starts_with("X:"))
                tunes.push_back(name + "#" +
                                std::to_string(std::strtol(line.c_str() + 2, nullptr, 10)));
        }
    }
    return tunes.size() > 1 ? tunes : std::vector{name};
}

/// Returns the last number in a name such as `song_7.mid` or `tunes.abc#7`.
std::optional<std::size_t> number_in(std::string_view name) {
    constexpr std::string_view digits = "0123456789";
    const std::size_t last = name.find_last_of(digits);
    if (last == std::string_view::npos) return std::nullopt;
    std::size_t number = SIZE_MAX;
    std::from_chars(name.data() + (name.find_last_not_of(digits, last) + 1), name.data() + last + 1,
                    number);
    return number;
}

} // namespace

std::vector<Score> read_outputs(const Host& host, const fs::path& folder) {
    std::vector<Score> outputs;
    try {
        host.read_pieces(folder, [&](const Piece& piece) { outputs.emplace_back(piece); });
    } catch (const Cancelled&) {
        throw;
    } catch (const Error&) {
        // The host refuses a folder without a readable piece, which the caller reports itself.
        if (!outputs.empty()) throw;
    }
    std::set<std::string> names_read;
    std::map<std::string, std::size_t> pieces_by_file;
    for (const Score& piece : outputs) {
        names_read.insert(piece.name);
        ++pieces_by_file[piece.name];
        if (const std::size_t mark = piece.name.rfind('#'); mark != std::string::npos)
            ++pieces_by_file[piece.name.substr(0, mark)];
    }
    for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder)) {
        host.throw_if_cancelled();
        if (!entry.is_regular_file()) continue;
        const std::string file = entry.path().lexically_relative(folder);
        const std::vector<std::string> promised = names_promised(entry.path(), file);
        if (pieces_by_file[file] >= promised.size()) continue;
        for (const std::string& name : promised) {
            if (!names_read.contains(name)) outputs.emplace_back().name = name;
        }
    }
    std::ranges::stable_sort(outputs, {}, [](const Score& score) {
        return std::pair(score.name.size(), std::string_view(score.name));
    });
    return outputs;
}

std::vector<Score> fill_gaps(std::vector<Score> outputs, std::size_t count) {
    std::map<std::size_t, Score*> numbered;
    for (Score& output : outputs) {
        if (const auto number = number_in(output.name); number && *number <= count)
            numbered[*number] = &output;
    }
    if (outputs.empty() || outputs.size() >= count || numbered.size() < outputs.size() ||
        (numbered.contains(0) && numbered.contains(count))) {
        outputs.resize(count);
        return outputs;
    }
    // Files count from 0, as the primers do, unless they reach the count. ABC tunes count from 1.
    const bool are_tunes = outputs.front().name.find('#') != std::string::npos;
    const std::size_t first =
        !numbered.contains(0) && (are_tunes || numbered.contains(count)) ? 1 : 0;
    std::vector<Score> placed(count);
    for (const auto& [number, output] : numbered) placed[number - first] = std::move(*output);
    return placed;
}

} // namespace rostrum::command
