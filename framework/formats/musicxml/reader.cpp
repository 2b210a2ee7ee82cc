#include "formats/musicxml/reader.hpp"

#include "formats/formats.hpp"
#include "formats/musicxml/part.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <map>

namespace rostrum::formats::musicxml {
namespace {

using notation::Route;
using notation::WrittenBar;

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

struct Part {
    pugi::xml_node listing;
    std::vector<pugi::xml_node> measures;
};

/// A timewise score has parts inside measures, a partwise one the reverse.
std::vector<Part> gather_parts(pugi::xml_node score) {
    std::vector<Part> parts;
    std::map<std::string_view, std::size_t> index_of_id;
    const auto part_of = [&](pugi::xml_node node) -> Part& {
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

void merge_into(Route& route, const Route& other) {
    route.endings |= other.endings;
    route.times = std::max(route.times, other.times);
    route.starts_repeat = route.starts_repeat || other.starts_repeat;
    route.segno = route.segno || other.segno;
    route.to_coda = route.to_coda || other.to_coda;
    route.fine = route.fine || other.fine;
    route.jump = std::max(route.jump, other.jump);
}

/// Parts play together, though endings and jumps are often written in the top one alone, and a
/// resting part may leave its measures empty.
void align_parts(std::vector<notation::Staff>& staves) {
    std::vector<WrittenBar> shared;
    for (const notation::Staff& staff : staves) {
        shared.resize(std::max(shared.size(), staff.bars.size()));
        for (std::size_t index = 0; index < staff.bars.size(); ++index) {
            shared[index].length = std::max(shared[index].length, staff.bars[index].length);
            merge_into(shared[index].route, staff.bars[index].route);
        }
    }
    for (notation::Staff& staff : staves) {
        for (std::size_t index = 0; index < staff.bars.size(); ++index) {
            WrittenBar& bar = staff.bars[index];
            bar.length =
                shared[index].length > 0 ? shared[index].length : bar.signature.bar_length();
            bar.route = shared[index].route;
        }
    }
}

} // namespace

notation::Sheet read_sheet(std::string_view file) {
    std::string text = file.starts_with("PK") ? unzip_score(file) : std::string(file);
    pugi::xml_document document;
    parse(text, document);
    const pugi::xml_node score = document.document_element();
    if (!is_score(score)) {
        throw FormatError("not a MusicXML score: its root element is " + excerpt(score.name()));
    }
    notation::Sheet sheet;
    for (const Part& part : gather_parts(score)) {
        sheet.staves.push_back(read_part(part.listing, part.measures));
    }
    align_parts(sheet.staves);
    return sheet;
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
