#include "formats/text.hpp"

#include <boost/nowide/utf/convert.hpp>

namespace rostrum::formats {

std::string valid_utf8(std::string_view bytes) {
    bytes = bytes.substr(0, bytes.find('\0'));
    return boost::nowide::utf::convert_string<char>(bytes.data(), bytes.data() + bytes.size());
}

std::string excerpt(std::string_view bytes) {
    constexpr std::size_t longest = 40;
    std::string text = valid_utf8(bytes.substr(0, longest));
    std::erase_if(text, [](unsigned char c) { return c < ' '; });
    return '"' + text + (bytes.size() > longest ? "...\"" : "\"");
}

} // namespace rostrum::formats
