#include "kit/weights/tensor_index.hpp"

#include <nlohmann/json.hpp>

#include <algorithm>
#include <array>
#include <charconv>
#include <stdexcept>

namespace rostrum::generators {
namespace {

/// Whether the shape's numbers take just `place.bytes`. A type's name ends in its width in bits.
bool fills_its_bytes(const TensorPlace& place) {
    const std::string_view width =
        std::string_view(place.type)
            .substr(std::min(place.type.find_first_of("123468"), place.type.size()));
    std::uint64_t bytes = 0;
    std::from_chars(width.data(), width.data() + width.size(), bytes);
    bytes /= 8;
    for (const std::int64_t length : place.shape) {
        if (length < 0 || __builtin_mul_overflow(bytes, length, &bytes)) return false;
    }
    return bytes == place.bytes;
}

} // namespace

std::vector<TensorPlace> read_tensor_index(std::istream& file, std::uint64_t file_size) {
    std::uint64_t header_size = 0;
    if (!file.read(reinterpret_cast<char*>(&header_size), sizeof header_size) ||
        header_size > file_size - sizeof header_size) {
        throw std::runtime_error("its header is cut short");
    }
    std::string text(header_size, '\0');
    file.read(text.data(), std::ssize(text));
    nlohmann::json header = nlohmann::json::parse(text);
    header.erase("__metadata__");

    const std::uint64_t data_start = sizeof header_size + header_size;
    std::uint64_t unclaimed = file_size - data_start;
    std::vector<TensorPlace> places;
    for (const auto& [name, entry] : header.items()) {
        const auto whole = [&entry = entry](const char* key) {
            const nlohmann::json& list = entry.at(key);
            if (!std::ranges::all_of(list, &nlohmann::json::is_number_unsigned))
                throw std::runtime_error(std::string("a tensor has a wrong ") + key);
            return list;
        };
        const auto [begin, end] = whole("data_offsets").get<std::array<std::uint64_t, 2>>();
        const TensorPlace& place = places.emplace_back(
            TensorPlace{name, entry.at("dtype"), whole("shape"), data_start + begin, end - begin});
        if (begin > end || !fills_its_bytes(place))
            throw std::runtime_error("the data of '" + name + "' do not fit its shape");
        if (end > file_size - data_start || place.bytes > unclaimed)
            throw std::runtime_error("the data of '" + name + "' are cut short");
        unclaimed -= place.bytes;
    }
    return places;
}

} // namespace rostrum::generators
