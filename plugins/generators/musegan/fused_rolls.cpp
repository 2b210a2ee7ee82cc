#include "kit/training/runtime.hpp"
#include "musegan/config.hpp"
#include "musegan/fused.hpp"

namespace rostrum::generators::musegan {
namespace {

using torch::autograd::AutogradContext;
using torch::autograd::variable_list;

constexpr std::int64_t phrase_beats = std::int64_t{4} * phrase_bars;

/// One track's twelve pitches at one time and octave, as indices into each kind of tensor.
struct Place {
    std::int64_t time = 0;
    std::int64_t pitches = 0; ///< Counts sets of twelve, as `compass` and `chroma` do
    std::int64_t rhythm = 0;
    std::int64_t compass = 0;
    std::int64_t chroma = 0;
};

/// Phrases go on all threads, and a phrase's times in order or backwards.
template <class Visit>
void for_each_place(const torch::Tensor& pitches, bool backwards, Visit visit) {
    const std::int64_t times = pitches.size(1) / octaves;
    const std::int64_t tracks = pitches.size(2);
    in_parallel(pitches.size(0), [&](std::size_t index) {
        const auto phrase = static_cast<std::int64_t>(index);
        for (std::int64_t turn = 0; turn < times; ++turn) {
            const std::int64_t time = backwards ? times - 1 - turn : turn;
            const std::int64_t at = phrase * times + time;
            const std::int64_t beat = at * phrase_beats / times;
            for (std::int64_t octave = 0; octave < octaves; ++octave) {
                for (std::int64_t track = 0; track < tracks; ++track) {
                    visit(Place{time, (at * octaves + octave) * tracks + track, at * tracks + track,
                                (phrase * octaves + octave) * tracks + track,
                                beat * tracks + track});
                }
            }
        }
    });
}

float* floats_of(const torch::Tensor& tensor) {
    return tensor.data_ptr<float>();
}

struct Hold : torch::autograd::Function<Hold> {
    static torch::Tensor forward(AutogradContext* context, const torch::Tensor& logits,
                                 const torch::Tensor& shares) {
        torch::Tensor held = torch::empty_like(logits);
        const std::int64_t back = logits.size(2) * pitch_count;
        for_each_place(logits, false,
                       [=, all = floats_of(logits), out = floats_of(held),
                        share_of = floats_of(shares)](const Place& at) {
                           const float* x = all + 12 * at.pitches;
                           float* y = out + 12 * at.pitches;
                           const float* before = at.time == 0 ? x : y - back;
                           const float share = share_of[at.rhythm];
#pragma omp simd
                           for (int i = 0; i < 12; ++i) y[i] = x[i] + share * (before[i] - x[i]);
                       });
        context->save_for_backward({logits, shares, held});
        return held;
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const torch::Tensor d_logits = gradients[0].clone(torch::MemoryFormat::Contiguous);
        const torch::Tensor d_shares = torch::zeros_like(saved[1]);
        const std::int64_t back = d_logits.size(2) * pitch_count;
        const float* logits = floats_of(saved[0]);
        const float* shares = floats_of(saved[1]);
        const float* held = floats_of(saved[2]);
        for_each_place(
            d_logits, true,
            [=, all = floats_of(d_logits), d_share = floats_of(d_shares)](const Place& at) {
                if (at.time == 0) return;
                const std::int64_t first = 12 * at.pitches;
                const float share = shares[at.rhythm];
                float* d = all + first;
                float sum = 0;
#pragma omp simd reduction(+ : sum)
                for (int i = 0; i < 12; ++i) {
                    sum += d[i] * (held[first + i - back] - logits[first + i]);
                    d[i - back] += share * d[i];
                    d[i] *= 1 - share;
                }
                d_share[at.rhythm] += sum;
            });
        return {d_logits, d_shares};
    }
};

/// A step's weight in the chroma.
float chroma_weight(const torch::Tensor& gates) {
    return 3.0F * phrase_beats / static_cast<float>(gates.size(1) * gates.size(3));
}

struct Articulate : torch::autograd::Function<Articulate> {
    static variable_list forward(AutogradContext* context, const torch::Tensor& soft,
                                 const torch::Tensor& gates, const torch::Tensor& compass,
                                 bool rounds) {
        const torch::Tensor pitches = rounds ? soft.round() : soft;
        const std::int64_t steps = gates.size(3);
        const torch::Tensor rolls =
            torch::empty({soft.size(0), soft.size(1), soft.size(2), 12 * steps});
        const torch::Tensor chroma = torch::zeros({soft.size(0), phrase_beats, soft.size(2), 12});
        const float* all_pitches = floats_of(pitches);
        const float* all_gates = floats_of(gates);
        const float* compasses = floats_of(compass);
        for_each_place(pitches, false,
                       [=, cells = floats_of(rolls), sums = floats_of(chroma),
                        weight = chroma_weight(gates)](const Place& at) {
                           const float* pitch = all_pitches + 12 * at.pitches;
                           const float* allowed = compasses + 12 * at.compass;
                           float length = 0;
                           for (std::int64_t step = 0; step < steps; ++step) {
                               const float gate = all_gates[at.rhythm * steps + step];
                               float* cell = cells + 12 * (at.pitches * steps + step);
                               length += weight * gate;
#pragma omp simd
                               for (int i = 0; i < 12; ++i)
                                   cell[i] = gate * (pitch[i] * allowed[i]);
                           }
#pragma omp simd
                           for (int i = 0; i < 12; ++i)
                               sums[12 * at.chroma + i] += length * (pitch[i] * allowed[i]);
                       });
        context->save_for_backward({pitches, gates, compass});
        return {rolls, chroma};
    }

