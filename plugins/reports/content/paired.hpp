/// What the verdict of a paired comparison shows.
#pragma once

#include "content/selection.hpp"
#include "document/document.hpp"

namespace rostrum::reports {

Figure paired_ranking_figure(const Selection& shown);
/// Puts the paired score before the unpaired one, in a table with a row for each of `ranked`.
void add_paired_columns(Table& ranking, const Selection& shown);
/// Each pair metric against its chance level, for the whole pieces and for each part.
void add_pairs(Document& document, const Selection& shown);

} // namespace rostrum::reports
