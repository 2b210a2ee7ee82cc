// The libFuzzer target for a model's files. Each input is tried as model.json, as each generator's
// state, as tokens and as safetensors. It must be refused with an exception, or be safe to use.
#include "deep_composer/stored_tunes.hpp"
#include "kit/tokens/melody.hpp"
#include "kit/tokens/voices.hpp"
#include "kit/weights/tensor_index.hpp"
#include "markov/token_file.hpp"
#include "musegan/ensemble.hpp"
#include "store/model.hpp"

#include <support/json_text.hpp>

#include <cstdlib>
#include <sstream>

namespace rostrum::generators {
namespace {

void lay_out_styles(const StateField& state) {
    const MelodyEncoding encoding;
    const std::vector<Style> styles = load_grid_styles(state["styles"], encoding.steps_per_quarter);
    const BarPositions places(styles, encoding.steps_per_quarter);
    for (const Style& style : styles) {
        const int steps = style.bars * style.steps_per_bar(encoding.steps_per_quarter);
        if (steps < 1 || steps > 1 << 20 || places.at(style, steps) == no_token) std::abort();
    }
}

/// The list `spans` stands in for the table in database.safetensors.
void read_tunes(const StateField& state) {
    const std::vector<int> numbers = state["spans"].integers(INT32_MIN, INT32_MAX);
    std::vector<composer::Span> spans;
    for (std::size_t at = 0; at + 2 < numbers.size(); at += 3)
        spans.push_back({numbers[at], numbers[at + 1], numbers[at + 2]});
    for (const composer::Tune& tune : composer::load_tunes(state["tunes"], spans)) {
        for (const composer::Strain& strain : tune.strains) {
            if (strain.melody.empty() || strain.denominator < 1) std::abort();
        }
    }
}

void read_as_every_state(const Value& stored) {
    const StateField state(stored);
    to_status([&] { lay_out_styles(state); });
    to_status([&] { read_tunes(state); });
    to_status([&] { musegan::load_instruments(state["instruments"], {"drums", "bass"}); });
    to_status([&] {
        const VoicesEncoding encoding;
        for (const Tokens& chord : encoding.load_openings(state["openings"]))
            encoding.decode(chord);
    });
}

} // namespace
} // namespace rostrum::generators

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace rostrum;
    static const fs::path folder = make_unique_folder(fs::temp_directory_path() / "rostrum-fuzz");
    const std::string bytes(data, size);
    if (bytes.starts_with('{')) {
        write_file(folder / "model.json", bytes);
        to_status([&] { store::verify_model(store::read_model(folder)); });
        to_status([&] {
            const Value model = parse_json(bytes);
            generators::read_as_every_state(model["state"]);
        });
    }
    to_status([&] {
        constexpr int vocabulary = 38;
        for (const generators::Tokens& tokens : generators::parse_tokens(bytes, vocabulary)) {
            if (tokens.empty() || std::ranges::max(tokens) >= vocabulary) std::abort();
        }
    });
    to_status([&] {
        std::istringstream file(bytes);
        for (const auto& place : generators::read_tensor_index(file, size)) {
            if (place.offset > size || place.bytes > size - place.offset) std::abort();
        }
    });
    return 0;
}