    static variable_list backward(AutogradContext* context, const variable_list& gradients) {
        const variable_list saved = context->get_saved_variables();
        const std::int64_t steps = saved[1].size(3);
        const torch::Tensor d_rolls = gradients[0].contiguous();
        const torch::Tensor d_chroma = gradients[1] * chroma_weight(saved[1]);
        const variable_list result{torch::empty_like(saved[0]),
                                   torch::zeros_like(saved[1]),
                                   torch::zeros_like(saved[2]),
                                   {}};
        const torch::Tensor d_beats = d_chroma.contiguous();
        const float* pitches = floats_of(saved[0]);
        const float* gates = floats_of(saved[1]);
        const float* compasses = floats_of(saved[2]);
        float* d_pitches = floats_of(result[0]);
        float* d_gates = floats_of(result[1]);
        float* d_compasses = floats_of(result[2]);
        for_each_place(
            saved[0], false,
            [=, d_cells = floats_of(d_rolls), d_sums = floats_of(d_beats)](const Place& at) {
                const float* pitch = pitches + 12 * at.pitches;
                const float* allowed = compasses + 12 * at.compass;
                std::array<float, 12> d_product{};
                for (std::int64_t step = 0; step < steps; ++step) {
                    const float gate = gates[at.rhythm * steps + step];
                    const float* d_cell = d_cells + 12 * (at.pitches * steps + step);
                    float sum = 0;
#pragma omp simd reduction(+ : sum)
                    for (int i = 0; i < 12; ++i) {
                        const float d = d_cell[i] + d_sums[12 * at.chroma + i];
                        d_product[i] += gate * d;
                        sum += d * (pitch[i] * allowed[i]);
                    }
                    d_gates[at.rhythm * steps + step] += sum;
                }
#pragma omp simd
                for (int i = 0; i < 12; ++i) {
                    d_pitches[12 * at.pitches + i] = d_product[i] * allowed[i];
                    d_compasses[12 * at.compass + i] += d_product[i] * pitch[i];
                }
            });
        return result;
    }
};

} // namespace

torch::Tensor hold_pitches(const torch::Tensor& logits, const torch::Tensor& shares) {
    if (is_fused(logits)) return Hold::apply(logits.contiguous(), shares.contiguous());
    std::vector<torch::Tensor> times = logits.unflatten(1, {-1, octaves}).unbind(1);
    const std::vector<torch::Tensor> share = shares.unsqueeze(2).unsqueeze(4).unbind(1);
    for (std::size_t time = 1; time < times.size(); ++time)
        times[time] = times[time].lerp(times[time - 1], share[time]);
    return torch::cat(times, 1);
}

std::pair<torch::Tensor, torch::Tensor> articulate(const torch::Tensor& pitches,
                                                   const torch::Tensor& gates,
                                                   const torch::Tensor& compass,
                                                   bool rounds_pitches) {
    if (is_fused(pitches)) {
        const variable_list views = Articulate::apply(pitches.contiguous(), gates.contiguous(),
                                                      compass.contiguous(), rounds_pitches);
        return {views[0], views[1]};
    }
    const torch::Tensor played =
        rounds_pitches ? pitches.detach().round() + (pitches - pitches.detach()) : pitches;
    // [phrases, times, octaves, tracks, steps, 12]
    const torch::Tensor cells =
        (played.unflatten(1, {-1, octaves}) * compass.unsqueeze(1)).unsqueeze(4) *
        gates.unsqueeze(2).unsqueeze(5);
    return {cells.flatten(4).flatten(1, 2),
            cells.unflatten(1, {phrase_beats, -1}).sum({2, 3, 5}) * chroma_weight(gates)};
}

} // namespace rostrum::generators::musegan
