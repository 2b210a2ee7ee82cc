#pragma once

#include <span>
#include <string>
#include <vector>

#include "document/document.hpp"

namespace rostrum::reports {

/// One `<svg>` element after another, for a page to lay out. The page must hold `assets/chart.css`.
std::string inline_svg(std::span<const Panel> panels);

/// A file of its own, with the keys and then the panels set in rows.
std::string standalone_svg(const Figure& figure);
/// A file of its own, with the roll above a key to its tracks.
std::string standalone_svg(const Player& player);

} // namespace rostrum::reports
