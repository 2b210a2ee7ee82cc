// Prints the processor seconds that one thread takes to parse and sort the given files from memory,
// as the best of several rounds, and the notes that it found.
#include "formats/formats.hpp"

#include <support/files.hpp>

#include <ctime>
#include <iostream>

namespace {

using namespace rostrum;

struct File {
    std::string name;
    std::string bytes;
};

std::size_t count_notes(const std::string& name, std::string_view bytes, Score& score) {
    std::size_t notes = 0;
    const auto format = formats::format_of(name);
    const auto read = [&](std::string_view piece) {
        formats::decode(piece, *format, score);
        score.normalise();
        notes += score.notes.size();
    };
    if (format == formats::Format::abc) {
        formats::split_abc(bytes, [&](const std::string&, const std::string& tune) { read(tune); });
    } else if (format) {
        read(bytes);
    } else {
        auto archive = formats::Archive::in_memory(bytes);
        while (const auto member = archive.next())
            notes += count_notes(*member, archive.read(), score);
    }
    return notes;
}

} // namespace

int main(int argc, char** argv) try {
    const std::vector<std::string> arguments(argv + 1, argv + argc);
    const int rounds = std::stoi(arguments.at(0));
    std::vector<File> files;
    for (const std::string& path : std::span(arguments).subspan(1)) {
        files.push_back({path, read_file(path)});
    }
    std::clock_t best = std::numeric_limits<std::clock_t>::max();
    std::size_t notes = 0;
    for (int round = 0; round < rounds; ++round) {
        const std::clock_t start = std::clock();
        Score score;
        notes = 0;
        for (const File& file : files) notes += count_notes(file.name, file.bytes, score);
        best = std::min(best, std::clock() - start);
    }
    std::cout << static_cast<double>(best) / CLOCKS_PER_SEC << ' ' << notes << '\n';
} catch (const std::exception& error) {
    std::cerr << "usage: time_reading ROUNDS FILE...\n" << error.what() << '\n';
    return 1;
}
