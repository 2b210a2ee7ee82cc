#include "tonal_distance.hpp"
#include "track_quality.hpp"

namespace metrics = rostrum::metrics;

ROSTRUM_PLUGINS(metrics::EmptyBars, metrics::PitchClassesPerBar, metrics::QualifiedNotes,
                metrics::TonalDistance)
