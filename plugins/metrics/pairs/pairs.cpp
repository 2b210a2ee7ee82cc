#include "bar_similarity.hpp"
#include "chord_accuracy.hpp"
#include "key_and_tempo.hpp"
#include "melodic_edit_distance.hpp"
#include "melody_and_harmony.hpp"
#include "notes.hpp"

namespace metrics = rostrum::metrics;

ROSTRUM_PLUGINS(metrics::NoteF1, metrics::NotePrecision, metrics::NoteRecall, metrics::NoteOffsetF1,
                metrics::NoteOffsetPrecision, metrics::NoteOffsetRecall, metrics::ChordAccuracy,
                metrics::ChromaSimilarity, metrics::GrooveSimilarity, metrics::MelodicEditDistance,
                metrics::KeyMatch, metrics::TempoMatch, metrics::ChordHistogramEntropy,
                metrics::ChordCoverage, metrics::ChordTonalDistance, metrics::ChordToneRatio,
                metrics::PitchConsonance, metrics::MelodyChordTonalDistance)
