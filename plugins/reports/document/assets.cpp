#include "document/assets.hpp"

#include <rostrum/error.hpp>

#include <array>
#include <string>
#include <utility>

namespace rostrum::reports {

std::string_view asset(std::string_view name) {
    static constexpr auto files = std::to_array<std::pair<std::string_view, std::string_view>>({
#include "assets.inc"
    });
    for (const auto& [file, content] : files) {
        if (file == name) return content;
    }
    throw Error("no asset named " + std::string(name));
}

} // namespace rostrum::reports
