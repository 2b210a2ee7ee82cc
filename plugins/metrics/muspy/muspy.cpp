#include "drum_patterns.hpp"
#include "emptiness.hpp"
#include "groove_consistency.hpp"
#include "pitch_use.hpp"
#include "polyphony.hpp"
#include "scales.hpp"

namespace metrics = rostrum::metrics;

ROSTRUM_PLUGINS(metrics::PitchClassesUsed, metrics::PitchEntropy, metrics::PitchClassEntropy,
                metrics::InScaleRate, metrics::ScaleConsistency, metrics::Polyphony,
                metrics::PolyphonyRate, metrics::EmptyBeatRate, metrics::EmptyBarRate,
                metrics::GrooveConsistency, metrics::DrumPatternRate,
                metrics::DrumPatternConsistency)
