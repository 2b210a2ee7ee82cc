#include "bar_entropy.hpp"
#include "chord_irregularity.hpp"
#include "compression_ratio.hpp"
#include "ends_on_tonic.hpp"
#include "grooving_similarity.hpp"
#include "structureness.hpp"
#include "theme_recurrence.hpp"

namespace metrics = rostrum::metrics;

ROSTRUM_PLUGINS(metrics::OneBarEntropy, metrics::FourBarEntropy, metrics::GroovingSimilarity,
                metrics::ChordProgressionIrregularity, metrics::StructurenessShort,
                metrics::StructurenessMiddle, metrics::StructurenessLong, metrics::CompressionRatio,
                metrics::ThemeRecurrence, metrics::EndsOnTonic)
