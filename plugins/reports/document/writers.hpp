/// A document in each language.
#pragma once

#include <string>

#include "document/document.hpp"

namespace rostrum::reports {

/// One file that needs no other.
std::string html_page(const Document& document);
/// The text and the tables.
std::string markdown_page(const Document& document);
/// The text, and an `\input` of `tables/ID` for each table that a paper would print.
std::string latex_article(const Document& document);
/// One float, or several if the table is too wide or too long for a page.
std::string latex_table(const Table& table);

} // namespace rostrum::reports
