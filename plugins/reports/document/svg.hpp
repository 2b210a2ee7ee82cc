#pragma once

#include <span>
#include <string>
#include <vector>

#include "document/document.hpp"

namespace rostrum::reports {

/// One `<svg>` element after another, for a page to lay out. The page must hold `assets/chart.css`.
std::string inline_svg(std::span<const Panel> panels);

/// The figures of a document, and each piano roll as one more.
std::vector<Figure> standalone_figures(const Document& document);

/// A file of its own, with the keys and then the panels set in rows.
std::string standalone_svg(const Figure& figure);

} // namespace rostrum::reports
