#pragma once

#include "kit/tokenisers/tokeniser.hpp"
#include "kit/tokens/voices.hpp"

namespace rostrum::generators {

/// The choices that fix a model's tokens. A model stores them in its state, under "tokeniser".
struct Tokenisation {
    std::string encoding = "melody";
    int steps_per_quarter = 4;
    int voices = 0;
    /// Primers supply a part: the chords of a melody, and otherwise the melody.
    bool given = false;
    bool chords = false;  ///< A tune may have block chords
    bool repeats = false; ///< A voice may strike its pitch again

    static constexpr std::tuple params{
        param(&Tokenisation::encoding, "encoding", "")
            .choices("tune,melody,voices,arrangement,performance"),
        param(&Tokenisation::steps_per_quarter, "steps_per_quarter", "").range(1, 24),
        param(&Tokenisation::voices, "voices", "").range(0, VoicesEncoding::most_voices),
        param(&Tokenisation::given, "given", ""),
        param(&Tokenisation::chords, "chords", ""),
        param(&Tokenisation::repeats, "repeats", "")};

    void check() const;
    /// An arrangement hears a given melody as it does any other track.
    [[nodiscard]] bool has_given_part() const { return given && encoding != "arrangement"; }
};

/// What a user chooses of it. A generator lists those of the parameters that it offers.
struct TokenParams {
    std::string encoding = "auto";
    std::string given = "none";
    int steps_per_quarter = 4;

    /// Settles `auto` by reading the corpus. Throws if the choices do not go together.
    /// For a network that reads no cues, `auto` keeps to the encodings of the papers.
    [[nodiscard]] Tokenisation tokenisation_for(const TrainJob& job, bool has_cues) const;
};

inline constexpr auto encoding_param =
    param(&TokenParams::encoding, "encoding",
          "The tokens; auto takes the narrowest that holds most of the corpus")
        .choices("auto,tune,melody,voices,arrangement,performance");
inline constexpr auto given_param =
    param(&TokenParams::given, "given",
          "The part that primers will supply: the melody, to accompany; or the chords, to write a "
          "melody over")
        .choices("none,melody,chords");

Tokenisation load_tokenisation(const Value& state);
std::unique_ptr<Tokeniser> make_tokeniser(const Tokenisation& tokenisation);

std::unique_ptr<Tokeniser> tune_tokeniser(const Tokenisation& tokenisation);
std::unique_ptr<Tokeniser> melody_tokeniser(const Tokenisation& tokenisation);
std::unique_ptr<Tokeniser> voices_tokeniser(const Tokenisation& tokenisation);
std::unique_ptr<Tokeniser> arrangement_tokeniser(const Tokenisation& tokenisation);
std::unique_ptr<Tokeniser> performance_tokeniser(const Tokenisation& tokenisation);

} // namespace rostrum::generators
