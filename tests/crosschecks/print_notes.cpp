// Prints a line of JSON for each piece in a file: its tracks of [onset, pitch, length] and its
// faults. For a piece that cannot be read, the line gives the reason.
#include "formats/formats.hpp"

#include <support/files.hpp>

#include <iostream>
#include <utility>

namespace {

using namespace rostrum;

void print_tracks(const Piece& piece) {
    const char* track_comma = "";
    std::cout << '[';
    for (const Track& track : piece.all_tracks()) {
        std::cout << std::exchange(track_comma, ",") << '[';
        const char* note_comma = "";
        for (const Note& note : track.notes()) {
            std::cout << std::exchange(note_comma, ",") << '[' << note.start << ','
                      << int{note.pitch} << ',' << length(note) << ']';
        }
        std::cout << ']';
    }
    std::cout << ']';
}

void print_piece(std::string_view bytes, formats::Format format) {
    try {
        Score score;
        const formats::Faults faults = formats::decode(bytes, format, score);
        std::cout << R"({"tracks":)";
        print_tracks(score.view());
        std::cout << R"(,"faults":[)";
        const char* comma = "";
        for (const auto name : faults.names())
            std::cout << std::exchange(comma, ",") << '"' << name << '"';
        std::cout << "]}\n";
    } catch (const formats::FormatError& error) {
        std::cout << error.what() << '\n';
    }
}

void print_file(const std::string& path) {
    const std::string bytes = read_file(path);
    const auto format = formats::format_of_named_file(path).value_or(formats::Format::midi);
    if (format != formats::Format::abc) return print_piece(bytes, format);
    formats::split_abc(
        bytes, [&](const std::string&, const std::string& tune) { print_piece(tune, format); });
}

} // namespace

int main(int argc, char** argv) try {
    for (const char* path : std::span(argv, static_cast<std::size_t>(argc)).subspan(1)) {
        print_file(path);
    }
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
}
