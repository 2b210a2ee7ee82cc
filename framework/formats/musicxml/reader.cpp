#include "formats/musicxml/reader.hpp"

#include "formats/formats.hpp"
#include "formats/musicxml/part.hpp"
#include "formats/notation/bars.hpp"
#include "formats/scanner.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <map>

namespace rostrum::formats::musicxml {
namespace {

/// At least the number of tags and attributes. Blocks of a fixed size let the compiler vectorise.
std::size_t count_markup(std::string_view text) {
    constexpr std::size_t block = 128;
    std::size_t count = text.size() % block;
    for (; text.size() >= block; text.remove_prefix(block)) {
        std::uint8_t in_block = 0;
        for (std::size_t index = 0; index < block; ++index)
            in_block += text[index] == '<' || text[index] == '=' ? 1 : 0;
        count += in_block;
    }
    return count;
}

/// `text` is changed, and must outlive the document. pugixml never loads or expands an entity.
void parse(std::string& text, pugi::xml_document& document) {
    if (text.size() > limits::xml_markup.most) limits::xml_markup.check(count_markup(text));
    constexpr unsigned options = pugi::parse_minimal | pugi::parse_escapes | pugi::parse_cdata |
                                 pugi::parse_trim_pcdata | pugi::parse_embed_pcdata;
    if (const auto result = document.load_buffer_inplace(text.data(), text.size(), options);
        !result) {
        throw FormatError("not well-formed XML at byte " + std::to_string(result.offset) + ": " +
                          result.description());
    }
}

bool is_score(pugi::xml_node root) {
    const std::string_view name = root.name();
    return name == "score-partwise" || name == "score-timewise";
}

std::string unzip(std::string_view zip, std::string_view wanted) {
    Archive archive = Archive::in_memory(zip);
    while (const auto name = archive.next()) {
        if (*name == wanted) return archive.read();
    }
    throw FormatError("the compressed MusicXML file lacks " + excerpt(wanted));
}

std::string unzip_score(std::string_view zip) {
    std::string text = unzip(zip, "META-INF/container.xml");
    pugi::xml_document container;
    parse(text, container);
    return unzip(zip, container.first_element_by_path("container/rootfiles/rootfile")
                          .attribute("full-path")
                          .value());
}

/// A timewise score has parts inside measures, a partwise one the reverse.
std::vector<PartElements> gather_parts(pugi::xml_node score) {
    std::vector<PartElements> parts;
    std::map<std::string_view, std::size_t> index_of_id;
    const auto part_of = [&](pugi::xml_node node) -> PartElements& {
        const auto [entry, is_new] =
            index_of_id.emplace(node.attribute("id").value(), parts.size());
        if (is_new) {
            limits::voices.check(parts.size() + 1);
            parts.push_back({.listing = node, .measures = {}});
        }
        return parts[entry->second];
    };
    for (const pugi::xml_node listing : score.child("part-list").children("score-part")) {
        part_of(listing);
    }
    std::size_t count = 0;
    for (const pugi::xml_node part : score.children("part")) {
        auto& measures = part_of(part).measures;
        for (const pugi::xml_node measure : part.children("measure")) {
            measures.push_back(measure);
            limits::bars.check(++count);
        }
    }
    for (const pugi::xml_node measure : score.children("measure")) {
        for (const pugi::xml_node part : measure.children("part")) {
            part_of(part).measures.push_back(part);
            limits::bars.check(++count);
        }
    }
    return parts;
}

/// Before version 3.6 MuseScore wrote every small note as a cue note, though it played them.
bool writes_small_notes_as_cues(pugi::xml_node score) {
    for (const pugi::xml_node software :
         score.child("identification").child("encoding").children("software")) {
        Scanner in(software.child_value());
        if (!in.eat("MuseScore ")) continue;
        const auto major = in.number();
        in.eat('.');
        return major && std::pair(*major, in.number().value_or(0)) < std::pair(3, 6);
    }
    return false;
}

} // namespace

notation::WrittenScore read_score(std::string_view file) {
    std::string text = file.starts_with("PK") ? unzip_score(file) : std::string(file);
    pugi::xml_document document;
    parse(text, document);
    const pugi::xml_node score = document.document_element();
    if (!is_score(score)) {
        throw FormatError("not a MusicXML score: its root element is " + excerpt(score.name()));
    }
    notation::WrittenScore written;
    const bool plays_cue_notes = writes_small_notes_as_cues(score);
    for (const PartElements& part : gather_parts(score))
        read_part(part, plays_cue_notes, written.parts);
    notation::align_bars(written.parts);
    for (notation::Part& part : written.parts) notation::infer_marks(part.bars);
    if (!written.parts.empty())
        written.faults = notation::find_bar_faults(written.parts.front().bars, true);
    return written;
}

} // namespace rostrum::formats::musicxml

namespace rostrum::formats {

bool is_foreign_xml(std::string_view bytes) {
    constexpr std::size_t start_size = 1024;
    if (bytes.starts_with("PK")) return false;
    // A parse that fails keeps the elements before the fault.
    pugi::xml_document start;
    const auto result =
        start.load_buffer(bytes.data(), std::min(bytes.size(), start_size), pugi::parse_minimal);
    const pugi::xml_node root = start.document_element();
    const bool root_is_whole =
        result || !root.first_child().empty() || !root.first_attribute().empty();
    return root_is_whole && !musicxml::is_score(root);
}

} // namespace rostrum::formats
