// The group `judge`: what the default verdict hears. docs/2-concepts/judge.md gives the method.
#include "ensemble.hpp"
#include "expression.hpp"
#include "form.hpp"
#include "harmony.hpp"
#include "melody.hpp"
#include "rhythm.hpp"
#include "sound.hpp"

using namespace rostrum::judge;

ROSTRUM_PLUGINS(MelodicIntervals, LeadIntervals, ScaleDegrees, StressedDegrees, MelodicGestures,
                Monotony, RhythmicSuccession, BarPlaces, MelodicRhythm, Steadiness, Halting,
                BeatClarity, BarClarity, GrooveRepetition, DrumPattern, DrumGroove, Sonorities,
                Dissonance, KeyedSonorities, ChordProgressions, BassMotion, KeyClarity, KeyDrift,
                BarRepetition, PhraseRepetition, PhraseRegularity, MotifRecurrence, ThemeReturn,
                Novelty, Looping, Stutter, Wandering, Ending, LeadFit, LeadRhythm, Coordination,
                StrayTrack, LateTrack, OffbeatTrack, DrumLock, Unevenness, DynamicShape, Looseness,
                Lurching, Articulation, Register, Compass, Thickness, Silence, Density, Pace,
                Instruments, Effects, DrumKit, DrumShare)
