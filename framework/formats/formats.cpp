#include "formats/formats.hpp"

#include "formats/abc/tune.hpp"
#include "formats/midi/reader.hpp"
#include "formats/musicxml/reader.hpp"
#include "formats/scanner.hpp"

namespace rostrum::formats {
namespace {

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
    return std::ranges::any_of(extensions, [name](std::string_view extension) {
        return name.size() >= extension.size() &&
               std::ranges::equal(name.substr(name.size() - extension.size()), extension, {},
                                  to_lower);
    });
}

} // namespace

std::optional<Format> format_of(std::string_view file_name) {
    if (has_extension(file_name, {".mid", ".midi", ".kar", ".rmi", ".smf"})) return Format::midi;
    if (has_extension(file_name, {".abc"})) return Format::abc;
    if (has_extension(file_name, {".musicxml", ".xml", ".mxl"})) return Format::musicxml;
    return std::nullopt;
}

std::optional<Format> format_of_named_file(std::string_view file_name) {
    return has_extension(file_name, {".txt"}) ? Format::abc : format_of(file_name);
}

bool is_archive(std::string_view file_name) {
    return has_extension(file_name, {".zip", ".7z", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2",
                                     ".tar.xz", ".txz", ".tar.zst", ".tzst"});
}

Faults decode(std::string_view bytes, Format format, Score& into) {
    into.clear();
    limits::file_bytes.check(bytes.size());
    if (bytes.empty()) throw FormatError("the file is empty");
    if (format == Format::midi) {
        thread_local midi::Reader reader;
        reader.read(bytes, into);
        return {};
    }
    const notation::WrittenScore written =
        format == Format::abc ? abc::read_tune(bytes) : musicxml::read_score(bytes);
    notation::perform(written, into);
    return written.faults;
}

} // namespace rostrum::formats
