#pragma once

#include <rostrum/report.hpp>

#include "document/document.hpp"

namespace rostrum::reports {

struct PieceChoice {
    int count = 1; ///< Of each kind, for each set. With 0 the report holds no music.
    double seconds = 60;
};

/// The whole report on a comparison.
Document compose(const ReportJob& job, const std::string& title, PieceChoice pieces);

} // namespace rostrum::reports
