#include "audio.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstdint>
#include <numeric>
#include <string>
#include <vector>

namespace rostrum::sound {
namespace {

constexpr float highest_peak = 0.89F;

float peak_of(Samples samples) {
    // Magnitudes are in the order of their bits, and a maximum of integers vectorises.
    std::int32_t most = 0;
    for (const float sample : samples)
        most = std::max(most, std::bit_cast<std::int32_t>(std::abs(sample)));
    return std::bit_cast<float>(most);
}

void amplify(Samples samples, float gain) {
    for (float& sample : samples) sample *= gain;
}

/// The mean power of the stretches of 0.4 s that are within 10 dB of the mean of all, so that rests
/// and the last decay do not count.
double sounding_power(Samples samples) {
    constexpr std::size_t stretch = 2 * frames_per_second * 2 / 5;
    std::vector<double> powers;
    for (std::size_t first = 0; first < samples.size(); first += stretch) {
        const Samples part = samples.subspan(first, std::min(stretch, samples.size() - first));
        powers.push_back(std::inner_product(part.begin(), part.end(), part.begin(), 0.0) / stretch);
    }
    const auto mean = [&] {
        return std::reduce(powers.begin(), powers.end()) / static_cast<double>(powers.size());
    };
    std::erase_if(powers, [gate = mean() / 10](double power) { return power < gate; });
    return mean();
}

template <class Number> std::string_view bytes_of(std::span<const Number> numbers) {
    static_assert(std::endian::native == std::endian::little);
    return {reinterpret_cast<const char*>(numbers.data()), numbers.size_bytes()};
}

template <class Number> std::string fields(std::initializer_list<Number> numbers) {
    return std::string(bytes_of<Number>(numbers));
}

} // namespace

void prevent_clipping(Samples samples) {
    if (const float peak = peak_of(samples); peak > highest_peak)
        amplify(samples, highest_peak / peak);
}

void even_loudness(Samples samples) {
    // At 26 dB below full scale, a piano's attacks have room.
    constexpr double level = 0.05;
    if (const double power = sounding_power(samples); power > 0)
        amplify(samples, static_cast<float>(level / std::sqrt(power)));
    prevent_clipping(samples);
}

void write_wav(Samples samples, const Sink& sink) {
    const auto size = static_cast<std::uint32_t>(2 * samples.size());
    sink("RIFF" + fields({size + 36}) + "WAVEfmt " + fields({16}) +
         fields<std::uint16_t>({/*PCM*/ 1, /*channels*/ 2}) +
         fields({frames_per_second, 4 * frames_per_second}) +
         fields<std::uint16_t>({/*bytes a frame*/ 4, /*bits*/ 16}) + "data" + fields({size}));
    std::vector<std::int16_t> part;
    for (; !samples.empty(); samples = samples.subspan(part.size())) {
        part.resize(std::min<std::size_t>(samples.size(), 1U << 19U));
        std::ranges::transform(samples.first(part.size()), part.begin(), [](float sample) {
            return static_cast<std::int16_t>((sample * 32767) + std::copysign(0.5F, sample));
        });
        sink(bytes_of<std::int16_t>(part));
    }
}

} // namespace rostrum::sound
